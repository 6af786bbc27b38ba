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
    std::map<std::string, std::set<Path>> files;
    std::map<std::string, std::set<Fingerprint>> versions;
    for (const StageEntry& recording : recordings) {
        for (const auto& [stored, source] : recording.sources) {
            files[stored].insert(source.file);
            versions[stored].insert(source.lines);
        }
    }
    ModuleRenames renames;
    for (StageEntry& recording : recordings) {
        std::set<std::string> storedApart;
        for (const auto& [stored, source] : recording.sources) {
            if (stored != withoutFolders(stored)) storedApart.insert(withoutFolders(stored));
        }
        if (!storedApart.empty()) renames.stagesWithNamesakes_.insert(recording.stage);
        std::map<std::string, RecordedSource> renamed;
        for (auto& [stored, source] : recording.sources) {
            const std::string module = withoutFolders(stored);
            const bool hasNamesakes = files[stored].size() > 1 && versions[stored].size() > 1;
            const std::string name = hasNamesakes ? nameAmong(files[stored], source.file, module) : stored;
            if (hasNamesakes || storedApart.contains(module))
                renames.names_[{recording.stage, module}][source.file] = name;
            renamed[name] = std::move(source);
        }
        recording.sources = std::move(renamed);
    }
    return renames;
}

std::string ModuleRenames::nameOf(const std::string& stage, const std::string& module,
                                  const Path& file) const {
    const auto names = names_.find({stage, module});
    if (names == names_.end()) return module;
    if (names->second.size() == 1) return names->second.begin()->second;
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
