#include <QApplication>
#include <QBuffer>
#include <QSettings>
#include <QTimer>

#include "app/terminal.h"
#include "app/window/main_window.h"
#include "app/window/workspace.h"
#include "model/run/bundled.h"
#include "model/run/find_files.h"
#include "views/plain_text.h"
#include "views/theme.h"

namespace stagescope {
namespace {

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

OpenRequest requestOf(const WindowOptions& options) {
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

}  // namespace

int runWindow(const WindowOptions& options) {
    const QSize size = options.size.empty() ? QSize() : parseSize(options.size);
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

}  // namespace stagescope
