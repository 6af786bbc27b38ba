// Tables about table calls, by method and by site.
#pragma once

#include "model/run/tally/table_calls.h"

// A method's key is its label; a site's is rowKey({site, label}). Methods are asked for by their labels.
namespace stagescope::tally {

Table methodsTable(const TableCalls& calls);
Table sitesTable(const TableCalls& calls);

/// Names the group that a call site belongs to.
using SiteGrouping = std::function<std::string(std::string_view site)>;
std::string moduleOfSite(std::string_view site);

/// Call sites under a row for each group, whose key is rowKey({group}).
Table groupedSitesTable(const TableCalls& calls, const SiteGrouping& groupOf);

Table rowsAtCall(const TableCalls& calls, std::string_view method);
Table sitesOfMethod(const TableCalls& calls, std::string_view method);
Table methodByStage(const TableCalls& calls, std::string_view method);

/// Picks the sites that a row of a sites table, or a group of them, stands for.
using SitePicker = std::function<bool(std::string_view site, std::string_view method)>;
SitePicker sitesWithKey(std::string_view key, const SiteGrouping& groupOf);
Table sitesByStage(const TableCalls& calls, const SitePicker& picks);

}  // namespace stagescope::tally
