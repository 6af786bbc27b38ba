#include "model/report/home_folders.h"

#include <QDir>
#include <QRegularExpression>

namespace stagescope {

std::string withoutHomeFolders(const std::string& text) {
    QStringList homes = {R"((/[\w.-]+)*?/(home\d*|homes|Users)/[\w.@-]+)", "/root"};
    for (const QString& own : {QDir::homePath(), QDir::home().canonicalPath()}) {
        // A long name is stored without its middle, which can leave just the start of the folder.
        for (qsizetype size = own.indexOf('/', 1) + 2; size > 1 && size < own.size(); ++size)
            homes.prepend(QRegularExpression::escape(own.first(size)) + R"((?=\.\.))");
        if (own.size() > 1) homes.prepend(QRegularExpression::escape(own));
    }
    // A path may lead there from the working folder, by way of "..".
    const QRegularExpression home(QString(R"((?<![\w.)-])(\.\.(/\.\.)*)?(%1)(?![\w-]))").arg(homes.join('|')),
                                  QRegularExpression::UseUnicodePropertiesOption);
    return QString::fromStdString(text).replace(home, "(home)").toStdString();
}

}  // namespace stagescope
