#include "model/trace/scan.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <utility>

#include "model/base/thread_pool.h"
#include "model/trace/raw_text.h"

namespace stagescope::trace {
namespace {

/// One chunk on its way through a scan.
struct Task {
    WorkItem item;
    bool endsFile = false;
    std::uint64_t weight = 0;  // its share of the file's size, for progress
    IndexPtr index;            // null in a first pass, which fills in the four below
    Chunk chunk;
    std::string checkpoint;
    Index findings;
    Buffer buffer;

    std::unique_ptr<ChunkSink> sink;
    std::exception_ptr error;
};

/// Takes one chunk's lines through the parser, the statistics, the query and into the sink.
void feed(Task& task, const Chunk& chunk, const ScanRequest& request) {
    thread_local EventParser parser;
    const bool firstPass = !task.index;
    const Query* query = task.item.verdict == Query::Verdict::All ? nullptr : request.query.get();
    const bool onlyEvents = request.wantsEvents || request.query;
    const bool mustParse =
        firstPass || request.wantsEvents || query || (onlyEvents && chunk.statistics.events != chunk.lines);
    std::optional<StatisticsBuilder> statistics;
    if (firstPass) statistics.emplace();

    const Range& range = task.item.range;
    const std::string_view text(task.buffer.get(), chunk.linesEnd);
    Line line{{}, chunk.firstLine};
    std::size_t recordEnd = 0;  // past the line's end only if a raw line end has split the record
    for (std::size_t at = chunk.linesBegin; at < text.size(); at += line.text.size(), ++line.number) {
        const std::size_t end = std::min(text.find('\n', at), text.size());
        line.text = text.substr(at, end - at + 1);
        if (line.number > range.lastLine || chunk.offset + at >= range.endByte) break;
        if (line.number < range.firstLine || chunk.offset + at < range.beginByte) continue;
        if (at < recordEnd) {
            if (!onlyEvents) task.sink->add(line, nullptr);
            continue;
        }
        const bool isPlain = !mustParse || line.text.ends_with("}\n");
        const Line record{isPlain ? line.text : firstRecord(text.substr(at)), line.number};
        recordEnd = at + record.text.size();
        if (!firstPass && query && !query->mayMatchLine(record.text)) continue;

        using Result = EventParser::Result;
        const bool tooLong = end - at > maxLineBytes;
        const Result result = tooLong     ? Result::Unreadable
                              : mustParse ? parser.parsePadded(record.text)
                                          : Result::Event;
        if (firstPass && result == Result::Event) statistics->add(parser.event());
        if (firstPass && result == Result::Unreadable &&
            ++task.findings.unreadableLines <= Index::badLinesListed) {
            task.findings.badLines.push_back({line.number, tooLong});
        }
        if (onlyEvents ? result != Result::Event || (query && !query->matches(parser.event())) : tooLong)
            continue;
        task.sink->add(onlyEvents ? record : line, request.wantsEvents ? &parser.event() : nullptr);
    }
    if (firstPass) task.chunk.statistics = statistics->finish();
}

}  // namespace

class Scan::Engine : public std::enable_shared_from_this<Engine> {
public:
    explicit Engine(ScanRequest request) : request_(std::move(request)) {
        std::size_t chunkBytes = 0;
        for (const TraceFilePtr& file : request_.files) chunkBytes = std::max(chunkBytes, file->chunkBytes());
        buffers_ = std::make_shared<BufferPool>(chunkBytes);
        if (request_.range != Range()) {
            ensureIndexes(request_.files, request_.progress);
            plan(planWork(request_.files, request_.range, request_.query.get()));
            nextFile_ = request_.files.size();
        } else if (request_.progress) {
            for (const TraceFilePtr& file : request_.files) request_.progress->expect(file->identity().size);
        }
    }

    std::unique_ptr<ChunkSink> next() {
        std::unique_lock lock(mutex_);
        while (!finished_.contains(delivered_)) {
            if (exhausted_ && delivered_ == issued_) return nullptr;
            recruit();
            // The caller works too, so a scan gets on even when every thread of the pool is taken.
            if (!work(lock)) changed_.wait(lock);
        }
        Task task = std::move(finished_.extract(delivered_++).mapped());
        recruit();
        lock.unlock();
        if (task.error) std::rethrow_exception(task.error);
        if (!task.index) addToIndex(task);
        if (request_.progress) request_.progress->advance(task.weight);
        return std::move(task.sink);
    }

    /// Returns once no thread is using the request, whose sinks may refer to the caller's data.
    void stop() {
        std::unique_lock lock(mutex_);
        exhausted_ = true;
        changed_.wait(lock, [this] { return working_ == 0; });
        writer_.reset();
        if (wroteToCache_) trimCache(defaultIndexFolder());
    }

private:
    [[nodiscard]] bool hasRoom() const {
        return !exhausted_ && issued_ - delivered_ < ThreadPool::shared().size() + 1;
    }

    void recruit() {
        for (; hasRoom() && helpers_ + 1 < std::max<std::size_t>(2, ThreadPool::shared().size());
             ++helpers_) {
            ThreadPool::shared().post([self = shared_from_this()] {
                std::unique_lock lock(self->mutex_);
                while (self->hasRoom()) {
                    if (!self->work(lock)) self->changed_.wait(lock);
                }
                --self->helpers_;
            });
        }
    }

