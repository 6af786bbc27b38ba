#include "views/pages/page_list.h"

#include "views/pages/code_page.h"
#include "views/pages/compare_page.h"
#include "views/pages/flame_page.h"
#include "views/pages/memory_page.h"
#include "views/pages/overview_page.h"
#include "views/pages/problems_page.h"
#include "views/pages/processes_page.h"
#include "views/pages/tables/callers_page.h"
#include "views/pages/tables/flow_page.h"
#include "views/pages/tables/methods_page.h"
#include "views/pages/tables/sites_page.h"
#include "views/pages/tables/sizes_page.h"
#include "views/pages/tables/tables_page.h"
#include "views/pages/timeline_page.h"
#include "views/pages/traces/events_page.h"
#include "views/pages/traces/io_page.h"
#include "views/pages/tuning/advice_page.h"
#include "views/pages/tuning/diff_page.h"
#include "views/pages/tuning/record_page.h"

namespace stagescope {
namespace {

template <class Kind>
Page* make(Session& session, const PageKind& kind) {
    return new Kind(session, kind);
}

}  // namespace

const std::vector<PageKind>& allPages() {
    static const std::vector<PageKind> pages = {
        {"overview", "Overview", "", "Overview", make<OverviewPage>},
        {"flame", "Flame", "Time", "Flame", make<FlamePage>},
        {"stacks", "Stacks", "Time", "Flame", make<CodePage>},
        {"lines", "Lines", "Time", "Code", make<CallersPage>},
        {"functions", "Functions", "Time", "Code", make<CallersPage>},
        {"libraries", "Libraries", "Time", "Code", make<CodePage>},
        {"timeline", "Timeline", "Time", "Timeline", make<TimelinePage>},
        {"methods", "Methods", "Tables", "Methods", make<MethodsPage>},
        {"sites", "Call sites", "Tables", "Call sites", make<SitesPage>},
        {"calls", "Call paths", "Tables", "Call sites", make<CodePage>},
        {"tables", "Tables", "Tables", "Tables", make<TablesPage>},
        {"sizes", "Rows and columns", "Tables", "Tables", make<SizesPage>},
        {"flow", "Flow", "Tables", "Flow", make<FlowPage>},
        {"memory", "Memory", "Tables", "Memory", make<MemoryPage>},
        {"io-calls", "I/O calls", "I/O", "I/O calls", IoPage::calls},
        {"io-callers", "Callers", "I/O", "I/O calls", IoPage::callers},
        {"io-sizes", "Transfer sizes", "I/O", "I/O calls", IoPage::sizes},
        {"io-files", "Files", "I/O", "Files", IoPage::files},
        {"events", "Events", "I/O", "Events", make<EventsPage>, &topics::io},
        {"compare", "Compare", "Compare and fix", "Compare", make<ComparePage>},
        {"diff", "Diff", "Compare and fix", "Diff", make<DiffPage>},
        {"advice", "Advice", "Compare and fix", "Advice", make<AdvicePage>},
        {"processes", "Processes", "Run", "Processes", make<ProcessesPage>},
        {"record", "Record", "Run", "Record", make<RecordPage>},
        {"problems", "Problems", "Run", "Problems", make<ProblemsPage>}};
    return pages;
}

std::vector<std::string> pageNames() {
    std::vector<std::string> names;
    for (const PageKind& kind : allPages()) names.push_back(kind.name.toStdString());
    return names;
}

}  // namespace stagescope
