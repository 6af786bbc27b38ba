#include "model/import/recording/reader.h"

#include <fmt/core.h>

#include "model/import/recording/json.h"
#include "model/run/interval.h"
#include "model/run/metric.h"
#include "model/run/spelling.h"

namespace stagescope::recording {
namespace {

using Id = Costs::Id;

constexpr std::size_t deepestStack = 4096;

/// Sums are kept as real numbers, which are exact up to this.
std::int64_t amountOf(const Json& value) {
    constexpr std::int64_t largest = std::int64_t{1} << 53U;
    if (value.count() > largest) value.refuse("is past the limit of 2^53");
    return value.count();
}

std::int64_t amountOrZero(const Json& value) {
    return value.isNull() ? 0 : amountOf(value);
}

std::string nameOf(const Json& value) {
    return asStoredName(value.isNull() ? "" : value.text());
}

class ProcessReader {
public:
    ProcessReader(const Path& file, const ModuleRenames& renames) : renames_(renames) {
        process_.file = file;
    }

    RecordedProcess read(const Json& json) && {
        readLife(json);
        root_ =
            (std::filesystem::absolute(process_.file).parent_path() / json["root"].text()).lexically_normal();
        json["functions"].forEach([&](const Json& function) { readFunction(function); });
        json["paths"].forEach([&](const Json& path) { readPath(path); });
        json["origins"].forEach([&](const Json& origin) {
            process_.origins.push_back({pathAt(origin.at(0)).id, nameOf(origin.at(1))});
        });
        json["calls"].forEach([&](const Json& calls) { readCalls(calls); });
        json["samples"].forEach([&](const Json& sample) { readSample(sample); });
        readMemory(json["memory"]);
        return std::move(process_);
    }

private:
    struct Function {
        std::string module, name, file;
        bool isOwn;
    };

    /// With what holds of any of its frames.
    struct KnownPath {
        Id id = Costs::none;
        std::size_t depth = 0;
        bool hasOwnCode = false, isImport = false, isRecorders = false;
    };

    void readLife(const Json& json) {
        process_.id = json["id"].text();
        if (process_.id.empty()) json["id"].refuse("is empty");
        process_.stage = asStoredName(json["stage"].text());
        process_.host = nameOf(json["host"]);
        process_.pid = json["pid"].count();
        process_.python = nameOf(json["python"]);
        using State = RecordedProcess::State;
        const std::string_view state = json["state"].text();
        process_.state = state == "ended" ? State::Ended : state == "failed" ? State::Failed : State::Running;
        process_.start = inSeconds(json["start_ns"].count());
        process_.end = inSeconds(json["end_ns"].count());
        process_.seconds = inSeconds(json["ns"].count());
        process_.cpuSeconds = inSeconds(json["cpu_ns"].count());
    }

    void readFunction(const Json& json) {
        Function function{nameOf(json.at(0)), nameOf(json.at(1)), "", json.at(2).truth()};
        if (!json.at(3).isNull()) function.file = (root_ / json.at(3).text()).lexically_normal();
        if (const auto renamed = renames_.find({process_.stage, function.module}); renamed != renames_.end())
            function.module = renamed->second;
        functions_.push_back(std::move(function));
    }

    void readPath(const Json& json) {
        KnownPath path = json.at(0).isNull() ? KnownPath() : pathAt(json.at(0));
        if (++path.depth > deepestStack) json.refuse("is deeper than the limit of 4,096 frames");
        const Function& function = functions_[json.at(1).index(functions_.size())];
        const auto line = static_cast<int>(json.at(2).index(std::numeric_limits<int>::max()));
        const auto kind = function.isOwn ? Costs::FrameKind::OwnCode : Costs::FrameKind::Library;
        Costs& costs = process_.costs;
        path.id =
            costs.pathId(path.id, costs.frameId({function.module, function.name, function.file, line, kind}));
        path.hasOwnCode = path.hasOwnCode || function.isOwn;
        path.isImport = path.isImport || function.module.starts_with("importlib._bootstrap");
        path.isRecorders = path.isRecorders || function.module.starts_with("stagescope_recorder") ||
 function.module == "<stagescope_recorder>";
        paths_.push_back(path);
    }

