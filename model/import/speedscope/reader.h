// Reads one speedscope file, sampled or evented.
#pragma once

#include "model/run/stack_figures.h"

namespace stagescope::speedscope {

inline constexpr std::uintmax_t maxFileBytes = 512U << 20U;
inline constexpr std::size_t deepestStack = 4096;
inline constexpr std::string_view ourExporter = "stagescope";

struct Content {
    std::vector<ProcessStacks> processes;
    std::map<std::string, bool> isSampled;  // for each metric that it has
    bool isOurExport = false;
};

/// The processes get `stage`, unless Stagescope wrote the file and so named their own. Throws Failure with
/// the place and the cause.
Content readContent(const std::string& json, const Path& file, const std::string& stage);

}  // namespace stagescope::speedscope
