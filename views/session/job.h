// How widgets get work done without blocking the window.
#pragma once

#include <QElapsedTimer>
#include <QString>

#include <functional>
#include <memory>

#include "model/base/progress.h"

namespace stagescope {

/// Runs work off the UI thread and hands the result back on it. Starting again, cancelling or destroying
/// the Job stops whatever it was doing, at its next check, and drops the result.
class Job {
public:
    using Failed = std::function<void(const QString& sentence)>;

    Job() = default;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() { cancel(); }

    /// `work(Progress&)` must own all that it reads, since it may outlive its caller.
    template <class Work, class Done>
    void start(Work work, Done done, Failed failed) {
        launch(
            [work = std::move(work), done = std::move(done)](Progress& progress) -> Delivery {
                auto result = std::make_shared<decltype(work(progress))>(work(progress));
                return [done, result] { done(std::move(*result)); };
            },
            std::move(failed));
    }

    void cancel();
    [[nodiscard]] bool running() const { return progress_ != nullptr; }
    [[nodiscard]] bool isMeasured() const { return progress_ && progress_->isMeasured(); }
    [[nodiscard]] int percent() const { return progress_ ? progress_->percent() : 0; }

    /// Cancels at the user's wish, which is reported as a failure.
    void interrupt();

    /// A job that has progress to show, or has run for long enough to be noticed; null if there is none.
    static Job* noticeable();

    /// False once every result has reached its widget.
    static bool anyRunning();

private:
    using Delivery = std::function<void()>;
    void launch(std::function<Delivery(Progress&)> work, Failed failed);

    std::shared_ptr<Progress> progress_;
    Failed failed_;
    QElapsedTimer age_;
};

}  // namespace stagescope
