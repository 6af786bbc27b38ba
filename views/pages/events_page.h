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

    /// The key is that of an io::Focus.
    void reveal(const std::string& key) override;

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
