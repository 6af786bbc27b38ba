// The Tables page: creation lines, and the operations on their tables.
#pragma once

#include "views/pages/page.h"
#include "views/source/source_pane.h"

namespace stagescope {

class TablesPage : public Page {
public:
    TablesPage(Session& session, const PageKind& kind);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    TablePanel* ops_;
    TablePanel* callers_;
    PlotPanel* rows_;
    PlotPanel* columns_;
    SourcePane* source_;
};

}  // namespace stagescope
