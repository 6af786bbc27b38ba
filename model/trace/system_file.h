// An open file that several threads can read at once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace stagescope::trace {

using Path = std::filesystem::path;

/// Differs whenever a file's content may.
struct FileIdentity {
    std::uint64_t size = 0, inode = 0;
    std::int64_t modified = 0, changed = 0;  // nanoseconds

    /// Throws Failure if it is missing or not a regular file.
    static FileIdentity of(const Path& file);
    bool operator==(const FileIdentity&) const = default;
};

/// An open file, read and written by position so that threads can share it. Errors throw Failure.
class SystemFile {
public:
    explicit SystemFile(const Path& file);
    SystemFile(int descriptor, Path name) : descriptor_(descriptor), name_(std::move(name)) {}
    SystemFile(const SystemFile&) = delete;
    SystemFile& operator=(const SystemFile&) = delete;
    ~SystemFile();

    /// Fewer bytes than asked for only at the end of the file.
    [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> into) const;
    void write(std::uint64_t offset, std::string_view bytes) const;
    [[nodiscard]] std::uint64_t size() const;
    [[nodiscard]] int descriptor() const { return descriptor_; }

private:
    int descriptor_;
    Path name_;
};

std::uint32_t checksum(std::string_view bytes, std::uint32_t sofar = 0);

}  // namespace stagescope::trace
