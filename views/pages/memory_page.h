// The Memory page: resident memory over time, and the tables and lines behind each peak.
#pragma once

#include "views/pages/page.h"
#include "views/plot/time/time_chart.h"
#include "views/source/source_pane.h"

namespace stagescope {

class MemoryPage : public Page {
public:
    MemoryPage(Session& session, const PageKind& kind);

protected:
    void fill() override;

private:
    void showSourceOf(const TablePanel& table);

    TimeChart* resident_;
    TablePanel* raised_;
    SourcePane* source_;
    const TablePanel* leading_;  // the table whose row the source shows
};

}  // namespace stagescope
