// One trace file with its index, which is built when first needed.
#pragma once

#include "model/trace/chunker.h"

namespace stagescope::trace {

struct IndexOptions {
    /// A file, for one trace, or a folder. Empty for the user's cache.
    Path location;

    /// The text between checkpoints: the most that is inflated to reach any line.
    std::size_t chunkBytes = 8U << 20U;
};

/// One trace file, as it was when opened, and its index once there is one. May be shared between threads.
class TraceFile {
public:
    /// Loads the index if a fresh one exists. Throws Failure.
    TraceFile(Path path, Path indexPath, std::size_t chunkBytes);

    [[nodiscard]] const Path& path() const { return path_; }
    [[nodiscard]] const FileIdentity& identity() const { return identity_; }
    [[nodiscard]] const Path& indexPath() const { return indexPath_; }
    [[nodiscard]] std::size_t chunkBytes() const { return chunkBytes_; }

    /// Null until a first pass has been made.
    [[nodiscard]] IndexPtr index() const;

    /// Why the index is only in memory; empty if it is on disk.
    [[nodiscard]] std::string whyIndexIsNotKept() const;

    [[nodiscard]] std::unique_ptr<Chunker> startReading() const;

    /// Inflates one chunk and nothing before it. Throws Failure if the file has changed.
    void readChunk(const Index& index, const Chunk& chunk, char* buffer) const;

    [[nodiscard]] std::unique_ptr<CacheWriter> startIndex() const;
    void finishIndex(Index index, CacheWriter& writer);

private:
    [[nodiscard]] std::string indexKey() const;

    Path path_;
    FileIdentity identity_;
    Path indexPath_;
    std::size_t chunkBytes_;
    mutable std::mutex mutex_;
    IndexPtr index_;
    std::string whyNotKept_;
};

using TraceFilePtr = std::shared_ptr<TraceFile>;

bool hasTraceName(const Path& file);

/// The files, and the traces in the folders, in the order of their names with numbers by value. Throws
/// Failure.
std::vector<TraceFilePtr> openTraces(const std::vector<Path>& paths, const IndexOptions& options = {});

Path defaultIndexFolder();

}  // namespace stagescope::trace
