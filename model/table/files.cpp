#include "model/table/files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <QStringDecoder>

#include <deque>
#include <fstream>
#include <random>

#include "model/base/problem.h"
#include "model/trace/inflater.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

bool sameFile(const Path& a, const Path& b) {
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

void refuseClashes(const std::vector<Output>& outputs, const std::vector<Path>& inputs) {
    const auto resolved = [](const Path& file) {
        std::error_code ignored;
        return fs::weakly_canonical(fs::absolute(file, ignored), ignored);
    };
    for (auto output = outputs.begin(); output != outputs.end(); ++output) {
        for (const Path& input : inputs) {
            if (sameFile(output->file, input)) {
                throw Failure(output->file,
                              "is one of the inputs, so it is not overwritten; choose another name");
            }
        }
        for (auto earlier = outputs.begin(); earlier != output; ++earlier) {
            if (resolved(earlier->file) == resolved(output->file)) {
                throw Failure(output->file, "is named for two outputs; give each its own file");
            }
        }
    }
}

std::string readGzipped(const Path& file, std::uintmax_t maxBytes) {
    constexpr std::size_t block = 1U << 18U;
    trace::Inflater inflater(file, trace::FileIdentity::of(file).size);
    std::string bytes;
    for (std::size_t count = block; count == block;) {
        const std::size_t size = bytes.size();
        bytes.resize(size + block);
        count = inflater.read({bytes.data() + size, block});
        bytes.resize(size + count);
        if (bytes.size() > maxBytes)
            throw Failure(file, fmt::format("unpacks to more than the limit of {} MiB", maxBytes >> 20U));
    }
    if (!inflater.faults().empty()) throw Failure(file, inflater.faults().front());
    if (inflater.wasCut()) throw Failure(file, "the compressed data is cut short");
    return bytes;
}

/// New content for a file, under a hidden name beside it until commit(). QSaveFile cannot be used, as it
/// cannot spell a path that is not UTF-8.
class Draft {
public:
    explicit Draft(Path file) : file_(std::move(file)) {}
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        if (descriptor_ >= 0) close(descriptor_);
        if (!draft_.empty()) unlink(draft_.c_str());
    }

    void write(std::string_view content) {
        std::error_code ignored;
        // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        if (fs::is_other(file_, ignored)) {
            descriptor_ = open(file_.c_str(), O_WRONLY | O_CLOEXEC);
        } else {
            openBesideTarget();
        }
        check(descriptor_ >= 0);
        while (!content.empty()) {
            const ssize_t count = ::write(descriptor_, content.data(), content.size());
            check(count >= 0 || errno == EINTR);
            content.remove_prefix(std::max<ssize_t>(count, 0));
        }
        check(draft_.empty() || fsync(descriptor_) == 0);
    }

    void commit() {
        check(draft_.empty() || rename(draft_.c_str(), target_.c_str()) == 0);
        draft_.clear();
    }

private:
    void openBesideTarget() {
        constexpr int mostLinks = 40;
        std::error_code ignored;
        target_ = file_;
        for (int links = 0; links < mostLinks && fs::is_symlink(target_, ignored); ++links)
            target_ = target_.parent_path() / fs::read_symlink(target_, ignored);
        struct stat old{};
        const bool exists = stat(target_.c_str(), &old) == 0;
        if (exists && S_ISDIR(old.st_mode)) throw Failure(file_, "cannot be written: it is a folder");
        check(exists ? access(target_.c_str(), W_OK) == 0 : errno == ENOENT);
        const Path draft =
            target_.parent_path() / fmt::format(".stagescope-draft-{:08x}", std::random_device()());
        descriptor_ = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : 0666);
        check(descriptor_ >= 0);
        draft_ = draft;
        if (exists) fchmod(descriptor_, old.st_mode & ALLPERMS);  // some file systems have no modes
    }

    void check(bool done) const {
        if (!done) throw Failure(file_, "cannot be written: " + systemError());
    }

    Path file_, target_, draft_;
    int descriptor_ = -1;
};

}  // namespace

std::string readBytes(const Path& file, std::uintmax_t maxBytes) {
    std::error_code error;
    const auto size = fs::file_size(file, error);
    if (error == std::errc::not_supported) throw Failure(file, "cannot be read: it is not a regular file");
    if (error) throw Failure(file, "cannot be read: " + error.message());
    if (size > maxBytes)
        throw Failure(file, fmt::format("is larger than the limit of {} MiB", maxBytes >> 20U));
    std::ifstream stream(file, std::ios::binary);
    std::string bytes(size, '\0');
    if (!stream || stream.read(bytes.data(), size).bad())
        throw Failure(file, "cannot be read: " + systemError());
    bytes.resize(stream.gcount());
    return bytes;
}

std::string readText(const Path& file, std::uintmax_t maxBytes) {
    const std::string bytes =
        file.extension() == ".gz" ? readGzipped(file, maxBytes) : readBytes(file, maxBytes);
    QStringDecoder decoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8));
    const QString text = decoder(bytes);
    if (decoder.hasError()) {
        const auto line = QStringView(text).left(text.indexOf(QChar::ReplacementCharacter)).count(u'\n') + 1;
        throw Failure(file, line, "is not UTF-8 text; save it as UTF-8");
    }
    return text.toStdString();
}

void saveFiles(const std::vector<Output>& outputs, const std::vector<Path>& inputs) {
    refuseClashes(outputs, inputs);
    std::deque<Draft> drafts;
    for (const Output& output : outputs) drafts.emplace_back(output.file).write(output.content);
    for (Draft& draft : drafts) draft.commit();
}

}  // namespace stagescope
