// Runs `stagescope record`, `tune` or `prove` for the window.
#pragma once

#include <QProcess>
#include <QStringDecoder>
#include <QTimer>

namespace stagescope {

/// Runs steps one after another, until one fails.
class StageRunner : public QObject {
    Q_OBJECT

public:
    struct Step {
        QString announcement;
        QStringList arguments;  // for stagescope
        QString workingFolder;
        QProcessEnvironment variables;  // on top of our own
        QString input = QProcess::nullDevice();
    };

    StageRunner();
    ~StageRunner() override;

    void start(QList<Step> steps);

    /// Asks the stage's processes to end, so that they leave their profiles, and kills them if they do not.
    void stop();

    /// As Ctrl-C does.
    void interrupt();

    [[nodiscard]] bool running() const { return current_ >= 0; }

signals:
    void output(const QString& text);
    void stateChanged(int step, const QString& state);

    /// With that of the last step that ran; -1 if it was stopped or killed, or could not start.
    void finished(int exitCode);

private:
    void runStep(int step);
    void stepEnded(int exitCode, const QString& state);
    void signalGroup(int number);

    QList<Step> steps_;
    int current_ = -1;
    bool stopping_ = false;
    QStringDecoder outputDecoder_{QStringDecoder::Utf8}, errorDecoder_{QStringDecoder::Utf8};
    QTimer killTimer_;
    QProcess process_;
};

}  // namespace stagescope
