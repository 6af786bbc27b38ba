#include "model/python/tables/columns.h"

#include <utility>

#include "model/base/word_lists.h"
#include "model/python/flow/arguments.h"
#include "model/python/flow/bindings.h"
#include "model/python/imports.h"

namespace stagescope::python {
namespace {

/// Each word, and each name in backticks.
std::set<std::string> namesInQuery(const std::string& query) {
    std::set<std::string> names;
    std::string name;
    bool isQuoted = false;
    for (const unsigned char byte : query + " ") {
        const bool goesOn =
            byte != '`' && (isQuoted || byte >= 0x80 || byte == '_' || std::isalnum(byte) != 0);
        if (goesOn) name += static_cast<char>(byte);
        if (!goesOn && !name.empty()) names.insert(std::exchange(name, ""));
        if (byte == '`') isQuoted = !isQuoted;
    }
    return names;
}

bool holdsText(const Code& cell) {
    const Node& parent = *cell->parent;
    return isAmong(parent["attr"], "str lower upper strip split startswith endswith") ||
           (parent.is("Compare") &&
            std::ranges::any_of(parent.children, [](const Node* side) { return isText(*side); }));
}

class Collector {
public:
    explicit Collector(Program& program) : program_(program) {}

    bool addTable(const Code& value, bool isOfPandas, const CallChain* chain = nullptr) {
        const Uses uses = usesOf(program_, value, chain);
        return uses && std::ranges::all_of(*uses, [&](const Code& use) {
                   if (!seen_.insert(use.node).second || callsBuiltin(use.parent(), {"len"})) return true;
                   return isOfPandas ? addUseOfFrame(use) : addUseOfDaf(use);
               });
    }

    Columns result() && {
        for (const auto& [name, mentions] : mentions_) setOf(mentions).insert(name);
        return std::move(columns_);
    }

private:
    enum class Mention { Read, Store, Perhaps };
    using Mentions = std::vector<std::pair<Code, Mention>>;

    std::set<std::string>& setOf(const Mentions& mentions) {
        const auto count = [&](Mention kind) {
            return std::ranges::count(mentions, kind, &Mentions::value_type::second);
        };
        if (count(Mention::Store) == 0)
            return isMerged_ || count(Mention::Perhaps) > 0 ? columns_.others : columns_.needed;
        const auto place = [](const auto& mention) {
            return std::pair(statementOf(*mention.first).begin, mention.second);
        };
        const auto& [first, kind] = *std::ranges::min_element(mentions, {}, place);
        const Node& block = *statementOf(*first).parent;
        const bool areInOrder =
            std::ranges::all_of(mentions, [&](const auto& other) { return block.contains(*other.first); }) &&
            std::ranges::all_of(mentions, [&](const auto& other) {
                return &functionAround(*other.first) == &functionAround(block) ||
                       &functionAround(*other.first) == &block;
            });
        if (!areInOrder || kind == Mention::Perhaps || isMerged_) return columns_.others;
        return kind == Mention::Store ? columns_.added : columns_.needed;
    }

    bool addNames(const Code& names, Mention kind = Mention::Read) {
        const auto texts = textsOf(program_, names);
        // A helper that is given the names is given those of other tables too.
        const bool isOfHelper =
            anyIn(*names, [&](const Node& node) { return bool(parameterOf(names.at(node))); });
        for (const std::string& text : texts.value_or(std::set<std::string>()))
            mentions_[text].emplace_back(names, isOfHelper ? Mention::Perhaps : kind);
        return texts.has_value();
    }

