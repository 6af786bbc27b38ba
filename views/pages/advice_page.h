#pragma once

#include "views/page.h"
#include "views/source/source_pane.h"

namespace stagescope {

class FindingPane;

class AdvicePage : public Page {
public:
    explicit AdvicePage(Session& session);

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
