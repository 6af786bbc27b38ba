#include "model/import/recording/call_paths.h"

#include "model/run/spelling.h"

namespace stagescope::recording {
namespace {

constexpr std::size_t deepestStack = 4096;
constexpr std::string_view shortcuts = "daf_shortcuts";

struct Function {
    std::string module, name, file;
    bool isOwn;
};

struct Method {
    std::string library, name;
};

std::string_view lastPartOf(std::string_view name) {
    return name.substr(name.rfind('.') + 1);
}

bool isOfLibrary(const Function& function, const Method& method) {
    return function.module.starts_with(method.library + ".") || function.module.ends_with(shortcuts);
}

std::vector<Function> functionsOf(const Json& json, const RecordedProcess& process,
                                  const ModuleRenames& renames) {
    std::vector<Function> functions;
    json["functions"].forEach([&](const Json& entry) {
        Function function{nameOf(entry.at(0)), nameOf(entry.at(1)), "", entry.at(2).truth()};
        if (!entry.at(3).isNull()) function.file = (process.root / entry.at(3).text()).lexically_normal();
        if (const auto renamed = renames.find({process.stage, function.module}); renamed != renames.end())
            function.module = renamed->second;
        functions.push_back(std::move(function));
    });
    return functions;
}

/// By the path that called it, and the last part of the name of its code.
using Methods = std::map<std::pair<std::int64_t, std::string>, Method>;

Methods methodsOf(const Json& json) {
    Methods methods;
    json["calls"].forEach([&](const Json& calls) {
        const Method method{nameOf(calls["library"]), nameOf(calls["method"])};
        const std::string function = calls["function"].isNull() ? method.name : nameOf(calls["function"]);
        methods.try_emplace({calls["path"].count(), std::string(lastPartOf(function))}, method);
    });
    return methods;
}

const Method* methodCalled(const Methods& methods, const Json& caller, const Function& function) {
    if (caller.isNull()) return nullptr;
    const auto found = methods.find({caller.count(), std::string(lastPartOf(function.name))});
    return found != methods.end() && isOfLibrary(function, found->second) ? &found->second : nullptr;
}

}  // namespace

std::string nameOf(const Json& value) {
    return asStoredName(value.isNull() ? "" : value.text());
}

Costs::Id frameOfMethod(Costs& costs, std::string_view library, std::string_view method) {
    constexpr auto kind = Costs::FrameKind::TableMethod;
    if (method.starts_with(shortcuts))
        return costs.frameId({.module = shortcuts, .function = method, .kind = kind});
    if (library != "daffodil") return costs.frameId({.module = library, .function = method, .kind = kind});
    return costs.frameId({.module = "daffodil.daf", .function = "Daf." + std::string(method), .kind = kind});
}

TimeKind CallPaths::Path::kindOfWork() const {
    if (isRecorders) return TimeKind::Overhead;
    if (isImport) return TimeKind::Imports;
    if (isTableCall) return TimeKind::Tables;
    return endsInOwnCode ? TimeKind::Own : TimeKind::Libraries;
}

CallPaths::CallPaths(const Json& json, RecordedProcess& process, const ModuleRenames& renames) {
    const std::vector<Function> functions = functionsOf(json, process, renames);
    const Methods methods = methodsOf(json);
    Costs& costs = process.paths;
    json["paths"].forEach([&](const Json& entry) {
        Path path = entry.at(0).isNull() ? Path() : at(entry.at(0));
        if (++path.depth > deepestStack) entry.refuse("is deeper than the limit of 4,096 frames");
        const Function& function = functions[entry.at(1).index(functions.size())];
        const auto line = static_cast<int>(entry.at(2).index(std::numeric_limits<int>::max()));
        const Costs::Frame frame{function.module, function.name, function.file, line,
                                 function.isOwn ? Costs::FrameKind::OwnCode : Costs::FrameKind::Library};
        const Method* method = methodCalled(methods, entry.at(0), function);
        path.id = costs.pathId(
            path.id, method ? frameOfMethod(costs, method->library, method->name) : costs.frameId(frame));
        path.hasOwnCode = path.hasOwnCode || function.isOwn;
        path.isImport = path.isImport || frame.isImportMachinery();
        path.isTableCall = path.isTableCall || method;
        path.isRecorders = path.isRecorders || function.module.starts_with("stagescope_recorder") ||
                           function.module == "<stagescope_recorder>";
        path.endsInOwnCode = function.isOwn;
        paths_.push_back(path);
    });
}

}  // namespace stagescope::recording
