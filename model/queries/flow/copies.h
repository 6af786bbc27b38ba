// Infers where a program's own code carries rows from one table to another, which no single call shows.
#pragma once

#include "model/run/recorded/process.h"

namespace stagescope {

/// Whether the tables that it takes may end up in the one that it is called on.
bool mayChangeItsTable(const recording::RecordedProcess::Calls& call);

/// The origin that a call fills with values of the program's own, if it does.
std::optional<std::size_t> originFilledBy(const recording::RecordedProcess::Calls& call);

class RowSources {
public:
    explicit RowSources(const recording::RecordedProcess& process);

    /// The few origins whose rows the calling function had read by the time that it filled `filled`.
    [[nodiscard]] std::vector<std::size_t> of(const recording::RecordedProcess::Calls& call,
                                              std::size_t filled) const;

private:
    /// A function, under one chain of callers.
    using Context = std::tuple<Costs::Id, std::string_view, std::string_view>;

    struct Reading {
        std::size_t origin;
        double rows;
    };

    [[nodiscard]] Context contextOf(Costs::Id path) const;

    const recording::RecordedProcess& process_;
    std::map<Context, std::multimap<int, Reading>> readings_;  // by line
};

}  // namespace stagescope
