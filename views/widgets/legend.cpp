#include "views/widgets/legend.h"

#include <QPainter>

#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

constexpr int swatchSide = 10;
constexpr int gap = 4;

}  // namespace

Legend::Legend() {
    hide();
}

void Legend::setEntries(Entries entries) {
    entries_ = std::move(entries);
    setVisible(!entries_.empty());
    setFixedHeight(heightForWidth(width()));
    update();
}

std::vector<QRect> Legend::placesFor(int width) const {
    std::vector<QRect> places;
    QPoint next(gap, 1);
    for (const auto& [name, colour] : entries_) {
        const QSize size(swatchSide + gap + fontMetrics().horizontalAdvance(name),
                         fontMetrics().height() + 2);
        if (next.x() > gap && next.x() + size.width() > width) next = {gap, next.y() + size.height()};
        places.emplace_back(next, size);
        next.rx() += size.width() + 3 * gap;
    }
    return places;
}

int Legend::heightForWidth(int width) const {
    return entries_.empty() ? 0 : placesFor(width).back().bottom() + 1;
}

void Legend::paint(QPainter& painter, QPoint topLeft, int width) const {
    const std::vector<QRect> places = placesFor(width);
    painter.setFont(font());
    painter.setPen(palette().color(QPalette::PlaceholderText));
    for (std::size_t i = 0; i < places.size(); ++i) {
        const QRect place = places[i].translated(topLeft);
        painter.fillRect(place.left(), place.center().y() - swatchSide / 2 + 1, swatchSide, swatchSide,
                         entries_[i].second);
        painter.drawText(place.adjusted(swatchSide + gap, 0, gap, 0), Qt::AlignVCenter, entries_[i].first);
    }
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paint(painter, {}, width());
}

void Legend::resizeEvent(QResizeEvent* /*event*/) {
    setFixedHeight(heightForWidth(width()));
}

Legend::Entries legendOfKinds(double opacity) {
    Legend::Entries entries;
    for (std::size_t kind = 0; kind < timeKinds.size(); ++kind)
        entries.emplace_back(qtText(timeKinds[kind].title),
                             theme::faded(theme::ofKind(static_cast<TimeKind>(kind)), opacity));
    return entries;
}

}  // namespace stagescope
