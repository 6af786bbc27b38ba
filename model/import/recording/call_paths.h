// Turns the call paths of a recording into those of Costs, and tells what kind of time each stands for.
#pragma once

#include "model/import/recording/json.h"
#include "model/run/manifest/module_renames.h"
#include "model/run/recorded/process.h"

namespace stagescope::recording {

class CallPaths {
public:
    /// With what holds of any of its frames.
    struct Path {
        Costs::Id id = Costs::none;
        Costs::Id ownLine = Costs::none;    // the part of it that ends in the user's innermost line
        Costs::Id outside = Costs::none;    // the site of calls that no line of the user's led to
        Costs::Id ofCallees = Costs::none;  // without a library's decorator at its end
        std::size_t depth = 0;
        bool isImport = false, isTableCall = false, isRecorders = false;

        /// Set if several methods that one line calls start in the same function, as `>` and `&` of pandas
        /// do. Their samples are then shared out by their exact times.
        std::shared_ptr<const std::vector<std::pair<Costs::Id, double>>> shares;

        [[nodiscard]] bool hasOwnCode() const { return ownLine != Costs::none; }

        /// Where a call of this library is listed.
        [[nodiscard]] Costs::Id siteFor(const TableLibrary& library) const {
            if (library.hasProfiler) return id;
            return hasOwnCode() ? ownLine : outside != Costs::none ? outside : id;
        }

        /// Of a thread that is running there.
        [[nodiscard]] TimeKind kindOfWork() const;
    };

    /// Adds them to `process`, whose stage and root are known. Throws Failure.
    CallPaths(const Json& json, RecordedProcess& process, const ModuleRenames& renames);

    /// Throws Failure.
    [[nodiscard]] const Path& at(const Json& index) const { return paths_[index.index(paths_.size())]; }

private:
    std::vector<Path> paths_;
};

/// The one frame that stands for a table method, in samples and in exact counts alike.
Costs::Id frameOfMethod(Costs& costs, const Method& method);

Costs::Id frameOfCollector(Costs& costs);

/// Throws Failure for one that is not known.
const TableLibrary& libraryOf(const Json& name);

/// As it is stored; empty for null.
std::string nameOf(const Json& value);

}  // namespace stagescope::recording
