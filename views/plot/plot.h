// What all plots have in common.
#pragma once

#include "views/widgets/pane.h"

class QCustomPlot;

namespace stagescope {

/// A pane whose content is a plot that can be exported.
class Plot : public Pane {
    Q_OBJECT

public:
    using Pane::Pane;

    /// Null while there is nothing to draw.
    [[nodiscard]] virtual QCustomPlot* canvas() const = 0;

    /// The plot as the bytes of a PNG or PDF file. Throws Failure.
    [[nodiscard]] std::string picture(bool pdf) const;
};

}  // namespace stagescope
