#include "model/proof/layer/layer.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "model/base/text.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;
using Zone = Layer::Zone;

constexpr int mostLinks = 40;
constexpr mode_t permissions = 07777;

bool isAtOrBelow(std::string_view path, std::string_view folder) {
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

std::string folderOf(const std::string& path) {
    return path.substr(0, path.rfind('/'));
}

bool isSystems(const std::string& path) {
    return isAtOrBelow(path, "/proc") || isAtOrBelow(path, "/sys") ||
           (isAtOrBelow(path, "/dev") && !isAtOrBelow(path, "/dev/shm"));
}

/// Pushes the names so that the first is at the back.
void pushNames(std::string_view path, std::vector<std::string>& names) {
    const std::vector<std::string_view> inOrder = split(path, '/');
    for (auto name = inOrder.rbegin(); name != inOrder.rend(); ++name) {
        // A slash at the end asks for a folder, as a dot does.
        if (!name->empty() || name == inOrder.rbegin()) names.emplace_back(*name);
    }
}

int copyBytes(const std::string& from, const std::string& to, std::int64_t bytes) {
    const int source = bytes > 0 ? open(from.c_str(), O_RDONLY | O_CLOEXEC) : -1;
    if (bytes > 0 && source < 0) return errno;
    const int target = open(to.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    int error = errorOf(target);
    for (ssize_t copied = 1; error == 0 && bytes > 0 && copied > 0; bytes -= copied) {
        // The first shares the blocks where it can, and works only within one kind of file system.
        copied = copy_file_range(source, nullptr, target, nullptr, bytes, 0);
        if (copied < 0) copied = sendfile(target, source, nullptr, bytes);
        error = errorOf(copied);
    }
    if (source >= 0) close(source);
    if (target >= 0) close(target);
    return error;
}

}  // namespace

Layer::Layer(const Path& folder) {
    fs::create_directory(folder);
    folder_ = fs::canonical(folder);
}

void Layer::share(const Path& folder) {
    shared_.push_back(fs::canonical(folder));
}

std::string Layer::pathOf(const std::string& place) const {
    if (!isAtOrBelow(place, folder_)) return place;
    return place == folder_ ? "/" : place.substr(folder_.size());
}

Layer::Entry Layer::childOf(const Entry& folder, std::string_view name) {
    Entry entry{.path = (folder.path + "/").append(name), .zone = folder.zone};
    const auto change = changes_.find(entry.path);
    if (change != changes_.end()) entry.zone = Zone::Own;
    if (entry.zone == Zone::Real || entry.zone == Zone::System)
        entry.zone = isSystems(entry.path) ? Zone::System : Zone::Real;
    if (std::ranges::count(shared_, entry.path) > 0) entry.zone = Zone::Shared;
    entry.place = entry.zone == Zone::Own ? folder_ + entry.path : entry.path;
    if (change != changes_.end() && change->second == Change::Gone) return entry;
    if (entry.zone == Zone::Real && realFolders_.contains(entry.path)) {
        entry.type = S_IFDIR;
        return entry;
    }
    struct stat status{};
    if (lstat(entry.place.c_str(), &status) != 0 && errno != ENOENT) entry.error = errno;
    entry.type = status.st_mode & S_IFMT;
    if (entry.zone == Zone::Real && entry.type == S_IFDIR) realFolders_.insert(entry.path);
    return entry;
}

Layer::Entry Layer::find(std::string_view path, bool followsLast, pid_t asker) {
    std::vector<Entry> walked = {{.place = "/", .type = S_IFDIR}};
    std::vector<std::string> names;
    pushNames(pathOf(std::string(path)), names);
    bool isPlain = !isAtOrBelow(path, folder_);
    int error = path.empty() ? ENOENT : 0;
    for (int links = 0; !names.empty() && error == 0;) {
        const Entry& here = walked.back();
        const bool isFinalSlash = names.back().empty();
        if (here.type != S_IFDIR && (here.type != 0 || !isFinalSlash)) {
            error = here.type == 0 ? here.whyAbsent() : ENOTDIR;
            break;
        }
        std::string name = std::move(names.back());
        names.pop_back();
        if (name == ".." && walked.size() > 1) walked.pop_back();
        if (name.empty() || name == "." || name == "..") continue;
        if (here.path == "/proc" && (name == "self" || name == "thread-self") && asker != 0)
            name = std::to_string(asker);
        Entry next = childOf(here, name);
        isPlain = isPlain && next.zone != Zone::Own;
        const bool isFollowed = next.type == S_IFLNK && (followsLast || !names.empty());
        std::error_code ignored;
        const std::string target = isFollowed ? fs::read_symlink(next.place, ignored).native() : "";
        // The kernel alone can follow its links to pipes and to deleted files.
        const bool leadsToNoPath =
            next.path.starts_with("/proc/") && (target.ends_with(']') || target.ends_with(" (deleted)"));
        if (!isFollowed || leadsToNoPath) {
            walked.push_back(std::move(next));
            continue;
        }
        if (++links > mostLinks) error = ELOOP;
        if (target.starts_with('/')) walked.resize(1);
        pushNames(pathOf(target), names);
    }
    Entry found = std::move(walked.back());
    found.isPlain = isPlain;
    if (error == 0) return found;
    for (; !names.empty(); names.pop_back()) found.path += "/" + names.back();
    return {.path = found.path, .zone = found.zone, .error = error, .isPlain = isPlain};
}

bool Layer::hasChangesIn(const std::string& folder) const {
    const std::string start = folder + "/";
    for (auto change = changes_.lower_bound(start);
         change != changes_.end() && change->first.starts_with(start);) {
        const std::size_t slash = change->first.find('/', start.size());
        if (slash == std::string::npos) return true;
        change = changes_.lower_bound(change->first.substr(0, slash) + static_cast<char>('/' + 1));
    }
    return false;
}

std::vector<Layer::Listed> Layer::list(const Entry& folder) const {
    std::vector<Listed> entries;
    const auto addFrom = [&](const std::string& place, const std::function<bool(const std::string&)>& shows) {
        DIR* stream = opendir(place.c_str());
        if (!stream) return;
        while (const dirent* entry = readdir(stream)) {
            const std::string name = entry->d_name;
            if (name != "." && name != ".." && shows(folder.path + "/" + name))
                entries.push_back({name, entry->d_ino, entry->d_type});
        }
        closedir(stream);
    };
    addFrom(folder.place, [&](const std::string& path) { return !changes_.contains(path); });
    if (folder.zone == Zone::Real)
        addFrom(folder_ + folder.path, [&](const std::string& path) { return changes_.contains(path); });
    // A job that does not sort what it lists is to find the order that the recording did.
    std::map<std::string, std::size_t> realPlaces;
    std::error_code absent;
    for (fs::directory_iterator real(folder.path + "/", absent), end; !absent && real != end;
         real.increment(absent))
        realPlaces.emplace(real->path().filename(), realPlaces.size());
    std::ranges::stable_sort(entries, {}, [&](const Listed& listed) {
        const auto place = realPlaces.find(listed.name);
        return place == realPlaces.end() ? realPlaces.size() : place->second;
    });
    return entries;
}

void Layer::mark(const std::string& path, Change change) {
    changes_.erase(changes_.lower_bound(path + "/"), changes_.lower_bound(path + static_cast<char>('/' + 1)));
    changes_[path] = change;
}

void Layer::hide(const std::string& path) {
    std::error_code ignored;
    fs::remove_all(folder_ + path, ignored);
    mark(path, Change::Gone);
}

int Layer::makeFolderFor(const std::string& path) {
    std::error_code error;
    fs::create_directories(folder_ + folderOf(path), error);
    return error.value();
}

int Layer::mayChangeFolderOf(const Entry& entry) {
    if (entry.zone == Zone::System) return EACCES;
    const Entry folder = find(folderOf(entry.path) + "/", true);
    if (folder.zone == Zone::Real && foldersMadeWritable_.contains(folder.path)) return 0;
    return errorOf(faccessat(AT_FDCWD, folder.place.c_str(), W_OK | X_OK, AT_EACCESS));
}

void Layer::noteModeOfFolder(const Entry& folder, mode_t mode) {
    struct stat status{};
    if ((mode & S_IWUSR) != 0 && stat(folder.place.c_str(), &status) == 0 && status.st_uid == geteuid()) {
        foldersMadeWritable_.insert(folder.path);
    } else {
        foldersMadeWritable_.erase(folder.path);
    }
}

int Layer::copy(const Entry& entry, std::int64_t mostBytes) {
    const std::string place = folder_ + entry.path;
    struct stat status{};
    if (lstat(entry.place.c_str(), &status) != 0) return errno;
    std::error_code error;
    if (entry.type == S_IFLNK) {
        fs::copy_symlink(entry.place, place, error);
        return error.value();
    }
    if (entry.type != S_IFDIR && entry.type != S_IFREG) return EPERM;
    if (entry.type == S_IFDIR) {
        fs::create_directory(place, error);
        for (const Listed& listed : list(entry)) {
            Entry child = childOf(entry, listed.name);
            if (const int failure = makeOwn(child)) return failure;
        }
    } else if (const int failure = copyBytes(entry.place, place, std::min(mostBytes, status.st_size))) {
        unlink(place.c_str());
        return failure;
    }
    const std::array times = {status.st_atim, status.st_mtim};
    utimensat(AT_FDCWD, place.c_str(), times.data(), 0);
    return errorOf(chmod(place.c_str(), status.st_mode & permissions));
}

int Layer::makeOwn(Entry& entry, std::int64_t mostBytes) {
    if (entry.zone != Zone::Real) return entry.zone == Zone::System ? EACCES : 0;
    int error = makeFolderFor(entry.path);
    if (error == 0) error = copy(entry, mostBytes);
    ranOutOfSpace_ = ranOutOfSpace_ || error == ENOSPC || error == EDQUOT;
    if (error != 0) return error;
    mark(entry.path, Change::Own);
    entry.zone = Zone::Own;
    entry.place = folder_ + entry.path;
    return 0;
}

int Layer::create(Entry& entry, const std::function<int(const char* place)>& make) {
    if (entry.error != 0) return entry.error;
    if (entry.type != 0) return EEXIST;
    const int error = mayChangeFolderOf(entry);
    return error != 0 ? error : createUnchecked(entry, make);
}

int Layer::createUnchecked(Entry& entry, const std::function<int(const char* place)>& make) {
    const bool isInRealFolder = entry.zone == Zone::Real || changes_.contains(entry.path);
    if (isInRealFolder) {
        if (const int error = makeFolderFor(entry.path)) return error;
        entry.zone = Zone::Own;
        entry.place = folder_ + entry.path;
    }
    if (make(entry.place.c_str()) < 0) return errno;
    if (isInRealFolder) mark(entry.path, Change::Own);
    return 0;
}

int Layer::remove(const Entry& entry) {
    if (const int error = entry.whyAbsent()) return error;
    if (const int error = mayChangeFolderOf(entry)) return error;
    if (entry.zone == Zone::Real && entry.type == S_IFDIR && !list(entry).empty()) return ENOTEMPTY;
    if (entry.zone != Zone::Real && std::remove(entry.place.c_str()) != 0) return errno;
    if (entry.zone == Zone::Real || changes_.contains(entry.path)) hide(entry.path);
    return 0;
}

/// That of the real folder which it lies in or below.
dev_t Layer::deviceOf(const Entry& entry) {
    Entry folder = find(folderOf(entry.path) + "/", true);
    while (folder.zone == Zone::Own) folder = find(folderOf(folder.path) + "/", true);
    struct stat status{};
    stat(folder.place.c_str(), &status);
    return status.st_dev;
}

int Layer::move(Entry& from, Entry& to, unsigned flags) {
    const bool exchanges = (flags & RENAME_EXCHANGE) != 0;
    for (const int error : {from.whyAbsent(), exchanges ? to.whyAbsent() : to.error}) {
        if (error != 0) return error;
    }
    if ((from.zone == Zone::Shared) != (to.zone == Zone::Shared) || deviceOf(from) != deviceOf(to))
        return EXDEV;
    if (to.type != 0 && (flags & RENAME_NOREPLACE) != 0) return EEXIST;
    if (from.path == to.path) return 0;
    if (isAtOrBelow(to.path, from.path)) return EINVAL;
    for (const Entry* side : {&from, &to}) {
        if (const int error = mayChangeFolderOf(*side)) return error;
    }
    if (const int error = makeOwn(from)) return error;
    const auto rename = [&](const char* place) {
        return renameat2(AT_FDCWD, from.place.c_str(), AT_FDCWD, place, flags);
    };
    if (to.type != 0 && !exchanges) {
        if ((from.type == S_IFDIR) != (to.type == S_IFDIR)) return from.type == S_IFDIR ? ENOTDIR : EISDIR;
        if (to.type == S_IFDIR && !list(to).empty()) return ENOTEMPTY;
    }
    // What is about to be replaced needs no content in the layer.
    if (const int error = to.type == 0 ? 0 : makeOwn(to, exchanges ? INT64_MAX : 0)) return error;
    if (const int error = to.type == 0 ? create(to, rename) : errorOf(rename(to.place.c_str()))) return error;
    if (!exchanges && changes_.contains(from.path)) hide(from.path);
    return 0;
}

}  // namespace stagescope
