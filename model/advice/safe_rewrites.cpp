#include "model/advice/safe_rewrites.h"

#include "model/run/spelling.h"

namespace stagescope::advice {
namespace {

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
    request.served = sources.served();
    for (Finding& finding : advice.findings) {
        if (finding.fix.isPatch() || finding.settings.empty()) continue;
        for (const std::string& site : {finding.site, finding.cause}) {
            const auto [module, line] = parseSite(site);
            const SourceFilePtr source = line > 0 ? sources.ofStage(finding.stage)->find(module) : nullptr;
            if (!source || !mayBeEdited(*source) || !source->lineNow(line)) continue;
            candidates.emplace(std::pair(source->file, *source->lineNow(line)), &finding);
            files.insert(source->file);
            for (const optimize::Setting setting : finding.settings) request.settings.*setting = true;
        }
    }
    if (files.empty()) return;
    std::ranges::copy(filesThatRan(Scope::of(run), sources), std::inserter(files, files.end()));
    request.paths.assign(files.begin(), files.end());
    try {
        Progress progress;
        for (const optimize::Remark& remark : optimize::rewrite(request, progress).remarks) {
            const auto [first, last] = candidates.equal_range({remark.file, remark.line});
            const auto isOfRemark = [&](optimize::Setting setting) {
                return optimize::Settings::switchOf(setting).key == remark.key;
            };
            for (auto entry = first; entry != last; ++entry) {
                Fix& fix = entry->second->fix;
                if (fix.isSafe() || std::ranges::none_of(entry->second->settings, isOfRemark)) continue;
                const std::string ofRule = fix.reason;
                fix = remark.fix;
                if (!ofRule.empty()) fix.reason = ofRule;
            }
        }
    } catch (const Failure& failure) {
        for (const auto& [place, finding] : candidates)
            finding->note = fmt::format("It cannot be rewritten: {}", failure.what());
    }
}

void enableSettingsOf(const Advice& advice, optimize::Settings& settings) {
    for (const Finding& finding : advice.findings) {
        if (finding.isSmall()) continue;
        for (const optimize::Setting setting : finding.settings) settings.*setting = true;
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
