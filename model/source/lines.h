// Splits source files into lines, and follows lines across edits.
#pragma once

#include <optional>

#include "model/python/source_lines.h"
#include "model/run/manifest/manifest.h"

namespace stagescope {

inline constexpr std::uintmax_t maxSourceBytes = 16U << 20U;

/// The space around a line is not part of its hash, so a line that was only indented still matches.
Fingerprint fingerprintOf(std::string_view text);

/// Where the lines of one version of a file are in another. Lines count from 1.
class LineMap {
public:
    LineMap(const Fingerprint& before, const Fingerprint& after);

    /// None if the line was edited or deleted.
    [[nodiscard]] std::optional<int> after(int lineBefore) const;

    /// A run of lines that was replaced by another; each range is half-open.
    struct Edit {
        int beforeBegin, beforeEnd, afterBegin, afterEnd;
    };
    [[nodiscard]] const std::vector<Edit>& edits() const { return edits_; }

private:
    void followMovedLines(const Fingerprint& before, const Fingerprint& after);

    std::vector<int> linesAfter_;  // 0 for none
    std::vector<Edit> edits_;
};

/// A unified diff of one file; empty if the two are equal.
std::string unifiedDiff(const std::string& name, std::string_view before, std::string_view after);

}  // namespace stagescope
