#include "views/pages/sites_page.h"

#include <QComboBox>
#include <QSplitter>

#include "model/daffodil/creation_tables.h"
#include "views/plain_text.h"

namespace stagescope {

SitesPage::SitesPage(Session& session)
    : Page(session, "sites", "Call sites"),
      grouping_(new QComboBox),
      stages_(makeLinkTable("byStage", "By stage")),
      tablesMade_(makeLinkTable("tablesMade", "Tables made here")) {
    grouping_->setObjectName("grouping");
    grouping_->setAccessibleName("Grouping");
    grouping_->addItems({"Flat", "By module"});
    connect(grouping_, &QComboBox::currentIndexChanged, this, &SitesPage::refill);
    makeMainTable("Call sites")->addControl(grouping_);
    setDetails({stages_, tablesMade_});
    setBody(split(Qt::Vertical,
                  {{mainTable(), 3}, {split(Qt::Horizontal, {{stages_, 1}, {tablesMade_, 1}}), 2}}));
}

void SitesPage::fill() {
    mainTable()->load(grouping_->currentIndex() == 0
                          ? ofView("sites")
                          : ofProfile(daffodil::groupedSitesTable, daffodil::moduleOfSite));
}

void SitesPage::fillDetails(const std::string& key) {
    const auto picks = daffodil::sitesWithKey(key, daffodil::moduleOfSite);
    stages_->setTitle("By stage: " + qtText(keyNames(key).front()));
    stages_->load(ofProfile(daffodil::sitesByStage, picks));
    tablesMade_->load(ofProfile(daffodil::tablesMadeAt, picks));
}

}  // namespace stagescope
