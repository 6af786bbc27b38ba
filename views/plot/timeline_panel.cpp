#include "views/plot/timeline_panel.h"

#include <QToolTip>

#include "model/import/dftracer/call_tables.h"
#include "model/import/dftracer/figures.h"
#include "views/plot/plot_style.h"
#include "views/session/session.h"

namespace stagescope {
namespace {

/// With as many decimals as the zoom needs.
class ClockTicker : public QCPAxisTicker {
protected:
    double getTickStep(const QCPRange& range) override { return step_ = QCPAxisTicker::getTickStep(range); }
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        int decimals = 0;
        for (double step = step_; decimals < 9 && std::abs(step - std::round(step)) > 1e-6 * step; step *= 10)
            ++decimals;
        return QString::number(tick, 'f', decimals) + " s";
    }

private:
    double step_ = 1;
};

}  // namespace

/// Its time axis is in seconds since the run began.
class TimelinePlot : public QCustomPlot {
public:
    TimelinePlot() : rects_{axisRect(), new QCPAxisRect(this), new QCPAxisRect(this)} {
        setFocusPolicy(Qt::StrongFocus);
        setAutoAddPlottableToLegend(false);
        auto* margins = new QCPMarginGroup(this);
        for (int row = 0; row < 3; ++row) {
            if (row > 0) plotLayout()->addElement(row, 0, rects_[row]);
            rects_[row]->setMarginGroup(QCP::msLeft | QCP::msRight, margins);
            rects_[row]->setMinimumMargins({12, row == 0 ? 10 : 4, 28, 4});
            time(row)->setTicker(QSharedPointer<ClockTicker>::create());
            time(row)->ticker()->setTickCount(8);
            time(row)->setTickLabels(row == 2);
            shades_[row] = new QCPItemRect(this);
            shades_[row]->setClipAxisRect(rects_[row]);
            for (QCPItemPosition* corner : shades_[row]->positions()) {
                corner->setAxisRect(rects_[row]);
                corner->setAxes(time(row), value(row));
                corner->setTypeY(QCPItemPosition::ptAxisRectRatio);
            }
        }
        plotLayout()->setRowStretchFactors({3, 2, 5});
        value(0)->setTicker(QSharedPointer<UnitTicker<QCPAxisTicker>>::create(Unit::BytesPerSecond));
        value(1)->setTicker(QSharedPointer<UnitTicker<QCPAxisTicker>>::create(Unit::Count));
        value(2)->setTicker(QSharedPointer<QCPAxisTickerText>::create());
        value(2)->setRangeReversed(true);
        const QStringList titles = {"Bandwidth", "Calls a second", "Busy with I/O"};
        for (int row = 0; row < 3; ++row) {
            value(row)->setLabel(titles[row]);
            value(row)->ticker()->setTickCount(3);
        }
        for (const auto& [row, name] :
             {std::pair(0, "Read"), std::pair(0, "Written"), std::pair(1, "Calls")}) {
            addGraph(time(row), value(row))->setName(name);
            graph()->setLineStyle(QCPGraph::lsStepCenter);
            if (row == 0) graph()->addToLegend();
        }
        legend->setVisible(true);
        legend->setFillOrder(QCPLegend::foColumnsFirst);
        axisRect()->insetLayout()->setMargins({});
        strips_ = new QCPColorMap(time(2), value(2));
        strips_->setInterpolate(false);
        for (QCPItemRect* shade : shades_) shade->setLayer("axes");
    }

    void present(dftracer::Timeline timeline, std::int64_t origin) {
        timeline_ = std::move(timeline);
        const int bins = static_cast<int>(timeline_.callsPerSecond.size());
        const int strips = static_cast<int>(timeline_.strips.size());
        binned_ = {inSeconds(timeline_.interval.begin - origin), inSeconds(timeline_.interval.end - origin)};
        QVector<double> centres;
        for (int bin = 0; bin < bins; ++bin) centres << binned_.lower + (bin + 0.5) * binned_.size() / bins;
        const std::array series = {&timeline_.bytesReadPerSecond, &timeline_.bytesWrittenPerSecond,
                                   &timeline_.callsPerSecond};
        std::array<double, 2> highest = {100, 10};  // so that an idle stretch has distinct ticks
        for (int i = 0; i < 3; ++i) {
            graph(i)->setData(centres, QVector<double>(series[i]->begin(), series[i]->end()), true);
            for (const double rate : *series[i]) highest[i / 2] = std::fmax(highest[i / 2], rate);
        }
        for (int i = 0; i < 2; ++i) {
            // A gap must not pass for a rate of zero.
            const bool hasGaps =
                std::ranges::any_of(*series[i], [](double rate) { return std::isnan(rate); });
            graph(i)->setName(QString(i == 0 ? "Read" : "Written") + (hasGaps ? " (sizes not known)" : ""));
        }
        for (const int row : {0, 1})
            value(row)->setRange(0, highest[row] * (row == 0 ? 1.3 : 1.1));  // room for the legend

        // Each strip is several cells high, the last left empty to part it from the next.
        const int cells = strips > 100 ? 1 : 5;
        strips_->data()->setSize(bins, std::max(2, strips * cells));
        strips_->data()->setRange({centres.front(), centres.back()},
                                  {-0.5 + 0.5 / cells, strips - 0.5 - 0.5 / cells});
        for (int y = 0; y < strips * cells; ++y) {
            for (int bin = 0; bin < bins; ++bin)
                strips_->data()->setCell(bin, y, y % cells == 4 ? 0 : timeline_.strips[y / cells].busy[bin]);
        }
        strips_->setDataRange({0, 1});
        value(2)->setRange(-0.5, strips - 0.5);
        for (int row = 0; row < 3; ++row) time(row)->setRange(binned_);
        restyle();
    }

