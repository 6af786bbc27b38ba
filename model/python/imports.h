// What imported names stand for. sys.path is not known here, so nothing may be right only if these are.
#pragma once

#include "model/python/module.h"

namespace stagescope::python {

/// What the statement imports from, with the dots of a relative import; for `import`, its first name.
std::string originOf(const Node& statement);

/// The dotted name behind a name or an attribute of one, such as "daffodil.daf.Daf.from_csv". That of a
/// relative import starts with its dots. Empty unless the name is bound by one import and nothing else.
std::string importedName(const Module& module, const Node& expression);

/// The module's name for a library, such as "pd"; empty unless it is imported at the top level.
std::string nameOfImport(const Module& module, std::string_view library);

/// Whether the expression is Daffodil's class.
bool namesDaf(const Module& module, const Node& expression);

/// The file that `importer` gets by importing a dotted name; empty if there is none beside or above it.
Path fileOfImport(const Path& importer, std::string_view dotted);

/// The folder above the file's outermost package, or the file's own folder if it is in none.
Path importRoot(const Path& file);

}  // namespace stagescope::python
