// The Lines and Functions pages: code by its cost, with the callers and callees of the selected row.
#pragma once

#include "views/pages/page.h"
#include "views/source/source_pane.h"

namespace stagescope {

class CallersPage : public Page {
public:
    CallersPage(Session& session, const PageKind& kind);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    TablePanel* callers_;
    TablePanel* callees_;
    SourcePane* source_;
};

}  // namespace stagescope
