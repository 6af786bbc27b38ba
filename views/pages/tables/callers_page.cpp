#include "views/pages/tables/callers_page.h"

#include <QSplitter>

#include "model/queries/stacks/neighbours.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

CallersPage::CallersPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      callers_(makeLinkTable("callers", "Called from")),
      callees_(makeLinkTable("callees", "Calls")),
      source_(new SourcePane(session)) {
    setDetails({callers_, callees_, source_});
    setBody(split(
        Qt::Vertical,
        {{makeMainTable(kind.title), 2},
         {split(Qt::Horizontal, {{split(Qt::Vertical, {{callers_, 3}, {callees_, 2}}), 2}, {source_, 3}}),
          3}}));
}

void CallersPage::fill() {
    mainTable()->load(ofView(objectName().toStdString()));
}

void CallersPage::fillDetails(const std::string& key) {
    const CodeUnit unit = objectName() == "lines" ? CodeUnit::Line : CodeUnit::Function;
    callers_->setTitle("Called from: " + qtText(keyNames(key).front()));
    callers_->load(withScope([unit, key](const Scope& scope) { return callersOfCode(scope, unit, key); }));
    callees_->load(withScope([unit, key](const Scope& scope) { return calleesOfCode(scope, unit, key); }));
    source_->showSiteIfKnown(
        textOf(mainTable()->arrangement().table->at(*mainTable()->currentRow(), "site")));
}

}  // namespace stagescope
