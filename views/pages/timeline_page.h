// The Timeline page: I/O over time.
#pragma once

#include "views/pages/page.h"
#include "views/plot/timeline_panel.h"

namespace stagescope {

class TimelinePage : public Page {
public:
    TimelinePage(Session& session, const PageKind& kind)
        : Page(session, kind), timeline_(new TimelinePanel(session)) {
        setBody(timeline_);
        setFocusProxy(timeline_);
        connect(&session, &Session::runChanged, timeline_, &TimelinePanel::showAll);
    }

protected:
    void fill() override { timeline_->load(); }

private:
    TimelinePanel* timeline_;
};

}  // namespace stagescope
