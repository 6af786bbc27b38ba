// The file dialog behind every export.
#pragma once

#include <QStringList>

#include <functional>

#include "model/table/files.h"

class QWidget;

namespace stagescope {

/// Asks for a file name, then saves what `content` makes for it, off the UI thread. `kinds` are name filters
/// such as "CSV (*.csv)". A failure is shown; `saved` is called on success.
void saveAs(QWidget* parent, const std::vector<Path>& inputs, const QString& suggestedName,
            const QStringList& kinds,
            const std::function<std::function<std::string()>(const QString& suffix)>& content,
            const std::function<void(const QString& file)>& saved);

}  // namespace stagescope
