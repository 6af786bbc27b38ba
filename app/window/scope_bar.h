// The tool bar, from which the user narrows what every page shows.
#pragma once

#include <QToolBar>

#include "app/window/workspace.h"

class QComboBox;
class QLineEdit;
class QToolButton;

namespace stagescope {

/// The tool bar: back and forward, the menus in most use, the stage selector and the filter.
class ScopeBar : public QToolBar {
public:
    /// Each menu comes with the name of its icon.
    ScopeBar(Session& session, Workspace& workspace, const QList<std::pair<QString, QMenu*>>& menus);

    /// For the View menu, which shows their keys.
    [[nodiscard]] const QList<QAction*>& navigation() const { return navigation_; }

protected:
    void changeEvent(QEvent* event) override;

private:
    void paintIcons();
    void addHistory();
    void addStageSelector();
    void addFilter();
    void addInterval();
    void update();

    Session& session_;
    Workspace& workspace_;
    QComboBox* stage_;
    QLineEdit* filter_;
    QList<QAction*> navigation_;
    QList<std::pair<QString, QToolButton*>> icons_;
    std::vector<std::string> listedStages_;
};

}  // namespace stagescope
