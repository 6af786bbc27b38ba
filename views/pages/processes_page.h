#pragma once

#include "views/page.h"

namespace stagescope {

class ProcessesPage : public Page {
public:
    explicit ProcessesPage(Session& session);

protected:
    void fill() override;

private:
    void toggle(const std::string& key);
    void tickShown(bool ticked);
};

}  // namespace stagescope
