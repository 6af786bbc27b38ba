// What the rules for I/O traces share: the traffic of each file or process.
#pragma once

#include "model/advice/rules/rule.h"
#include "model/io/call_tables.h"

namespace stagescope::advice {

struct FileTraffic : io::Traffic {
    std::int64_t opens = 0;
    std::set<std::string_view> processes;
};
using TrafficByName = std::map<std::string_view, FileTraffic>;

TrafficByName trafficBy(
    const io::Traces& stage,
    const std::function<std::string_view(const io::StagedTrace&, const io::Cost&)>& groupOf);
TrafficByName trafficByFile(const io::Traces& stage);

/// One sighting for all the files that have the habit, named after the one that it costs most.
std::vector<Sighting> acrossFiles(
    const io::Traces& stage, const TrafficByName& uses,
    const std::function<double(const FileTraffic&)>& savingOf,
    const std::function<std::string(const FileTraffic& all, const std::string& files)>& describe);

}  // namespace stagescope::advice
