#include "views/pages/overview_page.h"

#include <QLabel>
#include <QPushButton>
#include <QSplitter>
#include <QVBoxLayout>

#include "model/advice/advice_views.h"
#include "model/queries/overview.h"
#include "model/queries/recordings/time.h"
#include "views/dialogs/tune_dialog.h"
#include "views/pages/totals_strip.h"
#include "views/plot/time/run_tracks.h"
#include "views/plot/time/time_chart.h"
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
      schedule_(new TimeChart("schedule", "When the stages and their processes ran")),
      kinds_(makePlot("kinds", "What their time went on (sampled)",
                      {.horizontal = true, .stacked = true, .isOfKinds = true})),
      recordedStages_(makeLinkTable("stages", "Stages, as they started")),
      hint_(makeHint()),
      advice_(makeLinkTable("topAdvice", "Best advice")),
      tune_(makeTuneButton(session)) {
    std::vector<std::pair<QWidget*, int>> tops;
    for (const TopList& list : topLists())
        tops.emplace_back(tops_.emplace_back(makeLinkTable(qtText(list.name), qtText(list.title))), 1);
    connect(&session, &Session::filterChanged, this, &OverviewPage::refill);
    const auto openStage = [&session](const std::string& stage) {
        emit session.linkFollowed("stages", stage);
    };
    for (PlotPanel* plot : {stagePlot_, kinds_}) connect(plot, &PlotPanel::barClicked, this, openStage);
    connect(schedule_, &TimeChart::barClicked, this, openStage);
    followFilter(advice_);
    advice_->addControl(tune_);
    setFocusProxy(stages_);
    setBody(split(Qt::Vertical,
                  {{split(Qt::Horizontal, {{stagePlot_, 2}, {stages_, 3}, {schedule_, 2}, {kinds_, 3}}), 9},
                   {split(Qt::Horizontal, {{recordedStages_, 4}, {advice_, 3}}), 7},
                   {split(Qt::Horizontal, tops), 8}}));
    static_cast<QVBoxLayout*>(layout())->insertWidget(0, totals_);
    layout()->addWidget(hint_);
}

QWidget* OverviewPage::makeHint() {
    auto* hint = new QWidget;
    hint->setObjectName("recordingHint");
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout(hint);
    row->setContentsMargins(0, 0, 0, 0);
    QLabel* text = plainLabel(
        "Recording with Stagescope would add a flame graph, callers, memory and the flow of tables.");
    text->setForegroundRole(QPalette::PlaceholderText);
    auto* record = new QPushButton("Record…");
    connect(record, &QPushButton::clicked, this, [this] { emit session().linkFollowed("record", {}); });
    row->addWidget(text);
    row->addWidget(record);
    row->addStretch();
    return hint;
}

void OverviewPage::fillRecorded() {
    schedule_->load([scope = session().scope()](Progress&) { return scheduleTracks(*scope); },
                    "No process is ticked.");
    kinds_->load(withScope([](const Scope& scope) { return topRows(timeShares(scope), stagesPlotted); }));
    recordedStages_->load(withScope(stageSummary));
}

void OverviewPage::fillPlain() {
    const Run& run = *session().scope()->run;
    stagePlot_->setTitle(run.has(topics::tableCalls) || run.has(topics::io) ? "Elapsed time of each stage"
                                                                            : "Cost of each stage");
    stagePlot_->setStacked(elapsedTimesStack(run));
    stagePlot_->load(
        withScope([](const Scope& scope) { return topRows(elapsedTimes(scope), stagesPlotted); }));
    stages_->load(withScope(stageSummary));
}

void OverviewPage::fill() {
    const Run& run = *session().scope()->run;
    const bool isRecorded = run.has(topics::recordings);
    for (QWidget* pane : std::initializer_list<QWidget*>{stagePlot_, stages_}) pane->setVisible(!isRecorded);
    for (QWidget* pane : std::initializer_list<QWidget*>{schedule_, kinds_, recordedStages_})
        pane->setVisible(isRecorded);
    hint_->setVisible(!isRecorded && run.has(topics::tableCalls));
    tune_->setVisible(!run.recordings.empty());
    setFocusProxy(isRecorded ? recordedStages_ : stages_);
    totals_->load();
    if (isRecorded) {
        fillRecorded();
    } else {
        fillPlain();
    }
    advice_->load(withScope([advice = session().advice(), isRecorded](const Scope&) {
        std::vector<std::string> columns = {"rule", "site", "stage", "seconds"};
        // Beside the stages of a recording there is no room for the evidence.
        if (!isRecorded) columns.emplace_back("evidence");
        return withColumns(topRows(advice::adviceTable(advice()), topCount), columns);
    }));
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
