// The Record page, which runs a pipeline's stages.
#pragma once

#include "model/proof/obstacles.h"
#include "views/pages/page.h"
#include "views/record/stage_runner.h"

class QCheckBox;
class QDir;
class QLineEdit;
class QPlainTextEdit;
class QPushButton;
class QSpinBox;

namespace stagescope {

class StageList;
struct StageCommand;

/// Records a pipeline. Each recording gets a new folder, and the one before becomes its baseline.
class RecordPage : public Page {
public:
    RecordPage(Session& session, const PageKind& kind);
    ~RecordPage() override;

    [[nodiscard]] bool applies() const override { return true; }
    [[nodiscard]] bool followsStageSelector() const override { return false; }

protected:
    void fill() override {}

private:
    QLayout* makeControls();
    void browse();
    void recall();
    void takeCommandsOfRun();
    [[nodiscard]] std::optional<KeptCommand> keptFor(const StageCommand& command) const;
    void remember() const;
    void start();
    [[nodiscard]] std::vector<Obstacles::Question> questionsBeforeRecording() const;
    void recordAll(const QList<StageCommand>& commands, const QDir& folder, const QStringList& permissions);
    void finish(int exitCode);
    void setBusy(bool busy);

    QLineEdit* folder_;
    QPushButton* browse_;
    StageList* stages_;
    QCheckBox* traceIo_;
    QSpinBox* repeats_;
    QPushButton* record_;
    QPushButton* stop_;
    QPlainTextEdit* output_ = nullptr;
    std::vector<KeptCommand> kept_;  // of the run that the list was filled in from
    QString recalledFolder_;
    OpenRequest result_;
    StageRunner runner_;
};

}  // namespace stagescope
