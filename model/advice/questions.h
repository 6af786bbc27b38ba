// Facts of the data that a patch needs and a run does not hold, such as the format of some dates. A rehearsal
// answers them, and the answers are stored nowhere.
#pragma once

#include "model/python/module.h"

namespace stagescope::advice {

struct Question {
    std::string topic;  // one of those in recorder/stagescope_recorder/_questions.py
    python::Code value;
    std::string instead;  // code to work out in its place, on a line before its statement

    /// The same for each parse of one source.
    using Key = std::tuple<Path, std::size_t, std::size_t, std::string>;
    [[nodiscard]] Key key() const { return {value.module->file, value->begin, value->end, topic}; }
};

using Questions = std::map<Question::Key, Question>;
using Answers = std::map<Question::Key, std::string>;

}  // namespace stagescope::advice
