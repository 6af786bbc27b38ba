// The only file that includes CLI11, which is slow to compile.
#include <CLI/CLI.hpp>

#include <QCoreApplication>

#include "app/terminal.h"
#include "model/base/text.h"
#include "model/compare/gates.h"
#include "model/optimize/settings.h"
#include "model/run/views.h"

namespace stagescope {
namespace {

// CLI11 reads an argument in brackets as a list, which would mangle a folder named [2026]. Such an argument
// goes through it with this mark at its end.
constexpr char literalMark = '\x01';

std::string unmarked(std::string argument) {
    if (argument.ends_with(literalMark)) argument.pop_back();
    return argument;
}

void keepArgumentsLiteral(CLI::App& command) {
    for (CLI::Option* option : command.get_options()) option->transform(unmarked);
    for (CLI::App* subcommand : command.get_subcommands({})) keepArgumentsLiteral(*subcommand);
}

/// The help ends with the choices in a form that the bash completion reads.
CLI::Option* withChoices(CLI::Option* option, const std::vector<std::string>& values) {
    return option->check(CLI::IsMember(values).description(""))
        ->description(option->get_description() + "; one of: " + joined(values, ", "));
}

CLI::Option* addCount(CLI::App& command, const std::string& name, auto& target, const std::string& help) {
    const auto parse = [&target, name](const std::string& text) {
        if (text.empty() || text.size() > 18 || text.find_first_not_of("0123456789") != std::string::npos) {
            throw CLI::ValidationError(name, "takes a whole number, 0 or more");
        }
        target = std::stoull(text);
    };
    return command.add_option_function<std::string>(name, parse, help)->type_name("N");
}

/// Unlike CLI11's own, this keeps an empty value, which is the name of the unnamed stage.
CLI::Option* addStage(CLI::App& command, std::optional<std::string>& stage, const std::string& help) {
    return command
        .add_option_function<std::string>(
            "--stage", [&stage](const std::string& name) { stage = name; }, help)
        ->type_name("STAGE");
}

void addRecursive(CLI::App& command, bool& recursive) {
    command.add_flag("--recursive", recursive, "Read the profiles and traces in a run's subfolders too");
}

void addReading(CLI::App& command, InputOptions& input) {
    command.add_flag("--skip-damaged", input.skipDamaged, "Go on without damaged files, and list them");
    addRecursive(command, input.recursive);
}

CLI::Option* addInput(CLI::App& command, InputOptions& input) {
    addReading(command, input);
    return command
        .add_option("PATH", input.paths, "Profiles and traces, or folders or archives that hold them")
        ->type_name("");
}

void addFolders(CLI::App& command, const std::string& name, std::vector<Path>& folders,
                const std::string& help) {
    command.add_option(name, folders, help)->allow_extra_args(false)->type_name("DIR");
}

void addSources(CLI::App& command, std::vector<Path>& folders, std::vector<Path>* baselineFolders = nullptr) {
    addFolders(command, "--source", folders, "A folder that holds the profiled code; may be repeated");
    if (baselineFolders)
        addFolders(command, "--baseline-source", *baselineFolders, "The same for the baseline");
}

void addFormat(CLI::App& command, Format& format) {
    const auto choose = [&format](const std::string& name) {
        format = name == "md"     ? Format::Markdown
                 : name == "csv"  ? Format::Csv
                 : name == "json" ? Format::Json
                                  : Format::Text;
    };
    withChoices(command.add_option_function<std::string>("--format", choose, "csv and json are exact"),
                {"text", "md", "csv", "json"})
        ->type_name("FORMAT");
}

void addPrinting(CLI::App& command, PrintOptions& print) {
    addFormat(command, print.format);
    command.add_option("--filter", print.filter, "Only rows whose names hold every word of TEXT");
    command.add_option("--sort", print.sort, "Sort by this column, named as in the JSON; largest first")
        ->type_name("COLUMN");
    command.add_flag("--reverse", print.reverse, "Reverse the order");
    addCount(command, "--top", print.top, "Only the first N rows");
}

std::vector<std::string> viewNames(const std::function<bool(const View&)>& wanted = {}) {
    std::vector<std::string> names;
    for (const View& view : allViews()) {
        if (!wanted || wanted(view)) names.emplace_back(view.name);
    }
    return names;
}

/// A subcommand that is misspelt reads as a path for the window, with the rest of its line as more paths.
void refuseMistypedSubcommand(const std::vector<Path>& paths) {
    std::error_code ignored;
    if (paths.size() > 1 && !paths.front().has_parent_path() && !paths.front().has_extension() &&
        !exists(paths.front(), ignored))
        throw Failure(paths.front(), "is neither a subcommand nor a file or folder; see --help");
}

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "stagescope " STAGESCOPE_VERSION, "Print the version and exit");
        app_.require_subcommand(0, 1);
        app_.footer(
            "Exit codes: 0 done, 1 the input could not be used, 2 wrong usage,\n3 a --fail-over limit was "
            "passed. 'record' exits as its command did.\n"
            "Each subcommand has its own --help.");
        app_.get_formatter()->column_width(34);
        addWindow();
        addCombine();
        addShow();
        addCompare();
        addDiff();
        addRecord();
        addAdvise();
        addOptimize();
        addTrace();
        addSample();
        keepArgumentsLiteral(app_);
    }

    int run(std::vector<std::string> arguments) {
        if (const auto mark = std::find(arguments.begin(), arguments.end(), "--");
            mark != arguments.end() && arguments.front() == "record") {
            record_.command.assign(mark + 1, arguments.end());
            arguments.erase(mark, arguments.end());
        }
        for (std::string& argument : arguments) {
            if (argument.ends_with(']')) argument += literalMark;
        }
        std::reverse(arguments.begin(), arguments.end());
        try {
            app_.parse(arguments);
        } catch (const CLI::Success& request) {
            std::ostringstream text;
            app_.exit(request, text);
            print(text.str());
            return Done;
        } catch (const CLI::ParseError& error) {
            if (app_.got_subcommand("record") && record_.command.empty())
                throw UsageError(
                    "Write it as: stagescope record --dir DIR --stage STAGE -- COMMAND... See --help.");
            throw UsageError(std::string(error.what()) + ". See --help.");
        }
        if (!command_) {
            refuseMistypedSubcommand(window_.input.paths);
            return runWindow(window_);
        }
        for (const CLI::Option* option : app_.get_options()) {
            if (option->count() > 0)
                throw UsageError("The subcommand comes first, before " + option->get_name() + ".");
        }
        return command_();
    }