    /// The columns that the arguments name. False if an argument could hide a name.
    bool addNamesInArguments(const Code& call) {
        for (const Node* part : call->children) {
            const Code argument = call.at(part->is("keyword") ? part->child("value") : *part);
            if (part->field == "func") continue;
            const bool namesColumns = part->field == "args" ||
                                      isAmong((*part)["arg"], "by subset keys columns on left_on right_on");
            if (argument->is("Dict")) {
                for (const Node* key : argument->list("keys")) {
                    if (!addNames(call.at(*key), Mention::Perhaps)) return false;
                }
            } else if (methodOf(*call) == "query" && isText(*argument)) {
                for (const std::string& word : namesInQuery((*argument)["value"]))
                    mentions_[word].emplace_back(argument, Mention::Perhaps);
            } else if (namesColumns && (!argument->is("Constant") || isText(*argument)) &&
                       (methodOf(*call) != "merge" || part->field != "args") && !addNames(argument)) {
                return false;
            }
        }
        return true;
    }

    bool addRow(const Code& row) {
        const auto reads = row ? readsOfRow(program_, row) : std::nullopt;
        if (!reads) return false;
        for (const Code& read : reads->attributes) {
            if ((*read)["attr"] != "Index") mentions_[(*read)["attr"]].emplace_back(read, Mention::Read);
        }
        for (const auto* cells : {&reads->items, &reads->gets, &reads->attributes})
            columns_.usesText = columns_.usesText || std::ranges::any_of(*cells, holdsText);
        return std::ranges::all_of(reads->items,
                                   [&](const Code& read) { return addNames(read.child("slice")); }) &&
               std::ranges::all_of(reads->gets, [&](const Code& read) {
                   return addNames(read.child("args"), Mention::Perhaps);
               });
    }

    bool addRowsOf(const Code& rows) {
        return rows->field == "iter" && addRow(rows.parent().child("target"));
    }

    bool addUseOfDaf(const Code& use) {
        const Code call = use.at(callOn(*use));
        const std::string& method = methodOf(*call);
        if (use->field == "iter") return addRowsOf(use);
        if (const Match selection = selectionOfColumns.match(call)) return addNames(selection["columns"]);
        if (isAmong(method, "to_lod iter_dict")) return addRowsOf(call);
        if (method == "select_where")
            return addRow(use.at(rowParameterOf(call->child("args")))) && addTable(call, false);
        const Node& place = use->parent->child("slice");
        return use->field == "value" && place.is("Tuple") && !place.children.empty() &&
               (*use->parent)["ctx"] == "Load" && addNames(use.at(*place.children.back()));
    }

    /// `table[...]`, or `table.loc[...]` with rows alone.
    bool addSelection(const Code& subscript, bool mayNameColumns) {
        const Code index = subscript.child("slice");
        const bool isStore = (*subscript)["ctx"] == "Store" && !subscript->parent->is("AugAssign");
        columns_.usesText = columns_.usesText || holdsText(subscript);
        if (mayNameColumns && addNames(index, isStore ? Mention::Store : Mention::Read)) return true;
        const Node& rows = index->is("Name") ? *valueOf(index) : *index;
        const bool isMask =
            rows.isAny({"Compare", "UnaryOp", "Slice"}) || rows["op"].starts_with("Bit") ||
            isAmong(methodOf(rows), "isin notna isna notnull isnull between contains startswith duplicated");
        return isMask && !isStore && addTable(subscript, true);
    }

    bool addUseOfGroups(const Code& groups) {
        const Code call = groups.at(callOn(*groups));
        if (groups->parent->is("Subscript") && groups->field == "value")
            return addNames(groups.parent().child("slice"));
        if (methodOf(*call) == "size") return true;
        if (methodOf(*call) != "agg") return false;
        if (call->child("args").is("Dict")) return addNamesInArguments(call);
        return !call->child("args") && std::ranges::all_of(call->list("keywords"), [&](const Node* named) {
            return named->child("value").is("Tuple") &&
                   addNames(groups.at(named->child("value").child("elts")));
        });
    }

