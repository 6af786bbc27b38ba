// The Help menu, with the list of keys.
#pragma once

class QMenu;
class QWidget;

namespace stagescope {

QMenu* makeHelpMenu(QWidget* window);

}  // namespace stagescope
