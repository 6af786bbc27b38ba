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
    return lastFolders(file, foldersToTellApart(namesakes)) / module;
}

ModuleRenames ModuleRenames::of(std::vector<StageEntry>& recordings) {
    std::map<std::string, std::set<Path>> files;
    std::map<std::string, std::set<Fingerprint>> versions;
    std::set<std::string> apartInOneStage;
    for (const StageEntry& recording : recordings) {
        for (const auto& [stored, source] : recording.sources) {
            files[withoutFolders(stored)].insert(source.file);
            versions[withoutFolders(stored)].insert(source.lines);
            if (stored != withoutFolders(stored)) apartInOneStage.insert(withoutFolders(stored));
        }
    }
    ModuleRenames renames;
    for (StageEntry& recording : recordings) {
        std::map<std::string, RecordedSource> renamed;
        for (auto& [stored, source] : recording.sources) {
            const std::string module = withoutFolders(stored);
            std::string name = stored;
            if (files[module].size() > 1 &&
                (versions[module].size() > 1 || apartInOneStage.contains(module))) {
                name = nameAmong(files[module], source.file, module);
                renames.names_[{recording.stage, module}][source.file] = name;
            }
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

bool ModuleRenames::needsFiles(const std::string& stage) const {
    return std::ranges::any_of(
        names_, [&](const auto& entry) { return entry.first.first == stage && entry.second.size() > 1; });
}

}  // namespace stagescope
