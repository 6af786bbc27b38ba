// Where cache files are kept, and when they are dropped.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "model/trace/system_file.h"

namespace stagescope::trace {

/// The user's folder for files that can be made again.
Path cacheFolder();

/// A name for what is cached about this file.
std::string cacheName(const Path& file, std::string_view extension);

/// Deletes the least recently used files until the folder is within STAGESCOPE_CACHE_MB, or 1,024 MiB.
void trimCache(const Path& folder);

/// Whether the file is one that a CacheWriter wrote, or what is left of one. Throws Failure.
bool startsLikeCache(const Path& file);

/// A whole, checked cache file: a body of any size, which stays on disk, and a table that describes it.
struct CacheEntry {
    std::shared_ptr<const char> mapping;
    std::string_view body;
    std::string table;

    /// None unless the file is undamaged and was written with this `key`, which holds whatever it depends on.
    static std::optional<CacheEntry> open(const Path& file, std::string_view key);
};

/// Writes a cache file atomically. If it cannot be kept, as in a read-only home, it lives on in memory.
class CacheWriter {
public:
    CacheWriter(Path file, std::string key);
    CacheWriter(const CacheWriter&) = delete;
    CacheWriter& operator=(const CacheWriter&) = delete;
    ~CacheWriter();

    /// Returns where the bytes are in the body.
    std::uint64_t append(std::string_view bytes);
    CacheEntry finish(std::string table);

    /// Empty if the file was kept.
    [[nodiscard]] const std::string& whyNotKept() const { return whyNotKept_; }

private:
    void write(std::string_view bytes);
    void moveToMemory(const std::string& why);

    Path file_;
    std::string key_;
    std::string draftName_;
    std::unique_ptr<SystemFile> draft_;
    std::uint64_t size_ = 0;
    std::uint32_t checksum_ = 0;
    std::string whyNotKept_;
};

}  // namespace stagescope::trace
