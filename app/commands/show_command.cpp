// `stagescope show`.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/queries/views.h"

namespace stagescope {
namespace {

struct Options {
    std::string view;
    InputOptions input;
    std::optional<std::string> stage;
    std::string group;
    std::vector<Path> sources;
    PrintOptions print;
};

std::vector<std::string> groupingNames() {
    std::vector<std::string> names;
    for (const View& view : allViews()) {
        for (const Grouping& grouping : view.groupings) names.emplace_back(grouping.name);
    }
    return names;
}

const Grouping& groupingOf(const View& view, const std::string& name) {
    const auto hasIt = [&](const View& one) {
        return std::ranges::count(one.groupings, name, &Grouping::name) > 0;
    };
    if (!hasIt(view))
        throw UsageError(fmt::format("--group {} goes with the view '{}'.", name,
                                     std::ranges::find_if(allViews(), hasIt)->name));
    return *std::ranges::find(view.groupings, name, &Grouping::name);
}

int run(const Options& options) {
    const View& view = findView(options.view);
    const Grouping* grouping = options.group.empty() ? nullptr : &groupingOf(view, options.group);
    InputOptions input = options.input;
    input.skipDamaged = input.skipDamaged || view.name == "problems";
    const Scope scope = scopeForCommand(input, options.stage);
    const SourcesPtr sources = sourcesOf(scope.run, options.sources)->ofStage(scope.selection.stage);
    Table table = grouping ? grouping->build(scope, sources) : view.build(scope);
    if (!view.appliesTo(*scope.run)) {
        complain(fmt::format("The run has no {}.", view.needs->noun));
        table.whyEmpty.clear();
    }
    printTable(table, options.print);
    return Done;
}

}  // namespace

Command showCommand() {
    const auto options = std::make_shared<Options>();
    return {.name = "show",
            .help = "Print one view of a run",
            .arguments = together(
                {{{"VIEW", "", &options->view, "What to print", viewNames(), true}},
                 inputArguments(options->input),
                 {{"--stage", "STAGE", &options->stage,
                   "Only this stage; otherwise the stages are added together"},
                  {"--group", "BY", &options->group,
                   "Group call sites; or files, into folders or with Python's own as one", groupingNames()},
                  sourceArgument(options->sources)},
                 printArguments(options->print)}),
            .run = [options] { return run(*options); }};
}

}  // namespace stagescope
