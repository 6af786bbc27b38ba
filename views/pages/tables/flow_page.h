// The Flow page: files and tables as a graph, beside the source and the operations of the selection.
#pragma once

#include "views/pages/page.h"
#include "views/plot/flow/flow_panel.h"
#include "views/source/source_pane.h"

namespace stagescope {

class FlowPage : public Page {
public:
    FlowPage(Session& session, const PageKind& kind);

    [[nodiscard]] bool applies() const override {
        return Page::applies() && session().scope()->run->has(topics::tableCalls);
    }
    [[nodiscard]] bool followsFilter() const override { return true; }
    [[nodiscard]] std::function<Table()> listToExport() const override { return ofView("flow"); }

protected:
    void fill() override;

private:
    void showNode(std::size_t node, const std::string& site);

    FlowPanel* flow_;
    TablePanel* operations_;
    SourcePane* source_;
};

}  // namespace stagescope
