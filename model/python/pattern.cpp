#include "model/python/pattern.h"

#include "model/base/text.h"

namespace stagescope::python {
namespace {

/// It takes the place of `$`, which Python cannot parse.
constexpr std::string_view holePrefix = "HOLE_";

bool isEllipsis(const Node& node) {
    return node["type"] == "ellipsis" || (node.is("Expr") && isEllipsis(node.child("value")));
}

bool fitsForm(const Node& form, const Code& code, Match& match);

bool allFit(const Nodes& forms, const Nodes& nodes, const Code& parent, Match& match) {
    return std::ranges::equal(forms, nodes, [&](const Node* form, const Node* node) {
        return fitsForm(*form, parent.at(*node), match);
    });
}

bool argumentsFit(const Node& form, const Code& call, Match& match) {
    Nodes wanted = form.list("args");
    Nodes given = call->list("args");
    const bool allowsMore = !wanted.empty() && isEllipsis(*wanted.back());
    if (allowsMore) {
        wanted.pop_back();
        given.resize(std::min(given.size(), wanted.size()));
    }
    const Nodes keywords = form.list("keywords");
    return (allowsMore || keywords.size() == call->list("keywords").size()) &&
           allFit(wanted, given, call, match) && std::ranges::all_of(keywords, [&](const Node* named) {
               return fitsForm(named->child("value"), call.at(keywordArgument(*call, (*named)["arg"])),
                               match);
           });
}

bool fillsHole(const std::string& hole, const Code& code, Match& match) {
    if (!code || code->isAny({"Starred", "NoneType"})) return false;
    return hole == "_" || match.holes.try_emplace(hole, code).first->second.text() == code.text();
}

bool fitsForm(const Node& form, const Code& code, Match& match) {
    if (form["id"].starts_with(holePrefix))
        return fillsHole(form["id"].substr(holePrefix.size()), code, match);
    const auto isAlike = [&](const auto& attribute) {
        return attribute.first == "ctx" || (*code)[attribute.first] == attribute.second;
    };
    if (form.kind != code->kind || !std::ranges::all_of(form.attributes, isAlike)) return false;
    if (form.is("Call"))
        return fitsForm(form.child("func"), code.child("func"), match) && argumentsFit(form, code, match);
    std::set<Field> fields;
    for (const Node* node : {&form, code.node}) {
        for (const Node* child : node->children) fields.insert(child->field);
    }
    if (isEllipsis(form.child("body")))
        std::erase_if(fields, [](Field field) { return field == "body" || field == "orelse"; });
    return std::ranges::all_of(
        fields, [&](Field field) { return allFit(form.list(field), code->list(field), code, match); });
}

}  // namespace

Code Match::operator[](const std::string& hole) const {
    const auto found = holes.find(hole);
    return found == holes.end() ? whole.at(noNode()) : found->second;
}

Pattern::Pattern(std::initializer_list<std::string_view> forms) {
    for (const std::string_view form : forms) forms_->source += replaced(form, "$", holePrefix) + "\n";
}

Match Pattern::match(const Code& code) const {
    if (!code) return {};
    {
        const std::lock_guard lock(forms_->mutex);
        if (!forms_->syntax)
            forms_->syntax = parse({"a pattern", forms_->source}, code.module->syntax->interpreter);
    }
    for (const Node* form : forms_->syntax->module().children) {
        Match match{code};
        if (fitsForm(form->is("Expr") ? form->child("value") : *form, code, match)) return match;
    }
    return {};
}

}  // namespace stagescope::python
