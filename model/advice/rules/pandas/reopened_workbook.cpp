#include "model/advice/rules/rule.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/loops.h"
#include "model/python/imports.h"

namespace stagescope::advice {
namespace {

/// The calls in one function, or outside any, that read the same file as this one.
std::vector<Code> readsOfSameFile(const Code& call) {
    std::vector<Code> reads;
    const Node& around = functionAround(*call);
    for (const Node* node : (around ? around : call.module->syntax->module()).all()) {
        if (node->is("Call") && importedName(*call.module, node->child("func")) == "pandas.read_excel" &&
            &functionAround(*node) == &around && !keywordArgument(*node, "engine") &&
            !isInFormattedString(*node) && node->child("args") &&
            call.at(node->child("args")).text() == call.child("args").text())
            reads.push_back(call.at(*node));
    }
    return reads;
}

/// The statement before which the file can be opened for all the reads; nothing if its name may vary.
Code placeToOpen(const std::vector<Code>& reads) {
    const Code file = reads.front().child("args");
    const Node* first = &statementOf(*reads.front());
    if (const Node& loop = loopToPrepareFor(file, {{file.text(), file, {file}}})) first = &statementOf(loop);
    const auto isInBlock = [&](const Code& read) {
        return std::ranges::any_of(blockOf(*first),
                                   [&](const Node* statement) { return statement->contains(*read); });
    };
    const auto varies = [&](const Node& node) {
        return node.is("Name") &&
               std::ranges::any_of(file.at(node).variable().bindings, [&](const Node* binding) {
                   return binding->begin > first->begin && binding->begin < statementOf(*reads.back()).end;
               });
    };
    const bool isShared = reads.size() > 1 || first != &statementOf(*file);
    return isShared && std::ranges::all_of(reads, isInBlock) && !anyIn(*file, varies) &&
                   Layout(*file.module).standsAlone(*first)
               ? file.at(*first)
               : Code();
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    const Code call = site.method == "read_excel" ? stage.source.callOf(site) : Code();
    const std::vector<Code> reads = call ? readsOfSameFile(call) : std::vector<Code>();
    if (reads.empty() || (reads.size() == 1 && site.calls == 1)) return {};
    const Code file = reads.front().child("args");
    if (lastNameOf(valueOf(file)->child("func")) == "ExcelFile") return {};
    const Code place = placeToOpen(reads);
    if (!place) return stage.passOver(site.path, "the reads may be of different files");
    std::vector<const Site*> sites{&site};
    const std::string opening =
        fmt::format("{}.ExcelFile({})", nameOfImport(*call.module, "pandas"), file.text());
    if (opening.starts_with('.')) return stage.passOver(site.path, "the module does not import pandas");
    const std::string workbook = stage.names.nameFor(place, "workbook", opening);
    Fix patch =
        Fix::patch("The file does not change between the reads.", "A run does not note when a file changes.");
    patch.addLineBefore(place, workbook + " = " + opening);
    for (const Code& read : reads) {
        patch.replace(read.child("args"), workbook);
        patch.keep(read);
        LinePath path = site.path;
        path.front() = stage.source.stepOf(read);
        const Site* other = stage.facts.find(path, "read_excel");
        if (other && std::ranges::count(sites, other) == 0) sites.push_back(other);
    }
    Count calls = 0;
    for (const Site* read : sites) calls += read->calls;
    Sighting sighting = Sighting::of(sites, 1.2,
                                     fmt::format("{} of one workbook took {}, and each opened it anew.",
                                                 counted(calls, "read"), formatSeconds(secondsOf(sites))));
    sighting.fix = patch;
    sighting.words = {{"workbook", workbook}, {"opening", opening}, {"read", call.child("func").text()}};
    return sighting;
}

}  // namespace

extern const Rule reopenedWorkbook = {.name = "reopened-workbook",
                                      .library = &libraries::pandas,
                                      .habit = "A workbook is opened for each of its sheets",
                                      .cheaper = "{workbook} = {opening}  # once\n{read}({workbook}, ...)",
                                      .equalWhen = "The file does not change between the reads.",
                                      .atSite = find};

}  // namespace stagescope::advice
