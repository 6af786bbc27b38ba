#include "app/terminal.h"
#include "model/compare/run_report.h"
#include "model/compare/stages.h"
#include "model/daffodil/call_tables.h"
#include "model/daffodil/writer.h"
#include "model/io/call_tables.h"
#include "model/run/bundled.h"

namespace stagescope {

int runCombine(const CombineOptions& options) {
    const Scope scope = Scope::of(loadForCommand(options.input));
    const std::string report = runReport(scope, {options.top, options.compareStages});
    if (!options.data.empty() && !hasProfiles(*scope.run))
        throw Failure("--data combines Daffodil profiles, and the run has only traces");
    std::vector<Output> outputs;
    if (!options.report.empty()) outputs.push_back({options.report, report});
    if (!options.data.empty()) outputs.push_back({options.data, daffodil::writeProfile(scope.profile)});
    saveFiles(outputs, scope.run->inputs);
    if (options.report.empty()) print(report + "\n");
    return Done;
}

int runShow(const ShowOptions& options) {
    const View& view = findView(options.view);
    if (!options.group.empty() && view.name != (options.group == "folder" ? "io-files" : "sites")) {
        throw UsageError(
            "--group module and function go with the view 'sites', and --group folder with 'io-files'.");
    }
    InputOptions input = options.input;
    input.skipDamaged = input.skipDamaged || view.name == "problems";
    const RunPtr run = loadForCommand(input);
    const SourcesPtr sources = sourcesOf(run, options.sources);
    Selection selection;
    if (options.stage) selection.stage = run->findStage(*options.stage);
    const Scope scope = Scope::of(run, selection);
    if (!view.appliesTo(*run))
        complain(view.appliesTo == hasTraces ? "The run has no traces."
                                             : "The run has no Daffodil profiles.");
    const auto grouping =
        options.group == "function" ? byFunction(sources->ofStage(selection.stage)) : daffodil::moduleOfSite;
    printTable(options.group.empty()       ? view.build(scope)
               : options.group == "folder" ? io::fileTreeTable(scope.io)
                                           : groupedSitesTable(scope.profile, grouping),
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
