#include "model/run/run.h"

#include <algorithm>

#include "model/base/text.h"
#include "model/run/spelling.h"
#include "model/table/units.h"

namespace stagescope {

FileStamp FileStamp::of(const Path& file) {
    std::error_code ignored;
    return {std::filesystem::file_size(file, ignored), std::filesystem::last_write_time(file, ignored)};
}

std::vector<Metric> Run::metricsOf(const Topic& topic) const {
    std::vector<Metric> found = metrics;
    std::erase_if(found, [&](const Metric& metric) { return metric.topic != &topic; });
    return found;
}

void Run::addMetrics(const std::vector<Metric>& more) {
    for (const Metric& metric : more) {
        if (std::ranges::find(metrics, metric.name(), &Metric::name) == metrics.end())
            metrics.push_back(metric);
    }
}

void Run::addStage(const std::string& stage) {
    if (std::ranges::find(stages, stage) == stages.end()) stages.push_back(stage);
}

std::string Run::title() const {
    const bool oneFile = paths.size() == 1 && !std::filesystem::is_directory(paths.front());
    return (oneFile ? paths.front() : folder()).filename().string();
}

Path Run::folder() const {
    std::error_code ignored;
    const Path first = std::filesystem::weakly_canonical(std::filesystem::absolute(paths.front()), ignored);
    return std::filesystem::is_directory(first, ignored) ? first : first.parent_path();
}

std::size_t Run::problemCount(Severity severity) const {
    return std::count_if(problems.begin(), problems.end(),
                         [&](const Problem& problem) { return problem.severity == severity; });
}

std::string Run::findStage(std::string_view name) const {
    std::string stored = asStoredName(name);
    if (std::find(stages.begin(), stages.end(), stored) != stages.end()) return stored;
    std::vector<std::string> labels;
    for (const std::string& stage : stages) {
        if (labels.emplace_back(stageLabel(stage)) == name) return stage;
    }
    throw Failure("The run has no stage " + excerpt(name) + "; its stages are " + listed(labels, 20));
}

}  // namespace stagescope
