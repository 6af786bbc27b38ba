#include "model/run/load.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"
#include "model/base/thread_pool.h"
#include "model/daffodil/choose.h"
#include "model/daffodil/forks.h"
#include "model/daffodil/reader.h"
#include "model/run/find_files.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

using daffodil::PartPtr;
using Reading = std::variant<PartPtr, Problem>;

class Loader {
public:
    explicit Loader(const std::vector<Path>& paths) { run_->paths = paths; }

    RunPtr load(Progress& progress) && {
        const std::vector<Path> files = findRunFiles(run_->paths);
        progress.expect(files.size());
        std::vector<Reading> readings(files.size());
        ThreadPool::shared().forEach(files.size(), [&](std::size_t i) {
            readings[i] = read(files[i]);
            progress.advance(1);
        });

        std::vector<PartPtr> parts;
        for (std::size_t i = 0; i < files.size(); ++i) {
            const auto* problem = std::get_if<Problem>(&readings[i]);
            if (!problem || problem->severity == Severity::Damaged) run_->inputs.push_back(files[i]);
            if (problem) {
                run_->problems.push_back(*problem);
            } else {
                parts.push_back(std::get<PartPtr>(readings[i]));
            }
        }
        run_->parts = daffodil::chooseParts(parts, run_->names, run_->problems);
        if (run_->parts.empty()) explainEmptyRun();
        refuseOverflow();
        listProcesses();
        warnOfForks();
        return std::move(run_);
    }

private:
    Reading read(const Path& file) {
        try {
            const std::string text = readText(file, daffodil::maxProfileBytes);
            if (daffodil::kindOf(text) == daffodil::TextKind::Report) {
                return Problem{Severity::Note, file, 0, "is a report, not a profile", "Left out"};
            }
            Names ownNames;
            daffodil::Part part = daffodil::readProfile(text, file, ownNames);
            part.rename(adopt(ownNames));
            return std::make_shared<const daffodil::Part>(std::move(part));
        } catch (const Failure& failure) {
            Problem problem = failure.problem();
            problem.action = "None of its figures are used";
            return problem;
        }
    }

    std::vector<NameId> adopt(const Names& names) {
        const std::lock_guard lock(namesMutex_);
        return run_->names.adopt(names);
    }

    [[noreturn]] void explainEmptyRun() const {
        Problem first =
            *std::max_element(run_->problems.begin(), run_->problems.end(),
                              [](const Problem& a, const Problem& b) { return a.severity < b.severity; });
        first.action.clear();
        if (first.severity != Severity::Damaged)
            first.cause += "; open the pipeline's daffodil_profile_*.md files";
        if (run_->problems.size() > 1) {
            first.action =
                fmt::format("None of the {} files can be used", withThousands(run_->problems.size()));
        }
        throw Failure(first);
    }

    void refuseOverflow() const {
        daffodil::Magnitude total;
        for (const PartPtr& part : run_->parts) {
            if (const auto column = total.add(part->magnitude); !column.empty()) {
                throw Failure(
                    part->file,
                    fmt::format("the sum of column '{}' overflows when this file is added", column));
            }
        }
    }

    void listProcesses() {
        run_->processes = daffodil::processesOf(run_->parts);
        std::vector<daffodil::Process> processes;
        processes.reserve(run_->processes.size());
        for (const auto& entry : run_->processes) processes.push_back(*entry.process);
        for (const NameId stage : daffodil::stagesInOrder(processes, run_->names)) {
            run_->stages.emplace_back(run_->names[stage]);
        }
    }

    void warnOfForks() {
        run_->upperBoundStages = daffodil::stagesWithRepeatedTotals(run_->parts);
        for (const std::string& stage : run_->stages) {
            if (!run_->upperBoundStages.contains(*run_->names.find(stage))) continue;
            run_->problems.push_back({Severity::Warning,
                                      {},
                                      0,
                                      fmt::format("The totals of stage {} are an upper bound: forked workers "
                                                  "repeated their parent's calls",
                                                  stageLabel(stage)),
                                      "The files cannot give the true figures; record the stage with "
                                      "'stagescope record' to count each call once"});
        }
    }

    std::shared_ptr<Run> run_ = std::make_shared<Run>();
    std::mutex namesMutex_;
};

}  // namespace

RunPtr loadRun(const std::vector<Path>& paths, Progress& progress) {
    return Loader(paths).load(progress);
}

}  // namespace stagescope
