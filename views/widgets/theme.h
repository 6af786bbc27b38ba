// Light and dark palettes, and the colours that mean something.
#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <QPalette>

#include <string>
#include <vector>

#include "model/run/time_kind.h"

namespace stagescope::theme {

/// "system", "light" or "dark". Qt 6.4 has no colour schemes, so a theme is a palette.
void apply(const QString& name);
QString current();

bool isDark(const QPalette& palette);

// Colour means cost, stage or kind of time, and nothing else. The hues stay apart for colour-blind readers.
QColor cost();
QColor saving();
QColor written();
QColor stage(std::string_view name, const std::vector<std::string>& stagesOfRun);
QColor ofKind(TimeKind kind);
QColor neutral();
QColor ofDiffLine(bool isAdded, const QPalette& palette);

QFont fixedFont();
QColor faded(QColor colour, double opacity);
QIcon swatch(const QColor& colour);

/// One of resources/icons/tools, in the colour of the palette's text.
QIcon toolIcon(const QString& name);

}  // namespace stagescope::theme
