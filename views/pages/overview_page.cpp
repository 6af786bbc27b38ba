#include "views/pages/overview_page.h"

#include <QSplitter>
#include <QVBoxLayout>

#include "model/queries/overview.h"
#include "views/pages/totals_strip.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

constexpr std::size_t topCount = 25;
constexpr std::size_t stagesPlotted = 200;

}  // namespace

OverviewPage::OverviewPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      totals_(new TotalsStrip(session)),
      stagePlot_(makePlot("stagePlot", "Elapsed time of each stage", {.horizontal = true})),
      stages_(makeLinkTable("stages", "Stages, as they started")),
      advice_(makeLinkTable("topAdvice", "Best advice")) {
    std::vector<std::pair<QWidget*, int>> tops;
    for (const TopList& list : topLists())
        tops.emplace_back(tops_.emplace_back(makeLinkTable(qtText(list.name), qtText(list.title))), 1);
    connect(&session, &Session::filterChanged, this, &OverviewPage::refill);
    connect(stagePlot_, &PlotPanel::barClicked, this,
            [&session](const std::string& stage) { emit session.linkFollowed("stages", stage); });
    followFilter(advice_);
    setFocusProxy(stages_);
    setBody(split(Qt::Vertical, {{split(Qt::Horizontal, {{stagePlot_, 2}, {stages_, 3}}), 4},
                                 {advice_, 3},
                                 {split(Qt::Horizontal, tops), 4}}));
    static_cast<QVBoxLayout*>(layout())->insertWidget(0, totals_);
}

void OverviewPage::fill() {
    const Run& run = *session().scope()->run;
    totals_->load();
    stagePlot_->setTitle(run.has(topics::tableCalls) || run.has(topics::io) || run.has(topics::recordings)
                             ? "Elapsed time of each stage"
                             : "Cost of each stage");
    stagePlot_->setStacked(elapsedTimesStack(run));
    stagePlot_->load(
        withScope([](const Scope& scope) { return topRows(elapsedTimes(scope), stagesPlotted); }));
    stages_->load(withScope(stageSummary));
    advice_->load(
        withScope([advice = session().advice()](const Scope&) { return topRows(advice(), topCount); }));
    for (std::size_t i = 0; i < tops_.size(); ++i) {
        const TopList& list = topLists()[i];
        tops_[i]->setVisible(list.isShownFor(run));
        if (!list.isShownFor(run)) continue;
        tops_[i]->load(withScope([&list, filter = session().filter().toStdString()](const Scope& scope) {
            return list.build(scope, filter, topCount);
        }));
    }
}

}  // namespace stagescope
