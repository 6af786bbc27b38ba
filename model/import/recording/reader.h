// Reads the files of our own recorder, which docs/formats.md describes.
#pragma once

#include "model/run/manifest/manifest.h"
#include "model/run/manifest/module_renames.h"
#include "model/run/recorded/figures.h"

namespace stagescope::recording {

inline constexpr std::string_view formatName = "stagescope recording";
inline constexpr std::int64_t version = 2;
inline constexpr std::uintmax_t maxFileBytes = 1U << 30U;

struct Content {
    std::vector<RecordedProcessPtr> processes;
    std::vector<Gap> gaps;
    std::vector<std::pair<std::string, HeldMemory>>
        held;  // by stage; a combined file takes it from the manifest
};

/// When each process that was killed was last seen alive, by its id.
using Deaths = decltype(StageEntry::killedAt);

/// Throws Failure with the place and the cause.
Content readContent(const std::string& json, const Path& file, const ModuleRenames& renames = {},
                    const Deaths& deaths = {});

}  // namespace stagescope::recording
