#include "views/pages/timeline_page.h"

#include <cmath>

#include "views/plot/time/run_tracks.h"

namespace stagescope {

TimelinePage::TimelinePage(Session& session, const PageKind& kind)
    : Page(session, kind),
      chart_(new TimeChart("timeline",
                           "Drag to narrow the other pages to a range; scroll to zoom, Shift-drag to pan, "
                           "double-click to see all")) {
    chart_->setExplorable();
    setBody(chart_);
    setFocusProxy(chart_);
    connect(&session, &Session::runChanged, this, [this] { zoom_.reset(); });
    connect(chart_, &TimeChart::viewWanted, this, [this](const std::optional<SecondsRange>& range) {
        zoom_ = intervalOf(range);
        refill();
    });
    connect(chart_, &TimeChart::rangeChosen, this,
            [this, &session](const std::optional<SecondsRange>& range) {
                chart_->shade(intervalOf(range) ? range : std::nullopt);
                session.selectInterval(intervalOf(range));
            });
}

bool TimelinePage::applies() const {
    return Page::applies() || (session().scope() && session().scope()->run->has(topics::io));
}

std::function<Table()> TimelinePage::listToExport() const {
    return Page::applies() ? ofView("timeline") : nullptr;
}

std::optional<Interval> TimelinePage::intervalOf(const std::optional<SecondsRange>& range) const {
    if (!range) return {};
    const Interval& whole = session().scope()->run->clockedSpan;
    const auto moment = [&](double seconds) {
        return whole.begin + std::llround(std::clamp(seconds, 0.0, whole.seconds() + 1e-6) * 1e9);
    };
    const Interval interval{moment(range->begin), moment(range->end)};
    return interval.end > interval.begin ? std::optional(interval) : std::nullopt;
}

void TimelinePage::fill() {
    const ScopePtr scope = session().scope();
    const auto& chosen = session().selection().interval;
    chart_->shade(chosen ? std::optional(rangeOf(*scope->run, *chosen)) : std::nullopt);
    const std::size_t bins = binsForWidth(width());
    chart_->load([scope, zoom = zoom_,
                  bins](Progress& progress) { return timelineTracks(*scope, zoom, bins, progress); },
                 "No recorded or traced process is selected.");
}

}  // namespace stagescope
