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

}  // namespace

ModuleRenames renameNamesakes(std::vector<StageEntry>& recordings) {
    std::map<std::string, std::set<Path>> files;
    std::map<std::string, std::set<Fingerprint>> versions;
    for (const StageEntry& recording : recordings) {
        for (const auto& [module, source] : recording.sources) {
            files[module].insert(source.file);
            versions[module].insert(source.lines);
        }
    }
    ModuleRenames renames;
    for (StageEntry& recording : recordings) {
        std::map<std::string, RecordedSource> renamed;
        for (auto& [module, source] : recording.sources) {
            std::string name = module;
            if (files[module].size() > 1 && versions[module].size() > 1) {
                name = lastFolders(source.file, foldersToTellApart(files[module])) / module;
                name = renames.try_emplace({recording.stage, module}, name).first->second;
            }
            renamed[name] = std::move(source);
        }
        recording.sources = std::move(renamed);
    }
    return renames;
}

}  // namespace stagescope
