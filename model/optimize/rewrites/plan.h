// Gathers the edits of each module, and the reasons for the places that were left.
#pragma once

#include "model/optimize/rewrites/call_form.h"
#include "model/optimize/rewrites/shortcuts_module.h"
#include "model/python/fix.h"

namespace stagescope::optimize {

/// Something that was rewritten, or that a key could apply to and was left.
struct Remark {
    Path file;
    int line = 0;
    std::string key;   // empty if the remark is about the whole file
    std::string text;  // what the fix does, or why there is none
    Fix fix;           // it is safe, and whole but for the import of the shortcuts; or else it is declined

    /// With the path relative to `base`.
    [[nodiscard]] std::string sentence(const Path& base) const;
};

/// The edits and remarks of all rewrites. Every edit is to the source as the user has it, and none depends on
/// another.
class Plan {
public:
    /// `whyLeft` says why a node must not be touched whatever the rewrite, or gives nothing.
    using Veto = std::function<std::string(const Module&, const Node&)>;
    Plan(const Project& project, Veto whyLeft) : homes_(project), veto_(std::move(whyLeft)) {}

    /// The key that the following remarks are about.
    void setKey(std::string_view key) { key_ = key; }

    /// Whether a rewrite may go on with this place. If not, and no other rewrite has taken it, it gets its
    /// reason.
    bool offers(const Module& module, const Node& place);

    /// Why the place cannot be edited; empty if it can.
    std::string obstacleTo(const Module& module, const Node& place);

    void leave(const Module& module, const Node& place, const std::string& why);
    void take(const Module& module, const Node& place, const std::string& summary, const Change& change);

    /// Turns a method's call into one of `function`, or else leaves it with the reason.
    void takeAsFunction(const Module& module, const Node& call, const std::string& summary,
                        const std::string& function);

    [[nodiscard]] bool hasTaken(const Node& place) const { return taken_.contains(&place); }

    /// The module's text after its edits and the import that they need.
    [[nodiscard]] std::string textOf(const Module& module);

    [[nodiscard]] const ShortcutsHome& homeOf(const Module& module) { return homes_.of(module); }

    /// Where daf_shortcuts.py must be for the edited modules.
    [[nodiscard]] std::set<Path> shortcutsFiles();

    [[nodiscard]] std::vector<Remark> remarks() const;

private:
    struct Entry {
        const Node* place;
        Change change;
    };

    [[nodiscard]] Remark remarkOn(const Module& module, const Node& place, const std::string& text,
                                  Fix fix) const;

    ShortcutsHomes homes_;
    Veto veto_;
    std::string key_;
    std::map<const Module*, std::vector<Entry>> entries_;
    std::set<const Node*> taken_;
    std::vector<std::pair<const Node*, Remark>> remarks_;
};

}  // namespace stagescope::optimize
