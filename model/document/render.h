// Writes a Document for a terminal or as Markdown. Either ends in one line end.
#pragma once

#include "model/document/document.h"

namespace stagescope {

std::string asPlainText(const Document& document);
std::string asMarkdown(const Document& document);

}  // namespace stagescope