    /// Does one task if it can be started now. Taking tasks, which in a first pass means inflating, is done
    /// by one thread at a time; all the rest is parallel.
    bool work(std::unique_lock<std::mutex>& lock) {
        if (taking_ || !hasRoom()) return false;
        taking_ = true;
        ++working_;
        lock.unlock();
        Task task;
        bool taken = true;
        guarded(task, [&] { taken = take(task); });
        lock.lock();
        taking_ = false;
        exhausted_ = exhausted_ || !taken || task.error;
        if (taken) {
            const std::uint64_t ticket = issued_++;
            changed_.notify_all();
            lock.unlock();
            if (!task.error) guarded(task, [&] { process(task); });
            lock.lock();
            finished_.emplace(ticket, std::move(task));
        }
        --working_;
        changed_.notify_all();
        return true;
    }

    static void guarded(Task& task, const auto& step) {
        try {
            step();
        } catch (...) {
            task.error = std::current_exception();
        }
    }

    void plan(const std::vector<WorkItem>& items) { planned_.assign(items.rbegin(), items.rend()); }

    bool take(Task& task) {
        while (planned_.empty() && !chunker_) {
            if (nextFile_ == request_.files.size()) return false;
            const TraceFilePtr& file = request_.files[nextFile_++];
            if (!file->index()) {
                chunker_ = file->startReading();
                break;
            }
            plan(planWork({file}, {}, request_.query.get()));
            for (WorkItem& item : planned_) item.file = nextFile_ - 1;
        }
        if (chunker_) return takeFirstTime(task);
        task.item = planned_.back();
        planned_.pop_back();
        task.endsFile = planned_.empty() || planned_.back().file != task.item.file;
        const TraceFile& file = *request_.files[task.item.file];
        task.index = file.index();
        task.weight = file.identity().size / task.index->chunks.size();
        return true;
    }

    bool takeFirstTime(Task& task) {
        const Inflater& inflater = chunker_->inflater();
        const std::uint64_t before = inflater.position();
        task.item.file = nextFile_ - 1;
        task.checkpoint = chunker_->checkpoint();
        task.buffer = buffers_->take();
        task.chunk = chunker_->next(task.buffer.get());
        task.weight = inflater.position() - before;
        task.endsFile = chunker_->atEnd();
        if (!task.endsFile) return true;
        task.findings = {.gzip = inflater.isGzip(),
                         .members = static_cast<std::uint64_t>(inflater.members()),
                         .cut = chunker_->wasCut(),
                         .faults = inflater.faults()};
        chunker_.reset();
        return true;
    }

    void process(Task& task) const {
        const Chunk& chunk = task.index ? task.index->chunks[task.item.chunk] : task.chunk;
        if (task.index) {
            task.buffer = buffers_->take();
            request_.files[task.item.file]->readChunk(*task.index, chunk, task.buffer.get());
        } else {
            task.chunk.checksum = checksum({task.buffer.get(), chunk.size});
        }
        const auto within = [&](std::uint64_t byte) {
            return std::clamp(byte, chunk.offset, chunk.offset + chunk.size) - chunk.offset;
        };
        const Range& range = task.item.range;
        task.sink = request_.makeSink();
        task.sink->file = task.item.file;
        task.sink->endsFile = task.endsFile;
        task.sink->bytes = {task.buffer.get() + within(range.beginByte),
                            task.buffer.get() + within(std::max(range.beginByte, range.endByte))};
        feed(task, chunk, request_);
        task.sink->buffer = std::move(task.buffer);
        task.sink->finish();
    }

    void addToIndex(Task& task) {
        TraceFile& file = *request_.files[task.item.file];
        if (!writer_) writer_ = file.startIndex();
        task.chunk.checkpointOffset = writer_->append(task.checkpoint);
        task.chunk.checkpointSize = task.checkpoint.size();
        Index& index = building_;
        index.lines += task.chunk.lines;
        index.bytes += task.chunk.size;
        index.events += task.chunk.statistics.events;
        index.unreadableLines += task.findings.unreadableLines;
        index.badLines.insert(index.badLines.end(), task.findings.badLines.begin(),
                              task.findings.badLines.end());
        index.badLines.resize(std::min(index.badLines.size(), Index::badLinesListed));
        index.chunks.push_back(std::move(task.chunk));
        if (!task.endsFile) return;
        index.gzip = task.findings.gzip;
        index.members = task.findings.members;
        index.cut = task.findings.cut;
        index.faults = std::move(task.findings.faults);
        file.finishIndex(std::exchange(building_, {}), *std::exchange(writer_, nullptr));
        wroteToCache_ = wroteToCache_ || file.indexPath().parent_path() == defaultIndexFolder();
    }

    const ScanRequest request_;
    std::shared_ptr<BufferPool> buffers_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::map<std::uint64_t, Task> finished_;  // by ticket
    std::uint64_t issued_ = 0, delivered_ = 0;
    std::size_t helpers_ = 0, working_ = 0;
    bool taking_ = false, exhausted_ = false;

    // Used by the one thread that is taking a task.
    std::size_t nextFile_ = 0;
    std::vector<WorkItem> planned_;  // the next one last
    std::unique_ptr<Chunker> chunker_;

    // Used by the caller.
    Index building_;
    std::unique_ptr<CacheWriter> writer_;
    bool wroteToCache_ = false;
};

Scan::Scan(ScanRequest request) : engine_(std::make_shared<Engine>(std::move(request))) {}

Scan::~Scan() {
    engine_->stop();
}

std::unique_ptr<ChunkSink> Scan::next() {
    return engine_->next();
}

void ensureIndexes(const std::vector<TraceFilePtr>& files, Progress* progress) {
    ScanRequest request{.files = files, .progress = progress};
    std::erase_if(request.files, [](const TraceFilePtr& file) { return file->index() != nullptr; });
    if (request.files.empty()) return;
    for (Scan scan(std::move(request)); scan.next();) {
    }
}

}  // namespace stagescope::trace
