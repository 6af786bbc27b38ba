#include "app/window/status_bar.h"

#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include "model/base/text.h"
#include "model/table/units.h"
#include "views/plain_text.h"

namespace stagescope {
namespace {

std::string summaryOf(const Scope& scope) {
    const Run& run = *scope.run;
    const std::size_t counting = scope.profile.byStage->processes.size();
    const auto& stage = scope.selection.stage;
    return joined({run.title(),
                   stage ? "stage " + std::string(stageLabel(*stage)) : counted(run.stages.size(), "stage"),
                   (counting == run.processes.size() ? "" : withThousands(counting) + " of ") +
                       counted(run.processes.size(), "process"),
                   (hasCaveat(scope.profile.caveats, daffodil::Caveat::UpperBound) ? "at most " : "") +
                       counted(scope.profile.calls(), "call")},
                  " · ");
}

}  // namespace

StatusBar::StatusBar(Session& session) {
    setSizeGripEnabled(false);
    QLabel* summary = plainLabel();
    summary->setObjectName("summary");
    summary->setContentsMargins(8, 0, 0, 0);
    summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* progress = new QProgressBar;
    progress->setAccessibleName("Loading");
    progress->setFormat("Loading… %p%");
    progress->setMaximumWidth(240);
    auto* cancel = new QPushButton("Cancel");
    cancel->setObjectName("cancelLoading");
    auto* poll = new QTimer(this);
    poll->setInterval(50);
    addWidget(summary, 1);
    addPermanentWidget(progress);
    addPermanentWidget(cancel);

    const auto showLoading = [=, &session] {
        const bool loading = session.loading().running();
        progress->setValue(session.loading().percent());
        progress->setVisible(loading);
        cancel->setVisible(loading);
        loading ? poll->start() : poll->stop();
    };
    showLoading();
    connect(poll, &QTimer::timeout, this, showLoading);
    connect(&session, &Session::loadingChanged, this, showLoading);
    connect(cancel, &QPushButton::clicked, &session, &Session::cancelLoading);
    connect(&session, &Session::scopeChanged, this, [=, &session] {
        summary->setText(session.scope() ? qtText(summaryOf(*session.scope())) : QString());
    });
}

}  // namespace stagescope
