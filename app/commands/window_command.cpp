// `stagescope` with no subcommand, which opens the window.
#include <QApplication>
#include <QBuffer>
#include <QSettings>
#include <QTimer>

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "app/window/main_window.h"
#include "app/window/workspace.h"
#include "model/import/find_files.h"
#include "model/run/bundled.h"
#include "views/pages/page_list.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

struct Options {
    InputOptions input;
    Path baseline;
    std::vector<Path> sources;
    std::vector<Path> baselineSources;
    bool sample = false;
    std::string page;
    std::optional<std::string> stage;
    std::string theme;
    std::string size;
    Path screenshot;
};

constexpr const char* noDisplay =
    "There is no display to open a window on; without one, use 'show', 'combine' or --screenshot.";

/// Qt aborts when it cannot reach a display, after several lines about its plugins.
void explainStartFailure(QtMsgType type, const QMessageLogContext& /*context*/, const QString& /*message*/) {
    if (type != QtFatalMsg) return;
    complain(noDisplay);
    std::_Exit(BadInput);
}

/// With no display, Qt remarks on everything that a window cannot do there.
void ignoreWarnings(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    if (type == QtCriticalMsg || type == QtFatalMsg) complain(message.toStdString());
}

std::unique_ptr<QApplication> startApplication(bool forScreenshot) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM") && qEnvironmentVariableIsEmpty("DISPLAY") &&
        qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") && forScreenshot) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    static std::string name = "stagescope";
    static char* arguments[] = {name.data(), nullptr};
    static int count = 1;
    qInstallMessageHandler(explainStartFailure);
    auto application = std::make_unique<QApplication>(count, arguments);
    qInstallMessageHandler(forScreenshot ? ignoreWarnings : nullptr);
    QApplication::setDesktopFileName("stagescope");
    QApplication::setWindowIcon(QIcon(":/icons/stagescope.png"));
    return application;
}

QSize parseSize(const std::string& text) {
    const QStringList sides = qtText(text).split('x');
    const QSize size(sides.value(0).toInt(), sides.value(1).toInt());
    if (sides.size() != 2 || std::min(size.width(), size.height()) < 100 ||
        std::max(size.width(), size.height()) > 10'000) {
        throw UsageError("--size takes WIDTHxHEIGHT, each from 100 to 10000, as in 1280x720.");
    }
    return size;
}

OpenRequest requestOf(const Options& options) {
    OpenRequest request{options.input.paths,  options.stage,           {},
                        options.sources,      options.baselineSources, options.screenshot.empty(),
                        qtText(options.page), options.input.recursive};
    if (options.sample) request.paths.push_back(sampleRun());
    if (!options.baseline.empty()) request.baseline = {options.baseline};
    if (request.paths.empty() &&
        (!request.baseline.empty() || options.stage || (!options.page.empty() && options.page != "record"))) {
        throw UsageError("--baseline, --stage and --view need a run to open; name its PATH.");
    }
    // A mistyped path is better reported where it was typed.
    findRunFiles(request.paths, request.recursive);
    findRunFiles(request.baseline, request.recursive);
    checkSourceFolders(request.sources);
    checkSourceFolders(request.baselineSources);
    return request;
}

/// Runs the event loop until every pane has its figures and has been laid out and drawn.
void settle() {
    for (int quietRounds = 0; quietRounds < 3;) {
        QApplication::processEvents(Job::anyRunning() ? QEventLoop::WaitForMoreEvents
                                                      : QEventLoop::AllEvents);
        quietRounds = Job::anyRunning() ? 0 : quietRounds + 1;
    }
}

void saveScreenshot(MainWindow& window, const Path& file) {
    QBuffer png;
    window.grab().save(&png, "PNG");
    saveFiles({{file, png.data().toStdString()}}, window.session().inputs());
}

/// A subcommand that is misspelt reads as a path for the window, with the rest of its line as more paths.
void refuseMistypedSubcommand(const std::vector<Path>& paths) {
    std::error_code ignored;
    if (paths.size() > 1 && !paths.front().has_parent_path() && !paths.front().has_extension() &&
        !exists(paths.front(), ignored))
        throw Failure(paths.front(), "is neither a subcommand nor a file or folder; see --help");
}

int run(const Options& options) {
    refuseMistypedSubcommand(options.input.paths);
    const QSize size = options.size.empty() ? QSize() : parseSize(options.size);
    refuseSourceAsOutput(options.screenshot);
    const bool forScreenshot = !options.screenshot.empty();
    const OpenRequest request = requestOf(options);

    const auto application = startApplication(forScreenshot);
    theme::apply(options.theme.empty() ? QSettings().value("theme", "system").toString()
                                       : qtText(options.theme));
    MainWindow window;
    Session& session = window.session();
    if (size.isValid()) window.resize(size);

    std::string failure;
    QObject::connect(&session, &Session::failed,
                     [&](const QString& sentence) { failure = sentence.toStdString(); });
    if (!request.paths.empty()) session.open(request);
    if (request.paths.empty() && request.page == "record") window.showRecordPage();
    window.show();
    if (!forScreenshot) return QApplication::exec();

    settle();
    if (!failure.empty()) throw std::runtime_error(failure);
    saveScreenshot(window, options.screenshot);
    return Done;
}

}  // namespace

Command windowCommand() {
    const auto options = std::make_shared<Options>();
    return {
        .name = "stagescope",
        .help =
            "Stagescope shows the profiles of staged data pipelines. Without a subcommand it opens its "
            "window.",
        .arguments = together(
            {inputArguments(options->input, false),
             {{"--baseline", "PATH", &options->baseline, "An earlier run to compare with"},
              sourceArgument(options->sources),
              baselineSourceArgument(options->baselineSources),
              {"--sample", "", &options->sample, "Open the bundled sample run"},
              {"--view", "PAGE", &options->page, "The page to open", pageNames()},
              {"--stage", "STAGE", &options->stage, "Start with this stage selected"},
              {"--theme", "THEME", &options->theme, "The colours", {"system", "light", "dark"}},
              {"--size", "WxH", &options->size, "The window's size, as in 1280x720"},
              {"--screenshot", "FILE", &options->screenshot, "Save the loaded window as a PNG and exit"}}}),
        .run = [options] { return run(*options); },
        .footer =
            "Exit codes: 0 done, 1 the input could not be used, 2 wrong usage,\n3 a --fail-over limit was "
            "passed. 'record' exits as its command did.\nEach subcommand has its own --help."};
}

}  // namespace stagescope
