#include "model/run/tally/method_table.h"

#include <algorithm>

namespace stagescope::tally {

MethodTable::MethodTable(std::vector<Column> heading, bool isOfDaffodilAlone, Place place) : table({}) {
    if (!isOfDaffodilAlone) {
        libraryColumn_ = std::ranges::count_if(heading, &Column::key);  // keys come first
        heading.insert(heading.begin() + static_cast<std::ptrdiff_t>(*libraryColumn_),
                       {.name = "library",
                        .title = "Library",
                        .meaning = "Whose tables they are.",
                        .key = true,
                        .detail = place == Place::Detail});
    }
    table = Table(std::move(heading));
}

RowIndex MethodTable::add(std::string_view key, const TableLibrary* library, std::vector<Cell> cells,
                          std::optional<RowIndex> parent) {
    if (libraryColumn_)
        cells.insert(cells.begin() + static_cast<std::ptrdiff_t>(*libraryColumn_),
                     library ? Cell(library->name) : Cell());
    return table.addRow(key, cells, parent);
}

}  // namespace stagescope::tally
