// The Compare page: any view with a column for each stage.
#pragma once

#include "views/pages/page.h"
#include "views/pages/stage_picker.h"

class QCheckBox;
class QComboBox;

namespace stagescope {

class ComparePage : public Page {
public:
    ComparePage(Session& session, const PageKind& kind);

    [[nodiscard]] bool applies() const override {
        return Page::applies() && !session().scope()->run->stages.empty();
    }
    [[nodiscard]] bool followsStageSelector() const override { return false; }

protected:
    void fill() override;

private:
    QWidget* makeControls();
    void listMetrics();
    void drawChart();

    QComboBox* rows_;
    QComboBox* metric_;
    QCheckBox* asShare_;
    StagePicker* stages_;
    PlotPanel* chart_;
    RunPtr listedRun_;
};

}  // namespace stagescope
