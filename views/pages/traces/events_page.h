// The Events page: single events of the traces, narrowed by a query.
#pragma once

#include "views/pages/page.h"
#include "views/table/events_model.h"

class QLineEdit;

namespace stagescope {

class EventList;

class EventsPage : public Page {
public:
    EventsPage(Session& session, const PageKind& kind);

    /// The key is that of a io::Focus, and then any query.
    void reveal(const std::string& key) override;
    [[nodiscard]] std::optional<std::string> currentKey() const override;
    [[nodiscard]] std::function<Table()> listToExport() const override { return model_->wholeTable(); }

protected:
    void fill() override;

private:
    void sortBySection(int section);
    void fail(const QString& sentence);

    EventsModel* model_;
    EventList* list_;
    TablePanel* fields_;
    QLineEdit* query_;
    QPushButton* showAll_;
    io::Focus focus_;
    Sort sort_;
    Job job_;
};

}  // namespace stagescope
