#include "model/import/dftracer/reading/trace_loader.h"

#include <malloc.h>

#include <QRegularExpression>

#include "model/import/dftracer/reading/assembler.h"
#include "model/import/dftracer/reading/trace_problems.h"
#include "model/io/nesting.h"
#include "model/trace/binary.h"

namespace stagescope::dftracer {
namespace {

constexpr std::string_view summaryVersion = "stagescope summary 3";
constexpr std::uint32_t mostLinesKept = 2'000'000;

trace::Path summaryFolder() {
    return trace::cacheFolder() / "summary";
}

trace::ScanRequest requestFor(std::vector<trace::TraceFilePtr> files, Progress* progress) {
    return {.files = std::move(files),
            .wantsEvents = true,
            .makeSink = [] { return std::make_unique<ChunkCalls>(); },
            .progress = progress};
}

/// A Problem without its file, which may be named differently next time.
struct StoredProblem {
    Severity severity = Severity::Warning;
    std::int64_t line = 0;
    std::string cause, action;
    bool losesFigures = false;

    void members(auto& visit) { visit(severity, line, cause, action, losesFigures); }
};

struct LoadedTrace : Trace {
    const Calls& calls(Progress* progress) const override;

    mutable std::mutex mutex;
    mutable std::optional<Calls> keptCalls;
};

class TraceLoader {
public:
    explicit TraceLoader(const FileGroup& group) : path_(group.front()) {
        trace_->totals = std::make_shared<const CallSums>();
        try {
            trace_->files = trace::openTraces(group);
            for (const trace::Path& path : group) const trace::SystemFile readable(path);  // or it throws
            done_ = loadSummary();
        } catch (const Failure& failure) {
            giveUp(failure);
        }
    }

    [[nodiscard]] bool done() const { return done_; }
    [[nodiscard]] TracePtr result() const { return trace_; }

    void add(ChunkCalls& chunk, bool keepCalls) {
        if (done_) return;
        try {
            assembler_.add(chunk, lines_);
            if (!chunk.endsFile) return;
            const trace::IndexPtr index = trace_->files[trace_->linesBefore.size()]->index();
            trace_->linesBefore.push_back(lines_);
            if (__builtin_add_overflow(lines_, index->lines, &lines_))
                throw Failure("has more than the limit of 4,294,967,295 lines");
            if (trace_->linesBefore.size() == trace_->files.size()) finish(keepCalls);
        } catch (const Failure& failure) {
            giveUp(failure);
        }
    }

private:
    void giveUp(const Failure& failure) {
        trace_->problems = {
            {Severity::Warning, path_, 0, failure.problem().cause, "None of its figures are used", true}};
        trace_->files.clear();
        trace_->keptCalls.emplace();
        assembler_ = {};
        done_ = true;
    }

    void finish(bool keepCalls) {
        assembler_.finish();
        if (auto& processes = assembler_.catalogue.processes;
            processes.size() == 1 && processes.front().rank < 0) {
            static const QRegularExpression ranked(R"(-(\d+)-of-\d+\b)");
            const auto match = ranked.match(QString::fromStdString(path_.filename()));
            if (match.hasMatch()) processes.front().rank = match.captured(1).toLongLong();
        }
        trace_->totals = std::make_shared<const CallSums>(addUp(assembler_.catalogue, assembler_.calls));
        trace_->problems = trace_->files.front()->index()->problems(path_);
        addProblemsOfCalls(assembler_, path_, trace_->problems);
        trace_->catalogue = std::move(assembler_.catalogue);
        // Those of a large trace are read again if a page needs them, as most pages do not.
        if (keepCalls && lines_ <= mostLinesKept) trace_->keptCalls = std::move(assembler_.calls);
        assembler_ = {};
        saveSummary();
        done_ = true;
    }

    [[nodiscard]] std::string summaryKey() const {
        trace::Encoder encode;
        encode(std::string(summaryVersion));
        for (const auto& file : trace_->files) encode(file->identity());
        return std::move(encode.bytes);
    }

