// The options that `prove`, `tune` and `advise` share: what may be run, and what passes as the same.
#pragma once

#include "app/arguments.h"
#include "model/proof/prove.h"

namespace stagescope {

struct ProofOptions {
    ProofRequest request;
    std::optional<std::string> tolerance;

    Arguments arguments();

    /// Throws UsageError.
    [[nodiscard]] ProofRequest checked() const;
};

/// None unless all of the text is one.
std::optional<double> numberIn(const std::string& text);

}  // namespace stagescope
