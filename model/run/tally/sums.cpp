#include "model/run/tally/sums.h"

#include "model/base/thread_pool.h"

namespace stagescope::tally {
namespace {

/// Adds rows into a vector, one row for each combination of names.
template <class Row>
class Adder {
public:
    explicit Adder(std::vector<Row>& sums) : sums_(sums) {}

    void add(const Row& row) {
        const auto [place, isNew] = places_.try_emplace(row.key(), sums_.size());
        if (isNew) {
            sums_.push_back(row);
        } else {
            sums_[place->second].add(row);
        }
    }

private:
    std::vector<Row>& sums_;
    NameKeyMap<std::uint32_t> places_;
};

template <>
class Adder<ProcessRow> {
public:
    explicit Adder(std::vector<ProcessRow>& all) : all_(all) {}
    void add(const ProcessRow& process) { all_.push_back(process); }

private:
    std::vector<ProcessRow>& all_;
};

/// Runs work(member) for the five sections at once; they share nothing.
void forAllSectionsAtOnce(const auto& work) {
    const std::array<std::function<void()>, 5> jobs = {
        [&] { work(&Totals::sites); }, [&] { work(&Totals::tables); }, [&] { work(&Totals::ops); },
        [&] { work(&Totals::methods); }, [&] { work(&Totals::processes); }};
    ThreadPool::shared().forEach(jobs.size(), [&](std::size_t i) { jobs[i](); });
}

}  // namespace

Totals combineByStage(std::span<const Totals* const> parts, const StageFilter& counts) {
    Totals sum;
    forAllSectionsAtOnce([&](auto section) {
        Adder adder(sum.*section);
        for (const Totals* part : parts) {
            std::optional<NameId> stage;
            bool stageCounts = false;
            for (const auto& row : part->*section) {
                if (row.stage != stage) stageCounts = counts(*part, stage.emplace(row.stage));
                if (stageCounts) adder.add(row);
            }
        }
    });
    return sum;
}

Totals addStages(const Totals& byStage, NameId name) {
    Totals sum;
    forAllSectionsAtOnce([&](auto section) {
        Adder adder(sum.*section);
        for (auto row : byStage.*section) {
            if constexpr (!std::same_as<decltype(row), ProcessRow>) row.stage = name;
            adder.add(row);
        }
    });
    return sum;
}

std::map<NameId, Totals> splitByStage(const Totals& byStage) {
    std::map<NameId, Totals> stages;
    const auto deal = [&](auto section) {
        for (const auto& row : byStage.*section) (stages[row.stage].*section).push_back(row);
    };
    deal(&Totals::processes);
    deal(&Totals::tables);
    deal(&Totals::ops);
    deal(&Totals::methods);
    deal(&Totals::sites);
    return stages;
}

}  // namespace stagescope::tally
