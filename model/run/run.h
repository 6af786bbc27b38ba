// A run: the processes, stages, metrics and problems of some files, whatever their kind.
#pragma once

#include <any>
#include <chrono>

#include "model/base/problem.h"
#include "model/run/caveats.h"
#include "model/run/figures.h"
#include "model/run/manifest/manifest.h"
#include "model/run/manifest/module_renames.h"
#include "model/run/process.h"

namespace stagescope {

/// Changes when a file does.
struct FileStamp {
    std::uintmax_t size = 0;
    std::filesystem::file_time_type modified;

    static FileStamp of(const Path& file);
    bool operator==(const FileStamp&) const = default;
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
    std::vector<Process> processes;
    std::vector<std::string> stages;                              // in the order they started
    std::vector<Metric> metrics;                                  // beyond those that any run has
    std::vector<std::shared_ptr<const ImportedFigures>> figures;  // of each importer that found any
    Interval clockedSpan;  // of the processes that have timed events or samples
    Caveats caveats;
    Caveats explainedCaveats;                              // those whose cause is among the problems
    std::vector<StageEntry> recordings;                    // with the paths of their files made absolute
    std::map<std::string, Path, std::less<>> sourceFiles;  // by module, where a call stack names the file
    ModuleRenames moduleRenames;
    std::vector<Problem> problems;

    // For reloading.
    std::map<Path, FileStamp> watched;           // all that could change the run, as it was before loading
    std::map<std::string_view, std::any> memos;  // of each importer
    std::optional<std::chrono::steady_clock::time_point>
        settlesAt;  // when a pending file must be judged again

    [[nodiscard]] bool has(const Topic& topic) const { return !metricsOf(topic).empty(); }
    [[nodiscard]] std::vector<Metric> metricsOf(const Topic& topic) const;

    /// Those of a name that it has already are passed over.
    void addMetrics(const std::vector<Metric>& more);

    /// Appends it, unless it is there.
    void addStage(const std::string& stage);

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
