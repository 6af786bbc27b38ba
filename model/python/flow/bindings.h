// Which binding of a variable each read of it can see. After `df = df.groupby(key)`, `df` is another table.
#pragma once

#include "model/python/module.h"

namespace stagescope::python {

/// The reads in its module that can get the value which this target or parameter gives to its variable.
Nodes readsOf(const Code& binding);

/// The value of `name = value`, if no other binding can reach this read; otherwise nothing.
Code valueOf(const Code& name);

/// Whether code could read the variable without naming it, as `locals()` and `df.query("a > @limit")` do.
bool isReadIndirectly(const Code& name);

}  // namespace stagescope::python
