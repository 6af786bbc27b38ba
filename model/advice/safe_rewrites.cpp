#include "model/advice/safe_rewrites.h"

#include "model/run/spelling.h"

namespace stagescope::advice {
namespace {

/// Its key is lines of optimizations.yaml.
std::vector<std::string_view> keysOf(const Finding& finding) {
    std::vector<std::string_view> keys;
    for (const std::string_view line : split(finding.key, '\n')) {
        if (!line.empty()) keys.push_back(line.substr(0, line.find(':')));
    }
    return keys;
}

bool mayBeEdited(const SourceFile& source) {
    const auto isOfPackages = [](const Path& part) {
        return part == "site-packages" || part == "dist-packages";
    };
    return source.isTrusted() && source.syntax &&
           std::none_of(source.file.begin(), source.file.end(), isOfPackages);
}

}  // namespace

void markSafeRewrites(Advice& advice, const RunPtr& run, Sources& sources) {
    std::multimap<std::pair<Path, int>, Finding*> candidates;
    std::set<Path> files;
    optimize::Request request;
    for (Finding& finding : advice.findings) {
        if (finding.patch || finding.key.empty()) continue;
        for (const std::string& site : {finding.site, finding.cause}) {
            const auto [module, line] = parseSite(site);
            const SourceFilePtr source = line > 0 ? sources.ofStage(finding.stage)->find(module) : nullptr;
            if (!source || !mayBeEdited(*source) || !source->lineNow(line)) continue;
            candidates.emplace(std::pair(source->file, *source->lineNow(line)), &finding);
            files.insert(source->file);
            for (const std::string_view key : keysOf(finding)) request.settings.enable(key);
        }
    }
    if (files.empty()) return;
    std::ranges::copy(filesThatRan(Scope::of(run), sources), std::inserter(files, files.end()));
    request.paths.assign(files.begin(), files.end());
    try {
        Progress progress;
        for (const optimize::Remark& remark : optimize::rewrite(request, progress).remarks) {
            const auto [first, last] = candidates.equal_range({remark.file, remark.line});
            for (auto entry = first; entry != last && remark.applied; ++entry) {
                if (std::ranges::count(keysOf(*entry->second), remark.key) > 0)
                    entry->second->fix = Fix::Rewrite;
            }
        }
    } catch (const Failure& failure) {
        for (const auto& [place, finding] : candidates)
            finding->note = fmt::format("It cannot be rewritten: {}", failure.what());
    }
}

void enableSettingsOf(const Advice& advice, optimize::Settings& settings) {
    for (const Finding& finding : advice.findings) {
        if (finding.isSmall) continue;
        for (const std::string_view key : keysOf(finding)) settings.enable(key);
    }
}

std::vector<Path> filesThatRan(const Scope& scope, Sources& sources) {
    std::set<std::string_view> modules;
    for (const Costs::Frame& frame : scope.costs().frames()) {
        if (frame.kind == Costs::FrameKind::OwnCode) modules.insert(frame.module);
    }
    std::vector<Path> files;
    for (const std::string_view module : modules) {
        if (const SourceFilePtr source = sources.find(module); mayBeEdited(*source))
            files.push_back(source->file);
    }
    return files;
}

}  // namespace stagescope::advice
