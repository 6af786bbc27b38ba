// The views of what `record` notes beside the figures.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

View inputsView();
View outputsView();
View repeatsView();

inline const Column outputFileColumn{"file", "Output", Unit::Text,
                                     "A file that the stage wrote, or what it printed.", true};

}  // namespace stagescope
