#include "model/record/processes/process_files.h"

#include <fstream>

namespace stagescope {

Path folderOfProcess(pid_t process) {
    return "/proc/" + std::to_string(process);
}

std::vector<std::string> wordsIn(const Path& file, char separator) {
    std::vector<std::string> words;
    std::ifstream stream(file);
    for (std::string word; std::getline(stream, word, separator);) words.push_back(word);
    return words;
}

std::chrono::nanoseconds timeOn(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// See recorder/native/announcements.cpp.
std::optional<std::string> stageAnnouncedBy(pid_t process, const Path& scratch) {
    const std::vector<std::string> lines = wordsIn(scratch / ("stage-of-" + std::to_string(process)), '\n');
    return lines.empty() ? std::nullopt : std::optional(lines.front().substr(1));
}

}  // namespace stagescope
