#include "model/import/speedscope/own_files.h"

#include <algorithm>
#include <set>

namespace stagescope::speedscope {
namespace {

namespace fs = std::filesystem;

bool hasShortPath(const FileFrame& frame) {
    return frame.isOwnCode() && frame.file.ends_with(".py") && fs::path(frame.file).is_relative();
}

bool holdsNoOwnCode(const fs::path& folder) {
    std::error_code ignored;
    return folder.filename().native().starts_with('.') || folder.filename() == "site-packages" ||
           exists(folder / "pyvenv.cfg", ignored) || exists(folder / "conda-meta", ignored);
}

/// Every way to end the path of a Python file below the folder. Empty if there is too much to search.
std::set<std::string> pathEndsBelow(const fs::path& top) {
    int entriesLeft = 50'000;
    std::set<std::string> ends;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(top, fs::directory_options::skip_permission_denied, error),
         end;
         !error && entry != end; entry.increment(error)) {
        if (--entriesLeft < 0) return {};
        std::error_code ignored;
        if (entry->is_directory(ignored) && holdsNoOwnCode(entry->path())) entry.disable_recursion_pending();
        if (entry->path().extension() != ".py") continue;
        const std::string& path = entry->path().native();
        for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1))
            ends.insert(path.substr(slash + 1));
    }
    return ends;
}

std::string plainPathOf(const FileFrame& frame) {
    return fs::path(frame.file).lexically_normal();
}

}  // namespace

bool markLibraries(std::vector<FileFrame>& frames, const fs::path& stacks) {
    std::set<std::string> files;
    for (const FileFrame& frame : frames) {
        if (hasShortPath(frame)) files.insert(frame.file);
    }
    if (files.size() < 2) return true;
    for (const fs::path& folder : {fs::absolute(stacks).parent_path(), fs::absolute(".")}) {
        const std::set<std::string> ends = pathEndsBelow(folder.lexically_normal());
        const auto isScript = [&](const FileFrame& frame) {
            // Libraries have code at the top level too, and packages share this name.
            return frame.function == "<module>" && hasShortPath(frame) &&
                   !frame.file.ends_with("__init__.py") && ends.contains(plainPathOf(frame));
        };
        if (std::ranges::none_of(frames, isScript)) continue;
        for (FileFrame& frame : frames) {
            if (hasShortPath(frame) && !ends.contains(plainPathOf(frame))) frame.isLibrary = true;
        }
        return true;
    }
    return false;
}

}  // namespace stagescope::speedscope
