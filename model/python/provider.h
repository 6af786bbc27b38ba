// Where a program's modules come from. They need not be files: a path is only a module's name here.
#pragma once

#include "model/python/module.h"

namespace stagescope::python {

class SourceProvider {
public:
    virtual ~SourceProvider() = default;

    /// Those that the program starts from. One that cannot be read is null.
    [[nodiscard]] virtual std::vector<const Module*> firstModules() const = 0;

    /// What `importer` gets by importing a dotted name; empty if that is none of the user's modules.
    [[nodiscard]] virtual Path pathOfImport(const Module& importer, std::string_view dotted) const = 0;

    /// Null if it cannot be read.
    [[nodiscard]] virtual const Module* moduleAt(const Path& path) const = 0;

    /// No other module can name a script's variables.
    [[nodiscard]] virtual bool isScript(const Module& module) const = 0;
};

}  // namespace stagescope::python
