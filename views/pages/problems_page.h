// The Problems page: what was left out, and why.
#pragma once

#include "views/pages/page.h"

class QLabel;

namespace stagescope {

class ProblemsPage : public Page {
public:
    ProblemsPage(Session& session, const PageKind& kind);

    [[nodiscard]] bool applies() const override {
        return Page::applies() && !session().scope()->run->problems.empty();
    }
    [[nodiscard]] bool followsStageSelector() const override { return false; }

protected:
    void fill() override;
    void fillDetails(const std::string& sentence) override;

private:
    QLabel* sentence_;
};

}  // namespace stagescope
