// Draws the charts and listings of a Document with characters, for formats that have no pictures.
#pragma once

#include "model/document/document.h"

namespace stagescope {

// Each gives whole lines.
std::string drawnInText(const Document::Chart& chart);
std::string drawnInText(const Document::Listing& listing);
std::string drawnInText(const pictures::Flame& flame);
std::string drawnInText(const pictures::Curves& curves);

}  // namespace stagescope
