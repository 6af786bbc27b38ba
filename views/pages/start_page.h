// The start page, with the recent runs and the sample.
#pragma once

#include <QWidget>

#include "model/table/files.h"

class QListWidget;

namespace stagescope {

/// What the window shows while no run is open.
class StartPage : public QWidget {
    Q_OBJECT

public:
    /// Each action gets a button.
    explicit StartPage(const QList<QAction*>& actions);

signals:
    void runChosen(const std::vector<Path>& paths);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QListWidget* recent_;
    std::vector<std::vector<Path>> runs_;
};

}  // namespace stagescope
