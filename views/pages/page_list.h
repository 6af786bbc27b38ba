// The one list of pages, from which the sidebar, the View menu and --view all come.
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
    QString group;  // the sidebar's heading above it
    QString entry;  // its line of the sidebar; neighbours that share one become its tabs
    Page* (*make)(Session& session, const PageKind& kind);
    const Topic* needs = nullptr;  // a page that shows a view needs what the view does
};

/// In the order of the sidebar.
const std::vector<PageKind>& allPages();

std::vector<std::string> pageNames();

}  // namespace stagescope
