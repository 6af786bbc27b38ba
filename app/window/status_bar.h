// The status bar.
#pragma once

#include <QStatusBar>

#include "views/session/session.h"

namespace stagescope {

/// Says what is open, and shows the progress of loading with a button to cancel it.
class StatusBar : public QStatusBar {
public:
    explicit StatusBar(Session& session);
};

}  // namespace stagescope
