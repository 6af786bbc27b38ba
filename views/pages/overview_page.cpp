#include "views/pages/overview_page.h"

#include <QSplitter>
#include <QVBoxLayout>

#include "model/advice/advise.h"
#include "model/run/views.h"
#include "views/totals_strip.h"

namespace stagescope {
namespace {

constexpr std::size_t topCount = 25;
constexpr std::size_t stagesPlotted = 200;

}  // namespace

OverviewPage::OverviewPage(Session& session)
    : Page(session, "overview", "Overview"),
      totals_(new TotalsStrip(session)),
      stagePlot_(makePlot("stagePlot", "Elapsed time of each stage", {.horizontal = true})),
      stages_(makeLinkTable("stages", "Stages, as they started")),
      advice_(makeLinkTable("topAdvice", "Best advice")),
      methods_(makeLinkTable("topMethods", "Top methods")),
      sites_(makeLinkTable("topSites", "Top call sites")),
      creationLines_(makeLinkTable("topTables", "Top creation lines")),
      ioCalls_(makeLinkTable("topIoCalls", "Top traced calls")),
      files_(makeLinkTable("topFiles", "Top files")) {
    connect(&session, &Session::filterChanged, this, &OverviewPage::refill);
    connect(stagePlot_, &PlotPanel::barClicked, this,
            [&session](const std::string& stage) { emit session.linkFollowed("stages", stage); });
    followFilter(advice_);
    setFocusProxy(stages_);
    setBody(split(Qt::Vertical,
                  {{split(Qt::Horizontal, {{stagePlot_, 2}, {stages_, 3}}), 4},
                   {advice_, 3},
                   {split(Qt::Horizontal,
                          {{methods_, 4}, {sites_, 5}, {creationLines_, 5}, {ioCalls_, 4}, {files_, 6}}),
                    4}}));
    static_cast<QVBoxLayout*>(layout())->insertWidget(0, totals_);
}

void OverviewPage::fill() {
    const bool profiled = hasProfiles(*session().scope()->run);
    const bool traced = hasTraces(*session().scope()->run);
    totals_->load(withScope(totalsTable),
                  hasCaveat(session().scope()->profile.caveats, daffodil::Caveat::UpperBound));
    fillStages();
    advice_->load(withScope([sources = session().sources()](const Scope& scope) {
        return topRows(advice::adviceTable(scope, *sources), topCount);
    }));
    fillTop(methods_, profiled, "methods", {"method", "calls", "seconds"});
    fillTop(sites_, profiled, "sites", {"site", "method", "seconds"});
    fillTop(creationLines_, profiled && !traced, "tables", {"created_at", "how", "seconds"});
    fillTop(ioCalls_, !profiled, "io-calls", {"name", "calls", "self_seconds", "bytes"});
    fillTop(files_, traced, "io-files", {"file", "seconds", "bytes"});
}

void OverviewPage::fillStages() {
    const Scope& scope = *session().scope();
    std::vector<std::string> listed = {"stage", "elapsed_seconds", "processes", "seconds"};
    if (hasProfiles(*scope.run)) listed.emplace_back("daf_seconds");
    if (hasTraces(*scope.run)) {
        listed.insert(listed.end(), {"io_seconds", "bytes_read", "bytes_written"});
    } else {
        listed.insert(listed.end(), {"daf_share", "calls"});
    }
    if (!scope.run->caveats.empty()) listed.emplace_back("status");
    // Time in Daf and time in I/O overlap, so they stand side by side and are never stacked.
    stagePlot_->setStacked(!hasTraces(*scope.run));
    stagePlot_->load(
        withScope([](const Scope& in) { return topRows(elapsedTimesTable(in), stagesPlotted); }));
    stages_->load(
        withScope([listed](const Scope& in) { return withColumns(findView("stages").build(in), listed); }));
}

void OverviewPage::fillTop(TablePanel* panel, bool wanted, std::string_view view,
                           const std::vector<std::string>& columns) {
    panel->setVisible(wanted);
    if (!wanted) return;
    panel->load(withScope([=, filter = session().filter().toStdString()](const Scope& scope) {
        const Table all = findView(view).build(scope);
        RowOrder rows = filteredRows(all, sortedRows(all, all.defaultSort), filter);
        rows.resize(std::min(rows.size(), topCount));
        Table top = withColumns(subtable(all, rows), columns);
        if (all.rowCount() > 0) top.whyEmpty = "No row matches the filter.";
        return top;
    }));
}

}  // namespace stagescope
