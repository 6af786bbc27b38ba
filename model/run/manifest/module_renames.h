// Keeps apart the files of one name that a run's stages ran, such as alpha/main.py and beta/main.py.
#pragma once

#include "model/run/manifest/manifest.h"

namespace stagescope {

/// The module's name after as many folders as it takes to tell its file from its `namesakes`.
std::string nameAmong(const std::set<Path>& namesakes, const Path& file, const std::string& module);

/// Such a name depends on the run's other files, so the same file may have another among `others`.
std::string nameInOtherRun(const std::string& module, const std::vector<StageEntry>& recordings,
                           const std::vector<StageEntry>& others);

class ModuleRenames {
public:
    /// Gives each such module its longer name, in the recordings too.
    static ModuleRenames of(std::vector<StageEntry>& recordings);

    [[nodiscard]] bool empty() const { return names_.empty(); }

    /// `file` is needed only where the stage itself ran several files of that name.
    [[nodiscard]] std::string nameOf(const std::string& stage, const std::string& module,
                                     const Path& file = {}) const;

    /// Whether the stage itself ran several files of one name.
    [[nodiscard]] bool needsFiles(const std::string& stage) const {
        return stagesWithNamesakes_.contains(stage);
    }

    bool operator==(const ModuleRenames&) const = default;

private:
    std::map<std::pair<std::string, std::string>, std::map<Path, std::string>> names_;  // by stage and module
    std::set<std::string> stagesWithNamesakes_;
};

}  // namespace stagescope
