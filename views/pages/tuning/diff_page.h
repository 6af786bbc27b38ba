// The Diff page: the run beside its baseline.
#pragma once

#include "views/pages/page.h"
#include "views/source/source_pane.h"

class QComboBox;

namespace stagescope {

class DiffPage : public Page {
public:
    DiffPage(Session& session, const PageKind& kind);

    [[nodiscard]] bool applies() const override { return session().baseline() != nullptr; }

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    void listViews();

    QLabel* summary_;
    QComboBox* view_;
    TablePanel* stages_;
    SourcePane* source_;
    Job summarising_;
};

}  // namespace stagescope
