#include "model/table/files.h"

#include <fmt/core.h>

#include <QFile>
#include <QSaveFile>
#include <QStringDecoder>

#include <fstream>
#include <memory>

#include "model/base/problem.h"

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

/// A device or a pipe, such as /dev/stdout, must be written to and not replaced.
std::unique_ptr<QFileDevice> deviceFor(const Path& file) {
    std::error_code ignored;
    const QString name = QString::fromStdString(file.string());
    if (fs::is_other(file, ignored)) return std::make_unique<QFile>(name);
    return std::make_unique<QSaveFile>(name);
}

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
    const std::string bytes = readBytes(file, maxBytes);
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
    std::vector<std::unique_ptr<QFileDevice>> devices;
    const auto check = [&](bool done, std::size_t i) {
        if (!done)
            throw Failure(outputs[i].file, "cannot be written: " + devices[i]->errorString().toStdString());
    };
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        QFileDevice& device = *devices.emplace_back(deviceFor(outputs[i].file));
        const std::string& content = outputs[i].content;
        check(device.open(QIODevice::WriteOnly) &&
                  device.write(content.data(), content.size()) == std::ssize(content) && device.flush(),
              i);
    }
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        if (auto* file = qobject_cast<QSaveFile*>(devices[i].get())) check(file->commit(), i);
    }
}

}  // namespace stagescope
