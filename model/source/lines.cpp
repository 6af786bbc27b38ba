#include "model/source/lines.h"

#include <fmt/core.h>
#include <git2.h>

#include <QCryptographicHash>
#include <QtEndian>

#include "model/base/problem.h"
#include "model/base/text.h"

namespace stagescope {
namespace {

using Patch = std::unique_ptr<git_patch, decltype(&git_patch_free)>;

Patch diffOf(std::string_view before, std::string_view after, const std::string& name,
             unsigned contextLines) {
    [[maybe_unused]] static const int started = git_libgit2_init();
    git_diff_options options{};
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.context_lines = contextLines;
    options.flags = GIT_DIFF_PATIENCE | GIT_DIFF_FORCE_TEXT;
    git_patch* patch = nullptr;
    if (git_patch_from_buffers(&patch, before.data(), before.size(), name.c_str(), after.data(), after.size(),
                               name.c_str(), &options) != 0) {
        throw Failure(name, std::string("cannot be compared: ") + git_error_last()->message);
    }
    return {patch, git_patch_free};
}

std::string asText(const Fingerprint& lines) {
    std::string text;
    for (const std::uint32_t line : lines) text += fmt::format("{:x}\n", line);
    return text;
}

/// The line of each hash that occurs once; 0 for the others.
std::map<std::uint32_t, int> uniqueLines(const Fingerprint& lines) {
    std::map<std::uint32_t, int> places;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const auto [place, isNew] = places.emplace(lines[i], i + 1);
        if (!isNew) place->second = 0;
    }
    return places;
}

}  // namespace

Fingerprint fingerprintOf(std::string_view text) {
    Fingerprint hashes;
    for (const std::string_view line : sourceLines(text)) {
        const QByteArray hash = QCryptographicHash::hash(trimmed(line), QCryptographicHash::Sha256);
        hashes.push_back(qFromBigEndian<std::uint32_t>(hash.data()));
    }
    return hashes;
}

LineMap::LineMap(const Fingerprint& before, const Fingerprint& after) : linesAfter_(before.size()) {
    const std::string beforeText = asText(before);
    const std::string afterText = asText(after);
    const Patch patch = diffOf(beforeText, afterText, "source", 0);
    int line = 1;
    int shift = 0;
    for (std::size_t i = 0; i < git_patch_num_hunks(patch.get()); ++i) {
        const git_diff_hunk* hunk = nullptr;
        git_patch_get_hunk(&hunk, nullptr, patch.get(), i);
        // An empty side of a hunk is numbered by the line before it.
        const int beforeBegin = hunk->old_start + (hunk->old_lines == 0 ? 1 : 0);
        const int afterBegin = hunk->new_start + (hunk->new_lines == 0 ? 1 : 0);
        edits_.push_back(
            {beforeBegin, beforeBegin + hunk->old_lines, afterBegin, afterBegin + hunk->new_lines});
        for (; line < beforeBegin; ++line) linesAfter_[line - 1] = line + shift;
        line = edits_.back().beforeEnd;
        shift = edits_.back().afterEnd - line;
    }
    for (; line <= std::ssize(before); ++line) linesAfter_[line - 1] = line + shift;
    followMovedLines(before, after);
}

/// A diff sees a function that was moved as deleted and added again.
void LineMap::followMovedLines(const Fingerprint& before, const Fingerprint& after) {
    const auto inBefore = uniqueLines(before);
    auto inAfter = uniqueLines(after);
    for (const auto& [hash, line] : inBefore) {
        if (line != 0 && linesAfter_[line - 1] == 0) linesAfter_[line - 1] = inAfter[hash];
    }
}

std::optional<int> LineMap::after(int lineBefore) const {
    if (lineBefore < 1 || lineBefore > std::ssize(linesAfter_) || linesAfter_[lineBefore - 1] == 0) return {};
    return linesAfter_[lineBefore - 1];
}

std::string unifiedDiff(const std::string& name, std::string_view before, std::string_view after) {
    git_buf buffer{};
    git_patch_to_buf(&buffer, diffOf(before, after, name, 3).get());
    const std::string text(buffer.ptr, buffer.size);
    git_buf_dispose(&buffer);
    const std::size_t start = text.find("\n--- ");
    return start == std::string::npos ? "" : text.substr(start + 1);
}

}  // namespace stagescope
