// Which files the paths that a user gave stand for.
#pragma once

#include "model/run/importer.h"

namespace stagescope {

struct FoundFiles {
    std::vector<Path> files;    // each once, a folder's in the order of their names
    std::vector<Path> folders;  // those whose files were all taken
    std::vector<Path>
        unreadFolders;             // subfolders that hold profiles or traces, if the search was not recursive
    std::vector<Path> passedOver;  // they may hold figures, but lie beside files that have the usual names
    std::vector<Problem> problems;
};

/// A folder has nothing to read at its own level, but a recursive search would find something.
class OnlyInSubfolders : public Failure {
public:
    using Failure::Failure;
};

/// Throws Failure for a path that is missing or a folder that holds nothing to read.
FoundFiles findRunFiles(const std::vector<Path>& paths, bool recursive = false);

/// Of the folder and all below it, the deepest one that still holds every profile and trace.
Path innermostRunFolder(const Path& folder);

/// Whether a file of this name, in a run's folder, can be part of the run.
bool mayBelongToRun(const Path& file);

/// Stamps of every file that could be part of a run opened with these paths. It reads none of them.
std::map<Path, FileStamp> stampsUnder(const std::vector<Path>& paths, bool recursive);

}  // namespace stagescope
