// Runs `tune` on the open run, shows its candidates as they are tried, and applies those that the user ticks.
#pragma once

#include <QDialog>

#include "model/record/scratch_folder.h"
#include "model/tune/summary.h"
#include "views/record/stage_runner.h"
#include "views/session/session.h"

class QLabel;
class QProgressBar;

namespace stagescope {

class CandidateList;
class CodeText;

/// It asks for any permission that the run needs, and then opens the dialog.
QPushButton* makeTuneButton(Session& session);

class TuneDialog : public QDialog {
public:
    /// `permissions` are options for `tune`.
    TuneDialog(Session& session, const QStringList& permissions, QWidget* parent);

private:
    enum class Phase { Searching, Choosing, Applied, Comparing };

    void readState();
    void finishSearch();
    void showChoice();
    void edit(bool applies);
    void compare();
    void finishComparing();
    void enter(Phase phase);
    [[nodiscard]] QString lastComplaint() const;

    Session& session_;
    RunPtr before_;
    QStringList permissions_;
    Path after_;
    ScratchFolder scratch_;  // for the state file
    std::string stateText_;
    tune::State state_;
    std::vector<optimize::FileChange> changes_;  // of the ticked patches
    Phase phase_ = Phase::Searching;
    QString printed_;  // the end of what the latest command printed

    QLabel *verdict_, *details_, *note_;
    QProgressBar* busy_;
    CandidateList* candidates_;
    CodeText* diff_;
    QPushButton *apply_ = nullptr, *undo_ = nullptr, *compare_ = nullptr, *close_ = nullptr;
    QTimer polling_;
    StageRunner runner_;
};

}  // namespace stagescope
