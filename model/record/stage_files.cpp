#include "model/record/stage_files.h"

#include <algorithm>

#include "model/base/problem.h"
#include "model/import/daffodil/importer.h"
#include "model/import/daffodil/reader.h"
#include "model/record/staging.h"
#include "model/trace/trace_file.h"

namespace stagescope {
namespace {

/// They are read from the rows, never from the file's name. A damaged file has none.
std::set<std::string> stagesOf(const Path& profile) try {
    Names names;
    const daffodil::Part part =
        daffodil::readProfile(readText(profile, daffodil::maxProfileBytes), profile, names);
    std::set<std::string> stages;
    for (const daffodil::ProcessRow& process : part.totals.processes) stages.emplace(names[process.stage]);
    return stages;
} catch (const Failure&) {
    return {};
}

}  // namespace

StageFiles StageFiles::find(const Path& folder, const Manifest& manifest, const std::string& stage) {
    std::set<std::string> listed;
    for (const Recording& recording : manifest.recordings) {
        if (recording.stage != stage) continue;
        // The user may have unpacked or packed a trace since.
        for (const std::string& name : recording.traces)
            listed.insert({name, name + ".gz", Path(name).stem()});
        if (recording.profiles) listed.insert(recording.profiles->begin(), recording.profiles->end());
    }
    StageFiles found;
    for (const Path& file : entriesOf(folder)) {
        if (manifest.leftovers.contains(file.filename())) continue;
        if (trace::hasTraceName(file) && listed.contains(file.filename())) found.files.push_back(file);
        if (!daffodil::hasProfileName(file)) continue;
        const std::set<std::string> stages = stagesOf(file);
        if (stages.empty() ? !listed.contains(file.filename()) : !stages.contains(stage)) continue;
        found.files.push_back(file);
        found.hasProfiles = true;
        if (stages.size() > 1) found.shared = file;
    }
    return found;
}

}  // namespace stagescope
