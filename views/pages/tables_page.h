#pragma once

#include "views/page.h"
#include "views/source/source_pane.h"

namespace stagescope {

class TablesPage : public Page {
public:
    explicit TablesPage(Session& session);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    TablePanel* ops_;
    PlotPanel* rows_;
    PlotPanel* columns_;
    SourcePane* source_;
};

}  // namespace stagescope
