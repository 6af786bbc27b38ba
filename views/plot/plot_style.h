// The colours and axes that all plots share.
#pragma once

// Include this in few files: qcustomplot.h is slow to compile and to lint.
#include <qcustomplot.h>

#include "model/table/units.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {

/// Labels an axis in the units of a column.
template <class Ticker>
class UnitTicker : public Ticker {
public:
    explicit UnitTicker(Unit unit) : column_{.unit = unit} {}

protected:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        if (column_.unit != Unit::Count) return qtText(formatCell(tick, column_));
        return tick < 9e18 ? qtText(formatCell(static_cast<std::int64_t>(std::llround(tick)), column_))
                           : QString();
    }

    double getTickStep(const QCPRange& range) override {
        double scale = 1;  // so that ticks fall on round numbers of KiB or of minutes
        while ((column_.unit == Unit::Bytes || column_.unit == Unit::BytesPerSecond) &&
               range.size() > 2048 * scale)
            scale *= 1024;
        if (column_.unit == Unit::Seconds && range.upper >= 1000) scale = range.upper >= 7200 ? 3600 : 60;
        const double step = Ticker::getTickStep({range.lower / scale, range.upper / scale}) * scale;
        return column_.unit == Unit::Count ? std::max(1.0, std::floor(step)) : step;
    }

private:
    Column column_;
};

inline void paintOn(QPaintDevice& device, QCustomPlot& plot, const std::function<void(QPainter&)>& prepare) {
    QCPPainter painter(&device);
    if (device.devType() != QInternal::Image) painter.setMode(QCPPainter::pmVectorized);
    prepare(painter);
    plot.toPainter(&painter);
}

/// QCustomPlot ignores the palette, so this is called again whenever that changes.
inline void paintInPalette(QCustomPlot& plot) {
    const QColor text = plot.palette().color(QPalette::Text);
    const QColor quiet = plot.palette().color(QPalette::PlaceholderText);
    plot.setBackground(plot.palette().color(QPalette::Base));
    for (QCPAxisRect* rect : plot.axisRects()) {
        for (QCPAxis* axis : rect->axes()) {
            const bool ofNames = !axis->ticker().dynamicCast<QCPAxisTickerText>().isNull();
            axis->setBasePen(ofNames ? QPen(theme::faded(quiet, 0.6)) : Qt::NoPen);
            axis->setTickPen(Qt::NoPen);
            axis->setTickLength(0);
            axis->setSubTicks(false);
            axis->setTickLabelColor(ofNames ? text : quiet);
            axis->setTickLabelFont(plot.font());
            axis->setLabelColor(quiet);
            axis->setLabelFont(plot.font());
            axis->setLabelPadding(6);
            axis->setNumberFormat("g");
            axis->grid()->setPen(ofNames ? QPen(Qt::NoPen) : QPen(theme::faded(quiet, 0.2)));
            axis->grid()->setZeroLinePen(Qt::NoPen);
        }
    }
}

}  // namespace stagescope
