#include "views/pages/problems_page.h"

#include <QLabel>
#include <QLayout>

#include "views/widgets/plain_text.h"

namespace stagescope {

ProblemsPage::ProblemsPage(Session& session, const PageKind& kind)
    : Page(session, kind), sentence_(plainLabel()) {
    setBody(makeMainTable("Problems met while reading the run"));
    sentence_->setWordWrap(true);
    sentence_->setMargin(6);
    sentence_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    sentence_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Maximum);
    layout()->addWidget(sentence_);
}

void ProblemsPage::fill() {
    mainTable()->load(ofView("problems"));
}

void ProblemsPage::fillDetails(const std::string& sentence) {
    sentence_->setText(qtText(sentence));
}

}  // namespace stagescope
