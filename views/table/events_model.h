// The Qt model of the Events page.
#pragma once

#include <QAbstractTableModel>

#include "model/io/events.h"
#include "model/run/scope.h"
#include "views/session/job.h"

namespace stagescope {

/// Any number of events, fetched through the index a page at a time as the view asks for them.
class EventsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setEvents(ScopePtr scope, std::vector<io::EventPlace> places);
    [[nodiscard]] std::function<Table()> fieldsOf(int row) const;

    /// Reads all the events, or throws Failure if they are too many; null if there are none.
    [[nodiscard]] std::function<Table()> wholeTable() const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

signals:
    void failed(const QString& sentence);

private:
    void fetch();

    const Table shape_ = io::eventsTable({}, {}, 0);
    ScopePtr scope_;
    std::vector<io::EventPlace> places_;
    std::map<int, Table> pages_;
    mutable std::vector<int> wanted_;  // the most recent last
    Job job_;
};

}  // namespace stagescope
