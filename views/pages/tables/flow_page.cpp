#include "views/pages/tables/flow_page.h"

#include <QSplitter>

#include "model/queries/flow/flow_views.h"
#include "model/queries/recordings/calls.h"
#include "views/widgets/plain_text.h"

namespace stagescope {

FlowPage::FlowPage(Session& session, const PageKind& kind)
    : Page(session, kind),
      flow_(new FlowPanel(session)),
      operations_(makeLinkTable("operations", "Operations")),
      source_(new SourcePane(session)) {
    setBody(split(Qt::Horizontal, {{flow_, 5}, {split(Qt::Vertical, {{operations_, 1}, {source_, 2}}), 3}}));
    setFocusProxy(flow_);
    connect(flow_, &FlowPanel::nodeSelected, this,
            [this](std::size_t node) { showNode(node, flow_->flow()->siteOf(node)); });
    connect(flow_, &FlowPanel::edgeSelected, this, [this](std::size_t place) {
        const Flow::Edge& edge = flow_->flow()->edges[place];
        showNode(edge.from, edge.site);
    });
    connect(flow_, &FlowPanel::cleared, this, [this] {
        operations_->setTitle("Operations");
        for (Pane* pane : std::initializer_list<Pane*>{operations_, source_})
            pane->clear("Nothing is selected.");
    });
    connect(&session, &Session::filterChanged, this, &FlowPage::refill);
}

void FlowPage::fill() {
    flow_->load();
}

void FlowPage::showNode(std::size_t node, const std::string& site) {
    operations_->setTitle("Operations: " + qtText(flow_->flow()->nodes[node].name));
    operations_->load(withScope([flow = flow_->flow(), node](const Scope& scope) {
        return flow->nodes[node].isFile ? callsOnFile(*flow, node)
                                        : operationsOnOrigin(scope, flow->nodes[node].key);
    }));
    if (site.empty()) return source_->clear("The lines that used this file are folded away.");
    source_->showSite(site);
}

}  // namespace stagescope
