#include "views/widgets/banner.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {

Banner::Banner(const QString& name, const QString& buttonText, const QString& remedyText)
    : label_(plainLabel()), remedy_(new QPushButton(remedyText)) {
    setObjectName(name);
    label_->setWordWrap(true);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* button = new QPushButton(buttonText);
    button->setObjectName("bannerButton");
    connect(button, &QPushButton::clicked, this, &Banner::clicked);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 4, 8, 4);
    layout->addWidget(label_, 1);
    layout->addWidget(remedy_);
    layout->addWidget(button);
    remedy_->setObjectName("remedy");
    remedy_->hide();
    connect(remedy_, &QPushButton::clicked, this, &Banner::remedyClicked);
    hide();
}

void Banner::setText(const QString& text, bool urgent) {
    label_->setText(text);
    urgent_ = urgent;
    setVisible(!text.isEmpty());
    update();
}

void Banner::offerRemedy(bool offered) {
    remedy_->setVisible(offered);
}

void Banner::paintEvent(QPaintEvent* /*event*/) {
    const QColor colour = urgent_ ? QColor(0xe0a000) : palette().color(QPalette::PlaceholderText);
    QPainter painter(this);
    painter.fillRect(rect(), theme::faded(colour, urgent_ ? 0.28 : 0.14));
    painter.fillRect(0, 0, 4, height(), colour);
}

}  // namespace stagescope
