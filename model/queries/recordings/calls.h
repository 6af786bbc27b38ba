// A recording's table calls, by their callers and by the tables that they were made on.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

View callsView();

/// The callers of the sites, with their methods, that `picks` accepts.
Table callersOfSites(const Scope& scope,
                     const std::function<bool(std::string_view, std::string_view)>& picks);

// `origin` is rowKey({site, how}), or with the callers as a third name.
Table callersOfOrigin(const Scope& scope, std::string_view origin);
Table operationsOnOrigin(const Scope& scope, std::string_view origin);

}  // namespace stagescope
