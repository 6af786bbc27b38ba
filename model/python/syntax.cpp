#include "model/python/syntax.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include <algorithm>

#include "model/base/problem.h"
#include "model/run/bundled.h"

namespace stagescope::python {
namespace {

struct Answers {
    QList<QByteArray> lines;
    std::string complaint;  // why there are fewer than were asked for
};

thread_local int keepers = 0;
thread_local std::map<std::string, QProcess> parsers;  // by interpreter

Answers askPython(const std::vector<Source>& sources, const std::string& interpreter) {
    const KeptParsers kept;
    QProcess& helper = parsers[interpreter];
    if (helper.state() == QProcess::NotRunning) {
        helper.start(QString::fromStdString(interpreter),
                     {"-I", "-S", "-c", QString::fromStdString(bundledFile("python/syntax.py"))});
        if (!helper.waitForStarted()) return {{}, "cannot be parsed, as " + interpreter + " does not start"};
    }
    for (const Source& source : sources) {
        helper.write(QByteArray::number(static_cast<qulonglong>(source.text.size())) + '\n');
        helper.write(source.text.data(), std::ssize(source.text));
    }
    QList<QByteArray> lines;
    while (lines.size() < std::ssize(sources)) {
        if (helper.canReadLine()) {
            lines << helper.readLine();
        } else if (!helper.waitForReadyRead(300'000)) {
            helper.kill();
            helper.waitForFinished();
            break;
        }
    }
    const QByteArray complaint = helper.readAllStandardError().trimmed();
    return {lines,
            "cannot be parsed; Python said: " + complaint.mid(complaint.lastIndexOf('\n') + 1).toStdString()};
}

SyntaxPtr treeOf(const QJsonObject& answer, std::string source, const std::string& interpreter) {
    auto syntax = std::make_shared<Syntax>();
    syntax->source = std::move(source);
    syntax->interpreter = interpreter;
    syntax->isUtf8 = answer["utf8"].toBool();
    syntax->decoded = answer["decoded"].toString().toStdString();
    for (const auto& comment : answer["comments"].toArray()) {
        syntax->comments[comment[0].toInt()] = comment[1].toString().toStdString();
    }
    for (const auto& entry : answer["nodes"].toArray()) {
        const QJsonArray fields = entry.toArray();
        Node& node =
            syntax->nodes.emplace_back(Node{.kind = NodeKind::named(fields[2].toString().toStdString()),
                                            .field = Field::named(fields[1].toString().toStdString()),
                                            .begin = static_cast<std::size_t>(fields[3].toInteger()),
                                            .end = static_cast<std::size_t>(fields[4].toInteger()),
                                            .line = fields[5].toInt(),
                                            .endLine = fields[6].toInt()});
        const QJsonObject attributes = fields[7].toObject();
        for (auto attribute = attributes.begin(); attribute != attributes.end(); ++attribute) {
            node.attributes[Attribute::named(attribute.key().toStdString())] =
                attribute->toString().toStdString();
        }
        if (const int parent = fields[0].toInt(); parent >= 0) {
            node.parent = &syntax->nodes.at(parent);
            syntax->nodes[parent].children.push_back(&node);
        }
    }
    return syntax;
}

}  // namespace

KeptParsers::KeptParsers() {
    ++keepers;
}

KeptParsers::~KeptParsers() {
    if (--keepers > 0) return;
    for (auto& [interpreter, helper] : parsers) {
        helper.closeWriteChannel();
        helper.waitForFinished();
    }
    parsers.clear();
}

bool Node::isAny(std::initializer_list<NodeKind> kinds) const {
    return std::find(kinds.begin(), kinds.end(), kind) != kinds.end();
}

const std::string& Node::operator[](Attribute attribute) const {
    static const std::string none;
    const auto found = attributes.find(attribute);
    return found == attributes.end() ? none : found->second;
}

const Node& Node::child(Field name) const {
    static const Node none;
    const auto found =
        std::find_if(children.begin(), children.end(), [&](const Node* node) { return node->field == name; });
    return found == children.end() ? none : **found;
}

std::vector<const Node*> Node::list(Field name) const {
    std::vector<const Node*> nodes = children;
    std::erase_if(nodes, [&](const Node* node) { return node->field != name; });
    return nodes;
}

std::vector<const Node*> Node::all() const {
    std::vector<const Node*> nodes;
    for (std::vector<const Node*> pending = {this}; !pending.empty();) {
        nodes.push_back(pending.back());
        pending.pop_back();
        pending.insert(pending.end(), nodes.back()->children.rbegin(), nodes.back()->children.rend());
    }
    return nodes;
}

bool Node::contains(const Node& other) const {
    const Node* node = &other;
    while (node && node != this) node = node->parent;
    return node != nullptr;
}

std::string Syntax::functionAt(int line) const {
    std::string name;
    for (std::vector<const Node*> pending = {&module()}; !pending.empty();) {
        const Node& node = *pending.back();
        pending.pop_back();
        if (node.line != 0 && (line < node.line || line > node.endLine)) continue;
        if (node.isFunction() || node.is("ClassDef")) name += (name.empty() ? "" : ".") + node["name"];
        pending.insert(pending.end(), node.children.begin(), node.children.end());
    }
    return name.empty() ? "<module>" : name;
}

std::vector<Parsed> parseAll(std::vector<Source> sources, const std::string& interpreter) {
    Answers answers = askPython(sources, interpreter);
    // A version manager's python3.12 can be on the PATH and yet refuse to run.
    if (answers.lines.isEmpty() && !sources.empty() && interpreter != "python3" &&
        !std::getenv("STAGESCOPE_PYTHON"))
        return parseAll(std::move(sources), "python3");
    std::vector<Parsed> results;
    for (Source& source : sources) {
        const QJsonObject answer = QJsonDocument::fromJson(answers.lines.value(std::ssize(results))).object();
        if (answer.contains("nodes")) {
            results.push_back({treeOf(answer, std::move(source.text), interpreter)});
        } else if (answer.contains("error")) {
            const QString cause = QString("is not valid Python %1: %2")
                                      .arg(answer["version"].toString(), answer["error"].toString());
            results.push_back(
                {nullptr,
                 Problem{
                     .file = source.file,
                     .line = answer["line"].toInt(),
                     .cause = cause.toStdString(),
                     .action = "If it is meant for another version, set STAGESCOPE_PYTHON to that Python"}});
        } else {
            results.push_back({nullptr, Problem{.file = source.file, .cause = answers.complaint}});
        }
    }
    return results;
}

SyntaxPtr parse(Source source, const std::string& interpreter) {
    const Parsed parsed = parseAll({std::move(source)}, interpreter).front();
    if (parsed.problem) throw Failure(*parsed.problem);
    return parsed.syntax;
}

}  // namespace stagescope::python
