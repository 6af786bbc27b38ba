#include "views/table/events_model.h"

#include "model/io/figures.h"
#include "model/table/units.h"
#include "views/table/table_model.h"
#include "views/widgets/plain_text.h"

namespace stagescope {
namespace {

constexpr int pageRows = 128;
constexpr std::size_t pagesKept = 64;
constexpr std::size_t pagesAwaited = 3;       // pages that a fast scroll flew past are never read
constexpr std::size_t mostRows = 50'000'000;  // Qt adds up row heights in an int

}  // namespace

void EventsModel::setEvents(ScopePtr scope, std::vector<io::EventPlace> places) {
    beginResetModel();
    job_.cancel();
    scope_ = std::move(scope);
    places_ = std::move(places);
    pages_.clear();
    wanted_.clear();
    endResetModel();
}

std::function<Table()> EventsModel::fieldsOf(int row) const {
    return [scope = scope_, place = places_[row]] { return io::eventFields(io::tracesOf(*scope), place); };
}

std::function<Table()> EventsModel::wholeTable() const {
    constexpr std::size_t mostExported = 100'000;
    if (places_.empty()) return {};
    if (places_.size() > mostExported) {
        return []() -> Table {
            throw Failure(
                "More than the limit of 100,000 events are listed; narrow them with a query, or use "
                "'stagescope trace cat'");
        };
    }
    return [scope = scope_, places = places_] {
        return io::eventsTable(io::tracesOf(*scope), places, scope->run->clockedSpan.begin);
    };
}

int EventsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(std::min(places_.size(), mostRows));
}

int EventsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shape_.columns().size());
}

QVariant EventsModel::data(const QModelIndex& index, int role) const {
    const Column& column = shape_.columns()[index.column()];
    if (role == Qt::TextAlignmentRole) return headingData(column, role).toInt() & ~Qt::TextWordWrap;
    if (role != Qt::DisplayRole && role != Qt::ToolTipRole) return {};
    const auto page = pages_.find(index.row() / pageRows);
    if (page == pages_.end()) {
        std::erase(wanted_, index.row() / pageRows);
        wanted_.push_back(index.row() / pageRows);
        if (wanted_.size() > pagesAwaited) wanted_.erase(wanted_.begin());
        const_cast<EventsModel*>(this)->fetch();
        return {};
    }
    const RowIndex row = index.row() % pageRows;
    const QString text = row < page->second.rowCount()
                             ? qtText(formatCell(page->second.at(row, index.column()), column))
                             : QString();
    return role == Qt::DisplayRole ? text : plainToolTip(text);
}

QVariant EventsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    return orientation == Qt::Horizontal ? headingData(shape_.columns()[section], role) : QVariant();
}

void EventsModel::fetch() {
    if (job_.running() || wanted_.empty()) return;
    const int page = wanted_.back();
    const int first = page * pageRows;
    const int end = std::min(first + pageRows, rowCount());
    job_.start(
        [scope = scope_, places = std::vector(places_.begin() + first, places_.begin() + end)](Progress&) {
            return io::eventsTable(io::tracesOf(*scope), places, scope->run->clockedSpan.begin);
        },
        [=, this](Table table) {
            if (pages_.size() >= pagesKept) pages_.clear();
            pages_.emplace(page, std::move(table));
            std::erase(wanted_, page);
            emit dataChanged(index(first, 0), index(end - 1, columnCount() - 1));
            fetch();
        },
        [this](const QString& sentence) { emit failed(sentence); });
}

}  // namespace stagescope
