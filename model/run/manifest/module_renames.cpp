#include "model/run/manifest/module_renames.h"

#include <algorithm>

namespace stagescope {
namespace {

/// The last folders of the file's path, such as "beta".
Path lastFolders(const Path& file, std::size_t count) {
    Path folders;
    for (Path rest = file.parent_path(); count > 0 && rest.has_relative_path();
         rest = rest.parent_path(), --count)
        folders = rest.filename() / folders;
    return folders;
}

std::size_t foldersToTellApart(const std::set<Path>& files) {
    constexpr std::size_t most = 64;
    std::size_t count = 1;
    for (; count < most; ++count) {
        std::set<Path> endings;
        for (const Path& file : files) endings.insert(lastFolders(file, count));
        if (endings.size() == files.size()) break;
    }
    return count;
}

/// A stage that ran namesakes has stored each after its folders.
std::string withoutFolders(const std::string& module) {
    return module.substr(module.rfind('/') + 1);
}

}  // namespace

std::string nameAmong(const std::set<Path>& namesakes, const Path& file, const std::string& module) {
    // The folder that holds them all has another name in another checkout.
    const Path folder = file.parent_path();
    std::size_t ownFolders = 0;
    for (const Path& other : namesakes) {
        const Path beside = other.parent_path();
        const auto parting = std::mismatch(folder.begin(), folder.end(), beside.begin(), beside.end()).first;
        ownFolders = std::max<std::size_t>(ownFolders, std::distance(parting, folder.end()));
    }
    return lastFolders(file, std::min(ownFolders, foldersToTellApart(namesakes))) / module;
}

ModuleRenames ModuleRenames::of(std::vector<StageEntry>& recordings) {
    // One text at one place in two checkouts is one module, for which the first of its files stands.
    std::map<std::pair<Path, Fingerprint>, Path> firstOfCopies;
    std::map<Path, Path> standIns;
    std::map<std::string, std::set<Path>> namesakes;
    for (const StageEntry& recording : recordings) {
        for (const auto& [stored, source] : recording.sources) {
            const Path& first =
                firstOfCopies.try_emplace({source.place, source.lines}, source.file).first->second;
            namesakes[withoutFolders(stored)].insert(standIns.try_emplace(source.file, first).first->second);
        }
    }
    ModuleRenames renames;
    for (StageEntry& recording : recordings) {
        std::map<std::string, RecordedSource> renamed;
        for (auto& [stored, source] : recording.sources) {
            const std::string module = withoutFolders(stored);
            std::string name = stored;
            if (namesakes[module].size() > 1) {
                name = nameAmong(namesakes[module], standIns[source.file], module);
                auto& ofStage = renames.names_[{recording.stage, module}];
                ofStage[source.file] = name;
                const auto isOther = [&](const auto& entry) { return entry.second != name; };
                // Earlier recordings lack the calls of Daffodil's profiles.
                if (recording.watched && std::ranges::any_of(ofStage, isOther))
                    renames.stagesWithNamesakes_.insert(recording.stage);
            }
            renamed[name] = std::move(source);
        }
        recording.sources = std::move(renamed);
    }
    return renames;
}

std::string nameInOtherRun(const std::string& module, const std::vector<StageEntry>& recordings,
                           const std::vector<StageEntry>& others) {
    const auto hasIt = [&](const StageEntry& recording) { return recording.sources.contains(module); };
    const auto recording = std::ranges::find_if(recordings, hasIt);
    if (recording == recordings.end()) return module;
    const RecordedSource& source = recording->sources.at(module);
    for (const StageEntry& other : others) {
        for (const auto& [name, mate] : other.sources) {
            if (withoutFolders(name) == withoutFolders(module) &&
                (mate.file == source.file || mate.place == source.place))
                return name;
        }
    }
    return module;
}

std::string ModuleRenames::nameOf(const std::string& stage, const std::string& module,
                                  const Path& file) const {
    const auto names = names_.find({stage, module});
    if (names == names_.end()) return module;
    if (names->second.size() == 1 || (file.empty() && !needsFiles(stage)))
        return names->second.begin()->second;
    if (file.empty()) return module;
    std::error_code ignored;
    const Path real = std::filesystem::weakly_canonical(file, ignored);
    // For a run in an archive or behind a link, only the ends of the two paths agree.
    const auto likeness = [&](const auto& entry) {
        const Path& namesake = entry.first;
        const std::vector<Path> steps(namesake.begin(), namesake.end());
        const std::vector<Path> others(file.begin(), file.end());
        const auto different =
            std::mismatch(steps.rbegin(), steps.rend(), others.rbegin(), others.rend()).first;
        return std::tuple(namesake == real, different - steps.rbegin(), -std::ssize(steps));
    };
    return std::ranges::max_element(names->second, {}, likeness)->second;
}

}  // namespace stagescope
