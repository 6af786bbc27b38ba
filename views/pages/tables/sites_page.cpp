#include "views/pages/tables/sites_page.h"

#include <QComboBox>
#include <QSplitter>

#include "model/queries/recordings/calls.h"
#include "model/run/tally/creation_tables.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

SitesPage::SitesPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      grouping_(new QComboBox),
      callers_(new TablePanel(session, "callers", "Called from")),
      stages_(makeLinkTable("byStage", "By stage")),
      tablesMade_(makeLinkTable("tablesMade", "Tables made here")),
      source_(new SourcePane(session)) {
    grouping_->setObjectName("grouping");
    grouping_->setAccessibleName("Grouping");
    grouping_->addItems({"Flat", "By module", "By function"});
    connect(grouping_, &QComboBox::currentIndexChanged, this, &SitesPage::refill);
    makeMainTable("Call sites")->addControl(grouping_);
    setDetails({callers_, stages_, tablesMade_, source_});
    setBody(split(Qt::Vertical,
                  {{split(Qt::Horizontal,
                          {{mainTable(), 3}, {split(Qt::Vertical, {{stages_, 1}, {tablesMade_, 1}}), 2}}),
                    1},
                   {split(Qt::Horizontal, {{callers_, 2}, {source_, 3}}), 1}}));
}

tally::SiteGrouping SitesPage::grouping() const {
    return grouping_->currentIndex() == 2 ? byFunction(session().sources()) : tally::moduleOfSite;
}

void SitesPage::fill() {
    callers_->setVisible(hasCallPaths());
    mainTable()->load(ofGrouping(std::array{"", "module", "function"}.at(grouping_->currentIndex())));
}

void SitesPage::fillDetails(const std::string& key) {
    const auto picks = tally::sitesWithKey(key, grouping());
    callers_->setTitle("Called from: " + qtText(keyNames(key).front()));
    if (hasCallPaths())
        callers_->load(withScope([picks](const Scope& scope) { return callersOfSites(scope, picks); }));
    stages_->setTitle("By stage: " + qtText(keyNames(key).front()));
    stages_->load(ofTableCalls(tally::sitesByStage, picks));
    tablesMade_->load(ofTableCalls(tally::tablesMadeAt, picks));

    // A group shows the code of the first of its sites.
    const Arrangement& rows = mainTable()->arrangement();
    auto row = std::find(rows.sorted->begin(), rows.sorted->end(), *mainTable()->currentRow());
    if (rows.table->hasChildren(*row)) ++row;
    source_->showSite(std::string(textOf(rows.table->at(*row, "site"))));
}

}  // namespace stagescope
