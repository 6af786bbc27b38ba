#include "model/advice/optimize.h"

#include <algorithm>
#include <ranges>

#include "model/advice/code/load_project.h"
#include "model/advice/costly_functions.h"
#include "model/advice/passes/passes.h"
#include "model/source/lines.h"

namespace stagescope::advice {
namespace {

namespace fs = std::filesystem;

constexpr int mostRounds = 2000;  // far more than any file needs; stopping early is safe, as every round is

struct Rule {
    std::optional<Rewrite> (*rewrite)(const Workbench&, const Node&);
    bool Settings::* enabled;
};

// Columns first: the other rewrites hand tables to helpers, which the column analysis would have to see
// through.
const std::vector<Rule> rules = {
    {readFewerColumns, &Settings::filterColumns},     {joinByLookups, &Settings::joinByLookups},
    {splitOnce, &Settings::bundleRowPasses},          {mergeFilters, &Settings::bundleRowPasses},
    {indexRepeatedScans, &Settings::bundleKeyPasses}, {presumGroups, &Settings::bundleKeyPasses},
    {keepIndex, &Settings::bundleKeyPasses}};

class Optimizer {
public:
    Optimizer(const OptimizeRequest& request, Progress& progress)
        : request_(request), settings_(request.settings), progress_(progress) {
        const bool anyRule = std::any_of(rules.begin(), rules.end(),
                                         [&](const Rule& rule) { return settings_.*rule.enabled; });
        LoadedProject loaded = loadProject(request.paths, anyRule, progress);
        project_ = std::move(loaded.project);
        for (const Problem& problem : loaded.unreadable)
            remarks_.insert({problem.file, static_cast<int>(problem.line), "", problem.cause});
        for (std::size_t i = 0; i < loaded.targets; ++i)
            originals_.push_back(project_.modules[i]->syntax->source);
        if (request.profile) costly_.emplace(request.profile, foldersOf(request.paths));
        if (costly_ && costly_->empty())
            remarks_.insert({request.paths.front(), 0, "",
                             "the code that cost time has been edited since the run; record it again"});
    }

    Optimized run() && {
        // A rewrite in one file can open the way for one in another, so this goes on until none has any.
        for (bool changed = true; changed && rounds_ < mostRounds;) {
            changed = false;
            for (const Rule& rule : rules) {
                for (std::size_t i = 0; i < originals_.size(); ++i) {
                    while (rounds_ < mostRounds && applyRule(i, rule, {})) changed = true;
                }
            }
            for (std::size_t i = 0; i < originals_.size(); ++i) {
                const auto everywhere = [](const Node&) { return true; };
                changed =
                    (request_.generate ? simplify(i, everywhere, true) : unrollWhereItHelps(i)) || changed;
            }
        }
        Optimized result;
        for (std::size_t i = 0; i < originals_.size(); ++i) {
            if (request_.generate) commit(i, dropAnnotations(project_, module(i), wanted(i)));
            result.files.push_back({module(i).file, originals_[i], module(i).syntax->source});
        }
        result.remarks.assign(remarks_.begin(), remarks_.end());
        std::erase_if(result.remarks, [&](const Remark& left) {
            return !left.applied && std::any_of(remarks_.begin(), remarks_.end(), [&](const Remark& made) {
                return made.applied &&
                       std::tie(made.file, made.line, made.key) == std::tie(left.file, left.line, left.key);
            });
        });
        return result;
    }

private:
    [[nodiscard]] const Module& module(std::size_t i) const { return *project_.modules[i]; }

    [[nodiscard]] Wanted wanted(std::size_t i) {
        return [this, i](const Node& node) {
            return !isOptedOut(node) && (!costly_ || costly_->covers(module(i), node));
        };
    }

    bool commit(std::size_t i, const std::vector<Change>& changes) {
        std::string source = applied(module(i).syntax->source, changes);
        if (source == module(i).syntax->source) return false;
        ++rounds_;
        progress_.advance(0);
        project_.modules[i] =
            std::make_shared<const Module>(module(i).file, python::parse(std::move(source), module(i).file));
        return true;
    }

