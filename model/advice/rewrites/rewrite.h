#pragma once

#include "model/advice/code/edits.h"
#include "model/advice/settings.h"

namespace stagescope::advice {

/// Something that was rewritten, or that looked as if it could be and was left.
struct Remark {
    Path file;
    int line = 0;
    std::string key;
    std::string text;
    bool applied = false;

    /// With the path relative to `base`.
    [[nodiscard]] std::string sentence(const Path& base) const;

    auto operator<=>(const Remark&) const = default;
};

struct Rewrite {
    std::string summary;
    std::map<const Module*, Change> changes;
};

inline constexpr const char* helperNameClash = "a name that the helper needs means something else here";

/// What a rewrite works with, and the things that they all need.
class Workbench {
public:
    const Project& project;
    const Module& module;
    const Settings& settings;
    std::function<bool(const Module&)> mayEdit;
    std::function<void(const Node&, const std::string& why)> onLeft;
    Layout layout{module};

    /// Says why a candidate stays as it is.
    std::nullopt_t leave(const Node& at, const std::string& why) const {  // NOLINT(modernize-use-nodiscard)
        onLeft(at, why);
        return std::nullopt;
    }

    /// Whether the node calls Daffodil's method of this name, with no * or ** arguments.
    [[nodiscard]] bool callsDaf(const Node& node, const std::string& method) const;

    /// A name like this one that nothing in the module uses.
    [[nodiscard]] std::string unusedName(const std::string& wish) const;

    /// Adds a function after the module's imports, unless it is there. False if its name, or a builtin that
    /// it needs, means something else in the module.
    bool addHelper(Change& change, const std::string& name, const std::string& definition) const;

    /// Why a new variable cannot be set just before the statement; empty if it can.
    [[nodiscard]] std::string whyNoRoomBefore(const Node& statement) const;

    /// Why the names in the expression may not mean the same, or anything, all through the statements.
    [[nodiscard]] std::string whyNotSteady(const Node& expression, const Nodes& statements) const;
};

/// The statements from `first` to the last of its block that holds a node that `belongs`, and those nodes. It
/// stops before a statement that `fits` would not accept the span with.
std::pair<Nodes, Nodes> spanOfCalls(const Node& first, const std::function<bool(const Node&)>& belongs,
                                    const std::function<bool(const Nodes&)>& fits);

// Each looks at one node, and gives a rewrite that starts there if there is a safe one.
std::optional<Rewrite> indexRepeatedScans(const Workbench& bench, const Node& node);
std::optional<Rewrite> presumGroups(const Workbench& bench, const Node& node);
std::optional<Rewrite> keepIndex(const Workbench& bench, const Node& node);
std::optional<Rewrite> joinByLookups(const Workbench& bench, const Node& node);
std::optional<Rewrite> mergeFilters(const Workbench& bench, const Node& node);
std::optional<Rewrite> splitOnce(const Workbench& bench, const Node& node);
std::optional<Rewrite> readFewerColumns(const Workbench& bench, const Node& node);

/// Turns `receiver.method(` into `function(receiver, `. The bracket must follow the method's name directly.
Edit passingFirst(const Module& module, const Node& call, const std::string& function);

/// Whether the statement's variable is read by the next statement's `reader` and by nothing else.
bool feedsOnly(const Module& module, const Node& statement, const Node& reader);

/// Whether the node is evaluated at once, and not later, when the statement that holds it runs.
bool runsWithItsStatement(const Node& node);

}  // namespace stagescope::advice
