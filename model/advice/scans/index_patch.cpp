#include "model/advice/scans/index_patch.h"

#include "model/advice/facts/changes.h"
#include "model/advice/scans/outcome.h"
#include "model/python/flow/arguments.h"
#include "model/python/flow/loops.h"
#include "model/python/long_lines.h"
#include "model/python/tables/rows.h"

namespace stagescope::advice {
namespace {

/// Where an index is built, and the level of the chain that then uses it.
struct Home {
    std::size_t level = 0;
    Code statement;
    const Node* loop = nullptr;  // it goes before this loop, or else after the statement that sets the table
};

class Patcher {
public:
    Patcher(const Subject& stage, const Site& site, const Scan& scan, const CallChain& chain,
            const IndexChoices& choices)
        : stage_(stage), site_(site), scan_(scan), chain_(chain), choices_(choices) {}

    /// The outermost loop first, as the index is then built least often.
    [[nodiscard]] std::vector<Home> homes() const {
        std::vector<Home> found;
        for (std::size_t level = 0; level < chain_.size(); ++level) {
            const auto fixed = fixedAt(level);
            if (!fixed) break;
            const Node& loop = loopToPrepareFor(chain_[level], *fixed);
            if (loop) found.insert(found.begin(), {level, chain_[level].at(statementOf(loop)), &loop});
            const Nodes loops = loopsAround(*chain_[level]);
            if (!loops.empty() && loops.back() != &loop) break;
        }
        for (std::size_t level = 0; level < chain_.size() && fixedAt(level); ++level) {
            if (const Code setting = settingOfTable(level)) found.push_back({level, setting});
        }
        return found;
    }

    struct Form {
        Fix patch;
        Home home;
        bool mapsToCells = false;
    };

    /// A plain dict is best, and the least that can be done is to scan fewer rows.
    std::vector<Form> forms(const std::vector<Home>& homes) {
        std::vector<Form> found;
        for (const auto attempt : {&Patcher::withCells, &Patcher::withGroups, &Patcher::withFewerRows}) {
            for (const Home& home : homes) {
                if (isInFormattedString(*chain_[home.level])) continue;
                if (std::optional<Fix> patch = (this->*attempt)(home)) {
                    found.push_back({std::move(*patch), home, attempt == &Patcher::withCells});
                    break;
                }
            }
        }
        return found;
    }

private:
    /// The table and then the columns.
    [[nodiscard]] std::optional<std::vector<Phrase>> fixedAt(std::size_t level) const {
        std::vector<Operand> operands{{scan_.table}};
        for (const Scan::Equality& test : scan_.equalities) operands.push_back(test.column);
        return spelled(operands, level);
    }

    [[nodiscard]] std::optional<std::vector<Phrase>> spelled(const std::vector<Operand>& operands,
                                                             std::size_t level) const {
        std::vector<Phrase> phrases;
        for (const Operand& operand : operands) {
            const auto phrase = operand.spelledAt(chain_, level);
            if (!phrase) return {};
            phrases.push_back(*phrase);
        }
        return phrases;
    }

    static Phrase together(std::span<const Phrase> phrases, std::string_view brackets) {
        if (phrases.size() == 1) return phrases.front();
        Phrase all;
        for (const Phrase& phrase : phrases) {
            all.text += (all.text.empty() ? "" : ", ") + phrase.text;
            all.parts.insert(all.parts.end(), phrase.parts.begin(), phrase.parts.end());
        }
        all.text = brackets.front() + all.text + brackets.back();
        return all;
    }

    [[nodiscard]] std::optional<Phrase> keyAt(std::size_t level) const {
        std::vector<Operand> values;
        values.reserve(scan_.equalities.size());
        for (const Scan::Equality& test : scan_.equalities) values.push_back(test.value);
        const auto phrases = spelled(values, level);
        if (!phrases) return {};
        Phrase key = together(*phrases, "()");
        if (key.code && key.code->is("Tuple") && !key.text.starts_with('(')) return {};
        return key;
    }