    /// A reason can name a place, as "at file.py:12,", in a file that we have edited since.
    [[nodiscard]] std::string withOriginalLines(std::string text) const {
        for (std::size_t i = 0; i < originals_.size(); ++i) {
            const std::string prefix = "at " + module(i).file.filename().string() + ":";
            const std::size_t start = text.find(prefix);
            if (start == std::string::npos || module(i).syntax->source == originals_[i]) continue;
            const std::size_t colon = start + prefix.size() - 1;
            std::size_t digits = 0;
            const int now = std::stoi(text.substr(colon + 1), &digits);
            const auto line =
                LineMap(fingerprintOf(module(i).syntax->source), fingerprintOf(originals_[i])).after(now);
            return text.replace(colon, digits + 1, line ? ":" + std::to_string(*line) : "");
        }
        return text;
    }

    /// Remarks name lines of the file as the user has it; code that we wrote has none.
    void remark(std::size_t i, const Node& at, const Rule& rule, const std::string& text, bool isApplied) {
        const LineMap moves(fingerprintOf(module(i).syntax->source), fingerprintOf(originals_[i]));
        std::optional<int> line = moves.after(at.line);
        for (const auto& edit : moves.edits()) {
            if (!line && isApplied && at.line >= edit.beforeBegin && at.line < edit.beforeEnd)
                line = edit.afterBegin;
        }
        const auto named = std::find_if(Settings::switches.begin(), Settings::switches.end(),
                                        [&](const auto& one) { return one.setting == rule.enabled; });
        const auto sameSubject = [&](const Remark& other) {
            return other.file == module(i).file && other.line == line && other.key == named->key &&
                   !other.applied;
        };
        if (line && (isApplied || std::none_of(remarks_.begin(), remarks_.end(), sameSubject))) {
            remarks_.insert(
                {module(i).file, *line, std::string(named->key), withOriginalLines(text), isApplied});
        }
    }

    /// Makes the rule's first rewrite of the module, among the nodes that are `within` if that is given.
    bool applyRule(std::size_t i, const Rule& rule, const Wanted& within) {
        if (!(settings_.*rule.enabled)) return false;
        const ModulePtr held = project_.modules[i];
        const auto indexOf = [&](const Module& other) {
            return std::find_if(project_.modules.begin(), project_.modules.end(),
                                [&](const ModulePtr& one) { return one.get() == &other; }) -
                   project_.modules.begin();
        };
        const Workbench bench{
            project_, *held, settings_,
            [&](const Module& other) {
                return indexOf(other) < std::ssize(originals_) && !isOptedOut(other.syntax->module());
            },
            [&](const Node& at, const std::string& why) { remark(i, at, rule, why, false); }};
        for (const Node& node : held->syntax->nodes) {
            if (!node.is("Call") || (within && !within(node)) || !wanted(i)(node)) continue;
            const auto rewrite = rule.rewrite(bench, node);
            if (!rewrite) continue;
            remark(i, node, rule, rewrite->summary, true);
            for (const auto& [target, change] : rewrite->changes) commit(indexOf(*target), {change});
            return true;
        }
        return false;
    }

    bool simplify(std::size_t i, const Wanted& within, bool everyPass) {
        const auto allowed = [&](const Node& node) { return within(node) && wanted(i)(node); };
        using Pass = std::vector<Change> (*)(const Project&, const Module&, const Wanted&);
        const std::vector<Pass> passes =
            everyPass ? std::vector<Pass>{substituteConstants, foldConditions, unrollLoops, removeDeadStores}
                      : std::vector<Pass>{substituteConstants, foldConditions, removeDeadStores};
        bool changed = false;
        while (rounds_ < mostRounds &&
               std::any_of(
                   passes.begin(), passes.end(),
                   [&](Pass pass) { return commit(i, pass(project_, module(i), allowed)); })) {
            changed = true;
        }
        return changed;
    }

    /// Only a loop that assigns the result of a filter or a join can unroll into a chain or a pair of them.
    [[nodiscard]] bool mayGainByUnrolling(const Node& loop) const {
        return loop.is("For") && anyIn(loop, [&](const Node& node) {
                   const std::string& method = methodOf(node.child("value"));
                   return assignedName(node) && ((method == "select_where" && settings_.bundleRowPasses) ||
                                                 (method == "join" && settings_.joinByLookups));
               });
    }

