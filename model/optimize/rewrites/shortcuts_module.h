// Where daf_shortcuts.py goes in the user's tree, and how each module imports it.
#pragma once

#include "model/optimize/project.h"
#include "model/python/edits.h"

namespace stagescope::optimize {

using namespace python;

inline const std::string shortcutsName = "daf_shortcuts";

/// The text of resources/python/daf_shortcuts.py.
const std::string& shortcutsText();

struct ShortcutsHome {
    Path file;
    Edit importEdit;       // inserts nothing if the module imports it already
    std::string obstacle;  // why no import is sure to work; empty if one is
};

class ShortcutsHomes {
public:
    explicit ShortcutsHomes(const Project& project) : project_(project) {}

    /// An import that the module already has shows how it finds its neighbours, so the new one is modelled on
    /// it.
    const ShortcutsHome& of(const Module& module);

private:
    ShortcutsHome choose(const Module& module);
    ShortcutsHome homeWithoutModel(const Module& module);
    bool isFolderOfPlugIns(const Path& folder);
    bool mayBeLoadedByPath(const Path& folder);

    const Project& project_;
    std::map<const Module*, ShortcutsHome> homes_;
    std::optional<std::set<std::string>> imported_;
    std::optional<std::set<Path>> loaders_;
    std::optional<std::vector<ModulePtr>> plugInLoaders_;
    std::map<Path, bool> isLoadedFromAbove_;
};

}  // namespace stagescope::optimize
