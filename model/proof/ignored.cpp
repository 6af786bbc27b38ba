#include "model/proof/ignored.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

#include "model/record/shell_words.h"

namespace stagescope {
namespace {

bool globMatches(std::string glob, const std::string& file) {
    if (glob.starts_with("./")) glob.erase(0, 2);
    if (glob.ends_with('/')) glob.pop_back();
    return glob == file || fnmatch(glob.c_str(), file.c_str(), FNM_LEADING_DIR) == 0 ||
           fnmatch(glob.c_str(), std::filesystem::path(file).filename().c_str(), 0) == 0;
}

}  // namespace

bool Ignored::hasWhole(const std::string& file) const {
    return std::ranges::any_of(patterns,
                               [&](const std::string& pattern) { return globMatches(pattern, file); });
}

std::vector<std::string> Ignored::partsOf(const std::string& file) const {
    std::vector<std::string> parts;
    for (const std::string& pattern : patterns) {
        // Either side may have colons of its own.
        std::size_t colon = pattern.find(':');
        while (colon != std::string::npos && !globMatches(pattern.substr(0, colon), file))
            colon = pattern.find(':', colon + 1);
        if (colon != std::string::npos) parts.push_back(pattern.substr(colon + 1));
    }
    return parts;
}

std::string Ignored::optionFor(const std::string& file, const std::string& part) {
    return asShellCommand({"--ignore", part.empty() ? file : file + ":" + part}).toStdString();
}

}  // namespace stagescope
