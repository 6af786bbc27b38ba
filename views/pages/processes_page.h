// The Processes page, where processes are ticked and unticked.
#pragma once

#include "views/pages/page.h"
#include "views/plot/time/time_chart.h"

namespace stagescope {

class ProcessesPage : public Page {
public:
    ProcessesPage(Session& session, const PageKind& kind);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    void toggle(const std::string& key);
    void tickShown(bool ticked);

    TimeChart* schedule_;
    TablePanel* costliest_;
};

}  // namespace stagescope
