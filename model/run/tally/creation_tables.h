// Tables about the tables that a program made.
#pragma once

#include "model/run/tally/call_tables.h"

// A creation line's key is rowKey({created_at, how}).
namespace stagescope::tally {

enum class Dimension { Rows, Columns };

Table creationLinesTable(const TableCalls& calls);
Table opsTable(const TableCalls& calls);
Table sizesTable(const TableCalls& calls);

Table opsOfCreationLine(const TableCalls& calls, std::string_view key);
Table sizesOfCreationLine(const TableCalls& calls, std::string_view key, Dimension dimension);
Table creationLinesOfMethod(const TableCalls& calls, std::string_view method);

/// The tables made on the same lines as the picked sites, by whatever method.
Table tablesMadeAt(const TableCalls& calls, const SitePicker& picks);

/// A row for each band and a column for each of the stages. Too many to tell apart are added together.
Table sizesByStage(const TableCalls& calls, Dimension dimension, const std::vector<std::string>& stages);
Table creationLinesInBand(const TableCalls& calls, Dimension dimension, std::size_t band);

}  // namespace stagescope::tally