    /// The one statement that sets a global, or an attribute in `__init__`, to a table that never changes.
    [[nodiscard]] Code settingOfTable(std::size_t level) const {
        const std::vector<Phrase> fixed = *fixedAt(level);
        const Code table = fixed.front().code;
        const Tables* tables = onlyTableOf(site_);
        const auto isLiteral = [](const Phrase& column) { return !column.code || isText(*column.code); };
        if (!table || !tables || anyChangeTo(*tables) ||
            !std::all_of(fixed.begin() + 1, fixed.end(), isLiteral))
            return {};
        Code target;
        if (table->is("Name") && table.variable().scope->is("Module") && table.variable().onlyValue()) {
            target = table.at(*table.variable().bindings.front());
        } else if (table->is("Attribute") && table->child("value")["id"] == "self") {
            const Code store = stage_.program.onlyStoreOf(table);
            const Node& init = store ? functionAround(*store) : noNode();
            const auto isSlots = [](const Node& node) { return node["id"] == "__slots__"; };
            if (init["name"] == "__init__" && init.parent == functionAround(*table).parent &&
                !anyIn(*init.parent, isSlots))
                target = store;
        }
        if (!target) return {};
        const Code statement = target.parent();
        const bool isPlain = statement->isAny({"Assign", "AnnAssign"}) && target.text() == table.text() &&
                             statement->parent->isAny({"Module", "FunctionDef"});
        return isPlain && Layout(*table.module).standsAlone(*statement) ? statement : Code();
    }

    /// Adds the line that builds the index, and returns its name.
    std::string build(Fix& patch, const Home& home, const std::string& what, const std::string& value) {
        std::vector<std::string> keys;
        keys.reserve(scan_.equalities.size());
        for (const Scan::Equality& test : scan_.equalities) keys.push_back(test.column.word(chain_, "key"));
        std::string name = stage_.names.nameFor(home.statement, what + "_by_" + joined(keys, "_and_"), value);
        if (!home.loop && !home.statement->parent->is("Module")) name = "self." + name;
        if (home.loop) {
            patch.addLineBefore(home.statement, assignmentBefore(home.statement, name, value));
        } else {
            patch.addLineAfter(home.statement, assignmentBefore(home.statement, name, value));
        }
        return name;
    }

    static void lookUp(Fix& patch, const Code& code, const std::string& before, const Phrase& key,
                       const std::string& after) {
        if (key.code && code->contains(*key.code)) return patch.replaceAround(code, *key.code, before, after);
        patch.replace(code, before + key.text + after);
    }

    [[nodiscard]] bool rowsKeepTheirTypes() const {
        return site_.made && std::ranges::all_of(site_.made->uses, [](const Site* use) {
                   return use->method != "iloc[]" || (use->types && !use->types->noText);
               });
    }

    std::optional<Fix> withCells(const Home& home) {
        if (!choices_.mayMapToCells || scan_.testsMore || scan_.equalities.size() > 1) return {};
        const auto outcome = outcomeAt(scan_, chain_, home.level, true);
        const auto key = keyAt(home.level);
        if (!outcome || !outcome->column || !key || (outcome->goesThroughRow && !rowsKeepTheirTypes()))
            return {};
        const auto column = outcome->column->spelledAt(chain_, home.level);
        const auto ifMissing =
            outcome->ifMissing ? outcome->ifMissing->spelledAt(chain_, home.level) : std::nullopt;
        const std::string word = outcome->column->word(chain_, "");
        if (!column || word.empty() ||
            (column->code && !isText(*column->code) && !(home.loop && staysTheSameIn(*column, *home.loop))))
            return {};
        // A missing key would raise another kind of error.
        const bool fits = outcome->ifMissing
                              ? ifMissing && !ifMissing->has({"Call"})
                              : choices_.isAlwaysFound && !mayBeCaught(chain_, chain_.size() - 1);
        if (!fits) return {};
        const std::vector<Phrase> fixed = *fixedAt(home.level);
        const char* form =
            site_.isOfPandas()
                ? "dict({0}.dropna(subset={1}).drop_duplicates({1}).set_index({1}, drop=False)[{2}])"
                : "dict(zip({0}.col_to_la({1}), {0}.col_to_la({2})))";
        std::string value = fmt::format(fmt::runtime(form), fixed[0].atom(), fixed[1].text, column->text);
        if (word != scan_.equalities.front().column.word(chain_, ""))
            value = replaced(value, ", drop=False", "");
        Fix patch;
        const std::string name = build(patch, home, word, value);
        if (ifMissing) {
            lookUp(patch, outcome->code, name + ".get(", *key,
                   ifMissing->text == "None" ? ")" : ", " + ifMissing->text + ")");
        } else {
            lookUp(patch, outcome->code, name + "[", *key, "]");
        }
        patch.keep(outcome->code);
        return patch;
    }

