// The user's code that one stage ran, as far as it was found and can be trusted.
#pragma once

#include "model/advice/facts/facts.h"
#include "model/python/flow/call_chain.h"

namespace stagescope {
class Sources;
struct SourceFile;
}  // namespace stagescope

namespace stagescope::advice {

using namespace python;

/// Shared by the stages, so that each file is analysed once and its patches can be put together.
using Modules = std::map<Path, ModulePtr>;

class StageSource : public SourceProvider {
public:
    using Test = std::function<bool(const Code&)>;

    StageSource(const Facts& facts, Sources& sources, Modules& modules)
        : facts_(facts), sources_(sources), modules_(modules) {}

    /// The calls, subscripts, attributes and comparisons that Python would report on this line.
    [[nodiscard]] std::vector<Code> allAt(const Step& step, const Test& test) const;

    /// Nothing unless there is just one.
    [[nodiscard]] Code onlyAt(const Step& step, const Test& test) const;

    /// The only call of the site's method on its line.
    [[nodiscard]] Code callOf(const Site& site) const;

    /// The function of the module itself that holds the line; nothing if there is none.
    [[nodiscard]] Code functionAt(const Step& step) const;

    /// From code on the path's first line out through its callers.
    [[nodiscard]] CallChain chainOf(const LinePath& path, const Code& code) const;

    /// Whether the line was found as it ran.
    [[nodiscard]] bool hasLine(const Step& step) const;

    /// The line as the run names it; its number is 0 if it was added since.
    [[nodiscard]] Step stepOf(const Code& code) const;

    [[nodiscard]] std::vector<const Module*> firstModules() const override;
    [[nodiscard]] Path pathOfImport(const Module& importer, std::string_view dotted) const override;
    [[nodiscard]] const Module* moduleAt(const Path& file) const override;
    [[nodiscard]] bool isScript(const Module& module) const override;

private:
    /// Null for a file that cannot be used.
    [[nodiscard]] const Module* moduleNamed(const std::string& name) const;

    const Facts& facts_;
    Sources& sources_;
    Modules& modules_;
    mutable std::map<std::string, std::shared_ptr<const SourceFile>> files_;
};

}  // namespace stagescope::advice
