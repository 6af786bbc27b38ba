// Reads the text that `DataFrame.query` is given as a formula, and prints that as a mask.
#pragma once

#include "model/python/formulas/translation.h"

namespace stagescope::python {

/// Of a text, or of an f-string that fills in whole values. Throws Untranslatable.
Printed maskOfQuery(const Code& query, Translation& translation);

}  // namespace stagescope::python
