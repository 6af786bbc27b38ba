#include "views/pages/tables_page.h"

#include <QSplitter>

#include "model/import/daffodil/creation_tables.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

TablesPage::TablesPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      ops_(makeLinkTable("ops", "Operations")),
      rows_(makePlot("byRows", "Its tables by rows", {})),
      columns_(makePlot("byColumns", "Its tables by columns", {})),
      source_(new SourcePane(session)) {
    setDetails({ops_, rows_, columns_, source_});
    setBody(split(Qt::Vertical,
                  {{makeMainTable("Tables by the line that created them"), 1},
                   {split(Qt::Horizontal,
                          {{ops_, 9}, {split(Qt::Vertical, {{rows_, 1}, {columns_, 1}}), 15}, {source_, 28}}),
                    1}}));
}

void TablesPage::fill() {
    mainTable()->load(ofView("tables"));
}

void TablesPage::fillDetails(const std::string& key) {
    ops_->setTitle("Operations: " + qtText(keyNames(key).front()));
    source_->showSite(std::string(keyNames(key).front()));
    ops_->load(ofProfile(daffodil::opsOfCreationLine, key));
    rows_->load(ofProfile(daffodil::sizesOfCreationLine, key, daffodil::Dimension::Rows));
    columns_->load(ofProfile(daffodil::sizesOfCreationLine, key, daffodil::Dimension::Columns));
}

}  // namespace stagescope
