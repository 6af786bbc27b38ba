#pragma once

#include "model/base/problem.h"
#include "model/daffodil/profile.h"
#include "model/table/files.h"

namespace stagescope {

/// What was loaded. It never changes: a reload makes a new one.
struct Run {
    std::vector<Path> paths;   // as the user gave them
    std::vector<Path> inputs;  // the files that no export may overwrite
    Names names;
    std::vector<daffodil::PartPtr> parts;  // each process is in exactly one
    std::vector<daffodil::ProcessEntry> processes;
    std::vector<std::string> stages;  // in the order they started
    std::set<NameId> upperBoundStages;
    std::vector<Problem> problems;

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
