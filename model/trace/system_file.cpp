#include "model/trace/system_file.h"

#include <fcntl.h>
#include <isa-l/crc.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/base/problem.h"

namespace stagescope::trace {

FileIdentity FileIdentity::of(const Path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) throw Failure(file, "cannot be opened: " + systemError());
    if (!S_ISREG(status.st_mode)) throw Failure(file, "cannot be read: it is not a regular file");
    const auto nanoseconds = [](const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; };
    return {static_cast<std::uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
            nanoseconds(status.st_ctim)};
}

SystemFile::SystemFile(const Path& file)
    : descriptor_(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)), name_(file) {
    if (descriptor_ < 0) throw Failure(file, "cannot be read: " + systemError());
}

SystemFile::~SystemFile() {
    close(descriptor_);
}

std::size_t SystemFile::read(std::uint64_t offset, std::span<char> into) const {
    std::size_t done = 0;
    while (done < into.size()) {
        const ssize_t count = pread(descriptor_, into.data() + done, into.size() - done, offset + done);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) throw Failure(name_, "cannot be read: " + systemError());
        if (count > 0) done += count;
    }
    return done;
}

void SystemFile::write(std::uint64_t offset, std::string_view bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = pwrite(descriptor_, bytes.data() + done, bytes.size() - done, offset + done);
        if (count < 0 && errno != EINTR) throw Failure(name_, "cannot be written: " + systemError());
        if (count > 0) done += count;
    }
}

std::uint64_t SystemFile::size() const {
    return std::max<off_t>(0, lseek(descriptor_, 0, SEEK_END));
}

std::uint32_t checksum(std::string_view bytes, std::uint32_t sofar) {
    return crc32_gzip_refl(sofar, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

}  // namespace stagescope::trace
