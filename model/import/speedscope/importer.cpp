#include "model/import/speedscope/importer.h"

#include <QCryptographicHash>
#include <QRegularExpression>

#include <fstream>

#include "model/import/speedscope/collapsed.h"
#include "model/import/speedscope/reader.h"
#include "model/run/spelling.h"

namespace stagescope::speedscope {
namespace {

bool hasUsualName(const Path& file) {
    static const QRegularExpression name(R"(\.(speedscope\.json|pyisession)(\.gz)?$)");
    return name.match(QString::fromStdString(file)).hasMatch() || hasCollapsedName(file);
}

/// The writers of speedscope's format put the address of its schema at the start.
bool holdsStacks(const Path& file) {
    std::error_code ignored;
    if (!is_regular_file(file, ignored)) return false;
    std::string start(bytesToRecognise, '\0');
    start.resize(std::ifstream(file).read(start.data(), std::ssize(start)).gcount());
    const auto has = [&](const char* mark) { return start.substr(0, 4096).find(mark) != std::string::npos; };
    return has("speedscope.app") || (has("\"start_time\"") && has("\"sample_count\"")) ||
           looksCollapsed(start);
}

std::string stageOfName(const Path& file) {
    static const QRegularExpression endings(
        R"((\.speedscope)?(\.(json|pyisession|collapsed|folded|txt))?(\.gz)?$)");
    return asStoredName(QString::fromStdString(file.filename()).remove(endings).toStdString());
}

struct ReadFile {
    FileStamp stamp;
    QByteArray digest;
    Content content;
};
using ReadFiles = std::map<Path, ReadFile>;

ReadFile readIfChanged(const Path& file, const ReadFiles* earlier) {
    const FileStamp stamp = FileStamp::of(file);
    if (earlier && earlier->contains(file) && earlier->at(file).stamp == stamp) return earlier->at(file);
    const std::string json = readText(file, maxFileBytes);
    return {stamp, QCryptographicHash::hash(json, QCryptographicHash::Sha256),
            readContent(json, file, stageOfName(file))};
}

ReadFiles readAll(Loading& loading) {
    ReadFiles files;
    loading.progress.expect(loading.files.size());
    for (const Path& file : loading.files) {
        try {
            files[file] = readIfChanged(file, std::any_cast<ReadFiles>(&loading.memo));
        } catch (const Failure& failure) {
            loading.run.problems.emplace_back(failure.problem()).action = "None of its figures are used";
            loading.run.inputs.push_back(file);
        }
        loading.progress.advance(1);
    }
    return files;
}

void load(Loading& loading) {
    Run& run = loading.run;
    const ReadFiles files = readAll(loading);
    const bool hasOriginals =
        !run.figures.empty() || !loading.tableCalls.empty() ||
        std::ranges::any_of(files, [](const auto& file) { return !file.second.content.isOurExport; });
    std::map<QByteArray, Path> counted;
    std::map<std::string, int> uses;  // of each file name
    std::map<std::string, bool> isSampled;
    std::vector<ProcessStacks> processes;
    for (const Path& path : loading.files) {
        if (!files.contains(path)) continue;
        const ReadFile& file = files.at(path);
        if (file.content.isOurExport && hasOriginals) {
            run.problems.push_back(
                {Severity::Note, path, 0, "is an export, beside figures that it may repeat", "Left out"});
            continue;
        }
        run.inputs.push_back(path);
        if (const auto [first, isNew] = counted.try_emplace(file.digest, path); !isNew) {
            run.problems.push_back(
                {Severity::Note, path, 0, "is a copy of " + first->second.filename().string(), "Left out"});
            continue;
        }
        if (file.content.lacksShortCalls) {
            run.problems.push_back(
                {Severity::Warning, path, 0,
                 "lacks each call that took under 1 % of the whole, however often it was made",
                 "That time is given to the callers. To keep them, write a *.pyisession with pyinstrument -r "
                 "session"});
        }
        if (file.content.mixesLibrariesWithOwnCode) {
            run.problems.push_back({Severity::Warning, path, 0,
                                    "has no whole paths, and its script is not found beside it",
                                    "Libraries are listed with your own code. To tell them apart, put it in "
                                    "the script's folder"});
        }
        std::string source = asValidUtf8(path.filename());
        if (const int use = ++uses[source]; use > 1) source += " (" + std::to_string(use) + ")";
        for (const ProcessStacks& process : file.content.processes)
            processes.emplace_back(process).source = source;
        for (const auto& [metric, sampled] : file.content.isSampled) isSampled[metric] |= sampled;
    }
    std::vector<Metric> metrics;
    for (const Metric& metric : importer().metrics) {
        if (isSampled.contains(metric.name()))
            metrics.push_back(isSampled[metric.name()] ? metric.asSampled() : metric);
    }
    addStacks(run, processes, metrics);
    loading.memo = files;
}

}  // namespace

const Importer& importer() {
    static const Importer stacks{
        .files = "call stacks (*.speedscope.json, *.pyisession, *.collapsed)",
        .patterns = "*.json *.speedscope.json.gz *.pyisession *.collapsed *.folded collapsed_*.txt",
        .metrics = {metrics::stackSeconds(), metrics::stackBytes(), metrics::samples()},
        .isSupplement = true,
        .hasUsualName = hasUsualName,
        .recognises = holdsStacks,
        .load = load};
    return stacks;
}

}  // namespace stagescope::speedscope
