#include "model/import/recording/call_paths.h"

#include "model/run/spelling.h"

namespace stagescope::recording {
namespace {

constexpr std::size_t deepestStack = 4096;
constexpr std::string_view shortcuts = "daf_shortcuts";

struct Function {
    std::string module, name, file;
    bool isOwn;
    int firstLine = 0, firstColumn = 0;
    bool isDecorators = false;
};

struct TimedMethod : Method {
    double nanoseconds = 1;
};

std::string_view lastPartOf(std::string_view name) {
    return name.substr(name.rfind('.') + 1);
}

bool isOfLibrary(const Function& function, const Method& method) {
    return function.module.starts_with(std::string(method.library->name) + ".") ||
           function.module.ends_with(shortcuts);
}

std::vector<Function> functionsOf(const Json& json, const RecordedProcess& process,
                                  const ModuleRenames& renames) {
    std::vector<Function> functions;
    json["functions"].forEach([&](const Json& entry) {
        Function function{nameOf(entry.at(0)), nameOf(entry.at(1)), "", entry.at(2).truth()};
        if (!entry.at(3).isNull()) function.file = (process.root / entry.at(3).text()).lexically_normal();
        if (entry.size() > 4) {
            function.firstLine = static_cast<int>(entry.at(4).index(1U << 30U));
            function.isDecorators = entry.at(5).truth();
        }
        if (entry.size() > 6) function.firstColumn = static_cast<int>(entry.at(6).index(1U << 30U));
        function.module = renames.nameOf(process.stage, function.module, function.file);
        functions.push_back(std::move(function));
    });
    return functions;
}

/// A library's file is there because it called a table, and only Daffodil's calls are listed at its lines.
void forgetFilesOfLibraries(std::vector<Function>& functions, const Json& json) {
    std::set<std::int64_t> sites;
    json["calls"].forEach([&](const Json& calls) {
        if (libraryOf(calls["library"]).hasProfiler) sites.insert(calls["path"].count());
    });
    std::set<std::size_t> callers;
    std::int64_t path = 0;
    json["paths"].forEach([&](const Json& entry) {
        if (sites.contains(path++)) callers.insert(entry.at(1).index(functions.size()));
    });
    for (std::size_t place = 0; place < functions.size(); ++place) {
        if (!functions[place].isOwn && !callers.contains(place)) functions[place].file.clear();
    }
}

/// By the path that called them, and the name of their code. The costliest comes first.
using Methods = std::map<std::pair<std::int64_t, std::string>, std::vector<TimedMethod>>;

Methods methodsOf(const Json& json) {
    Methods methods;
    json["calls"].forEach([&](const Json& calls) {
        const TimedMethod method{{&libraryOf(calls["library"]), nameOf(calls["method"])}};
        const std::string function =
            calls["function"].isNull() ? std::string(lastPartOf(method.name)) : nameOf(calls["function"]);
        constexpr std::size_t mostAlike = 16;
        std::vector<TimedMethod>& alike = methods[{calls["path"].count(), function}];
        auto known = std::ranges::find(alike, method.name, &Method::name);
        if (known == alike.end() && alike.size() == mostAlike) return;
        if (known == alike.end()) known = alike.insert(known, method);
        known->nanoseconds += static_cast<double>(calls["ns"].count());
    });
    for (auto& [key, alike] : methods)
        std::ranges::stable_sort(alike, std::greater(), &TimedMethod::nanoseconds);
    return methods;
}

std::span<const TimedMethod> methodsCalled(const Methods& methods, const Json& caller,
                                           const Function& function) {
    if (caller.isNull()) return {};
    auto found = methods.find({caller.count(), function.name});
    if (found == methods.end())
        found = methods.find({caller.count(), std::string(lastPartOf(function.name))});
    if (found == methods.end() || !isOfLibrary(function, found->second.front())) return {};
    return found->second;
}

auto sharesOf(std::span<const TimedMethod> methods, Costs& costs, Costs::Id caller) {
    double all = 0;
    for (const TimedMethod& method : methods) all += method.nanoseconds;
    const auto shares = std::make_shared<std::vector<std::pair<Costs::Id, double>>>();
    for (const TimedMethod& method : methods)
        shares->emplace_back(costs.pathId(caller, frameOfMethod(costs, method)), method.nanoseconds / all);
    return shares;
}

}  // namespace

std::string nameOf(const Json& value) {
    return asStoredName(value.isNull() ? "" : value.text());
}

const TableLibrary& libraryOf(const Json& name) {
    const TableLibrary* library = TableLibrary::named(name.text());
    if (!library) name.refuse("is no table library that this Stagescope knows");
    return *library;
}

Costs::Id frameOfMethod(Costs& costs, const Method& method) {
    constexpr auto kind = Costs::FrameKind::TableMethod;
    if (method.name.starts_with(shortcuts))
        return costs.frameId({.module = shortcuts, .function = method.name, .kind = kind});
    return costs.frameId({.module = method.library->frameModule,
                          .function = std::string(method.library->framePrefix) + method.name,
                          .kind = kind});
}

Costs::Id frameOfCollector(Costs& costs) {
    return costs.frameId(
        {.module = "gc", .function = "(garbage collector)", .kind = Costs::FrameKind::Collector});
}

TimeKind CallPaths::Path::kindOfWork() const {
    if (isRecorders) return TimeKind::Overhead;
    if (isImport) return TimeKind::Imports;
    if (isTableCall) return TimeKind::Tables;
    return ownLine == id ? TimeKind::Own : TimeKind::Libraries;
}

CallPaths::CallPaths(const Json& json, RecordedProcess& process, const ModuleRenames& renames) {
    std::vector<Function> functions = functionsOf(json, process, renames);
    // A pipeline that is installed as a package has no code but that of libraries.
    const bool hasOwnCode = std::ranges::any_of(functions, &Function::isOwn);
    if (hasOwnCode) forgetFilesOfLibraries(functions, json);
    for (const Function& function : functions) {
        if (!function.file.empty()) process.modules.emplace(function.module, function.file);
    }
    const Methods methods = methodsOf(json);
    Costs& costs = process.paths;
    const Costs::Id outside =
        hasOwnCode ? costs.pathId(Costs::none, costs.frameId({.module = "(outside your code)",
                                                              .kind = Costs::FrameKind::Library}))
                   : Costs::none;
    json["paths"].forEach([&](const Json& entry) {
        Path path = entry.at(0).isNull() ? Path{.outside = outside} : at(entry.at(0));
        if (++path.depth > deepestStack) entry.refuse("is deeper than the limit of 4,096 frames");
        const Function& function = functions[entry.at(1).index(functions.size())];
        const auto line = static_cast<int>(entry.at(2).index(std::numeric_limits<int>::max()));
        const Costs::Frame frame{function.module,
                                 function.name,
                                 function.file,
                                 line,
                                 function.isOwn ? Costs::FrameKind::OwnCode : Costs::FrameKind::Library,
                                 function.firstLine,
                                 function.firstColumn};
        const std::span<const TimedMethod> called = methodsCalled(methods, entry.at(0), function);
        const Method* method = called.empty() ? nullptr : called.data();
        if (called.size() > 1) path.shares = sharesOf(called, costs, path.id);
        if (function.isOwn) path.shares.reset();
        // The user called the function inside a library's decorator, and knows it by that name.
        const Costs::Id caller = method ? path.id : path.ofCallees;
        path.id = costs.pathId(caller, method ? frameOfMethod(costs, *method) : costs.frameId(frame));
        path.ofCallees = function.isDecorators && !function.isOwn && !method ? caller : path.id;
        if (function.isOwn) path.ownLine = path.id;
        path.isImport = path.isImport || frame.isImportMachinery();
        path.isTableCall = path.isTableCall || method;
        path.isRecorders = path.isRecorders || function.module.starts_with("stagescope_recorder") ||
                           function.module == "<stagescope_recorder>";
        paths_.push_back(path);
    });
}

}  // namespace stagescope::recording
