// Writes a Document as one HTML file, which needs no other file and no network.
#pragma once

#include "model/document/document.h"

namespace stagescope {

std::string asHtml(const Document& document);

}  // namespace stagescope
