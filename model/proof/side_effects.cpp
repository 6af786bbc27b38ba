#include "model/proof/side_effects.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"
#include "model/record/watch/touches.h"

namespace stagescope {
namespace {

std::string adjustmentsInWords(const Adjustments& all, const std::string& name) {
    if (!all.contains(name)) return "nothing of it";
    std::vector<std::string> parts;
    for (const auto& [what, value] : all.at(name))
        parts.push_back("its " + what + (value.empty() ? "" : " to " + value));
    return joined(parts, " and ");
}

}  // namespace

SideEffects::SideEffects(const Take& take) {
    std::set<Path> judgedElsewhere;
    for (const SeenOutput& output : take.outputs()) judgedElsewhere.insert(output.path);
    for (const Execution& execution : take.executions) {
        judgedElsewhere.insert(execution.footprint.created.begin(), execution.footprint.created.end());
        for (const auto& [folder, name] : execution.foldersMade) {
            const Path place = take.venue->placeOf(folder);
            std::error_code gone;
            if (std::filesystem::is_empty(place, gone) && !gone) emptyFolders_.insert(name);
            if (!gone) permissionsOfFolders_[name] = std::filesystem::status(place).permissions();
        }
    }
    const auto* rehearsal = dynamic_cast<const Rehearsal*>(take.venue.get());
    if (!rehearsal) return;
    for (const auto& [path, all] : rehearsal->adjustments()) {
        if (isNobodysData(path) || !std::filesystem::exists(path) || take.venue->placeOf(path).empty())
            continue;
        for (const auto& [what, value] : all) {
            if (what == throughHardLinks || !judgedElsewhere.contains(path))
                adjustments_[Path(path).lexically_proximate(take.workingFolder)][what] = value;
        }
    }
}

std::vector<OutputComparison> SideEffects::differencesFrom(const SideEffects& old,
                                                           const SideEffects& again) const {
    const auto isNew = [](const OutputComparison& row) {
        return row.result == OutputComparison::Result::New;
    };
    const std::vector<OutputComparison> varying = again.allDifferencesFrom(old);
    std::vector<OutputComparison> rows = allDifferencesFrom(old);
    // Temporary folders have other names each time.
    if (std::ranges::count_if(rows, isNew) <= std::ranges::count_if(varying, isNew))
        std::erase_if(rows, isNew);
    std::erase_if(rows, [&](const OutputComparison& row) {
        return std::ranges::count(varying, row.file, &OutputComparison::file) > 0;
    });
    return rows;
}

std::vector<OutputComparison> SideEffects::allDifferencesFrom(const SideEffects& old) const {
    using Result = OutputComparison::Result;
    std::vector<OutputComparison> rows;
    std::vector<std::string> names;
    std::ranges::set_symmetric_difference(old.emptyFolders_, emptyFolders_, std::back_inserter(names));
    rows.reserve(names.size());
    for (const std::string& name : names)
        rows.push_back(
            {{}, name, old.emptyFolders_.contains(name) ? Result::Gone : Result::New, "an empty folder"});
    for (const auto& [name, permissions] : permissionsOfFolders_) {
        const auto was = old.permissionsOfFolders_.find(name);
        if (was == old.permissionsOfFolders_.end() || was->second == permissions) continue;
        rows.push_back({{},
                        name,
                        Result::Changed,
                        fmt::format("its permissions are {:o}, and were {:o}",
                                    static_cast<unsigned>(permissions), static_cast<unsigned>(was->second))});
    }
    Adjustments ofEither = adjustments_;
    ofEither.insert(old.adjustments_.begin(), old.adjustments_.end());
    for (const auto& [name, all] : ofEither) {
        const std::string was = adjustmentsInWords(old.adjustments_, name);
        const std::string is = adjustmentsInWords(adjustments_, name);
        if (was != is)
            rows.push_back({{},
                            name,
                            Result::Changed,
                            fmt::format("the new source sets {}, and the old set {}", is, was)});
    }
    return rows;
}

}  // namespace stagescope
