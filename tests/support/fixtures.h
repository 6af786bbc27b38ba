// Small profiles, and ways to read tables, for the C++ tests.
#pragma once

#include <string>
#include <vector>

#include "model/io/figures.h"
#include "model/run/scope.h"
#include "model/run/tally/table_calls.h"

namespace stagescope::testing {

class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    Path write(const Path& name, std::string_view bytes) const;  // NOLINT(modernize-use-nodiscard)
    [[nodiscard]] std::string read(const Path& name) const;

    Path path;
};

/// The calls of one method from one line, on tables of `rows` rows made at `on` by Daf().
struct Call {
    std::string site;
    std::string method;
    std::int64_t calls = 1;
    double seconds = 0.001;
    std::int64_t rows = 5;
    std::string on;
};

/// Spells out a profile as Daffodil would write it. Calls of __init__ make tables.
struct ProfileText {
    std::string stage = "load";
    int pid = 1;
    std::vector<Call> calls;
    double wall = 10;
    std::string started = "2026-03-01T10:00:00";

    [[nodiscard]] std::string text() const;
    Path writeTo(const TemporaryFolder& folder) const;
};

/// Stage `read`, then two workers of stage `count`: 1,453 calls and 7.35 s in Daf.
std::vector<ProfileText> smallPipeline();
void writeSmallPipeline(const TemporaryFolder& folder);

Scope scopeOf(const std::vector<Path>& paths, const Selection& selection = {});

/// Each row as its formatted cells joined by " | ", in the default order.
std::vector<std::string> linesOf(const Table& table, const std::vector<std::string>& columns = {});

/// What the work throws; empty if it does not.
std::string failureOf(const std::function<void()>& work);

}  // namespace stagescope::testing
