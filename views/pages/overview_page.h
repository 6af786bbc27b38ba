#pragma once

#include "views/page.h"

namespace stagescope {

class TotalsStrip;

class OverviewPage : public Page {
public:
    explicit OverviewPage(Session& session);

protected:
    void fill() override;

private:
    void fillStages();
    void fillTop(TablePanel* panel, bool wanted, std::string_view view,
                 const std::vector<std::string>& columns);

    TotalsStrip* totals_;
    PlotPanel* stagePlot_;
    TablePanel* stages_;
    TablePanel* advice_;
    TablePanel* methods_;
    TablePanel* sites_;
    TablePanel* creationLines_;
    TablePanel* ioCalls_;
    TablePanel* files_;
};

}  // namespace stagescope
