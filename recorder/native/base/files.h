// The recorder's own file operations. They are bare system calls, as an I/O tracer that stands in for the C
// library must neither count them nor write its trace from the helper thread.
#pragma once

#include <string>
#include <vector>

namespace recorder::files {

/// Its first 2 KiB; empty if it cannot be read.
std::string start(const std::string& path);

class Reader {
public:
    explicit Reader(const std::string& path);
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader();

    /// Returns how many bytes it read; 0 on failure.
    std::size_t readAt(std::size_t offset, void* out, std::size_t size) const;

private:
    long descriptor_;
};

/// The names in a folder that are numbers; none if it cannot be read.
std::vector<int> numbersIn(const std::string& folder);

bool exists(const std::string& path);
void remove(const std::string& path);

// These return an errno.
int write(const std::string& path, const std::string& text);
int append(const std::string& path, const std::string& text);
int rename(const std::string& from, const std::string& to);

/// The start of the file, which is made if it is missing, as memory that other processes share. Null on
/// failure.
void* mapShared(const std::string& path, std::size_t size);
void unmap(void* memory, std::size_t size);

void complain(const std::string& line);

}  // namespace recorder::files
