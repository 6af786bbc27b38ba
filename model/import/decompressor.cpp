#include "model/import/decompressor.h"

#include <utility>

#include "model/base/problem.h"

namespace stagescope {

Decompressor::Decompressor(const Path& file)
    : gzip_(gzopen(file.c_str(), "rbe"), gzclose), fromGzip_(1U << 18U, '\0'), block_(fromGzip_) {
    if (!gzip_) throw Failure(file, "cannot be read: " + systemError());
    for (const auto support : {archive_read_support_format_raw, archive_read_support_format_empty,
                               archive_read_support_filter_bzip2, archive_read_support_filter_xz,
                               archive_read_support_filter_zstd})
        support(others_.get());
}

int Decompressor::feed(archive* reader) {
    const auto read = [](archive* asking, void* self, const void** block) {
        *block = static_cast<Decompressor*>(self)->block_.data();
        return static_cast<Decompressor*>(self)->readBlock(asking);
    };
    return archive_read_open(reader, this, nullptr, read, nullptr);
}

la_ssize_t Decompressor::readBlock(archive* reader) {
    const auto inflate = [](archive* asking, void* data, const void** block) -> la_ssize_t {
        auto& self = *static_cast<Decompressor*>(data);
        *block = self.fromGzip_.data();
        const int size = gzread(self.gzip_.get(), self.fromGzip_.data(), self.fromGzip_.size());
        int error = Z_OK;
        gzerror(self.gzip_.get(), &error);
        if (error == Z_OK) return size;
        archive_set_error(
            asking, EIO, error == Z_BUF_ERROR ? "it is cut short" : "its data or their checksum are damaged");
        return -1;
    };
    int result = ARCHIVE_OK;
    if (archive_entry* only = nullptr; !std::exchange(hasBegun_, true)) {
        result = archive_read_open(others_.get(), this, nullptr, inflate, nullptr);
        if (result == ARCHIVE_OK) result = archive_read_next_header(others_.get(), &only);
    }
    const la_ssize_t size =
        result == ARCHIVE_OK ? archive_read_data(others_.get(), block_.data(), block_.size()) : -1;
    if (size >= 0) return size;
    const char* cause = archive_error_string(others_.get());
    archive_set_error(reader, EIO, "%s", cause ? cause : "it is damaged or empty");
    return -1;
}

}  // namespace stagescope
