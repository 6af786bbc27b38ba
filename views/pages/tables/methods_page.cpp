#include "views/pages/tables/methods_page.h"

#include <QSplitter>

#include "model/run/tally/creation_tables.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

MethodsPage::MethodsPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      histogram_(makePlot("histogram", "Rows at the call",
                          {.categoryTitle = "Rows in the table", .valueTitle = "Calls"})),
      sites_(makeLinkTable("callSites", "Call sites")),
      stages_(makeLinkTable("byStage", "By stage")),
      creationLines_(makeLinkTable("ranOn", "Tables it ran on")) {
    setDetails({sites_, stages_, creationLines_, histogram_});
    setBody(
        split(Qt::Vertical, {{split(Qt::Horizontal, {{makeMainTable("Methods"), 3}, {histogram_, 2}}), 3},
                             {split(Qt::Horizontal, {{sites_, 7}, {stages_, 5}, {creationLines_, 7}}), 2}}));
}

void MethodsPage::fill() {
    mainTable()->load(ofView("methods"));
}

void MethodsPage::fillDetails(const std::string& method) {
    histogram_->setTitle("Rows at the call: " + qtText(method));
    histogram_->load(ofTableCalls(tally::rowsAtCall, method));
    sites_->setTitle("Call sites: " + qtText(method));
    sites_->load(ofTableCalls(tally::sitesOfMethod, method));
    stages_->load(ofTableCalls(tally::methodByStage, method));
    creationLines_->load(ofTableCalls(tally::creationLinesOfMethod, method));
}

}  // namespace stagescope
