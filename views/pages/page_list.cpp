#include "views/pages/page_list.h"

#include "views/pages/advice_page.h"
#include "views/pages/code_page.h"
#include "views/pages/compare_page.h"
#include "views/pages/diff_page.h"
#include "views/pages/events_page.h"
#include "views/pages/io_page.h"
#include "views/pages/methods_page.h"
#include "views/pages/overview_page.h"
#include "views/pages/problems_page.h"
#include "views/pages/processes_page.h"
#include "views/pages/record_page.h"
#include "views/pages/sites_page.h"
#include "views/pages/sizes_page.h"
#include "views/pages/tables_page.h"
#include "views/pages/timeline_page.h"

namespace stagescope {
namespace {

template <class Kind>
Page* make(Session& session, const PageKind& kind) {
    return new Kind(session, kind);
}

}  // namespace

const std::vector<PageKind>& allPages() {
    static const std::vector<PageKind> pages = {{"overview", "Overview", make<OverviewPage>},
                                                {"lines", "Lines", make<CodePage>},
                                                {"functions", "Functions", make<CodePage>},
                                                {"stacks", "Stacks", make<CodePage>},
                                                {"methods", "Methods", make<MethodsPage>},
                                                {"sites", "Call sites", make<SitesPage>},
                                                {"calls", "Call paths", make<CodePage>},
                                                {"tables", "Tables", make<TablesPage>},
                                                {"sizes", "Sizes", make<SizesPage>},
                                                {"memory", "Memory", make<CodePage>},
                                                {"io-calls", "I/O calls", IoPage::calls},
                                                {"io-files", "Files", IoPage::files},
                                                {"io-callers", "Callers", IoPage::callers},
                                                {"io-sizes", "I/O sizes", IoPage::sizes},
                                                {"timeline", "Timeline", make<TimelinePage>, &topics::io},
                                                {"events", "Events", make<EventsPage>, &topics::io},
                                                {"compare", "Compare", make<ComparePage>},
                                                {"diff", "Diff", make<DiffPage>},
                                                {"advice", "Advice", make<AdvicePage>},
                                                {"processes", "Processes", make<ProcessesPage>},
                                                {"record", "Record", make<RecordPage>},
                                                {"problems", "Problems", make<ProblemsPage>}};
    return pages;
}

std::vector<std::string> pageNames() {
    std::vector<std::string> names;
    for (const PageKind& kind : allPages()) names.push_back(kind.name.toStdString());
    return names;
}

}  // namespace stagescope
