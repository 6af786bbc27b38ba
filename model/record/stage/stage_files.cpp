#include "model/record/stage/stage_files.h"

#include <algorithm>

#include "model/base/problem.h"
#include "model/import/daffodil/importer.h"
#include "model/import/daffodil/reader.h"
#include "model/import/recording/importer.h"
#include "model/import/recording/reader.h"
#include "model/record/stage/staging.h"
#include "model/trace/trace_file.h"

namespace stagescope {

bool hasProfileOrRecordingName(const Path& file) {
    return daffodil::hasProfileName(file) || recording::hasRecordingName(file);
}

bool isRunFile(const Path& file) {
    return hasProfileOrRecordingName(file) || trace::hasTraceName(file);
}

std::set<std::string> stagesIn(const Path& file) try {
    std::set<std::string> stages;
    if (recording::hasRecordingName(file)) {
        const recording::Content content =
            recording::readContent(readText(file, recording::maxFileBytes), file);
        for (const auto& process : content.processes) stages.insert(process->stage);
        for (const recording::Gap& gap : content.gaps) stages.insert(gap.stage);
        return stages;
    }
    Names names;
    const daffodil::Part part = daffodil::readProfile(readText(file, daffodil::maxProfileBytes), file, names);
    for (const tally::ProcessRow& process : part.totals.processes) stages.emplace(names[process.stage]);
    return stages;
} catch (const Failure&) {
    return {};
}

StageFiles StageFiles::find(const Path& folder, const Manifest& manifest,
                            const std::set<std::string>& wanted) {
    const auto isWanted = [&](const std::string& stage) { return wanted.contains(stage); };
    std::set<std::string> listed;
    for (const StageEntry& recording : manifest.recordings) {
        if (!isWanted(recording.stage)) continue;
        // The user may have unpacked or packed a trace since.
        for (const std::string& name : recording.traces)
            listed.insert({name, name + ".gz", Path(name).stem()});
        if (recording.profiles) listed.insert(recording.profiles->begin(), recording.profiles->end());
    }
    StageFiles found;
    for (const Path& file : entriesOf(folder)) {
        if (manifest.leftovers.contains(file.filename())) continue;
        if (trace::hasTraceName(file) && listed.contains(file.filename())) found.files.push_back(file);
        if (!hasProfileOrRecordingName(file)) continue;
        const std::set<std::string> stages = stagesIn(file);
        if (stages.empty() ? !listed.contains(file.filename()) : std::ranges::none_of(stages, isWanted))
            continue;
        found.files.push_back(file);
        found.hasProfiles = true;
        if (!std::ranges::all_of(stages, isWanted)) found.shared = file;
    }
    return found;
}

}  // namespace stagescope
