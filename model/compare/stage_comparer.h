// Judges whole stages, which may have repeats, and which each lack figures or not by themselves.
#pragma once

#include "model/compare/comparer.h"

namespace stagescope {

class StageComparer : public Comparer {
public:
    explicit StageComparer(const RunDiff& diff);

    [[nodiscard]] const Figure& judgedFigure(const RowPair& pair) const override;
    [[nodiscard]] std::optional<MeasuredChange> repeatedTime(const RowPair& pair) const override;

private:
    [[nodiscard]] bool lacksFigures(const RowPair& pair) const override;
    [[nodiscard]] bool wasMeasuredAlike(const RowPair& pair) const override;
    [[nodiscard]] Evidence evidenceOf(const RowPair& pair) const override;
    [[nodiscard]] bool onlyMoved(const RowPair& pair, const Figure& part) const;

    const RunDiff& diff_;
    const bool anyLacksFigures_;
    const KeySet unevenStages_;
    std::optional<Figure> steady_;
    std::map<RowIndex, MeasuredChange> repeatedTimes_;  // by row of the later run
};

}  // namespace stagescope
