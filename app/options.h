#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/record/record.h"
#include "model/table/export.h"

namespace stagescope {

enum ExitCode : int { Done = 0, BadInput = 1, BadUsage = 2, LimitPassed = 3 };

struct InputOptions {
    std::vector<Path> paths;
    bool skipDamaged = false;
    bool recursive = false;

    [[nodiscard]] InputOptions of(const Path& path) const { return {{path}, skipDamaged, recursive}; }
};

/// How a Table is printed.
struct PrintOptions {
    Format format = Format::Text;
    std::string filter;
    std::string sort;
    bool reverse = false;
    std::optional<std::size_t> top;
};

struct WindowOptions {
    InputOptions input;
    Path baseline;
    std::vector<Path> sources;
    std::vector<Path> baselineSources;
    bool sample = false;
    std::string page;
    std::optional<std::string> stage;
    std::string theme;
    std::string size;
    Path screenshot;
};

struct CombineOptions {
    InputOptions input;
    Path report;
    Path data;
    std::size_t top = 30;
    bool compareStages = false;
};

struct ShowOptions {
    std::string view;
    InputOptions input;
    std::optional<std::string> stage;
    std::string group;
    std::vector<Path> sources;
    PrintOptions print;
};

struct CompareOptions {
    std::string view;
    InputOptions input;
    std::vector<std::string> stages;
    std::string metric;
    bool asShare = false;
    PrintOptions print;
};

struct DiffOptions {
    Path before;
    Path after;
    InputOptions input;  // for both, without paths
    std::string view;
    std::optional<std::string> stage;
    std::vector<Path> sources;
    std::vector<Path> baselineSources;
    std::vector<std::string> limits;
    std::vector<std::string> mayBeGone;
    PrintOptions print;
};

struct AdviseOptions {
    InputOptions input;
    std::optional<std::string> stage;
    std::vector<Path> sources;
    bool all = false;
    PrintOptions print;
};

struct OptimizeOptions {
    std::vector<Path> paths;
    std::vector<std::string> enabled;
    Path profile;
    bool recursive = false;
    Path output;
    bool write = false;
    bool listReasons = false;
};

struct TraceOptions {
    std::vector<Path> paths;
    Path index;
    std::string lines;
    std::string bytes;
    std::string query;
    PrintOptions print;
};

// Each returns the exit code, or throws Failure or UsageError.
int runWindow(const WindowOptions& options);
int runCombine(const CombineOptions& options);
int runShow(const ShowOptions& options);
int runCompare(const CompareOptions& options);
int runDiff(const DiffOptions& options);
int runRecord(const RecordRequest& request);
int runAdvise(const AdviseOptions& options);
int runOptimize(const OptimizeOptions& options);
int runTraceIndex(const TraceOptions& options);
int runTraceInfo(const TraceOptions& options);
int runTraceCat(const TraceOptions& options);
int runSample(const Path& folder);

/// Parses the arguments and runs the command they name.
int runCommandLine(std::vector<std::string> arguments);

}  // namespace stagescope
