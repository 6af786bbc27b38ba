// Pairs the rows of a view in two runs, and judges each pair.
#pragma once

#include "model/compare/pairing.h"
#include "model/compare/queued_time.h"

namespace stagescope {

class Comparer {
public:
    /// A column that is compared, and its place in each table that has it.
    struct Figure {
        Column column;
        std::optional<std::size_t> before, after;
    };

    Comparer(const RunDiff& diff, const View& view);
    virtual ~Comparer() = default;

    [[nodiscard]] Comparison comparison() const;

    [[nodiscard]] Cell was(const RowPair& pair, const Figure& figure) const;
    [[nodiscard]] Cell is(const RowPair& pair, const Figure& figure) const;
    [[nodiscard]] FigureChange changeOf(const RowPair& pair, const Figure& figure) const;
    [[nodiscard]] double growth(const RowPair& pair, const Figure& figure) const;
    [[nodiscard]] std::string_view verdictOf(const RowPair& pair) const;

    /// The one that the verdict speaks of.
    [[nodiscard]] virtual const Figure& judgedFigure(const RowPair& pair) const;
    [[nodiscard]] virtual std::optional<MeasuredChange> repeatedTime(const RowPair& /*pair*/) const {
        return {};
    }

    const Table before, after;
    std::vector<RowPair> pairs;
    std::vector<Figure> figures;
    Figure main;  // that rows are ranked by

protected:
    Comparer(const RunDiff& diff, const View& view, Table earlier, Table later);

    [[nodiscard]] virtual bool lacksFigures(const RowPair& /*pair*/) const { return lacksFigures_; }
    [[nodiscard]] virtual bool wasMeasuredAlike(const RowPair& /*pair*/) const { return true; }
    [[nodiscard]] virtual Evidence evidenceOf(const RowPair& pair) const;

    [[nodiscard]] std::string_view keyOf(const RowPair& pair) const;
    [[nodiscard]] const Figure* findFigure(std::string_view name) const;
    [[nodiscard]] bool isEverKnown(const Figure& figure) const;
    [[nodiscard]] bool isInBoth(const RowPair& pair, const Figure& figure) const;

    /// The largest change of any exact count, as a share of its baseline; none if nothing was counted.
    [[nodiscard]] std::optional<double> recount(const RowPair& pair) const;

    /// The stages of both runs in which one of these was measured on one side only. Their rows would look new
    /// or gone.
    static KeySet measuredOnOneSide(const RunDiff& diff, const std::function<bool(const Topic*)>& matters);

private:
    const bool lacksFigures_;
    const QueuedTime queuedBefore_, queuedAfter_;
};

}  // namespace stagescope
