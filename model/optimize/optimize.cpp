#include "model/optimize/optimize.h"

#include <algorithm>

#include "model/optimize/costly_functions.h"
#include "model/optimize/passes/passes.h"
#include "model/optimize/rewrites/rewrite.h"

namespace stagescope::optimize {
namespace {

namespace fs = std::filesystem;

/// A text that does not parse would be our own fault, and must never reach the user's files.
std::vector<ModulePtr> parsedAgain(const Project& project, std::vector<python::Source> sources,
                                   Progress& progress) {
    const std::vector<python::Parsed> parsed = project.parse(sources, progress);
    std::vector<ModulePtr> modules;
    for (std::size_t i = 0; i < parsed.size(); ++i) {
        if (parsed[i].problem)
            throw Failure(sources[i].file, parsed[i].problem->line,
                          "could not be rewritten, as the result " + parsed[i].problem->cause);
        modules.push_back(std::make_shared<const Module>(sources[i].file, parsed[i].syntax));
    }
    return modules;
}

std::string generated(const Project& project, python::Source source, const Plan::Veto& veto,
                      Progress& progress) {
    // Far more than any file needs. Stopping early is safe, as each round leaves code of the same meaning.
    constexpr int mostRounds = 2000;
    ModulePtr module = parsedAgain(project, {std::move(source)}, progress).front();
    const auto changedBy = [&](Pass pass) {
        const Wanted wanted = [&](const Node& node) { return veto(*module, node).empty(); };
        std::string text = applied(module->syntax->source, pass(*module, wanted));
        if (text == module->syntax->source) return false;
        module = parsedAgain(project, {{module->file, std::move(text)}}, progress).front();
        return true;
    };
    const std::initializer_list<Pass> passes = {substituteConstants, foldConditions, unrollLoops,
                                                removeDeadStores};
    for (int round = 0; round < mostRounds; ++round) {
        if (std::ranges::none_of(passes, changedBy)) break;
    }
    changedBy(dropAnnotations);
    return module->syntax->source;
}

}  // namespace

Result rewrite(const Request& request, Progress& progress) {
    const KeptParsers parsers;
    const Project project(request.paths, request.served,
                          request.profile ? pythonVersionOf(*request.profile) : "", progress);
    Result result;
    for (const Problem& problem : project.passedOver())
        result.remarks.push_back({problem.file, static_cast<int>(problem.line), "", problem.cause});
    std::optional<CostlyFunctions> costly;
    if (request.profile) costly.emplace(request.profile, foldersOf(request.paths));
    if (costly && costly->empty())
        result.remarks.push_back({request.paths.front(), 0, "",
                                  "the code that cost time has been edited since the run; record it again"});
    const Plan::Veto veto = [&](const Module& module, const Node& node) -> std::string {
        if (isOptedOut(node)) return "optimizeCode returns False";
        return costly && !costly->covers(module, node) ? "its function cost little time in the run" : "";
    };

    Plan plan(project, veto);
    for (const Rewrite& rewrite : rewrites) {
        plan.setKey(Settings::switchOf(rewrite.enabled).key);
        for (const ModulePtr& module : project.modules()) {
            progress.advance(0);
            if (request.settings.*rewrite.enabled && module->file.stem() != shortcutsName)
                rewrite.planFor({project, *module, request.settings, plan});
        }
    }
    std::vector<python::Source> edited;
    for (const ModulePtr& module : project.modules()) {
        std::string text = plan.textOf(*module);
        if (text != module->syntax->source) {
            edited.push_back({module->file, text});
            result.homes[module->file] = plan.homeOf(*module);
        }
        if (request.generate) text = generated(project, {module->file, text}, veto, progress);
        result.files.push_back({module->file, module->syntax->source, std::move(text)});
    }
    parsedAgain(project, std::move(edited), progress);
    for (const Path& file : plan.shortcutsFiles()) {
        result.shortcutsFiles.push_back(file);
        if (fs::exists(file)) continue;
        result.files.push_back({file, std::nullopt, shortcutsText()});
        result.remarks.push_back({file, 0, "", "is new; ship it with your code"});
    }
    const std::vector<Remark> remarks = plan.remarks();
    result.remarks.insert(result.remarks.end(), remarks.begin(), remarks.end());
    return result;
}

std::vector<Path> foldersOf(const std::vector<Path>& paths) {
    std::vector<Path> folders;
    folders.reserve(paths.size());
    for (const Path& path : paths)
        folders.push_back(fs::is_directory(path) ? path : fs::absolute(path).parent_path());
    return folders;
}

}  // namespace stagescope::optimize
