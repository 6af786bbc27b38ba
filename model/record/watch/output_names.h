// Names the files of an execution, and tells which outputs of two executions are one and the same.
#pragma once

#include "model/run/manifest/manifest.h"

namespace stagescope {

/// When an execution ran, in seconds since 1970.
struct TimeSpan {
    double begin = 0, end = 0;
};

/// Spells paths as the user would from the working folder.
class FileNamer {
public:
    FileNamer();

    [[nodiscard]] std::string nameOf(const Path& resolved) const;

private:
    Path folder_ = std::filesystem::current_path();
    Path home_;
    std::vector<std::pair<Path, Path>> links_;  // in the working folder: where each leads, and its name
};

/// With a mark for each UUID, each instant within the span, and each date that lies within two days of it.
/// Empty if the name has none.
std::string patternOfName(const std::string& name, TimeSpan span);

/// The places in two lists of one output. A side is absent if only the other execution has it.
struct OutputPair {
    std::optional<std::size_t> earlier, later;
};

/// By name, and the rest by pattern: those of equal content first, and then in the order of the lists.
std::vector<OutputPair> pairOutputs(const std::vector<OutputNote>& earlier,
                                    const std::vector<OutputNote>& later);

/// Where another execution of the same code chose other names, puts `*` in the patterns for the words that
/// the two do not share.
void learnPatterns(std::vector<OutputNote>& outputs, const std::vector<OutputNote>& again);

/// Whether its name has a part that may be random.
bool hasId(const OutputNote& output);

}  // namespace stagescope