    [[nodiscard]] const KnownPath& pathAt(const Json& index) const {
        return paths_[index.index(paths_.size())];
    }
    [[nodiscard]] std::size_t originAt(const Json& index) const {
        return index.index(process_.origins.size());
    }

    void readCalls(const Json& json) {
        RecordedProcess::Calls calls{.path = pathAt(json["path"]).id,
                                     .library = nameOf(json["library"]),
                                     .method = asStoredName(json["method"].text()),
                                     .read = nameOf(json["read"]),
                                     .wrote = nameOf(json["wrote"]),
                                     .calls = amountOf(json["calls"]),
                                     .rows = json["rows"].count(),
                                     .mostRows = amountOf(json["max_rows"]),
                                     .tables = amountOrZero(json["tables"]),
                                     .raised = amountOrZero(json["raised"]),
                                     .seconds = inSeconds(json["ns"].count())};
        if (!json["on"].isNull()) calls.on = originAt(json["on"]);
        json["took"].forEach([&](const Json& origin) { calls.took.push_back(originAt(origin)); });
        process_.calls.push_back(std::move(calls));
    }

    void readSample(const Json& json) {
        enum Activity { Working, Waiting, Recording, Activities };
        const KnownPath& path = pathAt(json.at(1));
        const std::size_t activity = json.at(2).index(Activities);
        const double seconds = inSeconds(json.at(4).count());
        RecordedProcess::Times& times = process_.times ? *process_.times : process_.times.emplace();
        // Pools and servers keep threads that do nothing but wait for work.
        if (activity == Waiting && !json.at(3).truth() && !path.hasOwnCode) return;
        double& kind = activity == Recording || path.isRecorders ? times.recording
                       : path.isImport                           ? times.importing
                       : activity == Waiting                     ? times.waiting
                                                                 : times.working;
        kind += seconds;
        process_.costs.add(metrics::stackSeconds().name(), path.id, seconds);
        process_.costs.add(metrics::waitingSeconds().name(), path.id, &kind == &times.waiting ? seconds : 0);
        process_.costs.add(metrics::raisedBytes().name(), path.id, 0);
    }

    void readMemory(const Json& json) {
        if (json.isNull()) return;
        process_.peakBytes = amountOf(json["peak_bytes"]);
        json["raised"].forEach([&](const Json& raised) {
            process_.costs.add(metrics::raisedBytes().name(), pathAt(raised.at(0)).id,
                               static_cast<double>(amountOf(raised.at(1))));
        });
        json["alive"].forEach([&](const Json& alive) {
            process_.aliveAtPeak.push_back(
                {originAt(alive.at(0)), amountOf(alive.at(1)), amountOf(alive.at(2)), amountOf(alive.at(3))});
        });
    }

    const ModuleRenames& renames_;
    RecordedProcess process_;
    Path root_;
    std::vector<Function> functions_;
    std::vector<KnownPath> paths_;
};

}  // namespace

Content readContent(const std::string& json, const Path& file, const ModuleRenames& renames) {
    simdjson::dom::parser parser;
    const Json top = Json::parse(parser, json, file);
    if (top["format"].isNull() || top["format"].text() != formatName)
        top.refuse("is not a recording of Stagescope's");
    if (top["version"].count() != version)
        top.refuse(fmt::format("has version {}, so it needs a later Stagescope", top["version"].count()));
    Content content;
    top["gaps"].forEach(
        [&](const Json& gap) { content.gaps.push_back({nameOf(gap["stage"]), nameOf(gap["cause"])}); });
    top["processes"].forEach([&](const Json& process) {
        content.processes.push_back(
            std::make_shared<const RecordedProcess>(ProcessReader(file, renames).read(process)));
    });
    return content;
}

}  // namespace stagescope::recording
