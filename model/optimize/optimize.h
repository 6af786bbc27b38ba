// The work of `stagescope optimize` and of the window's preview.
#pragma once

#include "model/optimize/rewrites/plan.h"
#include "model/optimize/settings.h"
#include "model/optimize/write_files.h"
#include "model/run/run.h"

namespace stagescope::optimize {

struct Request {
    std::vector<Path> paths;  // files, or folders of them
    Settings settings;

    /// For generated code: loops are unrolled, constants are substituted, and the two annotations are
    /// dropped.
    bool generate = false;

    RunPtr profile;  // if set, only functions that cost time in it are touched
    SourceTexts served;
};

struct Result {
    /// All that were asked for, changed or not, and then any daf_shortcuts.py that is new.
    std::vector<FileChange> files;
    std::vector<Path> shortcutsFiles;     // each daf_shortcuts.py that the edits need, new or not
    std::map<Path, ShortcutsHome> homes;  // of each file that is edited
    std::vector<Remark> remarks;
};

/// Runs none of the user's code and writes nothing. Throws Failure and Cancelled.
Result rewrite(const Request& request, Progress& progress);

/// The folders whose settings apply to these files and folders.
std::vector<Path> foldersOf(const std::vector<Path>& paths);

}  // namespace stagescope::optimize
