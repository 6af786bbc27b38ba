#include "app/terminal.h"
#include "model/compare/run_report.h"
#include "model/compare/stages.h"
#include "model/daffodil/call_tables.h"
#include "model/daffodil/writer.h"
#include "model/run/bundled.h"

namespace stagescope {

int runCombine(const CombineOptions& options) {
    const Scope scope = Scope::of(loadForCommand(options.input));
    const std::string report = runReport(scope, {options.top, options.compareStages});
    std::vector<Output> outputs;
    if (!options.report.empty()) outputs.push_back({options.report, report});
    if (!options.data.empty()) outputs.push_back({options.data, daffodil::writeProfile(scope.profile)});
    saveFiles(outputs, scope.run->inputs);
    if (options.report.empty()) print(report + "\n");
    return Done;
}

int runShow(const ShowOptions& options) {
    const View& view = findView(options.view);
    if (!options.group.empty() && view.name != "sites")
        throw UsageError("--group goes with the view 'sites'.");
    const RunPtr run = loadForCommand(options.input);
    Selection selection;
    if (options.stage) selection.stage = run->findStage(*options.stage);
    const Scope scope = Scope::of(run, selection);
    const auto grouping =
        options.group == "function" ? byFunction(sourcesOf(run, options.sources)) : daffodil::moduleOfSite;
    printTable(options.group.empty() ? view.build(scope) : groupedSitesTable(scope.profile, grouping),
               options.print);
    return Done;
}

int runCompare(const CompareOptions& options) {
    StageComparison comparison{std::string(findView(options.view).name), options.metric, options.asShare};
    const RunPtr run = loadForCommand(options.input);
    for (const std::string& stage : options.stages) comparison.stages.push_back(run->findStage(stage));
    printTable(compareStages(Scope::of(run), comparison), options.print);
    return Done;
}

int runSample(const Path& folder) {
    std::error_code error;
    if (std::filesystem::exists(folder, error) && !std::filesystem::is_empty(folder, error)) {
        throw Failure(folder, "already holds files; name a new folder");
    }
    unpackBundled("sample", folder);
    return Done;
}

}  // namespace stagescope
