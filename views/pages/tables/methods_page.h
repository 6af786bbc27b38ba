// The Methods page: Daf methods, with the sites and sizes of the selected one.
#pragma once

#include "views/pages/page.h"

namespace stagescope {

class MethodsPage : public Page {
public:
    MethodsPage(Session& session, const PageKind& kind);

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
