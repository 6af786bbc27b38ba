#include "model/import/dftracer/reading/digest.h"

#include "model/base/words.h"

namespace stagescope::dftracer {
namespace {

/// Calls visit(process, line, hash).
void forEachHash(const Catalogue& catalogue, const Calls& calls, const auto& visit) {
    const words::Hash hashOf;
    std::vector<std::uint64_t> ofContext;
    ofContext.reserve(calls.contexts.size());
    for (const Context& context : calls.contexts) {
        ofContext.push_back(
            words::mix(hashOf(catalogue.operations[context.operation].name),
                       context.file == none ? 0 : hashOf(catalogue.definitions[context.file].hash)));
    }
    for (const std::deque<Call>& thread : calls.threads) {
        for (const Call& call : thread) {
            visit(calls.contexts[call.context].process, call.line,
                  words::mix(words::mix(call.start, call.duration), ofContext[call.context] + call.bytes));
        }
    }
}

}  // namespace

std::vector<CallsDigest> digestsOf(const Catalogue& catalogue, const Calls& calls) {
    std::vector<CallsDigest> digests(catalogue.processes.size());
    std::vector<std::uint32_t> firstLines(digests.size());
    forEachHash(catalogue, calls, [&](Id process, std::uint32_t line, std::uint64_t hash) {
        CallsDigest& digest = digests[process];
        if (digest.count++ == 0 || line < firstLines[process]) {
            firstLines[process] = line;
            digest.first = hash;
        }
        digest.all += hash;
    });
    return digests;
}

std::uint64_t hashOfFirstCalls(const Catalogue& catalogue, const Calls& calls, Id process,
                               std::uint64_t count) {
    std::vector<std::pair<std::uint32_t, std::uint64_t>> byLine;
    forEachHash(catalogue, calls, [&](Id owner, std::uint32_t line, std::uint64_t hash) {
        if (owner == process) byLine.emplace_back(line, hash);
    });
    std::sort(byLine.begin(), byLine.end());
    byLine.resize(std::min<std::uint64_t>(byLine.size(), count));
    std::uint64_t all = 0;
    for (const auto& [line, hash] : byLine) all += hash;
    return all;
}

}  // namespace stagescope::dftracer