    bool addCallOnFrame(const Code& call) {
        const std::string& method = methodOf(*call);
        if (hasUnpackedArguments(*call)) return false;
        if (isAmong(method, "copy head tail reset_index sort_index")) return addTable(call, true);
        if (method == "groupby") return addNamesInArguments(call) && addUseOfGroups(call);
        if (method == "itertuples") return addRowsOf(call);
        if (method == "iterrows" || method == "apply") {
            columns_.goesByRows = true;
            if (method == "apply") return addRow(rowFunctionOf(program_, call).child("args").child("args"));
            const Node& target = call->parent->child("target");
            return call->field == "iter" && target.is("Tuple") && addRow(call.at(*target.children.back()));
        }
        if (method == "merge") {
            isMerged_ = true;
            const bool namesKeys = keywordArgument(*call, "on") || keywordArgument(*call, "left_on");
            return namesKeys && !keywordArgument(*call, "suffixes") && addNamesInArguments(call) &&
                   addTable(call, true);
        }
        const bool namesColumns =
            isAmong(method, "sort_values set_index nlargest nsmallest query") ||
            (isAmong(method, "dropna drop_duplicates") && keywordArgument(*call, "subset"));
        return namesColumns && addNamesInArguments(call) && addTable(call, true);
    }

    /// Of a list of tables. Each part may lack some columns of the whole.
    bool addParts(const Code& list) {
        const Uses uses = list ? usesOf(program_, list) : std::nullopt;
        isMerged_ = true;
        return uses && std::ranges::all_of(*uses, [&](const Code& use) {
                   const Code call = use.parent();
                   if (methodOf(callOn(*use)) == "append" || callsBuiltin(call, {"len"})) return true;
                   return importedName(*use.module, call->child("func")) == "pandas.concat" &&
                          !keywordArgument(*call, "axis") && addTable(call, true);
               });
    }

    bool addUseOfFrame(const Code& use) {
        const Code parent = use.parent();
        if (parent->isAny({"List", "ListComp", "GeneratorExp"})) return addParts(parent);
        if (use->field == "args" && methodOf(*parent) == "append")
            return addParts(valueOf(parent.receiver()));
        if (use->field == "args" && methodOf(*parent) == "merge") return addCallOnFrame(parent);
        if (use->field != "value" || !parent->isAny({"Subscript", "Attribute"})) return false;
        if (parent->is("Subscript")) return addSelection(parent, true);
        const std::string& member = (*parent)["attr"];
        if (parent->field == "func") return addCallOnFrame(parent.parent());
        if (member == "index" || member == "empty") return true;
        if (member == "shape") return parent->parent->child("slice")["value"] == "0";
        if ((member == "loc" || member == "at") && parent->parent->is("Subscript")) {
            const Node& place = parent->parent->child("slice");
            const bool isStore = (*parent->parent)["ctx"] == "Store";
            return place.is("Tuple") && !place.children.empty()
                       ? addNames(use.at(*place.children.back()), isStore ? Mention::Perhaps : Mention::Read)
                       : addSelection(parent.parent(), false);
        }
        if (isProperty(member)) return false;
        mentions_[member].emplace_back(parent, Mention::Read);
        return true;
    }

    Program& program_;
    std::set<const Node*> seen_;
    std::map<std::string, Mentions> mentions_;
    bool isMerged_ = false;
    Columns columns_;
};

}  // namespace

const Pattern selectionOfColumns{"$table.select_cols($columns, ...)", "$table.col($columns, ...)",
                                 "$table.col_to_la($columns, ...)"};

std::set<std::string> Columns::toRead() const {
    std::set<std::string> names = needed;
    names.insert(others.begin(), others.end());
    return names;
}

std::optional<Columns> columnsUsed(Program& program, const CallChain& chain, bool isOfPandas) {
    Collector collector(program);
    if (!collector.addTable(chain[0], isOfPandas, &chain)) return {};
    Columns columns = std::move(collector).result();
    // A merge gives these endings only if both tables have the column.
    const auto isRenamed = [](const std::string& name) {
        return name.ends_with("_x") || name.ends_with("_y");
    };
    return std::ranges::any_of(columns.others, isRenamed) ? std::nullopt : std::optional(columns);
}

}  // namespace stagescope::python
