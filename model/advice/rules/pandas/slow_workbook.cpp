#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    const Code call = site.method == "read_excel" ? stage.source.callOf(site) : Code();
    if (!call || !call->child("args") || keywordArgument(*call, "engine")["value"] == "calamine") return {};
    Sighting sighting = Sighting::of(
        {&site}, 3, fmt::format("It took {} to read cells in Python.", formatSeconds(site.seconds)));
    sighting.words = {{"read", call.child("func").text()}, {"file", call.child("args").text()}};
    return sighting.withoutPatch("the faster reader is another package");
}

}  // namespace

extern const Rule slowWorkbook = {
    .name = "slow-workbook",
    .library = &libraries::pandas,
    .habit = "A workbook is read by a slow engine",
    .cheaper = "{read}({file}, ..., engine='calamine')  # pip install python-calamine",
    .equalWhen = "The two engines take the workbook's cells alike, which `tune --patch` can check.",
    .atSite = find};

}  // namespace stagescope::advice
