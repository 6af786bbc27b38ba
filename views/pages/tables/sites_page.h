// The Call sites page: lines that call Daf, beside their source.
#pragma once

#include "model/queries/table_views.h"
#include "views/pages/page.h"
#include "views/source/source_pane.h"

class QComboBox;

namespace stagescope {

class SitesPage : public Page {
public:
    SitesPage(Session& session, const PageKind& kind);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    [[nodiscard]] tally::SiteGrouping grouping() const;

    QComboBox* grouping_;
    TablePanel* callers_;
    TablePanel* stages_;
    TablePanel* tablesMade_;
    SourcePane* source_;
};

}  // namespace stagescope
