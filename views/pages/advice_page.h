// The Advice page: findings above, the selected one and its source below.
#pragma once

#include "views/pages/page.h"
#include "views/source/source_pane.h"

namespace stagescope {

class FindingPane;

class AdvicePage : public Page {
public:
    AdvicePage(Session& session, const PageKind& kind);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    void previewRewrites();

    QPushButton* rewrite_;
    FindingPane* finding_;
    SourcePane* source_;
};

}  // namespace stagescope
