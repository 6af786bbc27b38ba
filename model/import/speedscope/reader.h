// Reads one speedscope file, sampled or evented, or passes it to the reader of another sampler's format.
#pragma once

#include "model/import/speedscope/collector.h"

namespace stagescope::speedscope {

inline constexpr std::uintmax_t maxFileBytes = 512U << 20U;
inline constexpr std::size_t bytesToRecognise = 1U << 16U;
inline constexpr std::string_view ourExporter = "stagescope";

/// The processes get `stage`, unless Stagescope wrote the file and so named their own. Throws Failure with
/// the place and the cause.
Content readContent(const std::string& json, const Path& file, const std::string& stage);

}  // namespace stagescope::speedscope