    void shade(const std::optional<QCPRange>& range) {
        for (QCPItemRect* shade : shades_) {
            shade->setVisible(range.has_value());
            shade->topLeft->setCoords(range.value_or(QCPRange()).lower, 0);
            shade->bottomRight->setCoords(range.value_or(QCPRange()).upper, 1);
        }
        replot(rpQueuedReplot);
    }

    [[nodiscard]] QCPAxis* time(int row = 0) const { return rects_[row]->axis(QCPAxis::atBottom); }

    std::function<void(const std::optional<QCPRange>&)> onView;    // none for the whole run
    std::function<void(const std::optional<QCPRange>&)> onSelect;  // none to drop the range

protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::PaletteChange || event->type() == QEvent::Resize) restyle();
        if (event->type() != QEvent::ToolTip) return QCustomPlot::event(event);
        const auto* help = static_cast<QHelpEvent*>(event);
        const QString text = describe(help->pos());
        QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainToolTip(text), this);
        return true;
    }

    void wheelEvent(QWheelEvent* event) override {
        if (event->angleDelta().x() != 0) return pan(-event->angleDelta().x() / 1200.0);
        zoom(std::pow(0.8, event->angleDelta().y() / 120.0), time()->pixelToCoord(event->position().x()));
    }

    void mousePressEvent(QMouseEvent* event) override {
        dragStart_ = event->position().x();
        panning_ = event->button() != Qt::LeftButton || event->modifiers().testFlag(Qt::ShiftModifier);
    }

    void mouseMoveEvent(QMouseEvent* event) override {
        if (!dragStart_) return;
        if (!panning_) return shade(draggedTo(event));
        pan((*std::exchange(dragStart_, event->position().x()) - event->position().x()) / rects_[0]->width());
    }

    void mouseReleaseEvent(QMouseEvent* event) override {
        if (dragStart_ && !panning_) onSelect(draggedTo(event));
        dragStart_.reset();
    }

    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { onView({}); }

    void keyPressEvent(QKeyEvent* event) override {
        switch (event->key()) {
            case Qt::Key_Plus:
            case Qt::Key_Equal: return zoom(0.5, time()->range().center());
            case Qt::Key_Minus: return zoom(2, time()->range().center());
            case Qt::Key_Left: return pan(-0.2);
            case Qt::Key_Right: return pan(0.2);
            case Qt::Key_Home: return onView({});
            case Qt::Key_Return: return onSelect(time()->range());
            default: QCustomPlot::keyPressEvent(event);
        }
    }

