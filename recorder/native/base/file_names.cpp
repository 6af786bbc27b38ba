#include "base/file_names.h"

#include <algorithm>
#include <vector>

namespace recorder {
namespace {

using Steps = std::vector<std::string>;

// std::filesystem would bring the C++ library's locales into every recorded process.
Steps stepsOf(const std::string& path) {
    Steps steps;
    for (std::size_t begin = 0, end = 0; begin < path.size(); begin = end + 1) {
        end = std::min(path.find('/', begin), path.size());
        const std::string step = path.substr(begin, end - begin);
        if (step == ".." && !steps.empty()) steps.pop_back();
        if (!step.empty() && step != "." && step != "..") steps.push_back(step);
    }
    return steps;
}

std::string withoutSecrets(std::string url, std::size_t host) {
    // A password may hold any character, so everything up to the last "@" goes. If that one is in the query,
    // no part of the address is certain.
    const std::size_t query = url.find_first_of("?#;", host);
    const std::size_t at = url.rfind('@');
    if (at != std::string::npos && query < at) return url.substr(0, host) + "(withheld)";
    url.erase(std::min(query, url.size()));
    return at != std::string::npos && at >= host ? url.erase(host, at + 1 - host) : url;
}

bool isInstalled(const std::string& file) {
    return file.find("/site-packages/") != std::string::npos ||
           file.find("/dist-packages/") != std::string::npos ||
           file.find("/stagescope_recorder/") != std::string::npos;
}

}  // namespace

bool startsWith(const std::string& text, const std::string& start) {
    return text.compare(0, start.size(), start) == 0;
}

bool endsWith(const std::string& text, const std::string& end) {
    return text.size() >= end.size() && text.compare(text.size() - end.size(), end.size(), end) == 0;
}

bool isOfStandardLibrary(const std::string& file, const std::string& standardLibrary) {
    return startsWith(file, "<frozen ") || (startsWith(file, standardLibrary + "/") && !isInstalled(file));
}

bool isOfLibrary(const std::string& file, const std::string& standardLibrary) {
    return isInstalled(file) || isOfStandardLibrary(file, standardLibrary);
}

bool isUrl(const std::string& text) {
    const std::size_t end = text.find("://");
    const auto mayBeInScheme = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '+' ||
               c == ':';
    };
    return end != std::string::npos && end > 0 &&
           std::all_of(text.begin(), text.begin() + static_cast<std::ptrdiff_t>(end), mayBeInScheme);
}

std::string relativePath(const std::string& path, const std::string& base) {
    const Steps to = stepsOf(path);
    const Steps from = stepsOf(base);
    auto [down, up] = std::mismatch(to.begin(), to.end(), from.begin(), from.end());
    std::string relative;
    for (; up != from.end(); ++up) relative += "../";
    for (; down != to.end(); ++down) relative += *down + "/";
    return relative.empty() ? "." : relative.substr(0, relative.size() - 1);
}

std::string dataFileName(const std::string& given, const std::string& workingFolder,
                         const std::string& root) {
    if (const std::size_t scheme = given.find("://"); scheme != std::string::npos)
        return withoutSecrets(given, scheme + 3);
    const std::string path = given.front() == '/' ? given : workingFolder + "/" + given;
    const std::string relative = relativePath(path, root);
    const bool staysAbsolute = given.front() == '/' && relative.compare(0, 3, "../") == 0;
    return staysAbsolute ? "/" + relativePath(path, "/") : relative;
}

}  // namespace recorder
