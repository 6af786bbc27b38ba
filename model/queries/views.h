// The one list of views, from which `show`, `compare`, `diff`, the reports and the pages all start.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

const std::vector<View>& allViews();

/// Throws UsageError, naming the views there are.
const View& findView(std::string_view name);

std::vector<std::string> viewNames(bool (*wanted)(const View&) = nullptr);

}  // namespace stagescope
