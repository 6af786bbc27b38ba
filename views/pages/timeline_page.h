#pragma once

#include "model/run/views.h"
#include "views/page.h"
#include "views/timeline_panel.h"

namespace stagescope {

class TimelinePage : public Page {
public:
    explicit TimelinePage(Session& session)
        : Page(session, "timeline", "Timeline"), timeline_(new TimelinePanel(session)) {
        setBody(timeline_);
        setFocusProxy(timeline_);
        connect(&session, &Session::runChanged, timeline_, &TimelinePanel::showAll);
    }

    [[nodiscard]] bool applies() const override {
        return Page::applies() && hasTraces(*session().scope()->run);
    }

protected:
    void fill() override { timeline_->load(); }

private:
    TimelinePanel* timeline_;
};

}  // namespace stagescope
