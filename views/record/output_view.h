// Shows what stages print while they run.
#pragma once

#include <QPlainTextEdit>

#include "views/record/stage_runner.h"

namespace stagescope {

class OutputView : public QPlainTextEdit {
public:
    explicit OutputView(const StageRunner& runner);
};

}  // namespace stagescope
