#include "model/import/daffodil/figures.h"

#include "model/import/daffodil/columns.h"
#include "model/import/daffodil/process_tables.h"
#include "model/import/daffodil/spelling.h"

namespace stagescope::daffodil {
namespace {

class SelectedProfiles : public SelectedFigures {
public:
    SelectedProfiles(const ImportedProfiles& all, Profile selected)
        : profile(std::move(selected)), all_(all) {}

    [[nodiscard]] std::map<std::string, SelectedFiguresPtr> eachStage() const override {
        std::map<std::string, SelectedFiguresPtr> stages;
        for (const Profile& stage : profile.eachStage())
            stages.emplace(stage.name(stage.stages.front()), std::make_shared<SelectedProfiles>(all_, stage));
        return stages;
    }

    /// A profile knows only the line that called each method, so its paths have those two frames.
    void addCostsTo(Costs& costs) const override {
        const auto pathTo = [&](NameId site) {
            const auto [module, line] = parseSite(profile.name(site));
            return costs.pathId(Costs::none, costs.frameId({.module = module, .line = line}));
        };
        for (const SiteRow& row : profile.merged->sites) {
            const Costs::Id method =
                costs.frameId({.function = profile.name(row.method), .kind = Costs::FrameKind::TableMethod});
            const Costs::Id path = costs.pathId(pathTo(row.site), method);
            costs.add(columns::calls.name, path, static_cast<double>(row.calls));
            costs.add(columns::inDaf.name, path, row.seconds);
        }
        for (const TableRow& row : profile.merged->tables)
            costs.addTables({pathTo(row.createdAt), profile.name(row.how), row.tables});
    }

    [[nodiscard]] Table totals() const override { return totalsTable(profile); }
    [[nodiscard]] Table stages() const override { return stagesTable(profile); }

    [[nodiscard]] Table processes() const override {
        const std::set<NameId> stages(profile.stages.begin(), profile.stages.end());
        std::vector<ProcessEntry> entries = all_.processes;
        std::erase_if(entries,
                      [&](const ProcessEntry& entry) { return !stages.contains(entry.process->stage); });
        return processesTable(entries, *profile.names);
    }

    const Profile profile;

private:
    const ImportedProfiles& all_;
};

}  // namespace

SelectedFiguresPtr ImportedProfiles::select(const Run& run, const Selection& selection,
                                            Progress* /*progress*/) const {
    // The finest figures there are belong to one stage of one part.
    std::set<std::pair<const Part*, NameId>> leftOut;
    for (const ProcessEntry& entry : processes) {
        if (!selection.unticked.empty() && selection.unticked.contains(processKey(*entry.process, run.names)))
            leftOut.emplace(entry.part, entry.process->stage);
    }
    Totals totals = combineByStage(parts, [&](const Part& part, NameId stage) {
        return (!selection.stage || run.names[stage] == *selection.stage) &&
               !leftOut.contains({&part, stage});
    });
    return std::make_shared<SelectedProfiles>(*this, Profile::of(std::move(totals), run.names, run.caveats));
}

const Profile& profileOf(const Scope& scope) {
    static const Names noNames;
    static const Profile empty = Profile::of({}, noNames, {});
    const auto* figures = scope.find<SelectedProfiles>();
    return figures ? figures->profile : empty;
}

}  // namespace stagescope::daffodil
