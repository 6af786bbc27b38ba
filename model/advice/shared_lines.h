// A patch rests on the facts of one call path, but edits code that other paths may run too.
#pragma once

#include "model/advice/advise.h"

namespace stagescope::advice {

class SharedLines {
public:
    /// Notes a stage's sites, and for each the id of the finding that accounts for it, if one does.
    void addSites(const Facts& facts, const std::map<const Site*, std::string>& findingOfSite);

    /// Notes which calls a finding's patch edits: those of the site, as far out as its cause.
    void addPatch(const std::string& id, const Site& site, const std::optional<Step>& cause);

    /// Takes away each patch unless every path through the calls that it edits has the very same one.
    void withdrawUnsuitedPatches(std::vector<Finding>& findings) const;

private:
    using Calls = std::pair<std::string, LinePath>;  // a method and a path

    std::multimap<Calls, std::string> findingOfCalls_;
    std::map<std::string, Calls> editedBy_;
};

}  // namespace stagescope::advice
