#include "model/run/manifest/held_memory.h"

#include <QJsonObject>
#include <QStringList>

#include <algorithm>

namespace stagescope {

void HeldBytes::raiseTo(const HeldBytes& other) {
    own = std::max(own, other.own);
    mapped = std::max(mapped, other.mapped);
}

void HeldMemory::add(double from, double to, const HeldBytes& bytes) {
    constexpr double mostSteps = 256;
    if (steps.empty()) start = from;
    while (to - start >= mostSteps * stepSeconds) {
        std::vector<HeldBytes> wider((steps.size() + 1) / 2);
        for (std::size_t i = 0; i < steps.size(); ++i) wider[i / 2].raiseTo(steps[i]);
        steps = std::move(wider);
        stepSeconds *= 2;
    }
    const auto stepAt = [&](double time) {
        return static_cast<std::size_t>(std::max(0.0, time - start) / stepSeconds);
    };
    steps.resize(std::max(steps.size(), stepAt(to) + 1));
    for (std::size_t step = stepAt(from); step <= stepAt(to); ++step) steps[step].raiseTo(bytes);
    end = to;
}

std::map<double, HeldBytes> sumOverTime(const std::vector<const HeldMemory*>& all) {
    std::map<double, HeldBytes> sums;  // at first, the changes
    for (const HeldMemory* memory : all) {
        HeldBytes before;
        for (std::size_t step = 0; step <= memory->steps.size(); ++step) {
            const HeldBytes bytes = step < memory->steps.size() ? memory->steps[step] : HeldBytes();
            const double time = memory->start + static_cast<double>(step) * memory->stepSeconds;
            HeldBytes& change = sums[std::min(time, memory->end)];
            change = {change.own + bytes.own - before.own, change.mapped + bytes.mapped - before.mapped};
            before = bytes;
        }
    }
    HeldBytes sum;
    for (auto& [time, bytes] : sums) bytes = sum = {sum.own + bytes.own, sum.mapped + bytes.mapped};
    return sums;
}

// The steps are words of one text, as a list would take a line for each.
QJsonObject describe(const HeldMemory& memory) {
    QStringList own, mapped;
    for (const HeldBytes& step : memory.steps) {
        own << QString::number(static_cast<qint64>(step.own / 1024));
        mapped << QString::number(static_cast<qint64>(step.mapped / 1024));
    }
    return {{"start", memory.start},
            {"end", memory.end},
            {"step_seconds", memory.stepSeconds},
            {"own_kib", own.join(' ')},
            {"mapped_kib", mapped.join(' ')}};
}

std::optional<HeldMemory> parseHeldMemory(const QJsonValue& json) {
    HeldMemory memory{json["start"].toDouble(-1), json["step_seconds"].toDouble(), json["end"].toDouble()};
    const QStringList own = json["own_kib"].toString().split(' ');
    const QStringList mapped = json["mapped_kib"].toString().split(' ');
    if (memory.start < 0 || memory.end < memory.start || memory.stepSeconds <= 0 ||
        own.size() != mapped.size())
        return {};
    bool isSound = true;
    const auto bytesIn = [&](const QString& word) {
        bool isNumber = false;
        const qulonglong amount = word.toULongLong(&isNumber);
        isSound = isSound && isNumber && amount < 1ULL << 40U;
        return 1024 * static_cast<double>(amount);
    };
    for (qsizetype step = 0; step < own.size(); ++step)
        memory.steps.push_back({bytesIn(own[step]), bytesIn(mapped[step])});
    return isSound ? std::optional(memory) : std::nullopt;
}

}  // namespace stagescope
