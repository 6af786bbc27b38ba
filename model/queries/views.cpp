#include "model/queries/views.h"

#include "model/base/text.h"
#include "model/queries/flow/flow_views.h"
#include "model/queries/noted_views.h"
#include "model/queries/recordings/calls.h"
#include "model/queries/recordings/memory.h"
#include "model/queries/recordings/time.h"
#include "model/queries/run_views.h"
#include "model/queries/stacks/flame_views.h"
#include "model/queries/stacks/libraries.h"
#include "model/queries/stacks/neighbours.h"
#include "model/queries/stacks/stack_views.h"
#include "model/queries/table_views.h"
#include "model/queries/trace_views.h"

namespace stagescope {

const std::vector<View>& allViews() {
    static const std::vector<View> views = {
        stagesView(),   processesView(), timeView(),       functionsView(), linesView(),
        callersView(),  librariesView(), stacksView(),     flameView(),     bottomUpView(),
        timelineView(), methodsView(),   sitesView(),      callsView(),     creationLinesView(),
        originsView(),  opsView(),       tableSizesView(), flowView(),      memoryView(),
        peakView(),     ioCallsView(),   ioFilesView(),    ioCallersView(), ioSizesView(),
        inputsView(),   outputsView(),   repeatsView(),    problemsView()};
    return views;
}

const View& findView(std::string_view name) {
    for (const View& view : allViews()) {
        if (view.name == name) return view;
    }
    throw UsageError("There is no view " + excerpt(name) + "; the views are " +
                     listed(viewNames(), allViews().size()) + ".");
}

std::vector<std::string> viewNames(bool (*wanted)(const View&)) {
    std::vector<std::string> names;
    for (const View& view : allViews()) {
        if (!wanted || wanted(view)) names.emplace_back(view.name);
    }
    return names;
}

}  // namespace stagescope
