// A Flow as tables, and its parts in words.
#pragma once

#include "model/queries/flow/flow.h"
#include "model/queries/view.h"

namespace stagescope {

/// The edges.
View flowView();

/// The nodes that are tables.
View originsView();

/// The calls that read or wrote a file.
Table callsOnFile(const Flow& flow, std::size_t node);

// The lines of text that are drawn. The first of a node's is its title.
std::vector<std::string> captionOf(const Flow::Node& node);
std::vector<std::string> captionOf(const Flow::Edge& edge);

// All that is known.
std::string describe(const Flow::Node& node);
std::string describe(const Flow::Edge& edge);

}  // namespace stagescope
