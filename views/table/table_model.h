// Presents a Table to Qt's item views.
#pragma once

#include <QAbstractTableModel>

#include "model/table/arrange.h"

namespace stagescope {

class Session;

/// A table with everything about it that takes time to work out, so that the UI thread only swaps it in.
struct Arrangement {
    TablePtr table;
    std::vector<double> barScales;     // for each column, the figure that fills its bar
    std::vector<RowIndex> widestRows;  // for each column, the row with the longest text or largest figure
    Sort sort;
    std::shared_ptr<const RowOrder> sorted;
    std::shared_ptr<const RowOrder> shown;

    static Arrangement measure(TablePtr table);
};

/// A column's title, tooltip and alignment, by item role.
QVariant headingData(const Column& column, int role);

/// The one item model: any Table, in the order of an Arrangement.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Role {
        BarRole = Qt::UserRole,  // from -1 to 1
        BarColourRole,
        TrackRole,   // the bar has a faint track behind it
        TwoWayRole,  // the bar starts in the middle
        SwatchRole,
        DepthRole,
        ExpandedRole,  // unset for a row without children
    };

    TableModel(const Session& session, QObject* parent);

    void setArrangement(Arrangement arrangement, KeySet collapsed);
    [[nodiscard]] const Arrangement& arrangement() const { return arrangement_; }
    [[nodiscard]] RowIndex rowAt(int position) const { return (*arrangement_.shown)[position]; }

    /// For each section, the Table's column; details have no section.
    [[nodiscard]] const std::vector<std::size_t>& columns() const { return columns_; }

    /// Gives every row a check box.
    void setUnticked(KeySet keys);

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void tickToggled(const std::string& key);

private:
    [[nodiscard]] QVariant firstColumnData(RowIndex row, int role) const;

    const Session& session_;
    Arrangement arrangement_;
    std::vector<std::size_t> columns_;
    KeySet collapsed_;
    std::optional<KeySet> unticked_;
};

}  // namespace stagescope
