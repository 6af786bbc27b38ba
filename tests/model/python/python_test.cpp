#include <gmock/gmock.h>

#include "model/python/flow/bindings.h"
#include "model/python/flow/uses.h"
#include "model/python/pattern.h"

namespace stagescope::python {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Module moduleOf(const std::string& source, const Path& name = "job.py") {
    return {name, parse({name, source}, "python3")};
}

/// Each hole as `name=code`; "no" if the statement, or its expression, does not fit.
std::string holesOf(const Pattern& pattern, const std::string& source) {
    const Module module = moduleOf(source);
    const Code statement{&module, &module.syntax->module().child("body")};
    const Match match = pattern.match(statement->is("Expr") ? statement.child("value") : statement);
    std::string text = match ? "" : "no";
    for (const auto& [hole, code] : match.holes) text += hole + "=" + code.text() + ";";
    return text;
}

TEST(Pattern, FitsWhateverTheLayout) {
    const KeptParsers parsers;
    const Pattern apply{"$table.apply($function, axis=1, raw='no')"};
    EXPECT_EQ(holesOf(apply, "(a.b).apply(\n f, raw=\"no\", axis = 1)"), "function=f;table=a.b;");
    for (const char* other :
         {"t.apply(f, axis=0, raw='no')", "t.apply(f, axis='1', raw='no')", "t.apply(f, axis=1)",
          "t.apply(f, g, axis=1, raw='no')", "t.apply(*f, axis=1, raw='no')",
          "t.apply(f, axis=1, raw='no', **more)", "t.map(f, axis=1, raw='no')"})
        EXPECT_EQ(holesOf(apply, other), "no") << other;
}

TEST(Pattern, HasRepeatedHolesDotsAndSeveralForms) {
    const KeptParsers parsers;
    const Pattern growing{"$all = concat([$all, $_], ...)", "for $row in $all: ..."};
    EXPECT_EQ(holesOf(growing, "a = concat([a, b], 1, sort=True)"), "all=a;");
    EXPECT_EQ(holesOf(growing, "a = concat([b, a])"), "no");
    EXPECT_EQ(holesOf(growing, "a = concat()"), "no");
    EXPECT_EQ(holesOf(growing, "for r in t:\n    f(r)\n    g(r)"), "all=t;row=r;");
}

Code firstBindingOf(const Module& module, const std::string& name) {
    return {&module, module.scopes.find(module.syntax->module(), name)->bindings.front()};
}

/// The lines that can read the first value of `x`.
std::vector<int> linesReading(const std::string& source) {
    const Module module = moduleOf(source);
    std::vector<int> lines;
    for (const Node* read : readsOf(firstBindingOf(module, "x"))) lines.push_back(read->line);
    return lines;
}

TEST(Bindings, ARebindingEndsAValue) {
    const KeptParsers parsers;
    EXPECT_THAT(linesReading("x = a\nx = x.groupby(k)\nf(x)"), ElementsAre(2));
    EXPECT_THAT(linesReading("x = a\nif c: x = b\nelse: x = d\nf(x)"), IsEmpty());
    EXPECT_THAT(linesReading("for x in a: f(x)\nfor x in b: g(lambda: x)"), ElementsAre(1));
    EXPECT_THAT(linesReading("x = a\nx += b\nf(x)"), ElementsAre(2));
}

TEST(Bindings, AValueOutlivesARebindingThatMayNotRun) {
    const KeptParsers parsers;
    for (const char* middle : {"if c: x = b", "for x in b: pass", "while c: x = b", "c and (x := b)",
                               "x: int", "with c: x = b", "try: x = b\nexcept E: pass",
                               "match c:\n case [x]: pass", "for i in c:\n if i: break\nelse: x = b"})
        EXPECT_EQ(linesReading(std::string("x = a\n") + middle + "\nf(x)").size(), 1U) << middle;
}

TEST(Bindings, AValueReachesTheNextTurnAndLaterCalls) {
    const KeptParsers parsers;
    EXPECT_THAT(linesReading("keep(lambda: x)\nx = a\nx = b"), ElementsAre(1));
    EXPECT_THAT(linesReading("try: f()\nexcept* A: x = a\nexcept* B: f(x)\nx = b"), ElementsAre(3));
    EXPECT_THAT(linesReading("for i in c:\n f(x)\n x = a\n if i: continue\n x = b"), ElementsAre(2));
    EXPECT_THAT(linesReading("def f(): return x\nx = a\nf()\nx = b"), ElementsAre(1));
    EXPECT_THAT(linesReading("g = lambda: x\nx = a\ng()\nx = b"), ElementsAre(1));
}

TEST(Bindings, DeeplyNestedLoopsEnd) {
    std::string source = "x = a\n";
    std::string indent;
    for (int depth = 0; depth < 60; ++depth) {
        source += indent + "for i in c:\n";
        indent += " ";
        source += indent + "x = f(x)\n";
    }
    EXPECT_THAT(linesReading(source), ElementsAre(3));
}

/// Modules that are in no file, as the cells of a notebook are.
class InMemory : public SourceProvider {
public:
    explicit InMemory(const std::map<std::string, std::string>& sources) {
        for (const auto& [name, source] : sources)
            modules_.try_emplace(name, name, parse({name, source}, "python3"));
    }

    [[nodiscard]] std::vector<const Module*> firstModules() const override { return {moduleAt("job")}; }
    [[nodiscard]] Path pathOfImport(const Module& /*importer*/, std::string_view dotted) const override {
        return modules_.contains(dotted) ? dotted : "";
    }
    [[nodiscard]] const Module* moduleAt(const Path& path) const override { return &modules_.at(path); }
    [[nodiscard]] bool isScript(const Module& module) const override { return module.file == "job"; }

private:
    std::map<Path, Module> modules_;
};

TEST(Uses, AreFollowedThroughModulesThatAreNoFiles) {
    const InMemory provider({{"job", "import steps\nx = read()\nx = steps.total(x)\nx.save()"},
                             {"steps", "def total(table):\n    return table.sum()"}});
    Program program(provider);
    const Uses uses = usesOf(program, firstBindingOf(*provider.moduleAt("job"), "x"));
    std::vector<std::string> texts;
    for (const Code& use : uses.value_or(std::vector<Code>())) texts.push_back(use.parent().text());
    EXPECT_THAT(texts, ElementsAre("table.sum"));
}

}  // namespace
}  // namespace stagescope::python
