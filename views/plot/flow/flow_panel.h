// The pane of the flow graph, with its controls.
#pragma once

#include "model/queries/flow/flow.h"
#include "views/plot/plot.h"
#include "views/session/job.h"

class QComboBox;
class QGraphicsItem;

namespace stagescope {

class FlowView;
class Session;
struct GraphLayout;

class FlowPanel : public Plot {
    Q_OBJECT

public:
    explicit FlowPanel(Session& session);
    ~FlowPanel() override;

    /// Draws the flow of the session's scope. Nodes that match its filter are not folded away.
    void load();
    void clear(const QString& reason) override;

    /// What is drawn; null while nothing is.
    [[nodiscard]] const std::shared_ptr<const Flow>& flow() const { return flow_; }
    [[nodiscard]] QSize pictureSize() const override;

    /// Where a node is in the view's viewport, once it has been scrolled there.
    [[nodiscard]] QPoint bringIntoView(std::size_t node);

signals:
    void nodeSelected(std::size_t node);
    void edgeSelected(std::size_t edge);
    void cleared();

protected:
    void paintPicture(QPaintDevice& device, const Preparation& prepare) const override;

private:
    void layOut(const std::shared_ptr<const Flow>& flow);
    void present(const std::shared_ptr<const Flow>& flow, const GraphLayout& layout);
    void addItems(const GraphLayout& layout);
    void showHeading();
    void noteSelection();

    Session& session_;
    FlowView* view_;
    QComboBox* detail_;
    std::shared_ptr<const Flow> flow_;
    std::vector<QGraphicsItem*> boxes_, arrows_;
    std::string selectedKey_;
    Job job_;
};

}  // namespace stagescope
