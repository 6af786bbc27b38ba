#include "model/run/find_files.h"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/daffodil/reader.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

std::vector<Path> entriesOf(const Path& folder, std::error_code& error) {
    std::vector<Path> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        entries.push_back(entry->path());
    }
    std::sort(entries.begin(), entries.end(),
              [](const Path& a, const Path& b) { return a.native() < b.native(); });
    return entries;
}

bool isCombinedFile(const Path& file) {
    if (file.extension() != ".md") return false;
    try {
        return daffodil::kindOf(readText(file, daffodil::maxProfileBytes)) == daffodil::TextKind::Profile;
    } catch (const Failure&) {
        // It may be one node's figures. Loading it names the cause, where passing over would lose them.
        return !fs::is_directory(file);
    }
}

std::vector<Path> only(std::vector<Path> entries, bool (*wanted)(const Path&)) {
    std::erase_if(entries, std::not_fn(wanted));
    return entries;
}

[[noreturn]] void explainEmptyFolder(const Path& folder, const std::vector<Path>& entries) {
    std::vector<std::string> holders;
    const auto holdsProfiles = [&](const Path& candidate, const std::vector<Path>& inside) {
        if (std::none_of(inside.begin(), inside.end(),
                         [](const Path& file) { return hasProfileName(file) || trace::hasTraceName(file); }))
            return false;
        holders.push_back(candidate.lexically_relative(folder).string());
        return true;
    };
    std::error_code ignored;
    for (const Path& child : entries) {
        const auto grandchildren = entriesOf(child, ignored);
        if (holdsProfiles(child, grandchildren)) continue;
        for (const Path& grandchild : grandchildren)
            holdsProfiles(grandchild, entriesOf(grandchild, ignored));
    }
    if (holders.empty())
        throw Failure(folder, "holds no profiles (daffodil_profile_*.md) or traces (*.pfw, *.pfw.gz)");
    throw Failure(folder, "holds no profiles itself; open one of its subfolders that do: " + listed(holders));
}

std::vector<Path> filesOfFolder(const Path& folder) {
    std::error_code error;
    const std::vector<Path> entries = entriesOf(folder, error);
    if (error) throw Failure(folder, "cannot be read: " + error.message());
    std::vector<Path> files = only(entries, hasProfileName);
    if (files.empty()) files = only(entries, isCombinedFile);
    for (const Path& trace : only(entries, trace::hasTraceName)) files.push_back(trace);
    if (files.empty()) explainEmptyFolder(folder, entries);
    return files;
}

}  // namespace

bool hasProfileName(const Path& file) {
    return file.filename().native().starts_with("daffodil_profile_") && file.extension() == ".md";
}

bool isTrace(const Path& file) {
    if (trace::hasTraceName(file)) return true;
    std::error_code ignored;
    if (file.extension() == ".md" || !fs::is_regular_file(file, ignored)) return false;
    const int first = std::ifstream(file).get();
    return first == 0x1f || first == '{' || first == '[';
}

std::map<Path, FileStamp> stampsUnder(const std::vector<Path>& paths) {
    std::map<Path, FileStamp> stamps;
    for (const Path& path : paths) {
        std::error_code notAFolder;
        for (const Path& file : entriesOf(path, notAFolder)) {
            if (file.extension() == ".md" || trace::hasTraceName(file) || file.filename() == manifestName)
                stamps[file] = FileStamp::of(file);
        }
        if (notAFolder) stamps[path] = FileStamp::of(path);
    }
    return stamps;
}

std::vector<Path> findRunFiles(const std::vector<Path>& paths) {
    std::vector<Path> files;
    std::set<std::pair<dev_t, ino_t>> seen;
    for (const Path& path : paths) {
        struct stat status{};
        if (stat(path.c_str(), &status) != 0) throw Failure(path, "cannot be opened: " + systemError());
        for (const Path& file : S_ISDIR(status.st_mode) ? filesOfFolder(path) : std::vector{path}) {
            const bool repeated =
                stat(file.c_str(), &status) == 0 && !seen.emplace(status.st_dev, status.st_ino).second;
            if (!repeated) files.push_back(file);
        }
    }
    return files;
}

}  // namespace stagescope
