#include "app/window/status_bar.h"

#include <QAbstractEventDispatcher>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include "model/queries/overview.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
StatusBar::StatusBar(Session& session) {
    setSizeGripEnabled(false);
    QLabel* summary = plainLabel();
    summary->setObjectName("summary");
    summary->setContentsMargins(8, 0, 0, 0);
    summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* progress = new QProgressBar;
    progress->setAccessibleName("Loading");
    progress->setFormat("Loading… %p%");
    progress->setFixedWidth(240);
    auto* cancel = new QPushButton("Cancel");
    cancel->setObjectName("cancelLoading");
    auto* poll = new QTimer(this);
    poll->start(150);
    addWidget(summary, 1);
    addPermanentWidget(progress);
    addPermanentWidget(cancel);

    const auto showLoading = [=, &session] {
        const Job* job = session.loading().running() ? &session.loading() : Job::noticeable();
        progress->setMaximum(job && !job->isMeasured() ? 0 : 100);  // with 0 it only shows life
        progress->setValue(job ? job->percent() : 0);
        progress->setVisible(job != nullptr);
        cancel->setVisible(job != nullptr);
    };
    showLoading();
    connect(poll, &QTimer::timeout, this, showLoading);
    connect(QAbstractEventDispatcher::instance(), &QAbstractEventDispatcher::awake, this, [=] {
        if (!progress->isHidden() && !Job::anyRunning()) showLoading();
    });
    connect(&session, &Session::loadingChanged, this, showLoading);
    connect(cancel, &QPushButton::clicked, &session, &Session::cancelLoading);
    connect(&session, &Session::scopeChanged, this, [=, &session] {
        summary->setText(session.scope() ? qtText(summaryLine(*session.scope())) : QString());
    });
}

}  // namespace stagescope
