// What a kind of input has to provide. model/import/importers.cpp lists them.
#pragma once

#include <any>

#include "model/run/tally/table_calls.h"

namespace stagescope {

/// How long an incomplete file of a watched run must stay unchanged before it counts as damaged.
inline constexpr std::chrono::seconds settlingTime{2};

/// One importer's part in the loading of a run.
struct Loading {
    Run& run;                      // with all that earlier importers have added
    std::vector<Path> files;       // to be read
    std::vector<Path> passedOver;  // they may be of its kind, but lie beside files that have its usual names
    std::vector<tally::Source>& tableCalls;  // of all importers; they are added to the run at the end
    const Manifests& manifests;
    Progress& progress;
    bool watched = false;  // a file that looks damaged may still be being written

    const Run* previous = nullptr;  // when reloading
    std::any memo;                  // what the importer left here in the previous load, to save reading again
    std::vector<Problem> whyNothing;  // better causes than the run's problems, should it turn out to be empty
};

struct Importer {
    std::string_view files;       // for messages, as in "traces (*.pfw, *.pfw.gz)"
    std::string_view patterns;    // for a file dialog, as in "*.pfw *.pfw.gz"
    std::vector<Metric> metrics;  // all that its files can have

    /// Its files are often kept near a run without being part of it, so a subfolder of them is no gap in a
    /// run that has other kinds.
    bool isSupplement = false;

    bool (*hasUsualName)(const Path& file) = nullptr;

    /// For a file with another name that the user gave. It may look inside.
    bool (*recognises)(const Path& file) = nullptr;

    /// If these are set, a folder with no usual name is searched for files that `mayHaveName` and
    /// `holdsFigures`. The second throws Failure for a file that cannot be read.
    bool (*mayHaveName)(const Path& file) = nullptr;
    bool (*holdsFigures)(const Path& file) = nullptr;

    /// If it is set: the file that belongs with one which the user named, and is read too if it is there.
    Path (*companionOf)(const Path& file) = nullptr;

    /// Adds processes, stages, metrics, figures and problems to the run. A damaged file is a problem; Failure
    /// is for files that cannot be used together.
    void (*load)(Loading& loading) = nullptr;
};

/// The folder that a file is in, spelled the same however the file was named.
Path folderOf(const Path& file);

}  // namespace stagescope
