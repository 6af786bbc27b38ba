#include "app/window/help.h"

#include <QApplication>
#include <QMenu>
#include <QMessageBox>

namespace stagescope {
namespace {

constexpr std::pair<const char*, const char*> keys[] = {
    {"Ctrl+O, Ctrl+Shift+O", "Open a folder, or files"},
    {"Ctrl+1 to Ctrl+9, Ctrl+Tab", "Go to a page"},
    {"Alt+Left, Alt+Right", "Back, forward"},
    {"Ctrl+G", "Choose the stage"},
    {"Ctrl+F", "Filter"},
    {"Esc", "Cancel loading, or clear the filter or the range"},
    {"Ctrl+D", "Show the events behind a row of a trace"},
    {"+, -, Left, Right, Home, Enter", "On the timeline: zoom, pan, see all, select what is shown"},
    {"Arrows, Enter, Backspace, Home", "On the flame graph: select, zoom in, zoom out, see all"},
    {"Arrows, +, -, Home", "On the flow graph: select, zoom, see all"},
    {"F11, Shift+F11", "Step into the function that a line of the source calls, or back"},
    {"Tab, Shift+Tab", "Next or previous pane"},
    {"Enter", "Go where the row leads"},
    {"Left, Right", "Fold or unfold a group"},
    {"Space", "Tick or untick"},
    {"Ctrl+Left, Ctrl+Right", "Sort by another column"},
    {"Ctrl+Up", "Reverse the sort"},
    {"F8, Shift+F8", "Next or previous hot line of the source"},
    {"F4", "Open the line in your editor"},
    {"Ctrl+L", "Locate a missing source file"},
    {"Ctrl+Return, Ctrl+Z", "Apply a finding's patch and undo it, on the Advice page"},
    {"Ctrl+Shift+Return", "Apply the patch and prove its gain"},
    {"Ctrl+Shift+R", "Preview the rewrites, on the Advice page"},
    {"Ctrl+B", "Compare with a baseline"},
    {"Ctrl+R, then F5", "Record"},
    {"Ctrl+C", "Copy the selected rows"},
    {"Ctrl+H", "Export a report to share"},
    {"Ctrl+E, Ctrl+Shift+E", "Export the report of tables, or the current table"},
};

void showText(QWidget* window, const QString& title, const QString& html) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, title, html, QMessageBox::Close, window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

}  // namespace

QMenu* makeHelpMenu(QWidget* window) {
    auto* menu = new QMenu("&Help", window);
    menu->addAction("&Keys", QKeySequence::HelpContents, window, [window] {
        QString rows;
        for (const auto& [key, effect] : keys) {
            rows +=
                QString(
                    "<tr><td style='white-space:pre'><b>%1</b></td><td style='white-space:pre'>%2</td></tr>")
                    .arg(key, effect);
        }
        showText(window, "Keys", "<table cellpadding=3>" + rows + "</table>");
    });
    menu->addAction("&About", window, [window] {
        showText(window, "About Stagescope",
                 QString("<h3>Stagescope %1</h3><p>A viewer for the profiles of staged data pipelines.</p>"
                         "<p>Free software under the GNU GPL, version 3 or later. Built with Qt %2 and "
                         "QCustomPlot.</p>")
                     .arg(QApplication::applicationVersion(), qVersion()));
    });
    return menu;
}

}  // namespace stagescope
