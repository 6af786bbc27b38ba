#include "model/proof/layer/file_server.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <thread>

namespace stagescope {
namespace {

using Entry = Layer::Entry;
using Zone = Layer::Zone;

mode_t withoutMask(const Call& call, mode_t mode) {
    return mode & ~static_cast<mode_t>(call.figure("status", "Umask:", 8));
}

std::pair<long, int> keyOf(const Call& call, int descriptor) {
    return {call.figure("status", "Tgid:"), descriptor};
}

/// Such as /dev/null, a process's own settings, and its descriptors.
bool isHarmlessToWrite(const Entry& entry) {
    return entry.type == S_IFCHR || (entry.path.starts_with("/proc/") && std::isdigit(entry.path[6]) != 0);
}

bool isScript(const std::string& file) {
    std::array<char, 2> start{};
    const int descriptor = ::open(file.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    const bool hasMark = read(descriptor, start.data(), start.size()) == 2 && start == std::array{'#', '!'};
    close(descriptor);
    return hasMark;
}

/// As getdents64 gives it.
std::string recordOf(const Layer::Listed& listed) {
    constexpr std::size_t nameAt = offsetof(dirent64, d_name);
    const std::size_t size = (nameAt + listed.name.size() + 8) / 8 * 8;
    const dirent64 head{listed.inode, 0, static_cast<unsigned short>(size), listed.type};
    std::string record(reinterpret_cast<const char*>(&head), nameAt);
    record.append(listed.name).resize(size);
    return record;
}

}  // namespace

Entry FileServer::find(const Call& call, Name name) {
    std::string path = name.address == 0 ? "" : call.text(name.address);
    if (name.address == 0) {
        path = fmt::format("/proc/{}/fd/{}", call.thread(), name.folder);
    } else if (!path.starts_with('/') && !path.empty()) {
        const std::string folder = call.placeOf(name.folder);
        if (!folder.starts_with('/')) return {.error = folder.empty() ? EBADF : ENOTDIR};
        path = folder + "/" + path;
    }
    return layer_.find(path, name.followsLast, call.thread());
}

void FileServer::noteLookAt(const Entry& entry) {
    askedForWithheld = askedForWithheld || (entry.type == 0 && withheld.contains(entry.path));
}

void FileServer::noteWrite(const Entry& entry, char how) {
    struct stat status{};
    const bool exists = entry.type != 0 && lstat(entry.place.c_str(), &status) == 0;
    changes.push_back({.kind = "write",
                       .subject = entry.path,
                       .extra = fmt::format("{} {} {}", how, exists ? status.st_size : -1,
                                            status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec)});
}

int FileServer::refuse(const std::string& deed, const Entry& entry) {
    refusals.insert(deed + " " + entry.path);
    return EACCES;
}

void FileServer::open(const Call& call, Name name, int flags, mode_t mode) {
    name.followsLast = (flags & O_NOFOLLOW) == 0 && (flags & (O_CREAT | O_EXCL)) != (O_CREAT | O_EXCL);
    const Entry entry = find(call, name);
    if ((flags & O_TRUNC) == 0) noteLookAt(entry);
    if (emptied.erase(entry.path) > 0 && (flags & O_TRUNC) == 0) askedForWithheld = true;
    const bool changesIt = (flags & O_ACCMODE) != O_RDONLY || (flags & O_TRUNC) != 0 ||
                           ((flags & O_CREAT) != 0 && (entry.type == 0 || (flags & O_EXCL) != 0));
    if (changesIt && (flags & O_PATH) == 0) return openToChange(call, entry, flags, mode);
    openToRead(call, entry, flags);
}

void FileServer::openToRead(const Call& call, const Entry& entry, int flags) {
    const bool isListedByUs = entry.type == S_IFDIR && !listings_.empty();
    if (entry.isPlain && (!isListedByUs || (flags & O_PATH) != 0 || entry.zone != Zone::Real))
        return call.proceed();
    if (const int error = entry.whyAbsent()) return call.answer(error);
    // A descriptor that only stands for a path cannot be handed over.
    if ((flags & O_PATH) != 0 && entry.type == S_IFLNK) return call.answer(EOPNOTSUPP);
    const int ours =
        ((flags & O_PATH) != 0 ? O_RDONLY | O_NONBLOCK | (flags & O_DIRECTORY) : flags) | O_CLOEXEC;
    const auto handOver = [call, place = entry.place, ours, flags] {
        return call.answerWithFile(::open(place.c_str(), ours & ~O_CREAT), (flags & O_CLOEXEC) != 0);
    };
    // Opening a FIFO waits for its other end, which has to be served meanwhile.
    if (entry.type == S_IFIFO) return std::thread(handOver).detach();
    const int descriptor = handOver();
    if (isListedByUs) listings_.erase(keyOf(call, descriptor));
}

void FileServer::openToChange(const Call& call, Entry entry, int flags, mode_t mode) {
    const bool closesOnExec = (flags & O_CLOEXEC) != 0;
    if (entry.error != 0) return call.answer(entry.error);
    if (entry.zone == Zone::System && !isHarmlessToWrite(entry))
        return call.answer(entry.type == 0 && (flags & O_CREAT) == 0 ? ENOENT : refuse("write to", entry));
    if (entry.isPlain && entry.zone != Zone::Real) return call.proceed();
    if ((flags & O_TMPFILE) == O_TMPFILE) {
        if (entry.type != S_IFDIR) return call.answer(entry.type == 0 ? ENOENT : ENOTDIR);
        call.answerWithFile(::open(layer_.folder().c_str(), flags | O_CLOEXEC, withoutMask(call, mode)),
                            closesOnExec);
        return;
    }
    if (entry.type == 0 && (flags & O_CREAT) == 0) return call.answer(ENOENT);
    if (entry.type != 0 && (flags & O_CREAT) != 0 && (flags & O_EXCL) != 0) return call.answer(EEXIST);
    if (entry.type == S_IFDIR) return call.answer(EISDIR);
    if (entry.type == S_IFLNK && entry.zone != Zone::System) return call.answer(ELOOP);
    if (entry.type != 0 && entry.type != S_IFREG) {
        if (entry.zone == Zone::Real) return call.answer(refuse("write to", entry));
        return openToRead(call, entry, flags);
    }
    if (entry.zone == Zone::Real && entry.type != 0 &&
        faccessat(AT_FDCWD, entry.place.c_str(), W_OK, AT_EACCESS) != 0)
        return call.answer(errno);

    // The layer's copy has no other name, so what those would show cannot be compared.
    if (struct stat real{}; entry.type != 0 && lstat(entry.path.c_str(), &real) == 0 && real.st_nlink > 1)
        adjustments[entry.path][throughHardLinks];

    const Entry before = entry;
    int descriptor = -1;
    const auto openIt = [&](const char* place) {
        return descriptor = ::open(place, flags | O_CLOEXEC, mode);
    };
    const bool truncates = (flags & O_TRUNC) != 0;
    const int error =
        entry.type == 0 ? layer_.create(entry, openIt) : layer_.makeOwn(entry, truncates ? 0 : INT64_MAX);
    if (error != 0) return call.answer(error);
    const char keeping = (flags & O_APPEND) != 0 ? 'a' : 'u';
    noteWrite(before, truncates ? 't' : keeping);
    if (before.type == 0) fchmod(descriptor, withoutMask(call, mode));
    call.answerWithFile(before.type == 0 ? descriptor : openIt(entry.place.c_str()), closesOnExec);
}

void FileServer::look(const Call& call, Name name, const Action& action, bool isProgramsOwn) {
    const Entry entry = find(call, name);
    if (isProgramsOwn) noteLookAt(entry);
    if (entry.isPlain) return call.proceed();
    if (const int error = entry.whyAbsent()) return call.answer(error);
    const long result = action(entry.place.c_str());
    call.answer(errorOf(result), result);
}

void FileServer::adjust(const Call& call, Name name, const Action& action, const std::string& what,
                        const std::string& value) {
    Entry entry = find(call, name);
    if (const int error = entry.whyAbsent()) return call.answer(error);
    if (entry.zone == Zone::Real || entry.zone == Zone::Own) adjustments[entry.path][what] = value;
    // A real folder is not copied for that, and a device or a file with no name is no result.
    if (entry.zone == Zone::System || (entry.zone == Zone::Real && entry.type != S_IFREG))
        return call.answer(0);
    const int error = layer_.makeOwn(entry);
    call.answer(error != 0 ? error : errorOf(action(entry.place.c_str())));
}

void FileServer::changeMode(const Call& call, Name name, mode_t mode) {
    if (const Entry entry = find(call, name); entry.type == S_IFDIR) layer_.noteModeOfFolder(entry, mode);
    adjust(
        call, name, [&](const char* place) { return fchmodat(AT_FDCWD, place, mode, AT_SYMLINK_NOFOLLOW); },
        "permissions", fmt::format("{:o}", mode & ALLPERMS));
}

void FileServer::truncate(const Call& call, Name name, off_t size) {
    Entry entry = find(call, name);
    if (const int error = entry.whyAbsent()) return call.answer(error);
    if (entry.type != S_IFREG || size < 0) return call.answer(entry.type == S_IFDIR ? EISDIR : EINVAL);
    if (faccessat(AT_FDCWD, entry.place.c_str(), W_OK, AT_EACCESS) != 0) return call.answer(errno);
    noteWrite(entry, size == 0 ? 't' : 'u');
    const int error = layer_.makeOwn(entry, size);
    call.answer(error != 0 ? error : errorOf(::truncate(entry.place.c_str(), size)));
}

void FileServer::make(const Call& call, Name name, mode_t mode) {
    Entry entry = find(call, {name.folder, name.address, false});
    if (S_ISCHR(mode) || S_ISBLK(mode)) return call.answer(refuse("make the device", entry));
    const mode_t permissions = withoutMask(call, mode & ~S_IFMT);
    call.answer(layer_.create(entry, [&](const char* place) {
        const int result = S_ISDIR(mode) ? mkdir(place, permissions) : mknod(place, mode, 0);
        return result < 0 ? result : chmod(place, permissions);
    }));
}

void FileServer::makeLink(const Call& call, Name from, Name to) {
    Entry source = find(call, from);
    Entry entry = find(call, {to.folder, to.address, false});
    if (const int error = source.whyAbsent()) return call.answer(error);
    if (source.type == S_IFDIR) return call.answer(EPERM);
    const bool hasNoName = source.zone == Zone::System && source.type == S_IFLNK;
    if (const int error = hasNoName ? 0 : layer_.makeOwn(source)) return call.answer(error);
    const Entry before = entry;
    const int error = layer_.create(entry, [&](const char* place) {
        return linkat(AT_FDCWD, source.place.c_str(), AT_FDCWD, place, hasNoName ? AT_SYMLINK_FOLLOW : 0);
    });
    if (error == 0) noteWrite(before, 't');
    call.answer(error);
}

void FileServer::makeSymbolicLink(const Call& call, const std::string& target, Name name) {
    Entry entry = find(call, {name.folder, name.address, false});
    call.answer(layer_.create(entry, [&](const char* place) { return symlink(target.c_str(), place); }));
}

void FileServer::remove(const Call& call, Name name, bool isFolder) {
    const Entry entry = find(call, {name.folder, name.address, false});
    if (entry.type != 0 && isFolder != (entry.type == S_IFDIR))
        return call.answer(isFolder ? ENOTDIR : EISDIR);
    const int error = layer_.remove(entry);
    if (error == 0) changes.push_back({.kind = "removed", .subject = entry.path});
    call.answer(error);
}

void FileServer::move(const Call& call, Name from, Name to, unsigned flags) {
    Entry source = find(call, {from.folder, from.address, false});
    Entry target = find(call, {to.folder, to.address, false});
    const Entry before = target;
    const int error = layer_.move(source, target, flags);
    if (error == 0) {
        noteWrite(before, 'm');
        changes.push_back({.kind = "moved", .subject = target.path, .extra = source.path});
    }
    call.answer(error);
}

void FileServer::list(const Call& call, int descriptor, std::uint64_t buffer, std::size_t room) {
    const Entry folder = layer_.find(call.placeOf(descriptor), true);
    const auto isInFolder = [&](const std::string& path) {
        return path.substr(0, path.rfind('/')) == folder.path;
    };
    const bool differs = folder.zone == Zone::Own
                             ? call.placeOf(descriptor) != folder.place
                             : layer_.hasChangesIn(folder.path) || std::ranges::any_of(unlisted, isInFolder);
    if (folder.type != S_IFDIR || !differs) return call.proceed();
    // One that the kernel began goes on there, as a listing need not show what changed meanwhile.
    if (call.figure(fmt::format("fdinfo/{}", descriptor), "pos:") != 0) return call.proceed();

    auto [found, isNew] = listings_.try_emplace(keyOf(call, descriptor));
    Listing& listing = found->second;
    if (isNew || listing.folder != folder.path) {
        listing = {folder.path, {{".", 1, DT_DIR}, {"..", 1, DT_DIR}}};
        for (Layer::Listed& listed : layer_.list(folder)) {
            if (!unlisted.contains(folder.path + "/" + listed.name))
                listing.rest.push_back(std::move(listed));
        }
    }
    std::string records;
    for (; !listing.rest.empty(); listing.rest.pop_front()) {
        const std::string record = recordOf(listing.rest.front());
        if (records.size() + record.size() > room) break;
        records += record;
    }
    if (records.empty() && !listing.rest.empty()) return call.answer(EINVAL);
    call.answer(call.write(buffer, records.data(), records.size()), std::ssize(records));
}

void FileServer::rewind(const Call& call, int descriptor) {
    const auto isOfDescriptor = [&](const auto& listing) { return listing.first.second == descriptor; };
    if (std::ranges::any_of(listings_, isOfDescriptor)) listings_.erase(keyOf(call, descriptor));
    call.proceed();
}

void FileServer::tellFolder(const Call& call, std::uint64_t buffer, std::size_t room) {
    const std::string place = call.placeOf(AT_FDCWD);
    const std::string path = layer_.pathOf(place);
    if (path == place || place.ends_with(" (deleted)")) return call.proceed();
    if (path.size() >= room) return call.answer(ERANGE);
    call.answer(call.write(buffer, path.c_str(), path.size() + 1), std::ssize(path) + 1);
}

void FileServer::enter(const Call& call, Name name) {
    const Entry entry = find(call, name);
    if (entry.isPlain) return call.proceed();
    if (const int error = entry.whyAbsent()) return call.answer(error);
    call.answer(entry.type == S_IFDIR ? EREMOTE : ENOTDIR);
}

void FileServer::run(const Call& call, Name name) {
    if (call.text(name.address).empty()) return call.proceed();  // the descriptor's own file
    const Entry entry = find(call, name);
    if (entry.isPlain || call.text(name.address) == entry.place) return call.proceed();
    if (const int error = entry.whyAbsent()) return call.answer(error);
    // The kernel takes only the interpreter from a script. That opens it by its usual name, and gets ours.
    if (isScript(entry.place) && isScript(entry.path) && access(entry.path.c_str(), X_OK) == 0)
        return call.proceed();
    call.answer(EREMOTE);
}

}  // namespace stagescope
