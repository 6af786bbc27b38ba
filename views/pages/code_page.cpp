#include "views/pages/code_page.h"

#include <QSplitter>

namespace stagescope {

CodePage::CodePage(Session& session, const PageKind& kind)
    : Page(session, kind), source_(new SourcePane(session)) {
    setDetails({source_});
    makeMainTable(kind.title)->setFitsRows();
    setBody(split(Qt::Vertical, {{mainTable(), 1}, {source_, 1}}));
}

void CodePage::fill() {
    mainTable()->load(ofView(objectName().toStdString()));
}

void CodePage::fillDetails(const std::string& /*key*/) {
    source_->showSiteIfKnown(
        textOf(mainTable()->arrangement().table->at(*mainTable()->currentRow(), "site")));
}

}  // namespace stagescope
