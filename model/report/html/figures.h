// Tables and pictures as HTML. resources/report has their style, and the script that sorts and zooms them.
#pragma once

#include "model/report/html/markup.h"

namespace stagescope::html {

std::string markupOf(const Table& table, const Anchors& anchors);
std::string markupOf(const Document::Chart& chart);
std::string markupOf(const pictures::Flame& flame, const Anchors& anchors);
std::string markupOf(const pictures::Graph& graph, const Anchors& anchors);
std::string markupOf(const pictures::Curves& curves);

}  // namespace stagescope::html
