#include "model/import/speedscope/writer.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "model/base/text.h"
#include "model/import/speedscope/reader.h"

namespace stagescope::speedscope {
namespace {

/// Call stacks come first, as the other metrics cover only some calls; then times.
Metric chosenMetric(const Scope& scope, const std::string& name) {
    std::vector<Metric> metrics = scope.run->metrics;
    std::erase_if(metrics, [&](const Metric& metric) { return !scope.costs().total(metric.name()); });
    if (metrics.empty()) throw Failure(scope.run->paths.front(), "has no calls to export");
    std::ranges::stable_sort(metrics, {}, [](const Metric& metric) {
        return std::pair(metric.topic != &topics::stacks, metric.column.unit != Unit::Seconds);
    });
    std::vector<std::string> names;
    for (const Metric& metric : metrics) {
        if (name.empty() || name == metric.name()) return metric;
        names.push_back(metric.name());
    }
    throw UsageError("The run's calls have no metric " + excerpt(name) + "; they have " + listed(names) +
                     ".");
}

QJsonObject asJson(const Costs::Frame& frame) {
    // A Daffodil profile knows neither the function nor the file of a line.
    std::string file(frame.file);
    if (file.empty() && !frame.module.empty()) {
        const bool isFileName = frame.module.ends_with(".py") || frame.module.starts_with('<');
        file = isFileName ? std::string(frame.module) : replaced(frame.module, ".", "/") + ".py";
    }
    QJsonObject json{
        {"name", QString::fromUtf8(frame.function.empty() ? frame.site() : std::string(frame.function))}};
    if (!file.empty()) json["file"] = QString::fromUtf8(file);
    if (!frame.module.empty()) json["module"] = QString::fromUtf8(frame.module);
    if (frame.kind != Costs::FrameKind::OwnCode) json["library"] = true;
    if (frame.line > 0) json["line"] = frame.line;
    if (frame.firstLine > 0) json["first_line"] = frame.firstLine;
    if (frame.firstColumn > 0) json["first_column"] = frame.firstColumn;
    return json;
}

const char* nameOf(Unit unit) {
    switch (unit) {
        case Unit::Seconds: return "seconds";
        case Unit::Bytes: return "bytes";
        default: return "none";
    }
}

/// `shared` gathers the frames of all the stages.
QJsonObject profileOf(const Scope& stage, const Metric& metric, Costs& shared) {
    const Costs& costs = stage.costs();
    const Costs::Amounts amounts = costs.ownAmounts(metric.name());
    QJsonArray samples;
    QJsonArray weights;
    for (Costs::Id path = 0; path < amounts.size(); ++path) {
        if (!amounts[path]) continue;
        QVariantList stack;
        for (Costs::Id step = path; step != Costs::none; step = costs.paths()[step].caller)
            stack.prepend(shared.frameId(costs.frameOf(step)));
        samples.append(QJsonArray::fromVariantList(stack));
        weights.append(*amounts[path]);
    }
    const auto name = stage.run->names.find(*stage.selection.stage);
    const std::string status = statusOf(name ? caveatsOfStage(stage.run->caveats, *name) : Caveats());
    return {{"type", "sampled"},
            {"name", QString::fromUtf8(*stage.selection.stage)},
            {"unit", nameOf(metric.column.unit)},
            {"startValue", 0},
            {"endValue", costs.total(metric.name()).value_or(0)},
            {"samples", samples},
            {"weights", weights},
            {"status", QString::fromStdString(status)},
            {"sampled", metric.column.sampled}};
}

}  // namespace

std::string writeFile(const Scope& scope, const std::string& metric) {
    const Metric chosen = chosenMetric(scope, metric);
    Costs shared;
    QJsonArray profiles;
    for (const Scope& stage : scope.eachStage()) {
        // A stage without the metric gets an empty profile, so that it is seen to be missing.
        profiles.append(profileOf(stage, chosen, shared));
    }
    QJsonArray frames;
    for (const Costs::Frame& frame : shared.frames()) frames.append(asJson(frame));
    const QJsonObject top{{"$schema", "https://www.speedscope.app/file-format-schema.json"},
                          {"exporter", QString::fromUtf8(ourExporter)},
                          {"name", QString::fromUtf8(scope.run->title() + ": " + chosen.column.title)},
                          {"shared", QJsonObject{{"frames", frames}}},
                          {"profiles", profiles}};
    return QJsonDocument(top).toJson(QJsonDocument::Compact).toStdString() + "\n";
}

}  // namespace stagescope::speedscope
