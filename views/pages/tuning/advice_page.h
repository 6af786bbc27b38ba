// The Advice page: findings above, the selected one and its source below.
#pragma once

#include "views/pages/page.h"
#include "views/source/source_pane.h"

class QCheckBox;
class QLabel;

namespace stagescope {

namespace advice {
struct Patching;
}
class FindingPane;

class AdvicePage : public Page {
public:
    AdvicePage(Session& session, const PageKind& kind);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    using PatchingPtr = std::shared_ptr<const advice::Patching>;

    void previewRewrites();
    void apply();
    void undo();
    void finishEdit(const QString& sentence);

    QLabel* coverage_;
    QCheckBox* small_;
    QPushButton* rewrite_;
    QPushButton* apply_;
    QPushButton* tune_;
    QPushButton* undo_;
    FindingPane* finding_;
    SourcePane* source_;
    std::vector<PatchingPtr> applied_;  // the latest comes last
    QString outcome_;                   // of the latest edit
    Job summing_, editing_;
};

}  // namespace stagescope
