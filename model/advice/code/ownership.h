#pragma once

#include "model/advice/code/project.h"

namespace stagescope::advice {

/// Tells the objects that some code may change without changing a table: those that it made itself, and that
/// cannot have become part of one.
class Ownership {
public:
    enum class Kind { None, Container, Table };

    /// `region` is the code in question; empty if all that is met is newer than the tables.
    Ownership(const Project& project, Nodes region) : project_(project), region_(std::move(region)) {}

    /// Of a name, or of an item of one.
    [[nodiscard]] Kind of(const Module& module, const Node& expression) const;

    /// Whether an augmented assignment may change a list that is not the code's own.
    [[nodiscard]] bool mayChangeInPlace(const Module& module, const Node& assignment) const;

private:
    [[nodiscard]] Kind ofValue(const Module& module, const Node& value) const;
    [[nodiscard]] Kind ofName(const Module& module, const Node& name) const;
    [[nodiscard]] bool isNewerThanTables(const Variable& variable) const;
    [[nodiscard]] bool comesAfterRegion(const Variable& variable, const Node& use) const;

    const Project& project_;
    Nodes region_;
};

bool growsTable(std::string_view method);
bool changesContainer(std::string_view method);

}  // namespace stagescope::advice
