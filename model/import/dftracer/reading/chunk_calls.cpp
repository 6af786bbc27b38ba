#include "model/import/dftracer/reading/chunk_calls.h"

#include <fcntl.h>
#include <unistd.h>

#include "model/import/dftracer/reading/outcome.h"

namespace stagescope::dftracer {
namespace {

using trace::Event;
using trace::Slot;
using trace::Value;

/// A trace may give one of the first four as a number, from 1.
enum class Phase { Complete, Counter, Aggregate, Metadata, Other };

Phase phaseOf(const Value& ph) {
    if (ph.isNumber())
        return ph.integer() >= 1 && ph.integer() <= 4 ? static_cast<Phase>(ph.integer() - 1) : Phase::Other;
    const std::string_view text = ph.text();
    if (text == "X" || !ph) return Phase::Complete;
    if (text == "M") return Phase::Metadata;
    return text == "C" ? Phase::Counter : Phase::Other;
}

std::int64_t nanosecondsIn(std::string_view unit) {
    if (unit == "NS") return 1;
    if (unit == "MS") return 1'000'000;
    return unit == "SEC" ? 1'000'000'000 : 1000;
}

/// In 2.0 the number of calls is `count`, unless a read's own argument of that name has replaced it.
std::int64_t callsOfAggregate(const Event& event) {
    if (!event.arg("dft_cnt") && event.arg("count_sum")) return 0;
    const Value count = event.arg("dft_cnt") ? event.arg("dft_cnt") : event.arg("count");
    return std::max<std::int64_t>(0, integerOf(count).value_or(0));
}

/// Either is possible where the event has no flags.
void noteAccess(const Event& event, Context& context) {
    const auto access = integerOf(event.arg("flags")).value_or(O_RDWR) & O_ACCMODE;
    context.opensToRead = access != O_WRONLY;
    context.opensToWrite = access != O_RDONLY;
}

}  // namespace

void ChunkCalls::add(const trace::Line& line, const Event* event) {
    Phase phase = phaseOf((*event)[Slot::Ph]);
    // Version 2.0 wrote aggregates as counters, with a duration that true counters lack.
    if (phase == Phase::Counter && (event->arg("dur_sum") || event->arg("dur"))) phase = Phase::Aggregate;
    if (phase == Phase::Metadata) addMetadata(line, *event);
    if (phase != Phase::Complete && phase != Phase::Aggregate) return;
    if (!addCall(line, *event, phase == Phase::Aggregate) && unusable++ == 0) firstUnusable = line.number;
}

void ChunkCalls::addMetadata(const trace::Line& line, const Event& event) {
    const std::string_view kind = event[Slot::Name].text();
    const Value name = event.arg("name");
    const Value value = event.arg("value");
    if (kind == "FH" || kind == "HH" || kind == "SH") {
        definitions.push_back(
            {kind.front(), value.display(), name.display(), static_cast<std::uint32_t>(line.number)});
        if (kind != "FH") return;
        const auto key = fileKeys_(definitions.back().hash);
        definitionOfKey_.resize(fileKeys_.names.size());
        definitionOfKey_[key] = definitions.size() - 1;
    } else if (kind == "PR" && name.text() == "rank" && integerOf(value)) {
        ranks.emplace_back(event[Slot::Pid].integer(), *integerOf(value));
    } else if (kind == "CM" && name.text() == "time_metric") {
        nanosecondsPerUnit = nanosecondsIn(value.text());
    }
}

Id ChunkCalls::threadOf(const Event& event) {
    const std::int64_t pid = event[Slot::Pid].integer();
    const std::int64_t tid = event[Slot::Tid].integer();
    // Pids repeat across hosts, which matters once traces have been merged into one file.
    const Value& hash = event[Slot::Hhash];
    const Value name = hash ? Value() : event.arg("hostname");
    const Value& host = hash ? hash : name;
    const std::uint64_t ofHost = host.isNumber() ? host.bits() : words::Hash()(host.text());
    const std::uint64_t key = words::mix(words::mix(pid, tid), ofHost);
    if (latestThread_ != none && threads[latestThread_].key == key) return latestThread_;
    const auto [known, isNew] = threadIds_.try_emplace(key, threads.size());
    if (isNew) threads.push_back({pid, tid, host ? host.display() : "", static_cast<bool>(hash), key});
    return latestThread_ = known->second;
}

Id ChunkCalls::operationOf(const Event& event) {
    const Id id = operationIds_({{categories_(event[Slot::Cat].text()), names_(event[Slot::Name].text())}},
                                operations.size());
    if (id == operations.size()) {
        operations.push_back(Operation::named(event[Slot::Cat].text(), event[Slot::Name].text()));
        opensFile_.push_back(operations.back().opensFile());
    }
    return id;
}

/// Early versions write a hash as a number, which is spelled out only when it is first met.
Id ChunkCalls::keyOfHash(const Value& hash) {
    if (hash.kind() == Value::Kind::Text) return fileKeys_(hash.text());
    const bool isWhole =
        hash.kind() == Value::Kind::Unsigned || (hash.kind() == Value::Kind::Integer && hash.integer() >= 0);
    if (!isWhole) return fileKeys_(hash.display());
    const auto [known, isNew] = keysOfNumbers_.try_emplace(hash.bits());
    if (isNew) known.value() = fileKeys_(hash.display());
    return known->second;
}

Id ChunkCalls::fileOf(const Event& event) {
    const Value& hash = event[Slot::Fhash];
    const Value plainName = hash ? Value() : event.arg("fname");
    if (!hash && !plainName) return none;
    const Id key = hash ? keyOfHash(hash) : fileKeys_("=" + plainName.display());
    if (key == definitionOfKey_.size()) {
        definitionOfKey_.push_back(definitions.size());
        definitions.push_back({'F', std::string(fileKeys_.latest), hash ? "" : plainName.display()});
    }
    return definitionOfKey_[key];
}

bool ChunkCalls::addCall(const trace::Line& line, const Event& event, bool aggregate) {
    if (!event[Slot::Ts].isNumber() || event[Slot::Name].kind() != Value::Kind::Text) return false;
    const std::int64_t start = event[Slot::Ts].integer();
    std::int64_t duration = event[Slot::Dur].integer();
    const Id thread = threadOf(event);
    if (event[Slot::Cat].text() == "dftracer") {
        threads[thread].marks.push_back(start);
        threads[thread].started = threads[thread].started || event[Slot::Name].text() == "start";
        threads[thread].ended = threads[thread].ended || event[Slot::Name].text() == "end";
        if (const Value folder = event.arg("cwd")) startFolder = folder.display();
        return true;
    }
    Context context{thread, operationOf(event), fileOf(event)};
    const Operation& operation = operations[context.operation];
    if (aggregate) {
        context.count = callsOfAggregate(event);
        duration = sumOf(event, "dur", context.count).value_or(-1);
        context.longest =
            std::max<std::int64_t>(0, integerOf(event.arg("dur_max")).value_or(event[Slot::Dur].integer()));
    }
    if (duration < 0 || (!aggregate && !event[Slot::Dur].isNumber())) return false;

    const Outcome outcome =
        aggregate ? outcomeOfAggregate(operation, event, context.count) : outcomeOfCall(operation, event);
    // Assembler::add deals with false starts, as only it knows the unit. In nanoseconds their duration does
    // not fit a Call, and so cannot get that far.
    if (start == 0 && duration > Call::longest) duration = 0;
    if (duration > Call::longest || outcome.bytes > Call::mostBytes) return false;
    context.failures = outcome.failures;
    context.size = outcome.size;
    context.result = outcome.result;
    if (opensFile_[context.operation]) noteAccess(event, context);
    if (operation.copies) {
        const Value descriptor = event.arg(operation.kind == Kind::Write ? "in_fd" : "fd_out");
        context.otherEndIsStandard = integerOf(descriptor).value_or(0) <= STDERR_FILENO;
    }
    Id id = contexts.size();
    if (!aggregate) id = contextIds_({{thread, context.operation, context.file, context.variant()}}, id);
    if (id == contexts.size()) contexts.push_back(context);
    if (calls.empty()) calls.reserve(bytes.size() / 160);  // about the length of a line
    calls.emplace_back(start, duration, std::max<std::int64_t>(outcome.bytes, -1), id,
                       static_cast<std::uint32_t>(line.number));
    return true;
}

}  // namespace stagescope::dftracer
