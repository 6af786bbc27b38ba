// A list of the run's stages, in which the user ticks those to be put side by side.
#pragma once

#include <QWidget>

#include "model/run/run.h"

class QListWidget;

namespace stagescope {

class Session;

class StagePicker : public QWidget {
    Q_OBJECT

public:
    StagePicker(Session& session, const QString& title);

    /// Lists the stages of the session's run, if it is another. Those that were unticked stay so.
    void refresh();

    /// In the order they started.
    [[nodiscard]] std::vector<std::string> ticked() const;

signals:
    void changed();

private:
    void tick(bool onlySelected);

    Session& session_;
    QListWidget* list_;
    RunPtr run_;
};

}  // namespace stagescope
