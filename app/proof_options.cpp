#include "app/proof_options.h"

#include <charconv>

namespace stagescope {

std::optional<double> numberIn(const std::string& text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

Arguments ProofOptions::arguments() {
    return together(
        {permissionArguments(request.permissions),
         {{"--accept-variable", "NAME", &request.permissions.acceptedVariables,
           "Run although this variable is not as in the recording; may be repeated"},
          {"--accept-unrun", "FILE[:LINE]", &request.acceptedEdits,
           "Let these edits pass without running; may be repeated"},
          {"--tolerance", "REL", &tolerance,
           "Fractional numbers are the same within this relative difference (1e-12)"},
          {"--any-order", "", &request.leniency.anyOrder, "The order of rows and lines does not count"},
          {"--ignore", "GLOB[:COLUMN]", &request.leniency.ignored.patterns,
           "Leave out these outputs, or a column, key or line of them; may be repeated"},
          {"--keep-differing", "DIR", &request.keepIn,
           "Copy the old and the new form of what differs into this folder"}}});
}

ProofRequest ProofOptions::checked() const {
    ProofRequest whole = request;
    if (!tolerance) return whole;
    whole.leniency.tolerance = numberIn(*tolerance).value_or(-1);
    const bool isInRange = whole.leniency.tolerance >= 0 && whole.leniency.tolerance < 1;
    if (!isInRange)
        throw UsageError("--tolerance takes a relative difference from 0 to below 1, as in 1e-9.");
    return whole;
}

}  // namespace stagescope
