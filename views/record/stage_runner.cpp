#include "views/record/stage_runner.h"

#include <unistd.h>

#include <QCoreApplication>

#include <csignal>

namespace stagescope {

StageRunner::StageRunner() {
    process_.setProcessChannelMode(QProcess::MergedChannels);
    process_.setStandardInputFile(QProcess::nullDevice());
    process_.setChildProcessModifier([] { setsid(); });  // a group of its own, to be stopped as one
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("PYTHONUNBUFFERED", "1");  // or a pipe would hold the output back until the end
    process_.setProcessEnvironment(environment);
    killTimer_.setSingleShot(true);
    connect(&killTimer_, &QTimer::timeout, this, [this] { signalGroup(SIGKILL); });
    connect(&process_, &QProcess::readyRead, this, [this] { emit output(decoder_(process_.readAll())); });
    connect(&process_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        if (stopping_) return stageEnded("stopped");
        if (status == QProcess::CrashExit) return stageEnded("failed: killed by a signal");
        stageEnded(code == 0 ? QString() : QString("failed: exit code %1").arg(code));
    });
    connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) stageEnded("failed: " + process_.errorString());
    });
}

StageRunner::~StageRunner() {
    process_.disconnect();
    signalGroup(SIGTERM);
    if (running() && !process_.waitForFinished(5000)) signalGroup(SIGKILL);
}

void StageRunner::start(Plan plan) {
    plan_ = std::move(plan);
    stopping_ = false;
    runStage(0);
}

void StageRunner::runStage(int stage) {
    current_ = stage;
    const StageCommand& command = plan_.stages[stage];
    QStringList arguments = {"record", "--dir", plan_.runFolder, "--stage", command.stage, "--append"};
    if (plan_.traceIo) arguments << "--io";
    emit stateChanged(stage, "running");
    emit output(QString("$ %1\n").arg(command.command));
    process_.setWorkingDirectory(plan_.workingFolder);
    process_.start(qEnvironmentVariable("STAGESCOPE", QCoreApplication::applicationFilePath()),
                   arguments << "--" << "/bin/sh" << "-c" << command.command);
}

void StageRunner::stageEnded(const QString& failure) {
    killTimer_.stop();
    emit stateChanged(current_, failure.isEmpty() ? "done" : failure);
    if (failure.isEmpty() && current_ + 1 < plan_.stages.size()) return runStage(current_ + 1);
    current_ = -1;
    emit finished(failure.isEmpty());
}

void StageRunner::stop() {
    if (!running()) return;
    stopping_ = true;
    signalGroup(SIGTERM);
    if (!killTimer_.isActive()) killTimer_.start(8000);
}

void StageRunner::signalGroup(int number) {
    if (const auto leader = static_cast<pid_t>(process_.processId());
        leader > 0 && kill(-leader, number) != 0) {
        kill(leader, number);  // it has not made its group yet
    }
}

}  // namespace stagescope