private:
    CLI::App& add(CLI::App& parent, const std::string& name, const std::string& help,
                  const std::function<int()>& run) {
        return *parent.add_subcommand(name, help)->footer("")->callback([this, run] { command_ = run; });
    }

    void addWindow() {
        addInput(app_, window_.input);
        app_.add_option("--baseline", window_.baseline, "An earlier run to compare with")->type_name("PATH");
        addSources(app_, window_.sources, &window_.baselineSources);
        app_.add_flag("--sample", window_.sample, "Open the bundled sample run");
        withChoices(app_.add_option("--view", window_.page, "The page to open"),
                    {"overview", "methods", "sites", "tables", "sizes", "io-calls", "io-files", "io-callers",
                     "io-sizes", "timeline", "events", "compare", "diff", "advice", "processes", "record",
                     "problems"})
            ->type_name("PAGE");
        addStage(app_, window_.stage, "Start with this stage selected");
        withChoices(app_.add_option("--theme", window_.theme, "The colours"), {"system", "light", "dark"})
            ->type_name("THEME");
        app_.add_option("--size", window_.size, "The window's size, as in 1280x720")->type_name("WxH");
        app_.add_option("--screenshot", window_.screenshot, "Save the loaded window as a PNG and exit")
            ->type_name("FILE");
    }

    void addCombine() {
        auto& command = add(app_, "combine", "Add profiles together and write the report",
                            [this] { return runCombine(combine_); });
        addInput(command, combine_.input)->required();
        command.add_option("-o,--output", combine_.report, "Write the report to FILE instead of printing it")
            ->type_name("FILE");
        command.add_option("--data", combine_.data, "Also write the combined tables to FILE")
            ->type_name("FILE");
        addCount(command, "--top", combine_.top, "The most rows in each table of the report (30)");
        command.add_flag("--compare-stages", combine_.compareStages,
                         "Add the stages side by side to the report");
    }

    void addShow() {
        auto& command = add(app_, "show", "Print one view of a run", [this] { return runShow(show_); });
        withChoices(command.add_option("VIEW", show_.view, "What to print"), viewNames())
            ->required()
            ->type_name("");
        addInput(command, show_.input)->required();
        addStage(command, show_.stage, "Only this stage; otherwise the stages are added together");
        withChoices(command.add_option("--group", show_.group, "Group call sites, or files into folders"),
                    {"module", "function", "folder"})
            ->type_name("BY");
        addSources(command, show_.sources);
        addPrinting(command, show_.print);
    }

    void addCompare() {
        auto& command = add(app_, "compare", "Print one view with the stages side by side",
                            [this] { return runCompare(compare_); });
        withChoices(command.add_option("VIEW", compare_.view, "The rows"),
                    viewNames([](const View& view) { return !view.metric.empty(); }))
            ->required()
            ->type_name("");
        addInput(command, compare_.input)->required();
        command.add_option("--metric", compare_.metric, "The view's column to compare")->type_name("COLUMN");
        command
            .add_option("--stage", compare_.stages,
                        "A stage to include; repeat it. Two get a difference and a ratio")
            ->allow_extra_args(false)
            ->type_name("STAGE");
        command.add_flag("--share", compare_.asShare, "Give each figure as a share of its stage's total");
        addPrinting(command, compare_.print);
    }

    void addDiff() {
        auto& command =
            add(app_, "diff", "Compare a run with an earlier one", [this] { return runDiff(diff_); });
        command.add_option("BEFORE", diff_.before, "The baseline's folder or file")
            ->required()
            ->type_name("");
        command.add_option("AFTER", diff_.after, "The later run's")->required()->type_name("");
        addReading(command, diff_.input);
        withChoices(command.add_option("--view", diff_.view, "One whole table instead of the summary"),
                    viewNames([](const View& view) { return !view.diffed.empty(); }))
            ->type_name("VIEW");
        addStage(command, diff_.stage, "Only this stage");
        addSources(command, diff_.sources, &diff_.baselineSources);
        command
            .add_option("--fail-over", diff_.limits,
                        "Exit with 3 if a stage's total grows by more; may be repeated. COLUMN is " +
                            joined(Gate::columns(), ", "))
            ->allow_extra_args(false)
            ->type_name("COLUMN=PERCENT");
        command
            .add_option("--allow-gone", diff_.mayBeGone,
                        "A stage of the baseline that the later run may lack; may be repeated")
            ->allow_extra_args(false)
            ->type_name("STAGE");
        addPrinting(command, diff_.print);
    }

    void addRecord() {
        using IfPresent = RecordRequest::IfPresent;
        auto& command = add(app_, "record", "Profile the command that follows '--' as one stage",
                            [this] { return runRecord(record_); });
        command.footer(
            "The command comes last, after '--', as in:\nstagescope record --dir profile_run --stage load -- "
            "python load.py");
        command.add_option("--dir", record_.folder, "The run's folder; made if missing")
            ->required()
            ->type_name("DIR");
        command.add_option("--stage", record_.stage, "The stage's name")->required()->type_name("STAGE");
        command.add_flag("--io", record_.traceIo,
                         "Also trace file I/O, with the DFTracer of the command's Python");
        auto* append = command.add_flag_callback(
            "--append", [this] { record_.ifPresent = IfPresent::Append; },
            "Add to the stage if it is there already");
        command
            .add_flag_callback(
                "--replace", [this] { record_.ifPresent = IfPresent::Replace; }, "Replace it instead")
            ->excludes(append);
    }

    void addAdvise() {
        auto& command = add(app_, "advise", "Name the costly habits of a run, and what to write instead",
                            [this] { return runAdvise(advise_); });
        addInput(command, advise_.input)->required();
        addStage(command, advise_.stage, "Only this stage");
        addSources(command, advise_.sources);
        command.add_flag("--all", advise_.all, "Also list findings that would save little");
        addPrinting(command, advise_.print);
    }

    void addOptimize() {
        auto& command = add(app_, "optimize", "Print a diff of the rewrites that are certain to be safe",
                            [this] { return runOptimize(optimize_); });
        command.add_option("FILE_OR_DIR", optimize_.paths, "Python files, or folders of them")
            ->required()
            ->type_name("");
        auto* write = command.add_flag("--write", optimize_.write, "Make the edits instead of printing them");
        command
            .add_option("-o,--output", optimize_.output,
                        "Write one file's generated code, with every pass applied")
            ->type_name("FILE")
            ->excludes(write);
        command.add_option("--profile", optimize_.profile, "Touch only functions that cost time in this run")
            ->type_name("PATH");
        command.add_flag("--reasons", optimize_.listReasons,
                         "List each place that was left as it is, and why");
        addRecursive(command, optimize_.recursive);
        std::vector<std::string> keys = {"all"};
        for (const auto& one : optimize::Settings::switches) keys.emplace_back(one.key);
        withChoices(command.add_option("--enable", optimize_.enabled,
                                       "Turn on a key of optimizations.yaml; may be repeated"),
                    keys)
            ->allow_extra_args(false)
            ->type_name("KEY");
    }

    void addTrace() {
        auto& group = *app_.add_subcommand("trace", "Index, describe or print DFTracer traces")
                           ->footer("")
                           ->require_subcommand(1);
        auto& index = add(group, "index", "Build the index, if there is no fresh one",
                          [this] { return runTraceIndex(trace_); });
        auto& info = add(group, "info", "Print each file's lines, bytes and state",
                         [this] { return runTraceInfo(trace_); });
        auto& cat =
            add(group, "cat", "Print lines exactly as stored", [this] { return runTraceCat(trace_); });
        for (CLI::App* command : {&index, &info, &cat}) {
            command->add_option("PATH", trace_.paths, "Traces, or folders that hold them")
                ->required()
                ->type_name("");
            command
                ->add_option("--index", trace_.index, "Keep the index in this file or folder, not the cache")
                ->type_name("PATH");
        }
        for (CLI::App* command : {&info, &cat}) {
            auto* lines = command->add_option("--lines", trace_.lines, "Lines A to B, from 1 and inclusive")
                              ->type_name("A:B");
            command->add_option("--bytes", trace_.bytes, "Lines that start from byte A up to, not at, byte B")
                ->type_name("A:B")
                ->excludes(lines);
            command
                ->add_option("--query", trace_.query,
                             "Events that match, as in: cat == \"POSIX\" and dur > 100")
                ->type_name("QUERY");
        }
        addPrinting(info, trace_.print);
    }

    void addSample() {
        add(app_, "sample", "Copy the sample pipeline and its profiles to a new folder",
            [this] { return runSample(sampleFolder_); })
            .add_option("DIR", sampleFolder_, "The folder to make")
            ->required()
            ->type_name("");
    }

    CLI::App app_{
        "Stagescope shows the profiles of staged data pipelines. Without a subcommand it opens its window.",
        "stagescope"};
    std::function<int()> command_;
    WindowOptions window_;
    CombineOptions combine_;
    ShowOptions show_;
    CompareOptions compare_;
    DiffOptions diff_;
    RecordRequest record_;
    AdviseOptions advise_;
    OptimizeOptions optimize_;
    TraceOptions trace_;
    Path sampleFolder_;
};

}  // namespace

int runCommandLine(std::vector<std::string> arguments) {
    QCoreApplication::setOrganizationName("stagescope");
    QCoreApplication::setApplicationName("stagescope");
    QCoreApplication::setApplicationVersion(STAGESCOPE_VERSION);
    return CommandLine().run(std::move(arguments));
}

}  // namespace stagescope
