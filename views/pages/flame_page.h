// The Flame page: the call stacks as a graph, above the source of the selected bar.
#pragma once

#include "views/pages/page.h"
#include "views/plot/flame/flame_panel.h"
#include "views/source/source_pane.h"

namespace stagescope {

class FlamePage : public Page {
public:
    FlamePage(Session& session, const PageKind& kind);

    [[nodiscard]] bool followsFilter() const override { return true; }
    [[nodiscard]] std::function<Table()> listToExport() const override;

protected:
    void fill() override;
    void showEvent(QShowEvent* event) override;

private:
    FlamePanel* flame_;
    SourcePane* source_;
};

}  // namespace stagescope
