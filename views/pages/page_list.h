// The one list of pages, from which the tabs, the View menu and --view all come.
#pragma once

#include <QString>

#include <string>
#include <vector>

#include "model/run/metric.h"

namespace stagescope {

class Page;
class Session;

struct PageKind {
    QString name;  // for --view and for links; that of its view, if it shows one
    QString title;
    Page* (*make)(Session& session, const PageKind& kind);
    const Topic* needs = nullptr;  // a page that shows a view needs what the view does
};

/// In the order of their tabs.
const std::vector<PageKind>& allPages();

std::vector<std::string> pageNames();

}  // namespace stagescope
