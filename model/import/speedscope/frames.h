// Turns the frames of a speedscope file into ours, with the modules that Python would name.
#pragma once

#include <optional>

#include "model/run/costs.h"

namespace stagescope::speedscope {

struct FileFrame {
    std::string function, file;
    int line = 0;

    // Only in a file that Stagescope wrote.
    std::string module;

    bool isLibrary = false;  // even if its path does not show that

    int firstLine = 0, firstColumn = 0;  // of its function, if those are known

    /// A sampler's own label for a process, a thread or a function's own time. One may hold a command line.
    [[nodiscard]] bool isLabel() const;

    /// Not in the standard library, an installed package or the interpreter.
    [[nodiscard]] bool isOwnCode() const;

    [[nodiscard]] Costs::Frame asFrame() const;
};

/// Gives a module to each frame that has none. `script` is the outermost frame of the user's own code, whose
/// folder is where imports start.
void nameModules(std::vector<FileFrame>& frames, std::optional<std::size_t> script);

/// For frames whose lines are where their functions start: calls the second `run` of a file "run #2".
void numberNamesakes(std::vector<FileFrame>& frames);

}  // namespace stagescope::speedscope
