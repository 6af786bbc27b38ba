#include "model/source/private_files.h"

#include <QCryptographicHash>

#include <map>

#include "model/base/problem.h"
#include "model/base/user_folders.h"

namespace stagescope {

namespace fs = std::filesystem;

PrivateFiles::PrivateFiles(const std::string& name, std::size_t mostKept, std::string ending)
    : folder_(userFolder("XDG_STATE_HOME", ".local/state") / name),
      mostKept_(mostKept),
      ending_(std::move(ending)) {}

/// An id comes from a run, and so must not be taken for a path.
Path PrivateFiles::fileOf(const std::string& recordingId) const {
    return folder_ /
           (QCryptographicHash::hash(recordingId, QCryptographicHash::Sha256).toHex().left(32).toStdString() +
            ending_);
}

std::optional<std::string> PrivateFiles::read(const std::string& recordingId) const {
    std::error_code ignored;
    if (!fs::exists(fileOf(recordingId), ignored)) return {};
    return readBytes(fileOf(recordingId), maxBytes);
}

void PrivateFiles::makeFolder() const {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (!error) fs::permissions(folder_, fs::perms::owner_all, error);
    if (error) throw Failure(folder_, "cannot be created: " + error.message());
}

void PrivateFiles::write(const std::string& recordingId, std::string content) const {
    makeFolder();
    saveFiles({{fileOf(recordingId), std::move(content)}});
    forgetOldest();
}

void PrivateFiles::forgetOldest() const {
    std::error_code ignored;
    const std::vector<Path> files(fs::directory_iterator(folder_, ignored), {});
    if (files.size() <= mostKept_ + mostKept_ / 10) return;  // so that few recordings have to sort them
    std::multimap<fs::file_time_type, Path> byAge;
    for (const Path& file : files) byAge.emplace(fs::last_write_time(file, ignored), file);
    for (; byAge.size() > mostKept_; byAge.erase(byAge.begin())) fs::remove(byAge.begin()->second, ignored);
}

}  // namespace stagescope
