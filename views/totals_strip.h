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

    void load(std::function<Table()> build);

private:
    void present(const Table& totals);

    Session& session_;
    Job job_;
};

}  // namespace stagescope
