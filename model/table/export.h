// Writes a table as text, Markdown, CSV or JSON.
#pragma once

#include <string>

#include "model/table/arrange.h"

namespace stagescope {

enum class Format {
    Text,      // aligned for a terminal; rounded
    Markdown,  // rounded
    Csv,       // exact, under machine names
    Json,      // exact, under machine names
    Tabs,      // for the clipboard: the columns on screen, exact, pasting into a spreadsheet's cells
};

std::string exportTable(const Table& table, const RowOrder& rows, Format format);

/// All rows, by the default sort.
std::string exportTable(const Table& table, Format format);

}  // namespace stagescope
