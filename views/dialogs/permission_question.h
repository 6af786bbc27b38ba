// Asks the user for what it takes to run commands again.
#pragma once

#include <QStringList>

#include "model/proof/obstacles.h"

class QWidget;

namespace stagescope {

/// Calls `onward` with the options that give the permissions: at once if there is no question, and never if
/// the user declines.
void askPermission(QWidget* parent, const std::vector<Obstacles::Question>& questions,
                   const std::function<void(const QStringList& options)>& onward);

}  // namespace stagescope
