// The Open menu, with the recent runs.
#pragma once

#include <QMenu>

#include "views/session/session.h"

namespace stagescope {

/// Every way to open a run by hand.
class OpenMenu : public QMenu {
    Q_OBJECT

public:
    OpenMenu(Session& session, QWidget* window);

    /// Those that the start page offers as buttons.
    [[nodiscard]] const QList<QAction*>& startActions() const { return startActions_; }

signals:
    void recordingWanted();

private:
    void ask(const QString& title, bool folder, const std::function<void(const std::vector<Path>&)>& chosen);
    void openSample();

    Session& session_;
    QList<QAction*> startActions_;
};

}  // namespace stagescope
