// Makes trace files for the C++ tests.
#pragma once

#include <random>

#include "tests/support/fixtures.h"

namespace stagescope::testing {

/// One gzip member.
std::string gzipped(std::string_view text, int level = 6);

/// Events of varied and sometimes odd shapes, among brackets, blank lines and lines that cannot be read.
std::string randomTrace(std::mt19937& dice, int lines);

/// A complete event in the current vintage, with its line end. Times are in microseconds.
std::string call(std::string_view cat, std::string_view name, std::int64_t start, std::int64_t duration,
                 std::string_view args = "", int pid = 1, int tid = 1);

/// Metadata, such as ("FH", "/data/a", "f1").
std::string definition(std::string_view kind, std::string_view name, std::string_view value, int pid = 1);

}  // namespace stagescope::testing
