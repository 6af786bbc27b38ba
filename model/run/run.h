#pragma once

#include <chrono>
#include <variant>

#include "model/base/problem.h"
#include "model/daffodil/profile.h"
#include "model/io/profile.h"
#include "model/run/manifest.h"

namespace stagescope {

/// Changes when a file does.
struct FileStamp {
    std::uintmax_t size = 0;
    std::filesystem::file_time_type modified;

    static FileStamp of(const Path& file);
    bool operator==(const FileStamp&) const = default;
};

/// What one file gave, kept so that a reload reads only what has changed.
struct FileReading {
    FileStamp stamp;
    std::chrono::steady_clock::time_point changedAt;
    daffodil::PartPtr part;  // while a file is pending, its earlier figures
    std::optional<Problem> problem;
    bool pending = false;
};

/// A folder's manifest, by the folder's canonical path.
using Manifests = std::map<Path, Manifest>;

class UnpackedArchive;

/// What was loaded. It never changes: a reload makes a new one.
struct Run {
    std::vector<Path> paths;   // as the user gave them
    std::vector<Path> inputs;  // the files that no export may overwrite
    bool recursive = false;
    bool hasUnreadFolders = false;                                 // which a recursive load would read
    std::vector<std::shared_ptr<const UnpackedArchive>> archives;  // kept, as traces are read again
    Names names;
    std::vector<daffodil::PartPtr> parts;  // each process is in exactly one
    std::vector<daffodil::ProcessEntry> processes;
    std::vector<std::string> stages;  // in the order they started
    std::vector<io::Part> traces;
    io::Interval traceSpan;
    std::size_t processCount = 0;  // of profiles and traces together
    daffodil::Caveats caveats;
    std::vector<Recording> recordings;  // with the paths of their files made absolute
    std::vector<Problem> problems;

    std::map<Path, FileReading> readings;
    std::map<Path, FileStamp> watched;  // all that could change the run, as it was before loading

    /// The name of the folder or file, without the path to it.
    [[nodiscard]] std::string title() const;

    /// The folder that holds the first of the paths' files.
    [[nodiscard]] Path folder() const;

    [[nodiscard]] std::size_t problemCount(Severity severity) const;

    /// The stage that the user means, who may spell the unnamed one "(none)". Throws Failure.
    [[nodiscard]] std::string findStage(std::string_view name) const;
};

using RunPtr = std::shared_ptr<const Run>;

}  // namespace stagescope
