#pragma once

#include "views/page.h"
#include "views/source/source_pane.h"

class QComboBox;

namespace stagescope {

class SitesPage : public Page {
public:
    explicit SitesPage(Session& session);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    [[nodiscard]] daffodil::SiteGrouping grouping() const;

    QComboBox* grouping_;
    TablePanel* stages_;
    TablePanel* tablesMade_;
    SourcePane* source_;
};

}  // namespace stagescope
