#include "views/pages/tables/tables_page.h"

#include <QSplitter>

#include "model/queries/recordings/calls.h"
#include "model/run/tally/creation_tables.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

TablesPage::TablesPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      ops_(makeLinkTable("ops", "Operations")),
      callers_(new TablePanel(session, "callers", "Called from")),
      rows_(makePlot("byRows", "Its tables by rows", {})),
      columns_(makePlot("byColumns", "Its tables by columns", {})),
      source_(new SourcePane(session)) {
    setDetails({ops_, callers_, rows_, columns_, source_});
    setBody(split(Qt::Vertical,
                  {{makeMainTable("Tables by the line that created them"), 2},
                   {split(Qt::Horizontal,
                          {{split(Qt::Vertical, {{ops_, 1}, {callers_, 1}}), 2},
                           {split(Qt::Vertical,
                                  {{source_, 2}, {split(Qt::Horizontal, {{rows_, 1}, {columns_, 1}}), 1}}),
                            3}}),
                    3}}));
}

void TablesPage::fill() {
    callers_->setVisible(hasCallPaths());
    mainTable()->load(ofView("tables"));
}

void TablesPage::fillDetails(const std::string& key) {
    ops_->setTitle("Operations: " + qtText(keyNames(key).front()));
    source_->showSite(std::string(keyNames(key).front()));
    if (hasCallPaths()) {
        ops_->load(withScope([key](const Scope& scope) { return operationsOnOrigin(scope, key); }));
        callers_->load(withScope([key](const Scope& scope) { return callersOfOrigin(scope, key); }));
    } else {
        ops_->load(ofTableCalls(tally::opsOfCreationLine, key));
    }
    rows_->load(ofTableCalls(tally::sizesOfCreationLine, key, tally::Dimension::Rows));
    columns_->load(ofTableCalls(tally::sizesOfCreationLine, key, tally::Dimension::Columns));
}

}  // namespace stagescope