    /// Replaces `code` with the rows that have the key.
    Fix takingGroup(const Home& home, const Code& code, const Phrase& key, const std::string& picking) {
        const std::vector<Phrase> fixed = *fixedAt(home.level);
        const std::string table = fixed[0].atom();
        const std::string columns = together(std::span(fixed).subspan(1), "[]").text;
        Fix patch;
        if (site_.isOfPandas()) {
            const char* observed = choices_.types && choices_.types->extension ? ", observed=True" : "";
            const std::string name =
                build(patch, home, "rows", fmt::format("{}.groupby({}{}).indices", table, columns, observed));
            lookUp(patch, code, fmt::format("{}{}.iloc[{}.get(", table, picking, name), key, ", [])]");
        } else {
            const std::string what = fixed[0].code ? wordFor(*fixed[0].code, "rows") : "rows";
            const std::string name = build(patch, home, what.size() < 3 ? "rows" : what,
                                           fmt::format("{}.groupby({})", table, columns));
            lookUp(patch, code, name + ".get(", key, fmt::format(", {}.clone_empty())", table));
        }
        return patch;
    }

    std::optional<Fix> withGroups(const Home& home) {
        const auto outcome = choices_.mayGroup && !scan_.testsMore
                                 ? outcomeAt(scan_, chain_, home.level, false)
                                 : std::nullopt;
        const auto key = keyAt(home.level);
        const auto column = scan_.column ? chain_.spell(*scan_.column, 0, home.level) : Phrase();
        if (!outcome || !key || !column) return {};
        Fix patch = takingGroup(home, outcome->code, *key, scan_.column ? "[" + column->text + "]" : "");
        patch.keep(outcome->code);
        return patch;
    }

    /// The scan stays, but is given only the rows that have the key.
    std::optional<Fix> withFewerRows(const Home& home) {
        const auto key = keyAt(home.level);
        if (!choices_.mayGroup || !key || key->has({"Call", "NamedExpr"}) || scan_.hasUnknownValue) return {};
        if (home.level == 0 && site_.isOfPandas()) return {};
        Code table = chain_[0].at(*scan_.table);
        for (std::size_t level = 0; level < home.level; ++level) {
            const Node& parameter = parameterOf(table);
            const Node& onlyUse = level == 0 ? *scan_.code : *table;
            const auto isThatUse = [&](const Node* load) { return onlyUse.contains(*load); };
            if (!parameter || !std::ranges::all_of(table.variable().loads, isThatUse)) return {};
            table = chain_[level + 1].at(argumentFor(parameter, *chain_[level + 1]));
            if (!table || table->parent->is("Attribute")) return {};
        }
        Fix patch = takingGroup(home, table, Phrase{key->text}, "");
        patch.keep(scan_.code);
        return patch;
    }

