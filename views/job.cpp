#include "views/job.h"

#include <QThreadPool>

namespace stagescope {
namespace {

int runningJobs = 0;  // touched on the UI thread only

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
    ++runningJobs;
    QObject* mailbox = uiThreadMailbox();
    QThreadPool::globalInstance()->start(
        [this, mailbox, progress = progress_, work = std::move(work), failed = std::move(failed)] {
            if (progress->cancelled()) return;
            Delivery deliver;
            try {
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
    --runningJobs;
}

bool Job::anyRunning() {
    return runningJobs > 0;
}

}  // namespace stagescope
