#include "model/advice/rules/site.h"

#include <algorithm>

#include "model/import/daffodil/spelling.h"

namespace stagescope::advice {

Count Tables::callsOf(std::string_view method) const {
    const auto found = ops.find(method);
    return found == ops.end() ? 0 : found->second;
}

double Tables::meanRows() const {
    return numberOf(quotient(row->rowsSum, row->tables));
}

bool Tables::areOnlyUsedBy(std::initializer_list<std::string_view> methods) const {
    return !ops.empty() && std::all_of(ops.begin(), ops.end(), [&](const auto& op) {
        return std::count(methods.begin(), methods.end(), op.first) > 0;
    });
}

StageFacts::StageFacts(const daffodil::Profile& stage, Sources& sources) : sources_(sources) {
    for (const auto& row : stage.merged->sites) {
        const Place place(stage.name(row.site), stage.name(row.method));
        sites[place] = {this, place.first, place.second, row.calls, row.seconds};
    }
    for (const auto& row : stage.merged->tables) {
        const Place place(stage.name(row.createdAt), stage.name(row.how));
        const Tables& tables = tables_[place] = {&row, place.first, place.second};
        if (const auto maker = sites.find({place.first, daffodil::methodOfHow(place.second)});
            maker != sites.end())
            maker->second.made = &tables;
    }
    for (const auto& row : stage.merged->ops) {
        const auto tables = tables_.find({stage.name(row.createdAt), stage.name(row.how)});
        if (tables == tables_.end()) continue;
        tables->second.ops[stage.name(row.method)] = row.calls;
        tablesByOp_.emplace(std::pair(stage.name(row.method), row.calls), &tables->second);
    }
}

const Site* StageFacts::find(std::string_view site, std::string_view method) const {
    const auto found = sites.find({site, method});
    return found == sites.end() ? nullptr : &found->second;
}

std::vector<const Tables*> Site::targets() const {
    std::vector<const Tables*> found;
    const auto first = stage->tablesByOp_.lower_bound({method, calls});
    for (auto op = first;
         op != stage->tablesByOp_.end() && op->first.first == method && op->first == first->first; ++op) {
        if (op->second != made) found.push_back(op->second);
    }
    return found;
}

std::pair<ModulePtr, const Node*> Site::code() const {
    const auto [moduleName, recordedLine] = parseSite(name);
    const SourceFilePtr source = stage->sources_.find(moduleName);
    const std::optional<int> line = source->isTrusted() && source->syntax && source->syntax->isUtf8
                                        ? source->lineNow(recordedLine)
                                        : std::nullopt;
    if (!line) return {};
    ModulePtr& module = stage->modules_[source];
    if (!module) module = std::make_shared<const Module>(source->file, source->syntax);
    Nodes matches;
    for (const Node& node : module->syntax->nodes) {
        if (node.is("Call") && optimize::methodOf(node) == method && node.line <= *line &&
            *line <= node.child("func").endLine)
            matches.push_back(&node);
    }
    return matches.size() == 1 ? std::pair(module, matches.front()) : std::pair<ModulePtr, const Node*>();
}

const Site* Site::nearest(std::string_view wanted, std::optional<int> linesOn) const {
    const SiteName here = parseSite(name);
    const Site* best = nullptr;
    int least = std::numeric_limits<int>::max();
    for (auto other = stage->sites.lower_bound({here.module, ""});
         other != stage->sites.end() && other->first.first.starts_with(here.module); ++other) {
        const SiteName there = parseSite(other->second.name);
        const int distance = std::abs(there.line - here.line);
        if (other->second.method != wanted || there.module != here.module || distance >= least ||
            (linesOn && there.line < here.line + *linesOn))
            continue;
        best = &other->second;
        least = distance;
    }
    return best;
}

}  // namespace stagescope::advice
