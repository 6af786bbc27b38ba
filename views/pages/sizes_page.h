#pragma once

#include "views/page.h"

class QComboBox;

namespace stagescope {

class SizesPage : public Page {
public:
    explicit SizesPage(Session& session);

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
};

}  // namespace stagescope
