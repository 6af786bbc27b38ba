#include "views/session/job.h"

#include <QThreadPool>

#include <algorithm>
#include <set>

namespace stagescope {
namespace {

std::set<Job*> runningJobs;  // touched on the UI thread only

/// Outlives every Job and the application, so that a worker always has somewhere to post to.
QObject* uiThreadMailbox() {
    static auto* const mailbox = [] {
        // A quick sort must not wait behind two long loads.
        QThreadPool::globalInstance()->setMaxThreadCount(std::max(6, QThread::idealThreadCount()));
        return new QObject;
    }();
    return mailbox;
}

}  // namespace

void Job::launch(std::function<Delivery(Progress&)> work, Failed failed) {
    cancel();
    progress_ = std::make_shared<Progress>();
    failed_ = failed;
    age_.start();
    runningJobs.insert(this);
    QObject* mailbox = uiThreadMailbox();
    QThreadPool::globalInstance()->start(
        [this, mailbox, progress = progress_, work = std::move(work), failed = std::move(failed)] {
            if (progress->cancelled()) return;
            Delivery deliver;
            try {
                const Progress::Watch watch(*progress);
                deliver = work(*progress);
            } catch (const std::exception& error) {
                deliver = [failed, sentence = QString::fromUtf8(error.what())] { failed(sentence); };
            }
            const auto arrive = [this, progress, deliver] {
                if (progress->cancelled()) return;  // `this` may be gone
                cancel();
                deliver();
            };
            QMetaObject::invokeMethod(mailbox, arrive, Qt::QueuedConnection);
        });
}

void Job::cancel() {
    if (!progress_) return;
    progress_->cancel();
    progress_.reset();
    runningJobs.erase(this);
}

void Job::interrupt() {
    cancel();
    std::exchange(failed_, nullptr)(Cancelled().what());
}

bool Job::anyRunning() {
    return !runningJobs.empty();
}

Job* Job::noticeable() {
    constexpr int patience = 500;  // milliseconds
    auto found = std::ranges::find_if(runningJobs, &Job::isMeasured);
    if (found == runningJobs.end())
        found =
            std::ranges::find_if(runningJobs, [](const Job* job) { return job->age_.hasExpired(patience); });
    return found == runningJobs.end() ? nullptr : *found;
}

}  // namespace stagescope
