#pragma once

#include "views/page.h"

namespace stagescope {

class MethodsPage : public Page {
public:
    explicit MethodsPage(Session& session);

protected:
    void fill() override;
    void fillDetails(const std::string& method) override;

private:
    PlotPanel* histogram_;
    TablePanel* sites_;
    TablePanel* stages_;
    TablePanel* creationLines_;
};

}  // namespace stagescope
