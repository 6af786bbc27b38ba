// What is kept of a recording for its user alone, outside the run, which gets passed on.
#pragma once

#include <optional>

#include "model/table/files.h"

namespace stagescope {

/// A folder under ~/.local/state/stagescope with a file for each of the latest recordings.
class PrivateFiles {
public:
    /// The names of the files end in `ending`.
    PrivateFiles(const std::string& name, std::size_t mostKept, std::string ending = "");

    [[nodiscard]] const Path& folder() const { return folder_; }
    [[nodiscard]] Path fileOf(const std::string& recordingId) const;

    // These throw Failure.
    void makeFolder() const;
    [[nodiscard]] std::optional<std::string> read(const std::string& recordingId) const;
    void write(const std::string& recordingId, std::string content) const;

    static constexpr std::size_t maxBytes = 64U << 20U;

private:
    void forgetOldest() const;

    Path folder_;
    std::size_t mostKept_;
    std::string ending_;
};

}  // namespace stagescope
