// What all plots have in common.
#pragma once

#include "views/widgets/legend.h"
#include "views/widgets/pane.h"

namespace stagescope {

/// A pane whose content is a picture that can be exported.
class Plot : public Pane {
    Q_OBJECT

public:
    Plot(const QString& name, const QString& title);

    /// Empty while there is nothing to draw.
    [[nodiscard]] virtual QSize pictureSize() const = 0;

    /// The bytes of a file of the kind "png", "svg" or "pdf". Throws Failure.
    [[nodiscard]] std::string picture(const QString& kind) const;

    void setLegend(Legend::Entries entries) { legend_->setEntries(std::move(entries)); }

protected:
    using Preparation = std::function<void(QPainter&)>;

    /// Opens a painter on the device, has it prepared, and paints the picture at the top left.
    virtual void paintPicture(QPaintDevice& device, const Preparation& prepare) const = 0;

private:
    Legend* legend_;
};

}  // namespace stagescope
