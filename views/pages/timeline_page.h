// The Timeline page: threads, memory and I/O over time. A dragged range narrows the other pages.
#pragma once

#include "views/pages/page.h"
#include "views/plot/time/time_chart.h"

namespace stagescope {

class TimelinePage : public Page {
public:
    TimelinePage(Session& session, const PageKind& kind);

    [[nodiscard]] bool applies() const override;
    [[nodiscard]] std::function<Table()> listToExport() const override;

protected:
    void fill() override;

private:
    [[nodiscard]] std::optional<Interval> intervalOf(const std::optional<SecondsRange>& range) const;

    TimeChart* chart_;
    std::optional<Interval> zoom_;
};

}  // namespace stagescope
