#include "model/advice/rules/rule.h"
#include "model/python/imports.h"

namespace stagescope::advice {
namespace {

const std::string importing = "imports";  // as Work::what names it

/// Whether nothing names what the statement imports. A text may, as a query or a model's formula does.
bool isUnused(Program& program, const Code& statement) {
    return (*statement)["module"] != "__future__" && Layout(*statement.module).standsAlone(*statement) &&
           std::ranges::all_of(statement->list("names"), [&](const Node* alias) {
               if ((*alias)["name"] == "*") return false;
               const Variable& variable = statement.at(*alias).variable();
               const auto mentionsIt = [&](const Node& node) {
                   return isText(node) && !node.parent->is("Expr") &&
                          (node["value"] == variable.name ||
                           node["value"].find(variable.name + ".") != std::string::npos);
               };
               const auto isOfOtherModule = [&](const Code& one) {
                   return one.module != statement.module &&
                          (one->is("Attribute") || one->parent->is("ImportFrom"));
               };
               return variable.loads.empty() && !anyIn(*variable.scope, mentionsIt) &&
                      (!program.isImportable(statement.at(*alias)) ||
                       std::ranges::none_of(program.named(variable.name), isOfOtherModule));
           });
}

Fix withoutImports(const std::vector<Code>& statements) {
    Fix patch = Fix::patch("No code relies on what importing them sets up, such as a plug-in or a style.",
                           "No line names them.");
    for (const Code& statement : statements)
        patch.add(*statement.module, Layout(*statement.module).removing(*statement));
    return patch;
}

/// All its unused imports go together, as the next would otherwise pay for what they share.
std::optional<Sighting> ofModule(const Subject& stage, const Module& module) {
    constexpr double fewestSeconds = 0.02;
    Sighting sighting;
    std::vector<Code> unused;
    Code costliest;
    double most = 0;
    for (const Node* node : module.syntax->module().children) {
        if (!node->isAny({"Import", "ImportFrom"})) continue;
        const Code statement{&module, node};
        const Step step = stage.source.stepOf(statement);
        sighting.otherLines.push_back(step);
        // Such a stage loads these two anyway, and another patch may need their names.
        const bool isLoadedAnyway = std::ranges::any_of(stage.facts.sites, &Site::isOfPandas) &&
                                    node->is("Import") && isAmong(originOf(*node), "numpy pandas");
        if (isLoadedAnyway || !isUnused(stage.program, statement)) continue;
        unused.push_back(statement);
        for (auto entry = stage.facts.work.lower_bound({step});
             entry != stage.facts.work.end() && entry->first.front() == step; ++entry) {
            const auto work = std::ranges::find(entry->second, importing, &Work::what);
            if (work == entry->second.end()) continue;
            sighting.work[{entry->first, std::string(importing)}] = work->elapsed;
            sighting.spent += work->elapsed;
            if (work->elapsed > most)
                std::tie(most, costliest, sighting.path) = std::tuple(work->elapsed, statement, entry->first);
        }
    }
    if (sighting.spent < fewestSeconds) return {};
    if (module.file.filename() == "__init__.py")
        return stage.passOver(sighting.path, "the package may offer it to others");
    sighting.saving = savedBy(2, sighting.spent);
    sighting.evidence =
        fmt::format("{} that no line uses took {}, by samples. Later imports may need a part of that.",
                    counted(std::ssize(unused), "import"), formatSeconds(sighting.spent));
    sighting.words["import"] = costliest.text();
    sighting.fix = Fix::ofForms({withoutImports(unused), withoutImports({costliest})});
    return sighting;
}

std::vector<Sighting> find(const Subject& stage) {
    std::vector<Sighting> sightings;
    for (const Module* module : stage.source.firstModules()) {
        if (std::optional<Sighting> sighting = module ? ofModule(stage, *module) : std::nullopt)
            sightings.push_back(std::move(*sighting));
    }
    return sightings;
}

}  // namespace

extern const Rule unusedImport = {.name = "unused-import",
                                  .habit = "A heavy import is not used",
                                  .cheaper = "# {import}",
                                  .equalWhen = "No code relies on what the import sets up.",
                                  .inStage = find};

}  // namespace stagescope::advice
