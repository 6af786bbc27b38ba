#include "views/pages/totals_strip.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "views/session/session.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

QPushButton* makeTile(const Column& column, const QString& figure) {
    auto* tile = new QPushButton;
    tile->setObjectName(qtText(column.name));
    tile->setAccessibleName(qtText(column.title) + ": " + figure);
    tile->setToolTip(plainToolTip(qtText(column.meaning)));
    tile->setCursor(Qt::PointingHandCursor);
    tile->setFlat(true);
    QLabel* title = plainLabel(qtText(column.title));
    title->setForegroundRole(QPalette::PlaceholderText);
    QLabel* value = plainLabel(figure);
    QFont large = value->font();
    large.setPointSizeF(large.pointSizeF() * 1.7);
    value->setFont(large);
    auto* layout = new QVBoxLayout(tile);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->setSpacing(0);
    layout->addWidget(title);
    layout->addWidget(value);
    tile->setMinimumSize(layout->sizeHint());
    return tile;
}

}  // namespace

TotalsStrip::TotalsStrip(Session& session) : session_(session) {
    setObjectName("totals");
    (new QHBoxLayout(this))->setContentsMargins(0, 0, 0, 0);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
}

void TotalsStrip::load() {
    job_.start([scope = session_.scope()](Progress&) { return headlinesOf(*scope); },
               [this](const std::vector<Headline>& headlines) { present(headlines); },
               [this](const QString& sentence) { emit session_.failed(sentence); });
}

void TotalsStrip::present(const std::vector<Headline>& headlines) {
    qDeleteAll(findChildren<QPushButton*>());
    for (const Headline& headline : headlines) {
        QPushButton* tile = makeTile(headline.column, qtText(headline.figure));
        connect(tile, &QPushButton::clicked, this,
                [this, page = std::string(headline.page)] { emit session_.linkFollowed(page, {}); });
        layout()->addWidget(tile);
    }
}

}  // namespace stagescope