    const Subject& stage_;
    const Site& site_;
    const Scan& scan_;
    const CallChain& chain_;
    const IndexChoices& choices_;
};

/// Only code that can get the scanned Daf, or what the scan found, can change their rows. That holds if no
/// other table has those rows.
Code writeToScannedRows(const Subject& stage, const Site& site, const CallChain& chain) {
    const Tables* scanned = onlyTableOf(site);
    const auto shares = [&](const Site* use) { return use != &site && use->made; };
    if (!scanned || !scanned->how.starts_with("from_") || !scanned->maker ||
        std::ranges::any_of(scanned->uses, shares))
        return writeToRows(stage.program);
    const Code reading = stage.source.callOf(*scanned->maker);
    const CallChain toReading = stage.source.chainOf(scanned->path, reading);
    Uses uses = reading ? usesOf(stage.program, reading, &toReading) : std::nullopt;
    const Uses ofResult = usesOf(stage.program, chain[0], &chain);
    if (!uses || !ofResult) return writeToRows(stage.program);
    uses->insert(uses->end(), ofResult->begin(), ofResult->end());
    return writeToRows(stage.program, &*uses);
}

/// Gives the form's patch its condition, or declines it.
Fix withCondition(const Patcher::Form& form, const Subject& stage, const Code& write,
                  const std::string& table, bool needsUniqueKeys) {
    const Home& home = form.home;
    // The loop may call any other function that writes.
    const Node& writer = write ? functionAround(*write) : noNode();
    if (write && (!home.loop || (writer && &writer != &functionAround(*home.loop)) ||
                  (write.module == home.statement.module && home.loop->contains(*write))))
        return Fix::declined(stage.source.stepOf(write).site() + " may change its rows without a call");
    Fix patch = form.patch;
    patch.kind = Fix::Kind::ToTry;
    patch.equalWhen =
        fmt::format("{} does not change {}{}.", table, home.loop ? "while the loop runs" : "once it is set",
                    needsUniqueKeys ? ", and has no key twice" : "");
    if (!stage.facts.isRecorded) {
        patch.check = "A plain profile does not say when a table changed.";
    } else if (write) {
        patch.check = fmt::format("No call changed it meanwhile, but {} may change rows without a call.",
                                  stage.source.stepOf(write).site());
    } else {
        patch.check = fmt::format("No call changed it between the first scan and the last{}.",
                                  needsUniqueKeys ? ", and no scan found two rows" : "");
    }
    return patch;
}

/// A dict of cells also does away with the calls that took the cell out of each result.
void addCallsOnResults(Sighting& sighting) {
    std::vector<const Site*> sites = sighting.sites;
    for (std::size_t next = 0; next < sites.size(); ++next) {
        for (const Site* use : sites[next]->made ? sites[next]->made->uses : std::vector<const Site*>()) {
            if (std::ranges::count(sites, use) == 0) sites.push_back(use);
        }
    }
    sighting.evidence += fmt::format(" Taking a cell from each result took {}.",
                                     formatSeconds(secondsOf(sites) - secondsOf(sighting.sites)));
    const Sighting whole = Sighting::of(sites, 30, "");
    std::tie(sighting.sites, sighting.spent, sighting.saving) =
        std::tie(whole.sites, whole.spent, whole.saving);
}

}  // namespace

void addIndexPatch(Sighting& sighting, const Subject& stage, const Scan& scan, const CallChain& chain,
                   const IndexChoices& choices) {
    const Site& site = *sighting.sites.front();
    Patcher patcher(stage, site, scan, chain, choices);
    const std::vector<Home> homes = patcher.homes();
    std::size_t level = homes.empty() ? 0 : homes.front().level;
    while (homes.empty() && level + 1 < chain.size() && loopsAround(*chain[level]).empty()) ++level;
    if (level > 0 && !loopsAround(*chain[level]).empty()) sighting.cause = site.path[level];
    const Scan::Equality& test = scan.equalities.front();
    for (const auto& [blank, operand] :
         {std::pair("table", Operand{scan.table}), {"column", test.column}, {"value", test.value}}) {
        const auto phrase = operand.spelledAt(chain, level);
        sighting.words[blank] = (phrase ? phrase : operand.spelledAt(chain, 0))->atom();
    }
    if (const Site* change = stage.facts.isRecorded ? changeDuring(site) : nullptr) {
        sighting.fix = Fix::declined("the table may have changed meanwhile, by " + callAndSite(*change));
        return;
    }
    const std::vector<Patcher::Form> forms = patcher.forms(homes);
    if (forms.empty()) {
        sighting.fix =
            Fix::declined(homes.empty() ? "the source shows no place at which to build an index once"
                                        : "an index is not sure to be quicker and to give the same");
        return;
    }
    const Code write = site.isOfPandas() ? Code() : writeToScannedRows(stage, site, chain);
    std::vector<Fix> patches;
    patches.reserve(forms.size());
    for (const Patcher::Form& form : forms)
        patches.push_back(withCondition(form, stage, write, sighting.words["table"],
                                        form.mapsToCells && !site.isOfPandas()));
    sighting.fix = patches.front();
    if (!sighting.fix.isPatch()) return;
    std::erase_if(patches, [](const Fix& patch) { return !patch.isPatch(); });
    sighting.fix = Fix::ofForms(patches);
    const Patcher::Form& best = forms.front();
    sighting.cause = best.home.level > 0 ? std::optional(site.path[best.home.level]) : std::nullopt;
    if (best.mapsToCells && site.made) addCallsOnResults(sighting);
}

}  // namespace stagescope::advice
