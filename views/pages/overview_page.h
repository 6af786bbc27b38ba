// The Overview page, from which every figure leads to another page.
#pragma once

#include "views/pages/page.h"

namespace stagescope {

class TimeChart;
class TotalsStrip;

class OverviewPage : public Page {
public:
    OverviewPage(Session& session, const PageKind& kind);

protected:
    void fill() override;

private:
    QWidget* makeHint();
    void fillRecorded();
    void fillPlain();

    TotalsStrip* totals_;
    PlotPanel* stagePlot_;
    TablePanel* stages_;
    TimeChart* schedule_;
    PlotPanel* kinds_;
    TablePanel* recordedStages_;  // takes the place of stages_, in a row of its own
    QWidget* hint_;
    TablePanel* advice_;
    QPushButton* tune_;
    std::vector<TablePanel*> tops_;  // one for each of topLists()
};

}  // namespace stagescope
