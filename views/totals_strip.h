#pragma once

#include <QWidget>

#include "model/table/table.h"
#include "views/job.h"

namespace stagescope {

class Session;

/// The headline figures of a one-row Table, each a button that leads to the page behind it.
class TotalsStrip : public QWidget {
public:
    explicit TotalsStrip(Session& session);

    /// With `upperBound`, the figures that forked workers repeat are marked.
    void load(std::function<Table()> build, bool upperBound);

private:
    void present(const Table& totals, bool upperBound);

    Session& session_;
    Job job_;
};

}  // namespace stagescope
