// What a take left besides the content of its outputs: empty folders, and the permissions, owners and times
// that it gave to folders and to other files.
#pragma once

#include "model/proof/rehearser.h"

namespace stagescope {

class SideEffects {
public:
    explicit SideEffects(const Take& take);

    bool operator==(const SideEffects&) const = default;

    /// What differs between the old source's two takes does not count. They have no stage.
    [[nodiscard]] std::vector<OutputComparison> differencesFrom(const SideEffects& old,
                                                                const SideEffects& again) const;

private:
    [[nodiscard]] std::vector<OutputComparison> allDifferencesFrom(const SideEffects& old) const;

    // Only folders that it made below the working folder. Elsewhere libraries make some for themselves.
    std::set<std::string> emptyFolders_;
    std::map<std::string, std::filesystem::perms> permissionsOfFolders_;
    Adjustments adjustments_;  // by name
};

}  // namespace stagescope
