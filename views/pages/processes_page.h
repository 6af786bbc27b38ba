// The Processes page, where processes are ticked and unticked.
#pragma once

#include "views/pages/page.h"

namespace stagescope {

class ProcessesPage : public Page {
public:
    ProcessesPage(Session& session, const PageKind& kind);

protected:
    void fill() override;

private:
    void toggle(const std::string& key);
    void tickShown(bool ticked);
};

}  // namespace stagescope
