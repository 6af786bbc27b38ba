#include "model/record/watch/named_outputs.h"

#include <fnmatch.h>
#include <glob.h>
#include <sys/stat.h>

#include <algorithm>

#include "model/base/text.h"
#include "model/run/manifest/manifest.h"

namespace stagescope {

namespace fs = std::filesystem;

NamedOutputs::NamedOutputs(const std::vector<std::string>& patterns) {
    for (const std::string& pattern : patterns) {
        const std::size_t stars = pattern.find("**");
        const std::string start = stars == std::string::npos
                                      ? pattern
                                      : (Path(pattern.substr(0, stars)).parent_path() / ".").string();
        std::string ending = stars == std::string::npos ? "*" : pattern.substr(stars);
        if (ending.find('{') != std::string::npos)  // which fnmatch spells otherwise
            ending = replaced(replaced(replaced(ending, "{", "@("), ",", "|"), "}", ")");
        glob_t matches{};
        glob(start.c_str(), GLOB_BRACE | GLOB_TILDE, nullptr, &matches);
        std::error_code ignored;
        for (std::size_t i = 0; i < matches.gl_pathc; ++i)
            places_.push_back({fs::canonical(matches.gl_pathv[i], ignored), ending});
        globfree(&matches);
    }
}

bool NamedOutputs::has(const Path& file) const {
    if (file.extension() == ".pyc" || file.native().find(recorderMark) != std::string::npos) return false;
    return std::ranges::any_of(places_, [&](const Place& place) {
        return (file == place.top || file.native().starts_with((place.top / "").native())) &&
               fnmatch(place.ending.c_str(), file.c_str(), FNM_EXTMATCH) == 0;
    });
}

std::vector<Path> NamedOutputs::changedSince(double time) const {
    std::vector<Path> files;
    const auto add = [&](const Path& file) {
        struct stat status{};
        if (lstat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return;
        const double changed =
            static_cast<double>(status.st_ctim.tv_sec) + static_cast<double>(status.st_ctim.tv_nsec) / 1e9;
        if (changed >= time && file.filename() != manifestName && has(file)) files.push_back(file);
    };
    for (const Place& place : places_) {
        add(place.top);
        std::error_code error;
        for (fs::recursive_directory_iterator
                 entry(place.top, fs::directory_options::skip_permission_denied, error),
             end;
             !error && entry != end; entry.increment(error))
            add(entry->path());
    }
    return files;
}

}  // namespace stagescope
