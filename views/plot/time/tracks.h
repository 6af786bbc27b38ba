// What a TimeChart draws: tracks above one another, on one axis of seconds.
#pragma once

#include <QImage>

#include <functional>

#include "model/table/table.h"
#include "views/widgets/legend.h"

namespace stagescope {

struct SecondsRange {
    double begin = 0, end = 0;
};

/// It has either series or lanes.
struct TimeTrack {
    enum class Style { Overlaid, Stacked, Lines };

    /// A value for each of some equal bins; NaN leaves a gap.
    struct Series {
        QString name;
        QColor colour;
        std::vector<double> values;
    };

    /// `top` and `bottom` count in lanes.
    struct Bar {
        SecondsRange range;
        double top = 0, bottom = 0;
        QColor colour;
        QString description;
        std::string stage, process;
    };

    QString title;
    int height = 3;  // its share of the room

    Unit unit = Unit::Count;
    double leastTop = 1;  // so that an idle stretch has distinct ticks
    Style style = Style::Overlaid;
    std::vector<Series> series;

    QStringList lanes;
    QImage strips;  // a pixel for each bin of each lane
    std::function<QString(int lane, int bin)> describeStrip;
    std::vector<Bar> bars;
};

struct Tracks {
    SecondsRange range;
    std::vector<TimeTrack> tracks;
    Legend::Entries legend;
};

}  // namespace stagescope
