#include "model/source/listing.h"

#include <QProcess>

#include <algorithm>

#include "model/base/text.h"
#include "model/daffodil/spelling.h"

namespace stagescope {

Listing listingOf(Sources& sources, const daffodil::Profile& profile, std::string_view site) {
    const daffodil::SiteName wanted = daffodil::parseSite(site);
    Listing listing{sources.find(wanted.module)};
    const SourceFile& source = *listing.source;
    if (!source.hasText()) return listing;

    const auto costAt = [&](NameId name) -> Listing::Cost* {
        const auto [module, recordedLine] = daffodil::parseSite(profile.name(name));
        const auto line = module == wanted.module ? source.lineNow(recordedLine) : std::nullopt;
        return line ? &listing.costs[*line] : nullptr;
    };
    for (const auto& row : profile.merged->sites) {
        if (Listing::Cost* cost = costAt(row.site)) {
            cost->seconds += row.seconds;
            cost->calls += row.calls;
        }
    }
    for (const auto& row : profile.merged->tables) {
        if (Listing::Cost* cost = costAt(row.createdAt)) cost->tables += row.tables;
    }
    for (const auto& [line, cost] : listing.costs) listing.hotLines.push_back(line);
    std::stable_sort(listing.hotLines.begin(), listing.hotLines.end(),
                     [&](int a, int b) { return listing.costs[a].seconds > listing.costs[b].seconds; });

    if (wanted.line > 0) {
        listing.line = source.lineNow(wanted.line);
    } else if (!listing.hotLines.empty()) {
        listing.line = listing.hotLines.front();
    }
    if (listing.line && source.syntax && source.isTrusted())
        listing.function = source.syntax->functionAt(*listing.line);
    return listing;
}

std::vector<std::string> editorCommand(const std::string& pattern, const Path& file, int line) {
    std::vector<std::string> arguments;
    bool namesTheFile = false;
    for (const QString& word : QProcess::splitCommand(QString::fromStdString(pattern))) {
        const bool hasFile = word.contains("{file}");
        if (hasFile && (arguments.empty() || word.contains(' ') || (arguments.back() == "-c"))) {
            throw UsageError(
                "In the editor command, {file} must be an argument for the editor, not part of a command for "
                "a shell.");
        }
        namesTheFile = namesTheFile || hasFile;
        arguments.push_back(replaced(replaced(word.toStdString(), "{line}", std::to_string(line)), "{file}",
                                     std::filesystem::absolute(file).native()));
    }
    if (!namesTheFile) throw UsageError("The editor command needs {file}, as in: code --goto {file}:{line}");
    return arguments;
}

}  // namespace stagescope
