// The bytes of a compressed tar. Its checksum is at its very end, which a reader of tar never comes to.
#pragma once

#include <archive.h>
#include <zlib.h>

#include <memory>

#include "model/table/files.h"

namespace stagescope {

class Decompressor {
public:
    explicit Decompressor(const Path& file);

    /// Has `reader` take its bytes from here, and returns as archive_read_open does.
    int feed(archive* reader);

    /// Returns the size of the next block: 0 at the end, and -1 once `reader` has been given the error.
    la_ssize_t readBlock(archive* reader);

private:
    // libarchive does not check gzip's checksum, so zlib goes first. It passes other formats through.
    std::unique_ptr<gzFile_s, int (*)(gzFile)> gzip_;
    std::unique_ptr<archive, int (*)(archive*)> others_{archive_read_new(), archive_read_free};
    std::string fromGzip_, block_;
    bool hasBegun_ = false;
};

}  // namespace stagescope
