// The Overview page, from which every figure leads to another page.
#pragma once

#include "views/pages/page.h"

namespace stagescope {

class TotalsStrip;

class OverviewPage : public Page {
public:
    OverviewPage(Session& session, const PageKind& kind);

protected:
    void fill() override;

private:
    TotalsStrip* totals_;
    PlotPanel* stagePlot_;
    TablePanel* stages_;
    TablePanel* advice_;
    std::vector<TablePanel*> tops_;  // one for each of topLists()
};

}  // namespace stagescope
