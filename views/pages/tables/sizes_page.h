// The page of rows and columns: tables by size band and stage.
#pragma once

#include "views/pages/page.h"
#include "views/pages/stage_picker.h"

class QComboBox;

namespace stagescope {

class SizesPage : public Page {
public:
    SizesPage(Session& session, const PageKind& kind);

    void reveal(const std::string& band) override;

protected:
    void fill() override;

private:
    void listBand();

    PlotPanel* byRows_;
    PlotPanel* byColumns_;
    TablePanel* bands_;
    TablePanel* inBand_;
    QComboBox* dimension_;
    StagePicker* stages_;
};

}  // namespace stagescope
