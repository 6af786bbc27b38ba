#include "model/record/watch/printed.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace stagescope {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::string_view firstLineOf(std::string_view text) {
    const std::size_t end = text.find('\n');
    return end == none ? text : text.substr(0, end + 1);
}

/// What a terminal is left showing, unless that is the last state of one of tqdm's bars.
std::string_view withoutProgress(std::string_view line) {
    static const RE2 bar(R"(\[\d[\d:]+(<[\d:?]+)?, *[\d.?]+[^\],]*/[^\]]*\] *\r?\n?$)", RE2::Latin1);
    const std::size_t lastReturn = line.substr(0, line.size() - (line.ends_with("\r\n") ? 2 : 0)).rfind('\r');
    // A value can have a carriage return in it, as a quoted cell or a line from Windows does.
    const bool isRedrawn = lastReturn == 0 || line.find('\r') != lastReturn;
    if (lastReturn == none || !isRedrawn || std::ranges::count(line.substr(0, lastReturn), '"') % 2 == 1)
        return line;
    const std::string_view shown = line.substr(lastReturn + 1);
    const bool isBlank = shown.find_first_not_of(" \r\n") == none;
    return isBlank || RE2::PartialMatch({shown.data(), shown.size()}, bar) ? "" : shown;
}

class WarningFinder {
public:
    explicit WarningFinder(const std::vector<std::string>& warnings) {
        for (const std::string& warning : warnings) {
            if (!warning.empty()) byFirstLine_.emplace(firstLineOf(warning), warning);
        }
    }

    /// The part of the text that is a warning which starts in its first line. It may follow other words.
    [[nodiscard]] std::string_view firstIn(std::string_view text) const {
        const std::string_view line = firstLineOf(text);
        const std::size_t latestStart = line.rfind("Warning: ") == none ? 0 : line.rfind("Warning: ");
        for (std::size_t start = 0; start <= latestStart && !byFirstLine_.empty(); ++start) {
            std::size_t longest = 0;
            for (auto [one, end] = byFirstLine_.equal_range(line.substr(start)); one != end; ++one) {
                if (text.substr(start).starts_with(one->second))
                    longest = std::max(longest, one->second.size());
            }
            if (longest > 0) return text.substr(start, longest);
        }
        return {};
    }

private:
    std::multimap<std::string_view, std::string_view> byFirstLine_;
};

}  // namespace

void writeResults(std::string_view printed, const std::vector<std::string>& warnings, std::ostream& results) {
    const bool isText = printed.find('\0') == none;
    const WarningFinder finder(warnings);
    std::string interrupted;  // the start of a line into which a warning was printed
    while (!printed.empty()) {
        if (const std::string_view warning = finder.firstIn(printed); !warning.empty()) {
            interrupted.append(printed.begin(), warning.begin());
            printed.remove_prefix(warning.data() + warning.size() - printed.data());
            continue;
        }
        const std::string_view rest = firstLineOf(printed);
        const std::string_view line = interrupted.empty() ? rest : interrupted.append(rest);
        results << (isText ? withoutProgress(line) : line);
        printed.remove_prefix(rest.size());
        interrupted.clear();
    }
    results << interrupted;
}

}  // namespace stagescope