    [[nodiscard]] trace::Path summaryPath() const {
        return summaryFolder() / trace::cacheName(path_, trace_->files.size() > 1 ? "joined" : "sum");
    }

    void saveSummary() const {
        std::vector<StoredProblem> problems;
        for (const Problem& problem : trace_->problems)
            problems.push_back(
                {problem.severity, problem.line, problem.cause, problem.action, problem.losesFigures});
        trace::Encoder encode;
        encode(trace_->linesBefore, trace_->catalogue, *trace_->totals, problems);
        trace::CacheWriter(summaryPath(), summaryKey()).finish(std::move(encode.bytes));
    }

    bool loadSummary() {
        const auto entry = trace::CacheEntry::open(summaryPath(), summaryKey());
        if (!entry) return false;
        CallSums totals;
        std::vector<StoredProblem> problems;
        try {
            trace::Decoder{entry->table}(trace_->linesBefore, trace_->catalogue, totals, problems);
        } catch (const trace::BadCache&) {
            trace_->linesBefore.clear();
            return false;
        }
        trace_->totals = std::make_shared<const CallSums>(std::move(totals));
        for (const auto& [severity, line, cause, action, losesFigures] : problems)
            trace_->problems.push_back({severity, path_, line, cause, action, losesFigures});
        return true;
    }

    trace::Path path_;
    std::shared_ptr<LoadedTrace> trace_ = std::make_shared<LoadedTrace>();
    Assembler assembler_;
    std::uint32_t lines_ = 0;  // of the files read so far
    bool done_ = false;
};

const Calls& LoadedTrace::calls(Progress* progress) const {
    const std::lock_guard lock(mutex);
    if (keptCalls) return *keptCalls;
    // The same text gives the same ids, so these calls fit the cached catalogue.
    for (const trace::TraceFilePtr& file : files) {
        if (trace::FileIdentity::of(file->path()) != file->identity())
            throw Failure(file->path(), "has changed since it was opened; open it again");
    }
    Assembler assembler;
    for (trace::Scan scan(requestFor(files, progress)); const auto chunk = scan.next();)
        assembler.add(static_cast<ChunkCalls&>(*chunk), linesBefore[chunk->file]);
    assembler.finish();
    if (std::ranges::any_of(assembler.calls.threads,
                            [](const auto& calls) { return calls.size() > mostLinesKept; }))
        malloc_trim(0);  // the buffers of the scan
    return keptCalls.emplace(std::move(assembler.calls));
}

}  // namespace

std::vector<TracePtr> loadTraces(const std::vector<FileGroup>& groups, Progress& progress, bool keepCalls) {
    std::deque<TraceLoader> loaders;
    std::vector<TraceLoader*> unread;
    std::vector<trace::TraceFilePtr> unreadFiles;
    for (const FileGroup& group : groups) {
        if (loaders.emplace_back(group).done()) continue;
        for (const trace::TraceFilePtr& file : loaders.back().result()->files) {
            unread.push_back(&loaders.back());
            unreadFiles.push_back(file);
        }
    }
    if (!unread.empty()) {
        trace::Scan scan(requestFor(unreadFiles, &progress));
        while (const auto chunk = scan.next())
            unread[chunk->file]->add(static_cast<ChunkCalls&>(*chunk), keepCalls);
        trace::trimCache(summaryFolder());
    }
    std::vector<TracePtr> traces;
    traces.reserve(loaders.size());
    for (const TraceLoader& loader : loaders) traces.push_back(loader.result());
    return traces;
}

std::string stageOfTraceName(const trace::Path& file) {
    static const QRegularExpression pattern(
        R"(^\.?(.+?)(-\d+-of-\d+|-[0-9a-f]{16}|-\d+)?(-app|-preload|-fork)?(\.pfw)?(\.gz)?$)");
    return pattern.match(QString::fromStdString(file.filename())).captured(1).toStdString();
}

}  // namespace stagescope::dftracer
