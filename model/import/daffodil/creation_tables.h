// Tables about the Daf tables that a program made.
#pragma once

#include "model/import/daffodil/call_tables.h"

// A creation line's key is rowKey({created_at, how}).
namespace stagescope::daffodil {

enum class Dimension { Rows, Columns };

Table creationLinesTable(const Profile& profile);
Table opsTable(const Profile& profile);
Table sizesTable(const Profile& profile);

Table opsOfCreationLine(const Profile& profile, std::string_view key);
Table sizesOfCreationLine(const Profile& profile, std::string_view key, Dimension dimension);
Table creationLinesOfMethod(const Profile& profile, std::string_view method);

/// The tables made on the same lines as the picked sites, by whatever method.
Table tablesMadeAt(const Profile& profile, const SitePicker& picks);

/// A row for each band and a column for each of the stages. Too many to tell apart are added together.
Table sizesByStage(const Profile& profile, Dimension dimension, const std::vector<std::string>& stages);
Table creationLinesInBand(const Profile& profile, Dimension dimension, std::size_t band);

}  // namespace stagescope::daffodil
