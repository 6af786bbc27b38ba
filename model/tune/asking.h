// Has a rehearsal answer the questions that rules have of the data.
#pragma once

#include "model/advice/questions.h"
#include "model/tune/pipeline.h"

namespace stagescope::tune {

/// `served` has the files that earlier rounds edited. A question that the data does not settle is left out.
advice::Answers answersTo(const advice::Questions& questions, const Pipeline& pipeline, SourceTexts served);

}  // namespace stagescope::tune
