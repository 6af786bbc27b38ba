#include "app/window/main_window.h"

#include <QActionGroup>
#include <QDragEnterEvent>
#include <QFileInfo>
#include <QMenuBar>
#include <QMimeData>
#include <QSettings>
#include <QStackedWidget>
#include <QVBoxLayout>

#include "app/window/export_menu.h"
#include "app/window/help.h"
#include "app/window/open_menu.h"
#include "app/window/scope_bar.h"
#include "app/window/status_bar.h"
#include "model/base/text.h"
#include "model/run/completeness.h"
#include "views/pages/start_page.h"
#include "views/session/recent_runs.h"
#include "views/source/editor.h"
#include "views/widgets/banner.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

constexpr const char* readSubfolders = "Read the s&ubfolders too";

std::vector<Path> droppedPaths(const QMimeData& data) {
    std::vector<Path> paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) paths.emplace_back(url.toLocalFile().toStdString());
    }
    return paths;
}

}  // namespace

MainWindow::MainWindow()
    : workspace_(new Workspace(session_)),
      stack_(new QStackedWidget),
      failure_(new Banner("failure", "Dismiss", readSubfolders)),
      problems_(new Banner("problemsBanner", "Show the &problems", readSubfolders)) {
    auto* open = new OpenMenu(session_, this);
    auto* exports = new ExportMenu(session_, *workspace_, this);
    addToolBar(tools_ = new ScopeBar(session_, *workspace_, {{"open", open}, {"export", exports}}));
    setStatusBar(new StatusBar(session_));
    layOut(open->startActions());

    QMenu* file = menuBar()->addMenu("&File");
    file->addActions(open->actions());
    file->addSeparator();
    file->addMenu(exports);
    file->addSeparator();
    file->addAction("&Close the run", Qt::CTRL | Qt::Key_W, &session_, &Session::close);
    file->addAction("&Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
    menuBar()->addMenu(makeViewMenu());
    menuBar()->addMenu(makeHelpMenu(this));

    connect(exports, &ExportMenu::saved, this, [this](const QString& path) {
        statusBar()->showMessage("Saved " + QFileInfo(path).fileName(), 6000);
    });
    connect(&session_, &Session::runChanged, this, &MainWindow::showRun);
    connect(&session_, &Session::scopeChanged, this, &MainWindow::showProblems);
    connect(&session_, &Session::loadingChanged, failure_, &QWidget::hide);
    connect(&session_, &Session::failed, this, [this](const QString& sentence) {
        failure_->setText(sentence);
        failure_->offerRemedy(session_.refusedRequest().has_value());
    });
    connect(failure_, &Banner::remedyClicked, this,
            [this] { session_.openWithSubfolders(*session_.refusedRequest()); });
    connect(problems_, &Banner::remedyClicked, this, [this] {
        OpenRequest request = session_.request();
        request.baseline = session_.baseline() ? session_.baseline()->paths : std::vector<Path>();
        session_.openWithSubfolders(request);
    });
    connect(failure_, &Banner::clicked, failure_, &QWidget::hide);
    connect(problems_, &Banner::clicked, this, [this] { workspace_->showPage("problems"); });
    connect(start_, &StartPage::runChosen, this,
            [this](const std::vector<Path>& paths) { session_.open({paths}); });
    connect(open, &OpenMenu::recordingWanted, this, &MainWindow::showRecordPage);

    setAcceptDrops(true);
    resize(1280, 800);
    restoreGeometry(QSettings().value("layout/window").toByteArray());
    showRun();
}

// The widgets refer to the session, so they go first.
MainWindow::~MainWindow() {
    session_.disconnect();
    delete tools_;
    delete centralWidget();
}

void MainWindow::layOut(const QList<QAction*>& startActions) {
    stack_->addWidget(start_ = new StartPage(startActions));
    stack_->addWidget(workspace_);
    setCentralWidget(new QWidget);
    auto* layout = new QVBoxLayout(centralWidget());
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(failure_);
    layout->addWidget(problems_);
    layout->addWidget(stack_, 1);
}

QMenu* MainWindow::makeViewMenu() {
    auto* menu = new QMenu("&View", this);
    menu->addActions(tools_->navigation());
    menu->addSeparator();
    QList<QAction*> pages;
    for (const Page* page : workspace_->pages()) {
        pages << menu->addAction(page->title(), this,
                                 [this, page] { workspace_->showPage(page->objectName()); });
    }
    const auto numberPages = [this, pages] {
        int number = 0;
        for (int i = 0; i < pages.size(); ++i) {
            pages[i]->setVisible(session_.scope() && workspace_->pages()[i]->applies());
            const bool numbered = pages[i]->isVisible() && ++number <= 9;
            pages[i]->setShortcut(numbered ? QKeySequence(QString("Ctrl+%1").arg(number)) : QKeySequence());
        }
    };
    connect(&session_, &Session::scopeChanged, this, numberPages);
    numberPages();

    menu->addSeparator();
    menu->addAction("&Editor command…", this, [this] { askForEditorCommand(this); });
    QMenu* themes = menu->addMenu("&Theme");
    auto* group = new QActionGroup(themes);
    for (const QString title : {"System", "Light", "Dark"}) {
        const QString name = title.toLower();
        QAction* action = themes->addAction("&" + title, this, [name] {
            theme::apply(name);
            QSettings().setValue("theme", name);
        });
        action->setObjectName(name);
        action->setCheckable(true);
        action->setChecked(name == theme::current());
        group->addAction(action);
    }
    return menu;
}

void MainWindow::showRun() {
    const ScopePtr& scope = session_.scope();
    tools_->setVisible(scope != nullptr);
    stack_->setCurrentWidget(scope ? static_cast<QWidget*>(workspace_) : start_);
    (scope ? static_cast<QWidget*>(workspace_->currentPage()) : start_)->setFocus();
    // Qt takes [*] in a title for a mark of its own, unless it is doubled.
    setWindowTitle(scope ? qtText(scope->run->title()).replace("[*]", "[*][*]") + " – Stagescope"
                         : "Stagescope");
    if (scope) rememberRun(scope->run->paths);
}

void MainWindow::showRecordPage() {
    stack_->setCurrentWidget(workspace_);
    workspace_->showPage("record");
}

void MainWindow::showProblems() {
    if (!session_.scope()) return problems_->setText({});
    const Run& run = *session_.scope()->run;
    std::vector<std::string> sentences;
    const auto warning = std::find_if(run.problems.begin(), run.problems.end(), [](const Problem& problem) {
        return problem.severity == Severity::Warning;
    });
    if (const auto gaps = gapsOf(run); !gaps.empty()) {
        sentences.push_back("The figures are incomplete. " + describeGaps(gaps));
    } else if (const auto warnings = run.problemCount(Severity::Warning); warnings == 1) {
        sentences.push_back(Problem{.file = warning->file.filename(), .cause = warning->cause}.sentence());
    } else if (warnings > 0) {
        sentences.push_back(counted(warnings, "warning") + " about the figures.");
    }
    problems_->offerRemedy(run.hasUnreadFolders);
    const bool urgent = !sentences.empty();
    if (const auto notes = run.problemCount(Severity::Note); notes > 0 && !urgent) {
        sentences.push_back(counted(notes, "note") +
                            " on files that were passed over. The figures are not affected.");
    }
    problems_->setText(qtText(joined(sentences, " ")), urgent);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (droppedPaths(*event->mimeData()).empty()) return;
    event->setDropAction(Qt::CopyAction);  // a file manager would delete what it had "moved" here
    event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
    session_.open({droppedPaths(*event->mimeData())});
}

void MainWindow::closeEvent(QCloseEvent* event) {
    QSettings().setValue("layout/window", saveGeometry());
    QMainWindow::closeEvent(event);
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Escape) return QMainWindow::keyPressEvent(event);
    if (session_.cancelLoading()) return;
    session_.filter().isEmpty() ? session_.selectInterval({}) : session_.setFilter({});
}

void MainWindow::mousePressEvent(QMouseEvent* event) {
    if (event->button() == Qt::BackButton) workspace_->goBack();
    if (event->button() == Qt::ForwardButton) workspace_->goForward();
}

}  // namespace stagescope
