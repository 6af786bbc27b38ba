#include "model/source/source_files.h"

#include <archive.h>
#include <archive_entry.h>

#include "model/base/problem.h"
#include "model/source/lines.h"

namespace stagescope {

Path fileOnDisk(const Path& source) {
    std::error_code ignored;
    Path found = source;
    while (found.has_relative_path() && !exists(found, ignored)) found = found.parent_path();
    return is_regular_file(found, ignored) ? found : Path();
}

std::string readSource(const Path& source, const SourceTexts& served) {
    if (served.contains(source)) return served.at(source);
    const Path zip = fileOnDisk(source);
    if (zip.empty() || zip == source) return readBytes(source, maxSourceBytes);
    const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                        archive_read_free);
    archive_read_support_format_zip_seekable(reader.get());
    const Path member = source.lexically_relative(zip);
    constexpr std::size_t blockBytes = 1U << 16U;
    archive_entry* entry = nullptr;
    const bool isOpen = archive_read_open_filename(reader.get(), zip.c_str(), blockBytes) == ARCHIVE_OK;
    while (isOpen) {
        const int status = archive_read_next_header(reader.get(), &entry);
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) break;
        const char* name = archive_entry_pathname(entry);
        const std::int64_t size = archive_entry_size(entry);
        if (name && member == name && size >= 0 && static_cast<std::uintmax_t>(size) <= maxSourceBytes) {
            std::string text(size, '\0');
            if (archive_read_data(reader.get(), text.data(), text.size()) == size) return text;
        }
    }
    throw Failure(source, "cannot be read from its zip file");
}

}  // namespace stagescope
