// The files that --outputs names, for results that no watched process writes.
#pragma once

#include "model/table/files.h"

namespace stagescope {

/// A folder stands for all that is in it, and `**` for any number of folders.
class NamedOutputs {
public:
    explicit NamedOutputs(const std::vector<std::string>& patterns);

    [[nodiscard]] bool has(const Path& file) const;

    /// The time is in seconds since 1970.
    [[nodiscard]] std::vector<Path> changedSince(double time) const;

private:
    struct Place {
        Path top;            // a file or a folder
        std::string ending;  // for fnmatch
    };
    std::vector<Place> places_;
};

}  // namespace stagescope
