#include "model/source/syntax.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

#include <algorithm>

#include "model/base/problem.h"
#include "model/run/bundled.h"

namespace stagescope::python {
namespace {

QJsonObject askPython(const std::string& source, const Path& file) {
    const QString program = qEnvironmentVariable("STAGESCOPE_PYTHON", "python3");
    QProcess helper;
    helper.start(program, {"-I", "-S", "-c", QString::fromStdString(bundledFile("python/syntax.py"))});
    if (!helper.waitForStarted())
        throw Failure(file, "cannot be parsed, as " + program.toStdString() + " does not start");
    helper.write(source.data(), std::ssize(source));
    helper.closeWriteChannel();
    helper.waitForFinished(120'000);
    const QJsonObject answer = QJsonDocument::fromJson(helper.readAllStandardOutput()).object();
    if (answer.contains("error")) {
        throw Failure(file, answer["line"].toInt(),
                      "is not valid Python: " + answer["error"].toString().toStdString());
    }
    if (!answer.contains("nodes")) {
        const QByteArray complaint = helper.readAllStandardError().trimmed();
        throw Failure(file, "cannot be parsed; Python said: " +
                                complaint.mid(complaint.lastIndexOf('\n') + 1).toStdString());
    }
    return answer;
}

}  // namespace

bool Node::isAny(std::initializer_list<std::string_view> kinds) const {
    return std::find(kinds.begin(), kinds.end(), kind) != kinds.end();
}

const std::string& Node::operator[](std::string_view attribute) const {
    static const std::string none;
    const auto found = attributes.find(attribute);
    return found == attributes.end() ? none : found->second;
}

const Node& Node::child(std::string_view name) const {
    static const Node none;
    const auto found =
        std::find_if(children.begin(), children.end(), [&](const Node* node) { return node->field == name; });
    return found == children.end() ? none : **found;
}

std::vector<const Node*> Node::list(std::string_view name) const {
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

SyntaxPtr parse(std::string source, const Path& file) {
    const QJsonObject answer = askPython(source, file);
    auto syntax = std::make_shared<Syntax>();
    syntax->source = std::move(source);
    syntax->isUtf8 = answer["utf8"].toBool();
    for (const auto& comment : answer["comments"].toArray()) {
        syntax->comments[comment[0].toInt()] = comment[1].toString().toStdString();
    }
    for (const auto& entry : answer["nodes"].toArray()) {
        const QJsonArray fields = entry.toArray();
        Node& node = syntax->nodes.emplace_back(Node{.kind = fields[2].toString().toStdString(),
                                                     .field = fields[1].toString().toStdString(),
                                                     .begin = static_cast<std::size_t>(fields[3].toInteger()),
                                                     .end = static_cast<std::size_t>(fields[4].toInteger()),
                                                     .line = fields[5].toInt(),
                                                     .endLine = fields[6].toInt()});
        const QJsonObject attributes = fields[7].toObject();
        for (auto attribute = attributes.begin(); attribute != attributes.end(); ++attribute) {
            node.attributes[attribute.key().toStdString()] = attribute->toString().toStdString();
        }
        if (const int parent = fields[0].toInt(); parent >= 0) {
            node.parent = &syntax->nodes.at(parent);
            syntax->nodes[parent].children.push_back(&node);
        }
    }
    return syntax;
}

}  // namespace stagescope::python
