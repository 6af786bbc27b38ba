// Tables about Daf calls, by method and by site.
#pragma once

#include "model/import/daffodil/profile.h"
#include "model/table/table.h"

// A method's key is its name; a site's is rowKey({site, method}).
namespace stagescope::daffodil {

Table methodsTable(const Profile& profile);
Table sitesTable(const Profile& profile);

/// Names the group that a call site belongs to.
using SiteGrouping = std::function<std::string(std::string_view site)>;
std::string moduleOfSite(std::string_view site);

/// Call sites under a row for each group, whose key is rowKey({group}).
Table groupedSitesTable(const Profile& profile, const SiteGrouping& groupOf);

Table rowsAtCall(const Profile& profile, std::string_view method);
Table sitesOfMethod(const Profile& profile, std::string_view method);
Table methodByStage(const Profile& profile, std::string_view method);

/// Picks the sites that a row of a sites table, or a group of them, stands for.
using SitePicker = std::function<bool(std::string_view site, std::string_view method)>;
SitePicker sitesWithKey(std::string_view key, const SiteGrouping& groupOf);
Table sitesByStage(const Profile& profile, const SitePicker& picks);

}  // namespace stagescope::daffodil
