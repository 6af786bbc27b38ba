#pragma once

#include "views/page.h"

class QComboBox;

namespace stagescope {

class SitesPage : public Page {
public:
    explicit SitesPage(Session& session);

protected:
    void fill() override;
    void fillDetails(const std::string& key) override;

private:
    QComboBox* grouping_;
    TablePanel* stages_;
    TablePanel* tablesMade_;
};

}  // namespace stagescope
