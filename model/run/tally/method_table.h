// Builds a table whose rows name methods. In a run with several libraries it has a column for the library.
#pragma once

#include "model/run/tally/library.h"
#include "model/table/table.h"

namespace stagescope::tally {

class MethodTable {
public:
    enum class Place { Main, Detail };  // a table of details keeps that column out of sight

    MethodTable(std::vector<Column> heading, bool isOfDaffodilAlone, Place place = Place::Main);

    /// `cells` has none for the library.
    RowIndex add(std::string_view key, const TableLibrary* library, std::vector<Cell> cells,
                 std::optional<RowIndex> parent = {});

    Table table;

private:
    std::optional<std::size_t> libraryColumn_;
};

}  // namespace stagescope::tally
