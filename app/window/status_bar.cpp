#include "app/window/status_bar.h"

#include <QAbstractEventDispatcher>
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
    const std::size_t counting = scope.processCount();
    const auto& stage = scope.selection.stage;
    std::vector<std::string> parts = {
        run.title(), stage ? "stage " + std::string(stageLabel(*stage)) : counted(run.stages.size(), "stage"),
        (counting == run.processCount ? "" : withThousands(counting) + " of ") +
            counted(run.processCount, "process")};
    if (!scope.profile.stages.empty()) {
        parts.push_back((hasCaveat(scope.profile.caveats, daffodil::Caveat::UpperBound) ? "at most " : "") +
                        counted(scope.profile.calls(), "call"));
    }
    std::int64_t traced = 0;
    scope.io.forEachHistogram([&](const io::Part&, const io::Histograms& histograms) {
        for (const std::int64_t calls : histograms.durations) traced += calls;
    });
    if (!scope.io.slices.empty()) parts.push_back(counted(traced, "traced call"));
    return joined(parts, " · ");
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
    progress->setFixedWidth(240);
    auto* cancel = new QPushButton("Cancel");
    cancel->setObjectName("cancelLoading");
    auto* poll = new QTimer(this);
    poll->start(150);
    addWidget(summary, 1);
    addPermanentWidget(progress);
    addPermanentWidget(cancel);

    const auto showLoading = [=, &session] {
        const Job* job = session.loading().running() ? &session.loading() : Job::reading();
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
        summary->setText(session.scope() ? qtText(summaryOf(*session.scope())) : QString());
    });
}

}  // namespace stagescope
