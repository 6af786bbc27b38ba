#include "views/record/stage_runner.h"

#include <unistd.h>

#include <QCoreApplication>

#include <csignal>

namespace stagescope {

StageRunner::StageRunner() {
    process_.setChildProcessModifier([] { setsid(); });  // a group of its own, to be stopped as one
    killTimer_.setSingleShot(true);
    connect(&killTimer_, &QTimer::timeout, this, [this] { signalGroup(SIGKILL); });
    // The two are kept apart, or what a stage prints could not be noted among its outputs.
    connect(&process_, &QProcess::readyReadStandardOutput, this,
            [this] { emit output(outputDecoder_(process_.readAllStandardOutput())); });
    connect(&process_, &QProcess::readyReadStandardError, this,
            [this] { emit output(errorDecoder_(process_.readAllStandardError())); });
    connect(&process_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        if (stopping_) return stepEnded(-1, "stopped");
        if (status == QProcess::CrashExit) return stepEnded(-1, "failed: killed by a signal");
        stepEnded(code, code == 0 ? "done" : QString("failed: exit code %1").arg(code));
    });
    connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) stepEnded(-1, "failed: " + process_.errorString());
    });
}

StageRunner::~StageRunner() {
    process_.disconnect();
    signalGroup(SIGTERM);
    if (running() && !process_.waitForFinished(5000)) signalGroup(SIGKILL);
}

void StageRunner::start(QList<Step> steps) {
    steps_ = std::move(steps);
    stopping_ = false;
    runStep(0);
}

void StageRunner::runStep(int step) {
    current_ = step;
    const Step& now = steps_[step];
    emit stateChanged(step, "running");
    emit output(now.announcement);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(now.variables);
    process_.setProcessEnvironment(environment);
    process_.setWorkingDirectory(now.workingFolder);
    process_.setStandardInputFile(now.input);
    process_.start(qEnvironmentVariable("STAGESCOPE", QCoreApplication::applicationFilePath()),
                   now.arguments);
}

void StageRunner::stepEnded(int exitCode, const QString& state) {
    killTimer_.stop();
    emit stateChanged(current_, state);
    if (exitCode == 0 && current_ + 1 < steps_.size()) return runStep(current_ + 1);
    current_ = -1;
    emit finished(exitCode);
}

void StageRunner::stop() {
    if (!running()) return;
    stopping_ = true;
    signalGroup(SIGTERM);
    if (!killTimer_.isActive()) killTimer_.start(8000);
}

void StageRunner::interrupt() {
    signalGroup(SIGINT);
}

void StageRunner::signalGroup(int number) {
    if (const auto leader = static_cast<pid_t>(process_.processId());
        leader > 0 && kill(-leader, number) != 0) {
        kill(leader, number);  // it has not made its group yet
    }
}

}  // namespace stagescope
