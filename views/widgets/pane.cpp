#include "views/widgets/pane.h"

#include <QBoxLayout>
#include <QLabel>
#include <QStackedLayout>

#include "views/widgets/plain_text.h"

namespace stagescope {

Pane::Pane(const QString& name, const QString& title)
    : title_(paneTitle(title)),
      whyEmpty_(emptyPaneLabel()),
      heading_(new QHBoxLayout),
      stack_(new QStackedLayout) {
    setObjectName(name);
    heading_->addWidget(title_, 1);
    heading_->setSpacing(6);
    stack_->addWidget(whyEmpty_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(2);
    layout->addLayout(heading_);
    layout->addLayout(stack_, 1);
}

QString Pane::title() const {
    return title_->text();
}

void Pane::setTitle(const QString& title) {
    title_->setText(title);
    title_->setToolTip(plainToolTip(title));
    if (content_) content_->setAccessibleName(title);
}

void Pane::addControl(QWidget* control) {
    heading_->addWidget(control);
}

void Pane::setContent(QWidget* content) {
    content_ = content;
    content->setAccessibleName(title());
    stack_->addWidget(content);
    setFocusProxy(content);
    showContent();
}

void Pane::showContent() {
    stack_->setCurrentWidget(content_);
}

void Pane::showWhyEmpty(const QString& reason) {
    whyEmpty_->setText(reason);
    stack_->setCurrentWidget(whyEmpty_);
}

}  // namespace stagescope
