#pragma once

#include "model/advice/rewrites/rewrite.h"
#include "model/base/progress.h"
#include "model/run/run.h"

namespace stagescope::advice {

struct OptimizeRequest {
    std::vector<Path> paths;  // files, or folders of them
    Settings settings;

    /// For generated code: every pass is applied and the two annotations are dropped. Otherwise an unrolling
    /// or a substitution is kept only where it enables a rewrite.
    bool generate = false;

    RunPtr profile;  // if set, only functions that cost time in it are touched
};

struct Optimized {
    struct File {
        Path path;
        std::string before, after;
    };

    std::vector<File> files;  // all that were asked for, changed or not
    std::vector<Remark> remarks;

    /// Unified, with paths relative to `base`.
    [[nodiscard]] std::string diff(const Path& base) const;

    /// Replaces the changed files, atomically. Throws Failure, changing none, if one was edited meanwhile.
    void write() const;
};

/// Runs none of the user's code and writes nothing. Throws Failure and Cancelled.
Optimized optimize(const OptimizeRequest& request, Progress& progress);

/// The folders whose settings apply to these files and folders.
std::vector<Path> foldersOf(const std::vector<Path>& paths);

}  // namespace stagescope::advice
