// Turns the events of one chunk into calls, so that chunks can be read in parallel.
#pragma once

#include "model/base/names.h"
#include "model/io/summary.h"
#include "model/trace/scan.h"

namespace stagescope::dftracer {

using namespace io;

/// The calls of one chunk. It cannot know what earlier chunks defined, so its ids are its own, and its times
/// are as the trace gives them, in a unit that an earlier chunk may have set.
class ChunkCalls : public trace::ChunkSink {
public:
    void add(const trace::Line& line, const trace::Event* event) override;
    void finish() override { buffer.reset(); }

    struct Thread {
        std::int64_t pid = 0, tid = 0;
        std::string host;  // a hash, or for old versions the name
        bool hostIsHash = false;
        std::uint64_t key = 0;
        std::vector<std::int64_t> marks;  // the times of DFTracer's own events
        bool started = false, ended = false;
    };

    std::vector<Operation> operations;
    std::vector<Definition> definitions;
    std::vector<Thread> threads;
    std::vector<Context> contexts;  // with a thread in the place of the process
    std::vector<Call> calls;
    std::vector<std::pair<std::int64_t, std::int64_t>> ranks;  // by pid
    std::string startFolder;
    std::optional<std::int64_t> nanosecondsPerUnit;
    std::int64_t unusable = 0;  // events with no name, time or duration that makes sense
    std::uint64_t firstUnusable = 0;

private:
    void addMetadata(const trace::Line& line, const trace::Event& event);
    bool addCall(const trace::Line& line, const trace::Event& event, bool aggregate);
    Id threadOf(const trace::Event& event);
    Id operationOf(const trace::Event& event);
    Id keyOfHash(const trace::Value& hash);
    Id fileOf(const trace::Event& event);

    /// Interns text, with a short cut for the same text twice running, which is the usual case.
    struct Keys {
        Names names;
        std::string_view latest;
        Id latestId = none;

        Id operator()(std::string_view text) {
            if (latestId != none && words::Equal()(text, latest)) return latestId;
            const NameId id = names.intern(text);
            latest = names[id];
            return latestId = static_cast<Id>(id);
        }
    };

    /// The same for a map from ids.
    struct Ids {
        IdKeyMap<Id> known;
        IdKey latest;
        Id latestId = none;

        Id operator()(const IdKey& key, Id ifNew) {
            if (latestId != none && key == latest) return latestId;
            latest = key;
            return latestId = known.try_emplace(key, ifNew).first->second;
        }
    };

    /// The map uses only the low bits, which a trace's numbers may share.
    struct OfNumber {
        std::size_t operator()(std::uint64_t number) const { return words::mix(number, 1); }
    };

    Keys categories_, names_, fileKeys_;
    Ids operationIds_, contextIds_;
    Id latestThread_ = none;
    std::vector<bool> opensFile_;  // for each operation
    std::vector<Id> definitionOfKey_;
    tsl::robin_map<std::uint64_t, Id> threadIds_;
    tsl::robin_map<std::uint64_t, Id, OfNumber> keysOfNumbers_;
};

}  // namespace stagescope::dftracer
