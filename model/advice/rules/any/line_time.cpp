#include "model/advice/rules/any/line_time.h"

namespace stagescope::advice {
namespace {

/// Whether a call in the code has the last word of this name, such as "numpy.mean" or "groupby.sum".
bool hasCallOf(const Code& code, std::string_view name) {
    const std::string last = replaced(split(name, '.').back(), "()", "");
    return anyIn(*code,
                 [&](const Node& node) { return node.is("Call") && lastNameOf(node.child("func")) == last; });
}

}  // namespace

double LineTime::seconds() const {
    double all = 0;
    for (const Site* site : sites) all += site->elapsed;
    for (const Work& part : work) all += part.elapsed;
    return all;
}

std::map<LinePath, LineTime> timesOfLines(const Facts& facts) {
    std::map<LinePath, LineTime> lines;
    for (const Site& site : facts.sites) lines[site.path].sites.push_back(&site);
    for (const auto& [path, work] : facts.work) lines[path].work = work;
    return lines;
}

void countTimeOf(const std::vector<Code>& values, bool withOperators, const LinePath& path,
                 const LineTime& time, Sighting& sighting) {
    const auto isCalled = [&](std::string_view name) {
        return std::ranges::any_of(values, [&](const Code& value) { return hasCallOf(value, name); });
    };
    const auto isOperator = [](const Site& site) {
        return site.method.starts_with('.') || site.method.ends_with("[]") ||
               isAmong(site.method, "== != < <= > >= & | ~ + - * /");
    };
    for (const Site* site : time.sites) {
        if (!isCalled(site->method) && !(withOperators && isOperator(*site))) continue;
        sighting.sites.push_back(site);
        sighting.spent += site->elapsed;
    }
    const bool goesThroughItems = std::ranges::any_of(split("sum sorted set max min list", ' '), isCalled);
    for (const Work& work : time.work) {
        if (work.what.empty() ? !withOperators && !goesThroughItems : !isCalled(work.what)) continue;
        sighting.work[{path, work.what}] = work.elapsed;
        sighting.spent += work.elapsed;
    }
}

std::string nameOfValue(const Code& value) {
    if (const Node& name = assignedName(*value->parent)) return "same_" + name["id"];
    if (value->is("BinOp") && value->child("left").is("Call")) return nameOfValue(value.child("left"));
    if (methodOf(*value) == "loads") return "parsed";
    if (!value->is("Call")) return wordFor(*value, "fixed") + "_value";
    const Node& operand =
        value->child("args") && !isText(value->child("args")) ? value->child("args") : receiverOf(*value);
    const Node& subject =
        operand.is("Subscript") && !isText(operand.child("slice")) ? operand.child("value") : operand;
    return wordFor(subject.is("Call") ? subject.child("func") : subject, "fixed") + "_" +
           wordFor(value->child("func"), "value");
}

}  // namespace stagescope::advice
