// The main window, which puts the menus, the banners and the pages together.
#pragma once

#include <QMainWindow>

#include "views/session/session.h"

class QStackedWidget;

namespace stagescope {

class Banner;
class ScopeBar;
class StartPage;
class Workspace;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    [[nodiscard]] Session& session() { return session_; }
    [[nodiscard]] Workspace& workspace() const { return *workspace_; }

    void showRecordPage();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void layOut(const QList<QAction*>& startActions);
    QMenu* makeViewMenu();
    void showRun();
    void showProblems();

    Session session_;
    Workspace* workspace_;
    ScopeBar* tools_ = nullptr;
    QStackedWidget* stack_;
    StartPage* start_ = nullptr;
    Banner* failure_;
    Banner* problems_;
};

}  // namespace stagescope