    /// Tries each loop, last first so that those still to try stay in place, and keeps the unrollings that
    /// let a rule apply.
    bool unrollWhereItHelps(std::size_t i) {
        const ModulePtr start = project_.modules[i];
        bool changed = false;
        for (const Node& place : std::views::reverse(start->syntax->nodes)) {
            if (!mayGainByUnrolling(place)) continue;
            const ModulePtr before = project_.modules[i];
            const Node& loop = loopAt(i, place.line);
            const auto remarksBefore = remarks_;
            const int roundsBefore = rounds_;
            if (loop && wanted(i)(loop) && unrollAndRewrite(i, loop)) {
                changed = true;
                continue;
            }
            project_.modules[i] = before;
            remarks_ = remarksBefore;
            rounds_ = roundsBefore;
        }
        return changed;
    }

    [[nodiscard]] const Node& loopAt(std::size_t i, int line) const {
        const auto& nodes = module(i).syntax->nodes;
        const auto loop = std::find_if(nodes.begin(), nodes.end(),
                                       [&](const Node& node) { return node.is("For") && node.line == line; });
        return loop == nodes.end() ? noNode() : *loop;
    }

    [[nodiscard]] int lineCount(std::size_t i) const {
        return static_cast<int>(sourceLines(module(i).syntax->source).size());
    }

    /// Unrolls one loop, substitutes the list it runs over and its variables, and makes a rewrite there.
    bool unrollAndRewrite(std::size_t i, const Node& loop) {
        const int linesAfter = lineCount(i) - loop.endLine;
        const std::string list = loop.child("iter")["id"];
        if (!list.empty()) {
            commit(i, substituteConstants(project_, module(i), [&](const Node& name) {
                       return &name == &loop.child("iter") || (name["id"] == list && name["ctx"] == "Store");
                   }));
        }
        if (!commit(i, {unrolled(project_, module(i), loopAt(i, loop.line))})) return false;
        const auto inLoop = [&](const Node& node) {
            return node.line >= loop.line && node.line <= lineCount(i) - linesAfter;
        };
        const auto isLoopVariable = [&](const Node& node) {
            return node.is("Name") &&
                   anyIn(loop.child("target"), [&](const Node& part) { return part["id"] == node["id"]; });
        };
        simplify(
            i,
            [&](const Node& node) {
                return (isLoopVariable(node) || node.isAny({"If", "IfExp"})) && inLoop(node);
            },
            false);
        const std::string function = module(i).syntax->functionAt(loop.line);
        if (std::none_of(rules.begin() + 1, rules.begin() + 4,
                         [&](const Rule& rule) { return applyRule(i, rule, inLoop); }))
            return false;
        commit(i, removeDeadStores(project_, module(i), [&](const Node& name) {
                   return name["id"] == list && module(i).scopes.of(name).bindings.front() == &name &&
                          module(i).syntax->functionAt(name.line) == function;
               }));
        return true;
    }

    const OptimizeRequest& request_;
    const Settings& settings_;
    Progress& progress_;
    Project project_;
    std::vector<std::string> originals_;  // of the modules that may be edited, which come first
    std::optional<CostlyFunctions> costly_;
    std::set<Remark> remarks_;
    int rounds_ = 0;
};

}  // namespace

std::string Optimized::diff(const Path& base) const {
    std::string text;
    for (const File& file : files)
        text += unifiedDiff(fs::proximate(file.path, base), file.before, file.after);
    return text;
}

void Optimized::write() const {
    std::vector<Output> outputs;
    for (const File& file : files) {
        if (file.after == file.before) continue;
        if (readBytes(file.path, maxSourceBytes) != file.before)
            throw Failure(file.path, "has been edited since it was read, so nothing was changed");
        outputs.push_back({file.path, file.after});
    }
    saveFiles(outputs);
}

Optimized optimize(const OptimizeRequest& request, Progress& progress) {
    return Optimizer(request, progress).run();
}

std::vector<Path> foldersOf(const std::vector<Path>& paths) {
    std::vector<Path> folders;
    folders.reserve(paths.size());
    for (const Path& path : paths)
        folders.push_back(fs::is_directory(path) ? path : fs::absolute(path).parent_path());
    return folders;
}

}  // namespace stagescope::advice
