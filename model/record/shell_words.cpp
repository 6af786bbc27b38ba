#include "model/record/shell_words.h"

#include <QDir>
#include <QRegularExpression>

namespace stagescope {
namespace {

/// A word without its quotes, and with the values of its variables.
QString expanded(const QString& word) {
    static const QRegularExpression variable(R"(\G\$(?|(\w+)|\{(\w+)\}))");
    QString text;
    QChar quote;
    for (qsizetype i = 0; i < word.size(); ++i) {
        const QChar c = word[i];
        if (c == quote) {
            quote = QChar();
        } else if (quote.isNull() && (c == '\'' || c == '"')) {
            quote = c;
        } else if (quote != '\'' && c == '\\' && i + 1 < word.size()) {
            text += word[++i];
        } else if (const auto name = variable.match(word, i); quote != '\'' && name.hasMatch()) {
            text += qEnvironmentVariable(name.captured(1).toUtf8());
            i = name.capturedEnd() - 1;
        } else {
            text += i == 0 && word.startsWith("~/") ? QDir::homePath() : QString(c);
        }
    }
    return text;
}

}  // namespace

QList<QStringList> simpleCommands(const QString& script) {
    static const QRegularExpression token(
        R"(#[^\n]*|\\\n|(?<redirection>\d*[<>]+&?)|(?<end>[;&|()`\n]))"
        R"(|(?<word>(?:'[^']*'|"(?:\\.|[^"\\])*+"|\\.|[^\s;&|()`<>'"\\])++))");
    QList<QStringList> commands(1);
    bool isTarget = false;
    for (const QRegularExpressionMatch& match : token.globalMatch(script)) {
        if (match.hasCaptured("end")) commands.emplace_back();
        if (match.hasCaptured("word") && !isTarget) commands.back() << expanded(match.captured());
        isTarget = match.hasCaptured("redirection");
    }
    commands.removeAll(QStringList());
    return commands;
}

QString asShellCommand(const std::vector<std::string>& words) {
    if (words.size() == 3 && (words[0] == "sh" || words[0] == "/bin/sh") && words[1] == "-c")
        return QString::fromStdString(words[2]);
    static const QRegularExpression plain(R"(\A[\w@%+:,./-][\w@%+=:,./-]*\z)");
    QStringList quoted;
    for (const std::string& bytes : words) {
        QString word = QString::fromStdString(bytes);
        quoted << (plain.match(word).hasMatch() ? word : "'" + word.replace("'", R"('\'')") + "'");
    }
    return quoted.join(' ');
}

}  // namespace stagescope
