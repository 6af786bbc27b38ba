// Gathers the comparisons of a proof's takes, keeping the worst of each output.
#pragma once

#include "model/proof/contents.h"

namespace stagescope {

class Findings {
public:
    /// Files that are not the same are copied into `old` and `new` below `keepIn`, unless that is empty.
    explicit Findings(Path keepIn) : keepIn_(std::move(keepIn)) {}

    /// `when` says how the takes came about, if not in the usual way.
    void add(const std::vector<ComparedOutput>& outputs, const std::string& when = {});

    /// Only those that did not pass.
    void addDoubts(std::vector<ComparedOutput> outputs, const std::string& when);

    void addRows(const std::vector<OutputComparison>& rows);

    /// Whether only one source writes it, and with what the old one wrote from the first start.
    [[nodiscard]] bool changesNothing(const OutputComparison& output) const;

    [[nodiscard]] bool allPass() const;
    [[nodiscard]] bool anyDiffers() const;
    [[nodiscard]] const std::vector<OutputComparison>& rows() const { return rows_; }

    /// So that a later comparison of digests does not take their variation for a change.
    void markWhatVaries(std::vector<OutputNote>& notes) const;

private:
    void keep(const ComparedOutput& output) const;

    Path keepIn_;
    std::vector<OutputComparison> rows_;
};

}  // namespace stagescope
