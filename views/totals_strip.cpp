#include "views/totals_strip.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>

#include "model/table/units.h"
#include "views/plain_text.h"
#include "views/session.h"

namespace stagescope {
namespace {

struct Headline {
    const char* column;
    const char* page;
    bool boundedByForks = false;
};

const Headline inDaf{"daf_seconds", "methods", true};
const Headline calls{"calls", "sites", true};
const std::vector<Headline> ofProfiles = {{"elapsed_seconds", "processes"},
                                          {"seconds", "processes", true},
                                          inDaf,
                                          {"daf_share", "processes"},
                                          calls,
                                          {"tables", "tables", true},
                                          {"stages", "compare"},
                                          {"processes", "processes"}};
const std::vector<Headline> ofTraces = {
    {"elapsed_seconds", "timeline"}, {"io_seconds", "io-calls"}, {"processes", "processes"},
    {"hosts", "processes"},          {"files", "io-files"},      {"bytes_read", "io-sizes"},
    {"bytes_written", "io-sizes"},   {"bandwidth", "timeline"},  {"metadata_share", "io-calls"}};

std::vector<Headline> headlinesOf(const Table& totals) {
    if (!totals.findColumn("io_seconds")) return ofProfiles;
    std::vector<Headline> headlines = ofTraces;
    if (totals.findColumn("daf_seconds")) headlines.insert(headlines.begin() + 1, {inDaf, calls});
    return headlines;
}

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
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void TotalsStrip::load(std::function<Table()> build, bool upperBound) {
    job_.start([build = std::move(build)](Progress&) { return build(); },
               [this, upperBound](const Table& totals) { present(totals, upperBound); },
               [this](const QString& sentence) { emit session_.failed(sentence); });
}

void TotalsStrip::present(const Table& totals, bool upperBound) {
    qDeleteAll(findChildren<QPushButton*>());
    for (const Headline& headline : headlinesOf(totals)) {
        const std::size_t index = totals.column(headline.column);
        const Column& column = totals.columns()[index];
        const QString bound = upperBound && headline.boundedByForks ? "≤ " : "";
        QPushButton* tile = makeTile(column, bound + qtText(formatCell(totals.at(0, index), column)));
        connect(tile, &QPushButton::clicked, this,
                [this, headline] { emit session_.linkFollowed(headline.page, {}); });
        layout()->addWidget(tile);
    }
}

}  // namespace stagescope
