#include "model/import/dftracer/reading/assembler.h"

#include <algorithm>

#include "model/base/thread_pool.h"
#include "model/import/dftracer/reading/copies.h"
#include "model/import/dftracer/reading/digest.h"
#include "model/run/manifest/manifest.h"

namespace stagescope::dftracer {
namespace {

void sortByEnd(std::deque<Call>& calls) {
    // DFTracer writes a call when it ends, and that order settles ties best.
    if (std::ranges::is_sorted(calls, {}, &Call::end)) return;
    const auto comesFirst = [](const Call& a, const Call& b) {
        return std::tuple(a.end(), a.duration == 0, b.start, a.line) <
               std::tuple(b.end(), b.duration == 0, a.start, b.line);
    };
    // As a rule only a few are out of place, and not far, so they are moved back one by one.
    std::ptrdiff_t movesLeft = 4 * std::ssize(calls);
    for (auto call = std::next(calls.begin()); call != calls.end(); ++call) {
        for (auto place = call; place != calls.begin() && comesFirst(*place, *std::prev(place)); --place) {
            if (--movesLeft < 0) return std::sort(calls.begin(), calls.end(), comesFirst);
            std::iter_swap(place, std::prev(place));
        }
    }
}

}  // namespace

std::int64_t Assembler::inNanoseconds(std::int64_t time, std::int64_t most) const {
    std::int64_t result = 0;
    if (__builtin_mul_overflow(time, catalogue.nanosecondsPerUnit, &result) || result > most ||
        result < -most) {
        throw Failure("A time of " + std::to_string(time) + " is out of range for the trace's unit");
    }
    return result;
}

std::vector<Id> Assembler::adoptDefinitions(std::vector<Definition>& definitions) {
    std::vector<Id> ids;
    for (Definition& definition : definitions) {
        const auto [latest, isNew] =
            latest_.try_emplace({definition.kind, definition.hash}, catalogue.definitions.size());
        const bool redefines =
            !isNew && definition.line != 0 && catalogue.definitions[latest->second].name != definition.name;
        if (isNew || redefines) {
            latest->second = catalogue.definitions.size();
            catalogue.definitions.push_back(std::move(definition));
        }
        ids.push_back(latest->second);
    }
    return ids;
}

Id Assembler::processOf(const ChunkCalls::Thread& thread) {
    const auto defined = thread.hostIsHash ? latest_.find({'H', thread.host}) : latest_.end();
    const std::string host =
        defined != latest_.end() ? catalogue.definitions[defined->second].name : thread.host;
    // Some events of a process name no host.
    for (auto known = processIds_.lower_bound({thread.pid, ""});
         known != processIds_.end() && known->first.first == thread.pid; ++known) {
        std::string& knownHost = catalogue.processes[known->second].host;
        if (knownHost.empty()) knownHost = host;
        if (host.empty() || knownHost == host) return known->second;
    }
    catalogue.processes.push_back({.pid = thread.pid, .host = host});
    spansOffCalendar_.emplace_back();
    return processIds_[{thread.pid, host}] = catalogue.processes.size() - 1;
}

void Assembler::cover(Id process, const Interval& time) {
    Interval& span =
        isCalendarTime(time.begin) ? catalogue.processes[process].span : spansOffCalendar_[process];
    span.cover(time);
}

void Assembler::add(ChunkCalls& chunk, std::uint32_t linesBefore) {
    for (Definition& definition : chunk.definitions) {
        if (definition.line != 0) definition.line += linesBefore;
    }
    catalogue.nanosecondsPerUnit = chunk.nanosecondsPerUnit.value_or(catalogue.nanosecondsPerUnit);
    if (catalogue.startFolder.empty()) catalogue.startFolder = chunk.startFolder;
    ranks_.insert(chunk.ranks.begin(), chunk.ranks.end());
    if (unusable == 0) firstUnusable = chunk.firstUnusable;
    unusable += chunk.unusable;
    const std::vector<Id> files = adoptDefinitions(chunk.definitions);

    std::vector<Id> operations;
    for (Operation& operation : chunk.operations) {
        const auto [known, isNew] =
            operationIds_.try_emplace({operation.category, operation.name}, catalogue.operations.size());
        if (isNew) catalogue.operations.push_back(std::move(operation));
        operations.push_back(known->second);
    }
    std::vector<std::pair<Id, Id>> threads;  // each one's process and its place in `calls`
    for (const ChunkCalls::Thread& thread : chunk.threads) {
        const Id process = processOf(thread);
        threads.emplace_back(process,
                             threadIds_.try_emplace({process, thread.tid}, threadIds_.size()).first->second);
        for (const std::int64_t mark : thread.marks)
            cover(process, {inNanoseconds(mark), inNanoseconds(mark)});
        TracedProcess& known = catalogue.processes[process];
        known.started = known.started || thread.started;
        known.ended = known.ended || thread.ended;
    }
    calls.threads.resize(threadIds_.size());

    std::vector<Id> contexts;
    for (Context context : chunk.contexts) {
        context.process = threads[context.process].first;
        context.operation = operations[context.operation];
        if (context.file != none) context.file = files[context.file];
        Id id = calls.contexts.size();
        if (context.isAggregate()) {
            context.longest = inNanoseconds(context.longest);
        } else {
            id = contextIds_
                     .try_emplace({{context.process, context.operation, context.file, context.variant()}}, id)
                     .first->second;
        }
        TracedProcess& process = catalogue.processes[context.process];
        const Kind kind = catalogue.operations[context.operation].kind;
        process.hasIo = process.hasIo || isIo(kind);
        process.hasFunctions = process.hasFunctions || kind == Kind::Application;
        if (id == calls.contexts.size()) calls.contexts.push_back(context);
        contexts.push_back(id);
    }
    for (const Call& local : chunk.calls) {
        const Context& context = chunk.contexts[local.context];
        const auto [process, thread] = threads[context.process];
        const std::int64_t start = inNanoseconds(local.start);
        // A false start is one that DFTracer left at 0, so that the call seems to have lasted since 1970.
        const bool hasFalseStart = !isCalendarTime(start) && isCalendarTime(inNanoseconds(local.duration));
        const std::int64_t duration = hasFalseStart ? 0 : inNanoseconds(local.duration, Call::longest);
        // Made in place: changing or copying bit fields just after they were stored would stall.
        calls.threads[thread].emplace_back(start, duration, local.bytes, contexts[local.context],
                                           local.line + linesBefore);
        // An aggregate is stamped with the start of its interval, which may be before its process's.
        if (!context.isAggregate() || catalogue.processes[process].span == Interval())
            cover(process, {start, start + duration});
    }
}

/// The recorder's helper thread does nothing but save profiles; other threads only touch its scratch files.
void Assembler::removeRecordersCalls() {
    std::vector<bool> isOurs;
    isOurs.reserve(calls.contexts.size());
    for (const Context& context : calls.contexts) {
        isOurs.push_back(context.file != none &&
                         catalogue.definitions[context.file].name.find(recorderMark) != std::string::npos);
    }
    if (std::none_of(isOurs.begin(), isOurs.end(), std::identity())) return;
    for (const auto& [thread, place] : threadIds_) {
        std::deque<Call>& list = calls.threads[place];
        const auto savesProfile = [&](const Call& call) {
            return isOurs[call.context] && catalogue.definitions[calls.contexts[call.context].file].name.find(
                                               "/." + std::string(recorderMark)) != std::string::npos;
        };
        const bool isHelper = thread.second != catalogue.processes[thread.first].pid &&
                              std::any_of(list.begin(), list.end(), savesProfile);
        std::erase_if(list, [&](const Call& call) { return isHelper || isOurs[call.context]; });
    }
}

/// DFTracer sometimes leaves a start at 0 among times of the calendar. Such a call counts, but like an
/// aggregate it has no place among the others.
void Assembler::setUntimedCallsApart() {
    const auto hasSpan = [](const TracedProcess& process) { return process.span != Interval(); };
    if (std::none_of(catalogue.processes.begin(), catalogue.processes.end(), hasSpan)) {
        for (Id id = 0; id < catalogue.processes.size(); ++id)
            catalogue.processes[id].span = spansOffCalendar_[id];
        return;
    }
    for (const auto& [thread, place] : threadIds_) {
        if (spansOffCalendar_[thread.first] == Interval()) continue;
        for (Call& call : calls.threads[place]) {
            if (isCalendarTime(call.start)) continue;
            ++untimed;
            firstUntimed = std::min(firstUntimed, call.line);
            Context context = calls.contexts[call.context];
            if (context.isAggregate()) continue;
            context.longest = call.duration;
            call.context = calls.contexts.size();
            calls.contexts.push_back(context);
        }
    }
}

void Assembler::finish() {
    removeRecordersCalls();
    setUntimedCallsApart();
    nameOtherEndsOfCopies(catalogue, calls);
    const std::vector<CallsDigest> digests = digestsOf(catalogue, calls);
    for (Id id = 0; id < digests.size(); ++id) catalogue.processes[id].digest = digests[id];
    for (TracedProcess& process : catalogue.processes) {
        if (ranks_.contains(process.pid)) process.rank = ranks_[process.pid];
    }
    ThreadPool::shared().forEach(calls.threads.size(), [&](std::size_t i) { sortByEnd(calls.threads[i]); });
}

}  // namespace stagescope::dftracer
