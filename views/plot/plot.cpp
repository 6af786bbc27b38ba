#include "views/plot/plot.h"

#include <QBuffer>
#include <QLayout>
#include <QPainter>
#include <QPdfWriter>
#include <QSvgGenerator>

#include "model/base/problem.h"

namespace stagescope {

Plot::Plot(const QString& name, const QString& title) : Pane(name, title), legend_(new Legend) {
    layout()->addWidget(legend_);
}

std::string Plot::picture(const QString& kind) const {
    const QSize plot = pictureSize();
    if (plot.isEmpty()) throw Failure("The plot has nothing to draw");
    const QSize size = plot.grownBy({0, 0, 0, legend_->heightForWidth(plot.width())});
    const Preparation prepare = [&](QPainter& painter) {
        painter.fillRect(QRect({}, size), palette().color(QPalette::Base));
        legend_->paint(painter, {0, plot.height()}, plot.width());
    };
    QBuffer file;
    file.open(QIODevice::WriteOnly);
    if (kind == "svg") {
        QSvgGenerator svg;
        svg.setOutputDevice(&file);
        svg.setResolution(logicalDpiX());
        svg.setSize(size);
        svg.setViewBox(QRect({}, size));
        svg.setTitle("Stagescope");
        paintPicture(svg, prepare);
    } else if (kind == "pdf") {
        QPdfWriter pdf(&file);
        pdf.setResolution(logicalDpiX());
        pdf.setPageSize(QPageSize(QSizeF(size) / logicalDpiX(), QPageSize::Inch, {}, QPageSize::ExactMatch));
        pdf.setPageMargins({});
        pdf.setTitle(title());
        paintPicture(pdf, prepare);
    } else {
        constexpr int longestSide = 16'000;
        const double scale =
            std::min(2.0, static_cast<double>(longestSide) / std::max(size.width(), size.height()));
        QImage png(size * scale, QImage::Format_RGB32);
        png.setDevicePixelRatio(scale);
        paintPicture(png, prepare);
        png.save(&file, "PNG");
    }
    return file.data().toStdString();
}

}  // namespace stagescope
