#include "views/pages/overview_page.h"

#include <QSplitter>
#include <QVBoxLayout>

#include "model/daffodil/process_tables.h"
#include "model/run/views.h"
#include "views/totals_strip.h"

namespace stagescope {
namespace {

constexpr std::size_t topCount = 25;

}  // namespace

OverviewPage::OverviewPage(Session& session)
    : Page(session, "overview", "Overview"),
      totals_(new TotalsStrip(session)),
      stagePlot_(makePlot("stagePlot", "Wall time of each stage", {.horizontal = true, .stacked = true})),
      stages_(makeLinkTable("stages", "Stages, as they started")),
      methods_(makeLinkTable("topMethods", "Top methods")),
      sites_(makeLinkTable("topSites", "Top call sites")),
      creationLines_(makeLinkTable("topTables", "Top creation lines")) {
    connect(&session, &Session::filterChanged, this, &OverviewPage::refill);
    connect(stagePlot_, &PlotPanel::barClicked, this,
            [&session](const std::string& stage) { emit session.linkFollowed("stages", stage); });
    setFocusProxy(stages_);
    setBody(
        split(Qt::Vertical, {{split(Qt::Horizontal, {{stagePlot_, 5}, {stages_, 6}}), 2},
                             {split(Qt::Horizontal, {{methods_, 4}, {sites_, 5}, {creationLines_, 5}}), 3}}));
    static_cast<QVBoxLayout*>(layout())->insertWidget(0, totals_);
}

void OverviewPage::fill() {
    totals_->load(ofProfile(daffodil::totalsTable));
    stagePlot_->load(withScope([](const Scope& scope) {
        return withColumns(topRows(findView("stages").build(scope), 200),
                           {"stage", "daf_seconds", "other_seconds"});
    }));
    stages_->load(withScope([](const Scope& scope) {
        std::vector<std::string> columns = {"stage",       "processes", "seconds",
                                            "daf_seconds", "daf_share", "calls"};
        if (!scope.profile.caveats.empty()) columns.emplace_back("status");
        return withColumns(findView("stages").build(scope), columns);
    }));
    fillTop(methods_, "methods", {"method", "calls", "seconds"});
    fillTop(sites_, "sites", {"site", "method", "seconds"});
    fillTop(creationLines_, "tables", {"created_at", "how", "seconds"});
}

void OverviewPage::fillTop(TablePanel* panel, std::string_view view,
                           const std::vector<std::string>& columns) {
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
