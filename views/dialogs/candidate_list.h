// The candidates of a search, with a tick for each that was kept.
#pragma once

#include <QTreeWidget>

#include "model/tune/tuning.h"

namespace stagescope {

class CandidateList : public QTreeWidget {
    Q_OBJECT

public:
    CandidateList();

    /// Those that are kept come first. With `hasTicks`, they are ticked.
    void showCandidates(const tune::Tuning& tuning, bool hasTicks);
    void allowTicking(bool allowed);

    [[nodiscard]] tune::Chosen ticked() const;

signals:
    void ticksChanged();

private:
    void followTick(const QTreeWidgetItem* changed);
};

}  // namespace stagescope
