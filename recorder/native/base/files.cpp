#include "base/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>

namespace recorder::files {
namespace {

long openFile(const std::string& path, int flags) {
    return syscall(SYS_openat, AT_FDCWD, path.c_str(), flags | O_CLOEXEC, 0666);
}

int writeAll(long descriptor, const std::string& text) {
    for (std::size_t done = 0; done < text.size();) {
        const long written = syscall(SYS_write, descriptor, text.data() + done, text.size() - done);
        if (written < 0 && errno != EINTR) return errno;
        if (written > 0) done += written;
    }
    return 0;
}

int put(const std::string& path, const std::string& text, int flags) {
    const long descriptor = openFile(path, O_WRONLY | O_CREAT | flags);
    if (descriptor < 0) return errno;
    const int error = writeAll(descriptor, text);
    return syscall(SYS_close, descriptor) != 0 && error == 0 ? errno : error;
}

}  // namespace

Reader::Reader(const std::string& path) : descriptor_(openFile(path, O_RDONLY)) {}

Reader::~Reader() {
    if (descriptor_ >= 0) syscall(SYS_close, descriptor_);
}

std::size_t Reader::readAt(std::size_t offset, void* out, std::size_t size) const {
    const long done = descriptor_ < 0 ? 0 : syscall(SYS_pread64, descriptor_, out, size, offset);
    return done > 0 ? done : 0;
}

std::string start(const std::string& path) {
    std::array<char, 2048> text;
    return {text.data(), Reader(path).readAt(0, text.data(), text.size())};
}

std::vector<int> numbersIn(const std::string& folder) {
    std::vector<int> numbers;
    const long descriptor = openFile(folder, O_RDONLY | O_DIRECTORY);
    if (descriptor < 0) return numbers;
    alignas(dirent64) std::array<char, 4096> entries;
    for (long size = 0; (size = syscall(SYS_getdents64, descriptor, entries.data(), entries.size())) > 0;) {
        for (long place = 0; place < size;) {
            const auto* entry = reinterpret_cast<const dirent64*>(entries.data() + place);
            if (entry->d_name[0] != '.') numbers.push_back(std::atoi(entry->d_name));
            place += entry->d_reclen;
        }
    }
    syscall(SYS_close, descriptor);
    return numbers;
}

bool exists(const std::string& path) {
    return syscall(SYS_faccessat, AT_FDCWD, path.c_str(), F_OK) == 0;
}

void remove(const std::string& path) {
    syscall(SYS_unlinkat, AT_FDCWD, path.c_str(), 0);
}

int write(const std::string& path, const std::string& text) {
    return put(path, text, O_TRUNC);
}

int append(const std::string& path, const std::string& text) {
    return put(path, text, O_APPEND);
}

int rename(const std::string& from, const std::string& to) {
    return syscall(SYS_renameat, AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str()) == 0 ? 0 : errno;
}

void* mapShared(const std::string& path, std::size_t size) {
    const long descriptor = openFile(path, O_RDWR | O_CREAT);
    if (descriptor < 0) return nullptr;
    // With its room reserved, a full disk cannot turn a later access into SIGBUS.
    const bool hasRoom = syscall(SYS_fallocate, descriptor, 0, 0L, size) == 0;
    const long address =
        hasRoom ? syscall(SYS_mmap, nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0L) : -1;
    syscall(SYS_close, descriptor);
    return address == -1 ? nullptr : reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

void unmap(void* memory, std::size_t size) {
    syscall(SYS_munmap, memory, size);
}

void complain(const std::string& line) {
    writeAll(STDERR_FILENO, line);
}

}  // namespace recorder::files
