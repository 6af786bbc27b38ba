// Runs the stages of the Record page.
#pragma once

#include <QProcess>
#include <QStringDecoder>
#include <QTimer>

namespace stagescope {

struct StageCommand {
    QString stage;
    QString command;  // typed by the user, for a shell
};

/// Runs stage commands one after another under `stagescope record`, until one fails.
class StageRunner : public QObject {
    Q_OBJECT

public:
    struct Plan {
        QString workingFolder;
        QString runFolder;
        QList<StageCommand> stages;
        bool traceIo = false;
    };

    StageRunner();
    ~StageRunner() override;

    void start(Plan plan);

    /// Asks the stage's processes to end, so that they leave their profiles, and kills them if they do not.
    void stop();
    [[nodiscard]] bool running() const { return current_ >= 0; }

signals:
    void output(const QString& text);
    void stateChanged(int stage, const QString& state);
    void finished(bool allSucceeded);

private:
    void runStage(int stage);
    void stageEnded(const QString& failure);
    void signalGroup(int number);

    Plan plan_;
    int current_ = -1;
    bool stopping_ = false;
    QStringDecoder decoder_{QStringDecoder::Utf8};
    QTimer killTimer_;
    QProcess process_;
};

}  // namespace stagescope
