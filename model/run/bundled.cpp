#include "model/run/bundled.h"

#include <QCryptographicHash>
#include <QDirIterator>

#include "model/base/problem.h"
#include "model/trace/cache.h"

namespace stagescope {
namespace {

/// Named relative to the folder.
std::vector<Output> filesOf(std::string_view folder) {
    const QString root = ":/" + QString::fromUtf8(folder) + "/";
    QStringList names;
    for (QDirIterator file(root, QDir::Files, QDirIterator::Subdirectories); file.hasNext();)
        names << file.next();
    names.sort();
    std::vector<Output> files;
    for (const QString& name : names) {
        files.push_back({name.mid(root.size()).toStdString(), bundledFile(name.mid(2).toStdString())});
    }
    return files;
}

}  // namespace

std::string bundledFile(std::string_view name) {
    QFile file(":/" + QString::fromUtf8(name));
    if (!file.open(QIODevice::ReadOnly)) throw Failure(name, "is missing from this build");
    return file.readAll().toStdString();
}

void unpackBundled(std::string_view folder, const Path& target) {
    for (const auto& [name, content] : filesOf(folder)) {
        const Path file = target / name;
        std::error_code error;
        if (std::filesystem::exists(file, error)) continue;
        std::filesystem::create_directories(file.parent_path(), error);
        if (error) throw Failure(file.parent_path(), "cannot be created: " + error.message());
        saveFiles({{file, content}});
    }
}

Path unpackedInCache(std::string_view folder) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    for (const auto& [name, content] : filesOf(folder)) hash.addData(name.native() + '\0' + content);
    Path target =
        trace::cacheFolder() / (std::string(folder) + "-" + hash.result().toHex().left(8).toStdString());
    unpackBundled(folder, target);
    return target;
}

}  // namespace stagescope
