#include "views/table/table_model.h"

#include <QGuiApplication>

#include <cmath>

#include "model/table/units.h"
#include "views/session/session.h"
#include "views/widgets/plain_text.h"
#include "views/widgets/theme.h"

namespace stagescope {
namespace {

QVariant alignmentOf(const Column& column) {
    return static_cast<int>((column.isText() ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
}

QString toolTipOf(const Cell& cell, const Column& column) {
    if (isAbsent(cell)) return column.stage ? "Absent from this stage" : "No figure";
    if (column.unit == Unit::Seconds) return QString::number(numberOf(cell), 'g', 9) + " s";
    return qtText(formatCell(cell, column));
}

}  // namespace

Arrangement Arrangement::measure(TablePtr table) {
    const auto& columns = table->columns();
    Arrangement result{.barScales = std::vector<double>(columns.size()),
                       .widestRows = std::vector<RowIndex>(columns.size())};
    for (RowIndex row = 0; row < table->rowCount(); ++row) {
        table->forEachCell(row, [&](std::size_t i, const Cell& cell) {
            const double size = columns[i].isText() ? textOf(cell).size() : std::abs(numberOf(cell));
            if (size <= result.barScales[i]) return;
            result.barScales[i] = size;
            result.widestRows[i] = row;
        });
    }
    // Stages side by side share one scale, or their bars could not be compared.
    double stageScale = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].stage) stageScale = std::max(stageScale, result.barScales[i]);
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
        if (columns[i].stage) result.barScales[i] = stageScale;
    }
    result.table = std::move(table);
    return result;
}

TableModel::TableModel(const Session& session, QObject* parent)
    : QAbstractTableModel(parent), session_(session) {}

void TableModel::setArrangement(Arrangement arrangement, KeySet collapsed) {
    beginResetModel();
    arrangement_ = std::move(arrangement);
    collapsed_ = std::move(collapsed);
    columns_.clear();
    for (std::size_t i = 0; arrangement_.table && i < arrangement_.table->columns().size(); ++i) {
        if (!arrangement_.table->columns()[i].detail) columns_.push_back(i);
    }
    endResetModel();
}

void TableModel::setUnticked(KeySet keys) {
    unticked_ = std::move(keys);
    if (rowCount() > 0) emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() || !arrangement_.shown ? 0 : static_cast<int>(arrangement_.shown->size());
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(columns_.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Table& table = *arrangement_.table;
    const RowIndex row = rowAt(index.row());
    const std::size_t place = columns_[index.column()];
    const Column& column = table.columns()[place];
    const Cell& cell = table.at(row, place);
    switch (role) {
        case Qt::DisplayRole:
            return table.hasChildren(row) && isAbsent(cell) ? QString() : qtText(formatCell(cell, column));
        case Qt::ToolTipRole: return plainToolTip(toolTipOf(cell, column));
        case Qt::TextAlignmentRole: return alignmentOf(column);
        case Qt::ForegroundRole:
            if (!isAbsent(cell) && !(unticked_ && unticked_->contains(table.key(row)))) return {};
            return QGuiApplication::palette().color(QPalette::PlaceholderText);
        case BarRole:
            return column.bar ? numberOf(quotient(numberOf(cell), arrangement_.barScales[place])) : 0.0;
        case TrackRole: return column.bar && !column.change && !isAbsent(cell);
        case TwoWayRole: return column.change;
        case BarColourRole:
            if (column.stage) return session_.stageColour(*column.stage);
            return numberOf(cell) < 0 ? theme::saving() : theme::cost();
        case SwatchRole:
            return column.unit == Unit::Stage && !isAbsent(cell) ? session_.stageColour(textOf(cell))
                                                                 : QVariant();
        default: return index.column() == 0 ? firstColumnData(row, role) : QVariant();
    }
}

QVariant TableModel::firstColumnData(RowIndex row, int role) const {
    const Table& table = *arrangement_.table;
    if (role == DepthRole && table.isTree()) return table.depth(row);
    if (role == ExpandedRole && table.hasChildren(row)) return !collapsed_.contains(table.key(row));
    if (role == Qt::CheckStateRole && unticked_)
        return unticked_->contains(table.key(row)) ? Qt::Unchecked : Qt::Checked;
    return {};
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) return {};
    return headingData(arrangement_.table->columns()[columns_[section]], role);
}

QVariant headingData(const Column& column, int role) {
    switch (role) {
        case Qt::DisplayRole: return qtText(column.title);
        case Qt::ToolTipRole: return plainToolTip(qtText(column.meaning));
        case Qt::TextAlignmentRole: return alignmentOf(column).toInt() | Qt::TextWordWrap;
        default: return {};
    }
}

Qt::ItemFlags TableModel::flags(const QModelIndex& index) const {
    const Qt::ItemFlags usual = QAbstractTableModel::flags(index);
    return unticked_ && index.column() == 0 ? usual | Qt::ItemIsUserCheckable : usual;
}

bool TableModel::setData(const QModelIndex& index, const QVariant& /*value*/, int role) {
    if (role != Qt::CheckStateRole || !unticked_ || !index.isValid()) return false;
    emit tickToggled(std::string(arrangement_.table->key(rowAt(index.row()))));
    return true;
}

}  // namespace stagescope
