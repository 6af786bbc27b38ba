#include "model/record/watch/venue.h"

namespace stagescope {

namespace fs = std::filesystem;

Path Venue::newFolder() {
    Path folder = folder_ / std::to_string(++folders_);
    fs::create_directories(folder);
    return folder;
}

Path Venue::resolved(const Path& path) {
    std::error_code error;
    const Path canonical = fs::weakly_canonical(path, error);
    return error ? path.lexically_normal() : canonical;
}

std::vector<std::string> Venue::namesIn(const Path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
        names.push_back(entry->path().filename());
    return names;
}

}  // namespace stagescope
