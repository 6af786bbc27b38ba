// The dialog of "Apply and prove".
#pragma once

#include <QDialog>

#include "model/record/kept_commands.h"
#include "views/record/stage_runner.h"
#include "views/session/session.h"

class QLabel;

namespace stagescope {

/// Rehearses the stages of the open run after a patch, and says what became of their outputs and times.
class ProofDialog : public QDialog {
    Q_OBJECT

public:
    /// `permissions` are options for `prove`.
    ProofDialog(Session& session, const std::vector<KeptCommand>& commands, const QStringList& permissions,
                QWidget* parent);

signals:
    void undoWanted();

private:
    void finish(int exitCode);
    void conclude(const QString& heading, const QString& details, QPushButton* usual);

    Session& session_;
    RunPtr before_;
    Path after_;
    QLabel* heading_;
    QLabel* details_;
    QPushButton* undo_ = nullptr;
    QPushButton* compare_ = nullptr;
    QPushButton* close_ = nullptr;
    StageRunner runner_;
    Job comparing_;
};

}  // namespace stagescope
