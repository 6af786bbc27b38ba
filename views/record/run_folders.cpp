#include "views/record/run_folders.h"

#include <QDir>

#include "model/import/find_files.h"
#include "model/run/manifest/manifest.h"

namespace stagescope {
namespace {

Path runFolder(const Path& workingFolder, int number) {
    return workingFolder / (number == 1 ? "profile_run" : "profile_run_" + std::to_string(number));
}

/// The last of the numbered folders; 0 if there is none.
int lastRunNumber(const QDir& workingFolder) {
    int last = workingFolder.exists("profile_run") ? 1 : 0;
    for (const QString& name : workingFolder.entryList({"profile_run_*"}))
        last = std::max(last, name.section('_', 2).toInt());
    return last;
}

/// Whether it has figures, from stages that all succeeded.
bool isFitBaseline(const Path& folder) {
    try {
        findRunFiles({folder});
        const auto recordings = readManifest(folder).recordings;
        return std::all_of(recordings.begin(), recordings.end(),
                           [](const StageEntry& one) { return one.exitCode == 0; });
    } catch (const Failure&) {
        return false;
    }
}

}  // namespace

Path nextRunFolder(const Path& workingFolder) {
    return runFolder(workingFolder, lastRunNumber(workingFolder) + 1);
}

Path lastSoundRunFolder(const Path& workingFolder) {
    constexpr int mostTried = 100;
    const int last = lastRunNumber(workingFolder);
    for (int number = last; number > std::max(0, last - mostTried); --number) {
        if (isFitBaseline(runFolder(workingFolder, number))) return runFolder(workingFolder, number);
    }
    return {};
}

}  // namespace stagescope