private:
    [[nodiscard]] QCPAxis* value(int row) const { return rects_[row]->axis(QCPAxis::atLeft); }

    [[nodiscard]] std::optional<QCPRange> draggedTo(const QMouseEvent* event) const {
        if (std::abs(event->position().x() - *dragStart_) < 4) return {};
        return QCPRange(time()->pixelToCoord(*dragStart_), time()->pixelToCoord(event->position().x()));
    }

    void view(const QCPRange& range) {
        if (range.size() < 1e-6) return;
        for (int row = 0; row < 3; ++row) time(row)->setRange(range);
        replot(rpQueuedReplot);
        onView(range);
    }

    void zoom(double factor, double about) { view((time()->range() - about) * factor + about); }
    void pan(double widths) { view(time()->range() + widths * time()->range().size()); }

    [[nodiscard]] QString describe(QPoint point) const {
        const double moment = time()->pixelToCoord(point.x());
        const double bin = std::floor((moment - binned_.lower) / binned_.size() *
                                      static_cast<double>(timeline_.callsPerSecond.size()));
        const bool inside = bin >= 0 && bin < static_cast<double>(timeline_.callsPerSecond.size());
        if (!inside) return {};
        const auto at = static_cast<std::size_t>(bin);
        const auto rate = [](double bytes) {
            return qtText(std::isnan(bytes) ? "not known" : formatBytes(bytes) + "/s");
        };
        QString text = QString("At %1 s\nRead: %2\nWritten: %3\nCalls a second: %4")
                           .arg(QString::number(moment, 'f', 6), rate(timeline_.bytesReadPerSecond[at]),
                                rate(timeline_.bytesWrittenPerSecond[at]),
                                QString::number(timeline_.callsPerSecond[at], 'f', 0));
        const auto strip = std::lround(value(2)->pixelToCoord(point.y()));
        if (!rects_[2]->rect().contains(point) || strip < 0 || strip >= std::ssize(timeline_.strips))
            return text;
        return text + qtText("\n" + timeline_.strips[strip].label + ": " +
                             formatShare(timeline_.strips[strip].busy[at]) + " busy");
    }

    void restyle() {
        if (!strips_) return;
        paintInPalette(*this);
        const std::array colours = {theme::saving(), theme::written(),
                                    palette().color(QPalette::PlaceholderText)};
        for (int i = 0; i < 3; ++i) {
            graph(i)->setPen(colours[i]);
            graph(i)->setBrush(theme::faded(colours[i], 0.3));
        }
        // Even a little I/O must show, or a process that is mostly computing looks idle.
        QCPColorGradient busy;
        busy.setLevelCount(2000);
        busy.setColorStops({{0, theme::faded(theme::cost(), 0)},
                            {0.0005, theme::faded(theme::cost(), 0.3)},
                            {1, theme::cost()}});
        strips_->setGradient(busy);
        for (QCPItemRect* shade : shades_) {
            shade->setPen(palette().color(QPalette::Active, QPalette::Highlight));
            shade->setBrush(theme::faded(palette().color(QPalette::Active, QPalette::Highlight), 0.18));
        }
        const auto names = value(2)->ticker().staticCast<QCPAxisTickerText>();
        names->clear();
        const std::size_t every =
            1 + timeline_.strips.size() * fontMetrics().height() / std::max(1, height() * 45 / 100);
        for (std::size_t strip = 0; strip < timeline_.strips.size(); strip += every) {
            names->addTick(
                static_cast<double>(strip),
                fontMetrics().elidedText(qtText(timeline_.strips[strip].label), Qt::ElideMiddle, 200));
        }
        replot(rpQueuedReplot);
    }

    std::array<QCPAxisRect*, 3> rects_;
    std::array<QCPItemRect*, 3> shades_{};
    QCPColorMap* strips_ = nullptr;
    dftracer::Timeline timeline_;
    QCPRange binned_;
    std::optional<double> dragStart_;
    bool panning_ = false;
};

TimelinePanel::TimelinePanel(Session& session)
    : Plot("timeline",
           "Drag to narrow the other pages to a range; scroll to zoom, Shift-drag to pan, double-click to "
           "see all"),
      session_(session),
      plot_(new TimelinePlot) {
    setContent(plot_);
    const auto intervalOf = [this](const std::optional<QCPRange>& range) -> std::optional<Interval> {
        if (!range) return {};
        const Interval& whole = session_.scope()->run->clockedSpan;
        const auto moment = [&](double seconds) {
            return whole.begin + std::llround(std::clamp(seconds, 0.0, whole.seconds() + 1e-6) * 1e9);
        };
        const Interval interval{moment(range->lower), moment(range->upper)};
        return interval.end > interval.begin ? std::optional(interval) : std::nullopt;
    };
    plot_->onView = [=, this](const std::optional<QCPRange>& range) {
        zoom_ = intervalOf(range);
        load();
    };
    plot_->onSelect = [=, this](const std::optional<QCPRange>& range) {
        plot_->shade(range);
        session_.selectInterval(intervalOf(range));
    };
}

void TimelinePanel::showAll() {
    zoom_.reset();
}

void TimelinePanel::load() {
    const ScopePtr scope = session_.scope();
    if (dftracer::tracesOf(*scope).slices.empty()) return clear("No traced process is selected.");
    if (!drawn_) showWhyEmpty("Reading the calls…");
    const std::int64_t origin = scope->run->clockedSpan.begin;
    job_.start(
        [scope, zoom = zoom_, bins = std::clamp(width() / 2, 100, 1000)](Progress& progress) {
            return dftracer::timelineOf(dftracer::tracesOf(*scope),
                                        zoom.value_or(dftracer::tracesOf(*scope).span()), bins, progress);
        },
        [this, origin](dftracer::Timeline timeline) {
            const auto& chosen = session_.selection().interval;
            plot_->present(std::move(timeline), origin);
            plot_->shade(chosen ? std::optional(QCPRange(inSeconds(chosen->begin - origin),
                                                         inSeconds(chosen->end - origin)))
                                : std::nullopt);
            const bool takesFocus = !std::exchange(drawn_, true) && isVisible();
            showContent();
            if (takesFocus) plot_->setFocus();
        },
        [this](const QString& sentence) { clear(sentence); });
}

void TimelinePanel::clear(const QString& reason) {
    job_.cancel();
    drawn_ = false;
    showWhyEmpty(reason);
}

QCustomPlot* TimelinePanel::canvas() const {
    return drawn_ ? plot_ : nullptr;
}

QPoint TimelinePanel::positionOf(double seconds) const {
    return {static_cast<int>(plot_->time()->coordToPixel(seconds)), plot_->height() / 2};
}

}  // namespace stagescope
