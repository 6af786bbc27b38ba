// The row of totals at the top of the Overview.
#pragma once

#include <QWidget>

#include "model/queries/overview.h"
#include "views/session/job.h"

namespace stagescope {

class Session;

/// The headline figures of the scope, each a button that leads to the page behind it.
class TotalsStrip : public QWidget {
public:
    explicit TotalsStrip(Session& session);

    void load();

private:
    void present(const std::vector<Headline>& headlines);

    Session& session_;
    Job job_;
};

}  // namespace stagescope
