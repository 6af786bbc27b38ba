#include "views/widgets/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOptionHeader>
#include <QSvgRenderer>
#include <QToolTip>

#include <array>

#include "model/run/bundled.h"

namespace stagescope::theme {
namespace {

QString applied;

/// Fusion, with headers that line up with their cells and an arrow that points down for largest first.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override {
        return metric == PM_HeaderMargin ? 5 : QProxyStyle::pixelMetric(metric, option, widget);
    }

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons
                   ? 0
                   : QProxyStyle::styleHint(hint, option, widget, data);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        if ((element == PE_IndicatorCheckBox || element == PE_IndicatorRadioButton) &&
            isDark(option->palette)) {
            // Fusion outlines the box in a darker shade of the window, which cannot be seen on a dark one.
            QStyleOptionButton box;
            box.QStyleOption::operator=(*option);
            box.palette.setColor(QPalette::Window, option->palette.color(QPalette::PlaceholderText));
            return QProxyStyle::drawPrimitive(element, &box, painter, widget);
        }
        const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
        if (element != PE_IndicatorHeaderArrow || !header)
            return QProxyStyle::drawPrimitive(element, option, painter, widget);
        QStyleOptionHeader turned = *header;
        turned.sortIndicator = header->sortIndicator == QStyleOptionHeader::SortUp
                                   ? QStyleOptionHeader::SortDown
                                   : QStyleOptionHeader::SortUp;
        QProxyStyle::drawPrimitive(element, &turned, painter, widget);
    }
};

struct Shades {
    QColor window, base, stripe, button, text, quiet, highlight, link;
};

QPalette paletteOf(const Shades& shades) {
    QPalette palette(shades.button, shades.window);
    palette.setColor(QPalette::Base, shades.base);
    palette.setColor(QPalette::AlternateBase, shades.stripe);
    palette.setColor(QPalette::ToolTipBase, shades.base);
    palette.setColor(QPalette::Highlight, shades.highlight);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::PlaceholderText, shades.quiet);
    palette.setColor(QPalette::Link, shades.link);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, shades.text);
        palette.setColor(QPalette::Disabled, role, faded(shades.quiet, 0.65));
    }
    return palette;
}

}  // namespace

void apply(const QString& name) {
    // The desktop only picks between our two palettes, whose contrast suits the bars and the plots.
    static const bool desktopIsDark = [] {
        QApplication::setStyle(new Style);
        return isDark(QApplication::palette());
    }();
    const QPalette palette =
        name == "dark" || (name != "light" && desktopIsDark)
            ? paletteOf({0x2b2e33, 0x1c1e22, 0x23262b, 0x383c43, 0xe4e6ea, 0xa0a7b1, 0x3f7fd0, 0x7fb2f0})
            : paletteOf({0xf3f4f6, 0xffffff, 0xf6f7f9, 0xf3f4f6, 0x1c2128, 0x5f6872, 0x2f6fc0, 0x1f5fb0});
    applied = name;
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

QString current() {
    return applied;
}

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Base).lightness() < 128;
}

QColor cost() {
    return 0xee7733;
}

QColor saving() {
    return 0x3399dd;
}

QColor written() {
    return 0xee3377;
}

QColor stage(std::string_view name, const std::vector<std::string>& stagesOfRun) {
    const std::size_t position = std::ranges::find(stagesOfRun, name) - stagesOfRun.begin();
    // From Paul Tol's schemes for colour-blind readers.
    constexpr std::array<QRgb, 8> hues = {0x4477aa, 0x44aa99, 0xccbb44, 0xaa4499,
                                          0x66ccee, 0x228833, 0xee6677, 0x999999};
    const QColor hue = hues[position % hues.size()];
    return position / hues.size() % 2 == 0 ? hue : hue.darker(140);
}

QColor ofKind(TimeKind kind) {
    // Paul Tol's vibrant scheme, and the yellow of his bright one.
    constexpr std::array<QRgb, timeKinds.size()> hues = {0xee7733, 0x0077bb, 0x009988, 0xcc3311,
                                                         0xee3377, 0xa8a8a8, 0xccbb44, 0x33bbee};
    return hues[placeOf(kind)];
}

QColor neutral() {
    return 0x808891;
}

QColor ofDiffLine(bool isAdded, const QPalette& palette) {
    if (isDark(palette)) return isAdded ? 0x79b8ff : 0xffa466;
    return isAdded ? 0x0b5cad : 0xb34700;
}

QFont fixedFont() {
    QFont font(QStringList{"DejaVu Sans Mono", "monospace"});
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QColor faded(QColor colour, double opacity) {
    colour.setAlphaF(static_cast<float>(opacity));
    return colour;
}

QIcon swatch(const QColor& colour) {
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(12, 12, 40, 40, 8, 8);
    return pixmap;
}

QIcon toolIcon(const QString& name) {
    QByteArray svg = QByteArray::fromStdString(bundledFile("icons/tools/" + name.toStdString() + ".svg"));
    QSvgRenderer drawing(
        svg.replace("currentColor",
                    QApplication::palette().color(QPalette::Active, QPalette::ButtonText).name().toUtf8()));
    QIcon icon;
    for (const int side : {16, 32, 48}) {
        QPixmap pixmap(side, side);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        drawing.render(&painter);
        icon.addPixmap(pixmap);
    }
    return icon;
}

}  // namespace stagescope::theme
