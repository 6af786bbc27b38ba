#include "tests/views/window_fixture.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QSettings>
#include <QTabBar>
#include <QTest>

#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope::testing {
namespace {

int sectionOf(const QTableView& grid, const QString& title) {
    for (int section = 0; section < grid.model()->columnCount(); ++section) {
        if (grid.model()->headerData(section, Qt::Horizontal).toString() == title) return section;
    }
    throw std::runtime_error("no column is titled " + title.toStdString());
}

}  // namespace

Window::Window() {
    QSettings().clear();
    theme::apply("light");
    window = std::make_unique<MainWindow>();
    for (TableModel* model : window->findChildren<TableModel*>()) {
        new QAbstractItemModelTester(model, QAbstractItemModelTester::FailureReportingMode::Fatal, model);
    }
    window->resize(1280, 720);
    window->show();
    EXPECT_TRUE(QTest::qWaitForWindowActive(window.get()));
}

bool Window::waitUntil(const std::function<bool()>& condition) {
    return QTest::qWaitFor(condition, 180'000);
}

void Window::settle() {
    for (int round = 0; round < 3; ++round) {
        QApplication::processEvents();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        ASSERT_TRUE(waitUntil([] { return !Job::anyRunning(); }));
    }
}

void Window::open(const Path& path) {
    window->session().open({.paths = {path}, .live = false});
    settle();
}

void Window::openSmallPipeline() {
    writeSmallPipeline(folder);
    open(folder.path);
}

void Window::goTo(const QString& title) {
    const auto kind = std::ranges::find(allPages(), title, &PageKind::title);
    auto* sidebar = find<QListWidget>("sidebar");
    for (QListWidgetItem* item : sidebar->findItems(" +" + kind->entry, Qt::MatchRegularExpression)) {
        if (!item->isHidden() && item->flags() != Qt::NoItemFlags)
            click(sidebar->viewport(), sidebar->visualItemRect(item).center());
    }
    auto* tabs = window->findChild<QTabBar*>("tabs");
    for (int i = 0; i < tabs->count(); ++i) {
        if (tabs->tabText(i) == title && tabs->isVisible()) click(tabs, tabs->tabRect(i).center());
    }
    if (qtText(page()) != title) throw std::runtime_error("no page is titled " + title.toStdString());
}

void Window::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QWidget* modal = QApplication::activeModalWidget();
    QWidget* top = modal ? modal : window.get();
    top->activateWindow();
    ASSERT_TRUE(QTest::qWaitForWindowActive(top));
    QTest::keyClick(top->focusWidget() ? top->focusWidget() : top, key, modifiers);
    settle();
}

void Window::type(const QString& text) {
    QTest::keyClicks(window->focusWidget(), text);
    settle();
}

void Window::trigger(const QString& actionName) {
    window->findChild<QAction*>(actionName)->trigger();
    settle();
}

void Window::click(QWidget* widget, QPoint where) {
    QTest::mouseClick(widget, Qt::LeftButton, {}, where);
    settle();
}

void Window::choose(const QString& comboBox, const QString& item) {
    auto* box = find<QComboBox>(comboBox);
    const int wanted = box->findText(item);
    ASSERT_GE(wanted, 0) << item.toStdString();
    for (int steps = box->count(); box->currentIndex() != wanted && steps > 0; --steps) {
        QTest::keyClick(box, box->currentIndex() < wanted ? Qt::Key_Down : Qt::Key_Up);
    }
    settle();
}

void Window::answerFileDialog(const Path& path) {
    auto* name = find<QFileDialog>()->findChild<QLineEdit*>("fileNameEdit");
    name->setText(qtText(path.native()));
    static_cast<QDialog*>(find<QFileDialog>())->accept();
    settle();
}

QTableView* Window::grid(const QString& pane) {
    return find<TablePanel>(pane)->findChild<QTableView*>();
}

void Window::clickHeader(const QString& pane, const QString& title) {
    QHeaderView* header = grid(pane)->horizontalHeader();
    const int section = sectionOf(*grid(pane), title);
    click(header->viewport(),
          {header->sectionViewportPosition(section) + header->sectionSize(section) / 2, 8});
}

void Window::clickRow(const QString& pane, const QString& firstCell) {
    QTableView* view = grid(pane);
    const auto found =
        view->model()->match(view->model()->index(0, 0), Qt::DisplayRole, firstCell, 1, Qt::MatchExactly);
    ASSERT_FALSE(found.isEmpty()) << firstCell.toStdString();
    view->scrollTo(found.front());
    click(view->viewport(), view->visualRect(found.front()).center());
}

std::vector<std::string> Window::shown(const QString& pane, const QStringList& titles) {
    const QTableView* view = grid(pane);
    std::vector<std::string> rows;
    for (int row = 0; view->isVisible() && row < view->model()->rowCount(); ++row) {
        QStringList cells;
        for (const QString& title : titles)
            cells << view->model()->index(row, sectionOf(*view, title)).data().toString();
        rows.push_back(cells.join(" | ").toStdString());
    }
    return rows;
}

std::string Window::currentRow(const QString& pane) {
    return grid(pane)->currentIndex().siblingAtColumn(0).data().toString().toStdString();
}

std::string Window::page() {
    return window->workspace().currentPage()->title().toStdString();
}

std::string Window::labels(const QString& name) {
    QStringList texts;
    if (auto* label = qobject_cast<QLabel*>(find(name))) texts << label->text();
    for (const QLabel* label : find(name)->findChildren<QLabel*>()) {
        if (label->isVisible()) texts << label->text();
    }
    return texts.join("\n").toStdString();
}

}  // namespace stagescope::testing

int main(int argc, char** argv) {
    const stagescope::testing::TemporaryFolder home;
    qputenv("XDG_CONFIG_HOME", (home.path / "config").c_str());
    qputenv("XDG_CACHE_HOME", (home.path / "cache").c_str());
    qputenv("XDG_STATE_HOME", (home.path / "state").c_str());
    qputenv("XDG_RUNTIME_DIR", home.path.c_str());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    ::testing::InitGoogleTest(&argc, argv);
    QApplication::setOrganizationName("stagescope");
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
        if (!message.startsWith("This plugin does not support")) ADD_FAILURE() << message.toStdString();
    });
    const QApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
