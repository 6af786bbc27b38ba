#include "model/record/file_stamps.h"

#include <sys/stat.h>

#include "model/base/problem.h"
#include "model/record/watch/digest.h"

namespace stagescope {
namespace {

InputStamp stampOf(const Path& file) {
    struct stat status{};
    if (stat(file.c_str(), &status) != 0) return {};
    return {status.st_size, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec};
}

std::string digestOf(const Path& file) try { return Digest::ofFile(file).sha256; } catch (const Failure&) {
    return {};
}

}  // namespace

bool InputStamp::hasChanged(const Path& file) const {
    const InputStamp now = stampOf(file);
    return now.bytes != bytes || (now.modified != modified && (sha256.empty() || digestOf(file) != sha256));
}

std::map<Path, InputStamp> stampsOf(const std::vector<SeenInput>& inputs) {
    std::int64_t bytesLeft = 256 << 20;
    std::map<Path, InputStamp> stamps;
    for (const SeenInput& input : inputs) {
        if (!input.note.wasRead) continue;
        InputStamp& stamp = stamps[input.path] = stampOf(input.path);
        if (stamp.bytes > bytesLeft) continue;
        bytesLeft -= stamp.bytes;
        stamp.sha256 = digestOf(input.path);
    }
    return stamps;
}

}  // namespace stagescope
