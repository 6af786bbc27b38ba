#include "model/import/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <QString>

#include <clocale>
#include <fstream>

#include "model/base/text.h"
#include "model/import/decompressor.h"
#include "model/import/find_files.h"
#include "model/import/importers.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t mostEntries = 200'000;
constexpr std::int64_t mostBytes = std::int64_t{4} << 30U;
constexpr std::string_view temporaryPrefix = "stagescope-archive-";

int lockOn(const Path& folder) {
    const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0 || flock(descriptor, LOCK_EX | LOCK_NB) == 0) return descriptor;
    close(descriptor);
    return -1;
}

void removeAbandonedFolders(const Path& parent) {
    std::error_code error;
    for (fs::directory_iterator entry(parent, error), end; !error && entry != end; entry.increment(error)) {
        std::error_code ignored;
        // An empty one may be about to be locked.
        if (!entry->path().filename().native().starts_with(temporaryPrefix) || fs::is_empty(*entry, ignored))
            continue;
        if (const int lock = lockOn(*entry); lock >= 0) {
            fs::remove_all(*entry, ignored);
            close(lock);
        }
    }
}

/// libarchive converts names to the thread's locale, and refuses those that it cannot spell.
class Utf8Locale {
public:
    Utf8Locale() {
        static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        previous_ = uselocale(utf8);
    }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() { uselocale(previous_); }

private:
    locale_t previous_;
};

class Unpacker {
public:
    Unpacker(const Path& file, const Path& target, Progress& progress)
        : file_(file), target_(target), progress_(progress) {}

    void unpack() {
        constexpr std::size_t blockBytes = 1U << 18U;
        const Utf8Locale locale;
        for (const auto support : {archive_read_support_format_tar, archive_read_support_format_zip,
                                   archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                                   archive_read_support_filter_xz, archive_read_support_filter_zstd})
            support(reader_.get());
        const bool isCompressed = !QString::fromStdString(file_).endsWith(".zip", Qt::CaseInsensitive) &&
                                  file_.extension() != ".tar";
        check(isCompressed ? decompressor_.emplace(file_).feed(reader_.get())
                           : archive_read_open_filename(reader_.get(), file_.c_str(), blockBytes));
        block_.resize(blockBytes);
        archive_entry* entry = nullptr;
        while (check(archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF) {
            progress_.advance(0);
            if (archive_file_count(reader_.get()) > mostEntries)
                throw Failure(file_, fmt::format("holds more than the limit of {} entries",
                                                 withThousands(mostEntries)));
            refuseBeyondLimit(archive_entry_size(entry));
            const char* name = archive_entry_pathname(entry);
            if (name && mayBelongToRun(name) && archive_entry_filetype(entry) != AE_IFDIR) {
                extract(entry, name);
            } else {
                bytes_ += std::max<std::int64_t>(0, archive_entry_size(entry));
            }
        }
        if (decompressor_) readToChecksum();
    }

private:
    void readToChecksum() {
        for (la_ssize_t count = 0; (count = decompressor_->readBlock(reader_.get())) != 0; bytes_ += count) {
            if (count < 0) fail("");
            refuseBeyondLimit(count);
            progress_.advance(0);
        }
    }

    void extract(archive_entry* entry, const Path& name) {
        const Path file = placeOf(name);
        std::error_code error;
        fs::create_directories(file.parent_path(), error);
        fs::remove(file, error);  // in a tar, a later entry replaces an earlier one
        if (const char* original = archive_entry_hardlink(entry)) {
            fs::create_hard_link(placeOf(original), file, error);
            if (error)
                throw Failure(file_ / name.relative_path(),
                              "is a link to a file that is not a profile or a trace");
            return;
        }
        if (archive_entry_filetype(entry) != AE_IFREG) {
            if (hasUsualName(name))
                throw Failure(
                    file_ / name.relative_path(),
                    "is a link, so the archive lacks its figures; pack the files that links point to");
            return;
        }
        std::ofstream output(file, std::ios::binary);
        for (la_ssize_t count = 0;
             output && (count = archive_read_data(reader_.get(), block_.data(), block_.size())) != 0;) {
            if (count < 0) fail(name.native() + ": ");
            refuseBeyondLimit(count);  // the size in the header may be false
            bytes_ += count;
            output.write(block_.data(), count);
            progress_.advance(0);
        }
        if (!output.flush())
            throw Failure(file_, "cannot be unpacked into the temporary folder: " + systemError());
    }

    [[nodiscard]] Path placeOf(const Path& name) const {
        const Path inside = name.relative_path().lexically_normal();
        if (!inside.empty() && *inside.begin() == "..")
            throw Failure(file_,
                          "has the entry " + excerpt(name.native()) + ", which points out of the archive");
        return target_ / inside;
    }

    void refuseBeyondLimit(std::int64_t more) const {
        if (more > mostBytes - bytes_) {
            throw Failure(
                file_, fmt::format("unpacks to more than the limit of {} GiB; unpack it and open the folder",
                                   mostBytes >> 30U));
        }
    }

    int check(int result) {
        if (result < ARCHIVE_WARN || result == ARCHIVE_RETRY) fail("");
        return result;
    }

    [[noreturn]] void fail(const std::string& place) {
        const char* cause = archive_error_string(reader_.get());
        throw Failure(file_, fmt::format("cannot be unpacked: {}{}", place, cause ? cause : "it is damaged"));
    }

    const Path& file_;
    const Path& target_;
    Progress& progress_;
    std::optional<Decompressor> decompressor_;
    std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
    std::string block_;
    std::int64_t bytes_ = 0;
};

}  // namespace

bool isArchive(const Path& file) {
    const std::initializer_list<std::string_view> endings = {
        ".zip", ".ZIP", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz", ".tar.zst"};
    std::error_code ignored;
    return std::ranges::any_of(endings,
                               [&](std::string_view ending) { return file.native().ends_with(ending); }) &&
           fs::is_regular_file(file, ignored);
}

UnpackedArchive::TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    const Path parent = fs::canonical(fs::temp_directory_path(error), error);
    if (error) throw Failure("There is no temporary folder to unpack into; check TMPDIR");
    removeAbandonedFolders(parent);
    std::string name = parent / std::string(temporaryPrefix).append("XXXXXX");
    if (!mkdtemp(name.data())) throw Failure(parent, "cannot be unpacked into: " + systemError());
    path = name;
    lock = lockOn(path);
}

UnpackedArchive::TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path, ignored);
    close(lock);
}

UnpackedArchive::UnpackedArchive(Path archive, Progress& progress) : archive_(std::move(archive)) {
    Unpacker(archive_, temporary_.path, progress).unpack();
    runFolder_ = innermostRunFolder(temporary_.path);
}

std::string UnpackedArchive::named(std::string_view text) const {
    return replaced(text, runFolder_.native(), archive_.native());
}

}  // namespace stagescope
