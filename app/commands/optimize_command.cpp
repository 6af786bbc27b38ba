// `stagescope optimize`.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/base/text.h"
#include "model/optimize/optimize.h"
#include "model/source/lines.h"

namespace stagescope {
namespace {

struct Options {
    std::vector<Path> paths;
    std::vector<std::string> enabled;
    Path profile;
    bool recursive = false;
    Path output;
    bool write = false;
    bool listReasons = false;
};

std::vector<std::string> keyNamesAndAll() {
    std::vector<std::string> keys = {"all"};
    for (const auto& one : optimize::Settings::switches) keys.emplace_back(one.key);
    return keys;
}

/// The shortcuts go where the generated file's import will look: beside it, unless the source is in a
/// package.
void saveGenerated(const optimize::Result& result, const Options& options) {
    const optimize::FileChange& source = result.files.front();
    std::vector<Output> outputs = {{options.output, source.after}};
    const bool isPlainImport =
        std::ranges::count(sourceLines(source.after), "import " + optimize::shortcutsName) > 0;
    for (const Path& home : result.shortcutsFiles) {
        const Path file = isPlainImport && !std::filesystem::is_other(options.output)
                              ? options.output.parent_path() / home.filename()
                              : home;
        if (!std::filesystem::exists(file)) outputs.push_back({file, optimize::shortcutsText()});
    }
    saveFiles(outputs, options.paths);
}

void report(const optimize::Result& result, bool listReasons) {
    const Path here = std::filesystem::current_path();
    std::map<std::string, std::int64_t> leftByKey;
    std::set<std::pair<Path, int>> placesLeft;
    for (const optimize::Remark& remark : result.remarks) {
        if (remark.fix.isSafe() || remark.key.empty() || listReasons) {
            complain(remark.sentence(here));
        } else {
            ++leftByKey[remark.key];
            placesLeft.emplace(remark.file, remark.line);
        }
    }
    if (placesLeft.empty()) return;
    std::vector<std::string> counts;
    counts.reserve(leftByKey.size());
    for (const auto& [key, count] : leftByKey) counts.push_back(fmt::format("{} {}", key, count));
    complain(fmt::format("Left {} alone ({}); --reasons says why.", counted(std::ssize(placesLeft), "line"),
                         joined(counts, ", ")));
}

int run(const Options& options) {
    optimize::Request request{.paths = options.paths, .generate = !options.output.empty()};
    if (request.generate &&
        (options.paths.size() != 1 || std::filesystem::is_directory(options.paths.front())))
        throw UsageError("-o takes the result of one file. Use --write for several, or for a folder.");
    request.settings = optimize::settingsFor(optimize::foldersOf(options.paths));
    for (const std::string& key : options.enabled) request.settings.enable(key);
    if (!options.profile.empty())
        request.profile = loadForCommand({.paths = {options.profile}, .recursive = options.recursive});
    const optimize::Result result = [&] {
        ProgressLine line("Rewriting");
        return optimize::rewrite(request, line.progress);
    }();

    const std::string diff = optimize::diffOf(result.files, std::filesystem::current_path());
    if (request.generate) {
        saveGenerated(result, options);
    } else if (options.write) {
        optimize::writeFiles(result.files);
    } else {
        print(diff);
    }
    report(result, options.listReasons);
    const auto isOn = [&](const auto& key) { return request.settings.*key.setting; };
    if (diff.empty()) {
        complain(std::ranges::all_of(optimize::Settings::switches, isOn)
                     ? "Nothing was rewritten."
                     : "Nothing was rewritten. 'advise' names the settings that would help, and --enable "
                       "turns one on.");
    }
    return Done;
}

}  // namespace

Command optimizeCommand() {
    const auto options = std::make_shared<Options>();
    return {.name = "optimize",
            .help = "Print a diff of the rewrites that are certain to be safe",
            .arguments = {{.name = "FILE_OR_DIR",
                           .target = &options->paths,
                           .help = "Python files, or folders of them",
                           .required = true},
                          {"--write", "", &options->write, "Make the edits instead of printing them"},
                          {.name = "-o,--output",
                           .valueName = "FILE",
                           .target = &options->output,
                           .help = "Write one file's generated code, with every pass applied",
                           .excludes = "--write"},
                          {"--profile", "PATH", &options->profile,
                           "Touch only functions that cost time in this run"},
                          {"--reasons", "", &options->listReasons,
                           "List each place that was left as it is, and why"},
                          recursiveArgument(options->recursive),
                          {"--enable", "KEY", &options->enabled,
                           "Turn on a key of optimizations.yaml; may be repeated", keyNamesAndAll()}},
            .run = [options] { return run(*options); }};
}

}  // namespace stagescope
