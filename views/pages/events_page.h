#pragma once

#include "views/events_model.h"
#include "views/page.h"

class QLineEdit;

namespace stagescope {

class EventList;

class EventsPage : public Page {
public:
    explicit EventsPage(Session& session);

    [[nodiscard]] bool applies() const override;

    /// The key is that of an io::Focus, and then any query.
    void reveal(const std::string& key) override;
    [[nodiscard]] std::optional<std::string> currentKey() const override;
    [[nodiscard]] std::function<Table()> listToExport() const override { return model_->wholeTable(); }

protected:
    void fill() override;

private:
    void fail(const QString& sentence);

    EventsModel* model_;
    EventList* list_;
    TablePanel* fields_;
    QLineEdit* query_;
    QPushButton* showAll_;
    io::Focus focus_;
    Job job_;
};

}  // namespace stagescope
