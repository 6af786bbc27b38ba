#include "stacks/call_tree.h"

namespace recorder {
namespace {

constexpr std::size_t mostFunctions = 50'000;
constexpr std::size_t mostWholePaths = 100'000;
constexpr std::size_t mostPaths = 200'000;

}  // namespace

CallTree::CallTree() : functions{{"", "(other code)"}}, paths{{none, 0, 0}} {}

Id CallTree::functionId(const Function& function) {
    const std::tuple key(function.file, function.name, function.firstLine, function.firstColumn);
    if (const auto known = functionIds_.find(key); known != functionIds_.end()) return known->second;
    if (functions.size() >= mostFunctions) return paths[elided].function;
    functions.push_back(function);
    return functionIds_[key] = functions.size() - 1;
}

Id CallTree::below(Id caller, Id function, int line) {
    const Key<3> key{caller, function, static_cast<Id>(line)};
    if (const auto known = pathIds_.find(key); known != pathIds_.end()) return known->second;
    if (paths.size() >= mostWholePaths && caller != elided) return below(elided, function, line);
    if (paths.size() >= mostPaths) return elided;
    paths.push_back({caller, function, line});
    return pathIds_[key] = paths.size() - 1;
}

Id CallTree::grafted(Id path, Id caller) {
    if (path == none) return caller;
    const CallPath step = paths[path];
    return below(grafted(step.caller, caller), step.function, step.line);
}

const std::string& CallTree::fileOf(const Function& function) const {
    const auto other = trueFiles.find(function.file);
    return other == trueFiles.end() ? function.file : other->second;
}

std::string CallTree::moduleOf(const Function& function) const {
    const std::string& file = fileOf(function);
    const bool isScript = function.module == "__main__" || function.module == "__mp_main__";
    if (!function.module.empty() && !isScript) return function.module;
    const auto known = modulesOfFiles.find(file);
    // A notebook's cell runs as __main__, under the name that it was given here.
    if (known != modulesOfFiles.end() && (!isScript || known->second.front() == '<')) return known->second;
    return file.substr(file.rfind('/') + 1);
}

std::string CallTree::siteOf(Id path) const {
    const std::string module = moduleOf(functions[paths[path].function]);
    return (module.empty() ? "?" : module) + ":" + std::to_string(paths[path].line);
}

}  // namespace recorder
