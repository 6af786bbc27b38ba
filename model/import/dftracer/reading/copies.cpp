#include "model/import/dftracer/reading/copies.h"

#include <map>

#include "model/base/names.h"

namespace stagescope::dftracer {
namespace {

/// The files that one process has open. DFTracer does not say whether an open succeeded, so one counts only
/// once the file has been used, or while it is the latest of its kind.
class OpenFiles {
public:
    void follow(const Operation& operation, const Context& context) {
        if (context.file == none || context.failures > 0) return;
        if (operation.opensFile()) {
            unproven_[context.file] = &context;
            if (context.opensToRead) latestToRead_ = context.file;
            if (context.opensToWrite) latestToWrite_ = context.file;
            return;
        }
        // Calls that take a path have no result in the trace, and those that take a descriptor mostly do.
        if (context.result != Evidence::Given && !operation.closesFile()) return;
        if (const auto opened = unproven_.extract(context.file))
            proven_.emplace(context.file, opened.mapped());
        if (const auto open = proven_.find(context.file); open != proven_.end() && operation.closesFile())
            proven_.erase(open);
    }

    /// None unless exactly one file other than `named` is open for that.
    [[nodiscard]] Id onlyOther(Id named, bool toRead) const {
        constexpr std::size_t mostExamined = 64;
        if (proven_.size() > mostExamined) return none;
        const Id latest = toRead ? latestToRead_ : latestToWrite_;
        Id found = latest != named && unproven_.contains(latest) ? latest : none;
        for (const auto& [file, opening] : proven_) {
            if (file == named || file == found || !(toRead ? opening->opensToRead : opening->opensToWrite))
                continue;
            if (found != none) return none;
            found = file;
        }
        return found;
    }

private:
    std::map<Id, const Context*> unproven_;
    std::multimap<Id, const Context*> proven_;
    Id latestToRead_ = none, latestToWrite_ = none;
};

}  // namespace

void nameOtherEndsOfCopies(const Catalogue& catalogue, Calls& calls) {
    const auto& operations = catalogue.operations;
    if (std::none_of(operations.begin(), operations.end(), [](const Operation& one) { return one.copies; }))
        return;
    std::vector<Call*> inOrder;
    for (std::deque<Call>& thread : calls.threads) {
        for (Call& call : thread) {
            if (!calls.contexts[call.context].isAggregate()) inOrder.push_back(&call);
        }
    }
    std::sort(inOrder.begin(), inOrder.end(), [](const Call* a, const Call* b) { return a->line < b->line; });

    const std::vector<Context> contexts = calls.contexts;  // the original grows meanwhile
    std::vector<OpenFiles> openFiles(catalogue.processes.size());
    IdKeyMap<Id> withOtherFile;
    for (Call* call : inOrder) {
        const Context& context = contexts[call->context];
        const Operation& operation = operations[context.operation];
        openFiles[context.process].follow(operation, context);
        if (!operation.copies || context.otherEndIsStandard) continue;
        const Id other = openFiles[context.process].onlyOther(context.file, operation.kind == Kind::Write);
        const auto [known, isNew] =
            withOtherFile.try_emplace({{call->context, other}}, calls.contexts.size());
        if (isNew) calls.contexts.emplace_back(context).otherFile = other;
        call->context = known->second;
    }
}

}  // namespace stagescope::dftracer
