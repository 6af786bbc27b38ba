#include "model/run/costs.h"

#include <fmt/core.h>

namespace stagescope {

std::string Costs::Frame::site() const {
    return line > 0 ? fmt::format("{}:{}", module, line) : std::string(module);
}

Costs::Id Costs::frameId(const Frame& frame) {
    const NameId module = names_.intern(frame.module);
    const NameId function = names_.intern(frame.function);
    const NameId atColumn = frame.firstColumn > 0
                                ? names_.intern(fmt::format("{}\n{}", frame.function, frame.firstColumn))
                                : function;
    const IdKey key{{static_cast<Id>(module), static_cast<Id>(atColumn), static_cast<Id>(frame.line),
                     static_cast<Id>(frame.firstLine) * 4 + static_cast<Id>(frame.kind)}};
    const auto [known, isNew] = frameIds_.try_emplace(key, frames_.size());
    if (isNew)
        frames_.push_back({names_[module], names_[function], names_[names_.intern(frame.file)], frame.line,
                           frame.kind, frame.firstLine, frame.firstColumn});
    return known->second;
}

Costs::Id Costs::pathId(Id caller, Id frame) {
    const auto [known, isNew] = pathIds_.try_emplace({{caller, frame}}, paths_.size());
    if (isNew) paths_.push_back({caller, frame});
    return known->second;
}

Costs::Amounts& Costs::amountsToAddTo(const std::string& metric) {
    Amounts& amounts = amounts_[metric];
    amounts.resize(paths_.size());
    return amounts;
}

void Costs::add(const std::string& metric, Id path, double amount) {
    addTo(amountsToAddTo(metric)[path], amount);
}

void Costs::addTables(const TableOrigin& origin) {
    origins_.push_back({origin.path, names_[names_.intern(origin.how)], origin.tables});
}

std::vector<Costs::Id> Costs::addPathsOf(const Costs& other) {
    std::vector<Id> frames;
    frames.reserve(other.frames_.size());
    for (const Frame& frame : other.frames_) frames.push_back(frameId(frame));
    std::vector<Id> paths;
    paths.reserve(other.paths_.size());
    for (const auto& [caller, frame] : other.paths_)
        paths.push_back(pathId(caller == none ? none : paths[caller], frames[frame]));
    return paths;
}

void Costs::addAll(const Costs& other) {
    const std::vector<Id> paths = addPathsOf(other);
    for (const auto& [metric, theirs] : other.amounts_) {
        Amounts& ours = amountsToAddTo(metric);
        for (Id path = 0; path < theirs.size(); ++path) addTo(ours[paths[path]], theirs[path]);
    }
    for (const TableOrigin& origin : other.origins_)
        addTables({paths[origin.path], origin.how, origin.tables});
}

Costs::Amounts Costs::ownAmounts(const std::string& metric) const {
    Amounts amounts = amounts_.contains(metric) ? amounts_.at(metric) : Amounts();
    amounts.resize(paths_.size());
    return amounts;
}

Costs::Amounts Costs::wholeAmounts(const std::string& metric) const {
    Amounts amounts = ownAmounts(metric);
    for (std::size_t path = paths_.size(); path-- > 0;) {
        if (paths_[path].caller != none) addTo(amounts[paths_[path].caller], amounts[path]);
    }
    return amounts;
}

std::optional<double> Costs::total(const std::string& metric) const {
    std::optional<double> sum;
    for (const std::optional<double>& amount : ownAmounts(metric)) addTo(sum, amount);
    return sum;
}

}  // namespace stagescope
