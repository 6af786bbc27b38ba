// Reads the files of our own recorder, which docs/formats.md describes.
#pragma once

#include "model/import/recording/process.h"
#include "model/run/held_memory.h"
#include "model/run/module_renames.h"

namespace stagescope::recording {

inline constexpr std::string_view formatName = "stagescope recording";
inline constexpr std::int64_t version = 2;
inline constexpr std::uintmax_t maxFileBytes = 1U << 30U;

/// Why a stage lacks some figures.
struct Gap {
    std::string stage, cause;
};

struct Content {
    std::vector<RecordedProcessPtr> processes;
    std::vector<Gap> gaps;
    std::vector<std::pair<std::string, HeldMemory>>
        held;  // by stage; a combined file takes it from the manifest
};

/// Throws Failure with the place and the cause.
Content readContent(const std::string& json, const Path& file, const ModuleRenames& renames = {});

}  // namespace stagescope::recording
