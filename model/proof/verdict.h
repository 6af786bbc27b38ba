// Decides whether new code is proven to give what the old gave. Nothing else does.
#pragma once

#include "model/run/manifest/observations.h"

namespace stagescope {

struct Verdict {
    enum class Kind { Proven, Differs, NotProven };

    Kind kind = Kind::NotProven;
    std::string sentence;  // which starts with the verdict, and gives its reason

    /// As a clause.
    [[nodiscard]] std::string reason() const {
        const std::size_t start = sentence.find(": ") + 2;
        return sentence.substr(start, sentence.size() - 1 - start);
    }

    static Verdict of(const ProofNotes& notes);
};

/// The file's name, or words such as "what load printed".
std::string labelOf(const OutputComparison& output);

}  // namespace stagescope
