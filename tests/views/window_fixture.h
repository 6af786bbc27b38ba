// The fixture of the window's tests.
#pragma once

#include <gmock/gmock.h>

#include <QTableView>

#include "app/window/main_window.h"
#include "app/window/workspace.h"
#include "tests/support/fixtures.h"

namespace stagescope::testing {

/// Drives the real window with clicks and keys, and reads back what it shows.
class Window : public ::testing::Test {
protected:
    Window();

    /// Waits for all background work.
    static void settle();
    static bool waitUntil(const std::function<bool()>& condition);

    void open(const Path& path);
    void openSmallPipeline();
    void goTo(const QString& title);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const QString& text);
    void trigger(const QString& actionName);
    static void click(QWidget* widget, QPoint where = {});
    void choose(const QString& comboBox, const QString& item);

    /// Types a path into the file dialog that is open, and accepts it.
    void answerFileDialog(const Path& path);

    /// The visible widget with this object name.
    template <class Widget = QWidget>
    Widget* find(const QString& name = {}) {
        for (QWidget* child : window->findChildren<QWidget*>(name.isEmpty() ? QString() : name)) {
            if (auto* widget = dynamic_cast<Widget*>(child); widget && widget->isVisible()) return widget;
        }
        throw std::runtime_error("nothing visible is named " + name.toStdString());
    }

    QTableView* grid(const QString& pane);
    void clickHeader(const QString& pane, const QString& title);
    void clickRow(const QString& pane, const QString& firstCell);

    /// The text on screen in the given columns, a string a row.
    std::vector<std::string> shown(const QString& pane, const QStringList& titles);
    std::string currentRow(const QString& pane);
    std::string page();

    /// The text of all visible labels in a widget.
    std::string labels(const QString& name);

    TemporaryFolder folder;
    std::unique_ptr<MainWindow> window;
};

}  // namespace stagescope::testing
