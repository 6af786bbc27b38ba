#include "model/io/traces.h"

#include <QDateTime>

#include <algorithm>
#include <set>

#include "model/base/names.h"
#include "model/base/text.h"
#include "model/table/table.h"

namespace stagescope::io {
namespace {

constexpr char fieldSeparator = '\x1e';
constexpr std::array focusFields = {&Focus::operation, &Focus::file, &Focus::caller, &Focus::sizeBand,
                                    &Focus::process};

constexpr std::string_view unknown = "(unknown file)";

bool standsFor(std::string_view fileOfFocus, std::string_view path) {
    if (fileOfFocus == pythonsFiles) return isPythonsFile(path);
    return fileOfFocus.ends_with('/') ? path.starts_with(fileOfFocus) : path == fileOfFocus;
}

/// `folders` has each part's working directory, where it is known.
void tellRelativePathsApart(std::vector<StagedTrace>& parts, const std::vector<std::string_view>& folders) {
    TextMap<std::set<std::string_view>> usedFrom;
    const auto eachRelative = [&](const auto& visit) {
        for (std::size_t i = 0; i < parts.size(); ++i) {
            for (std::size_t id = 0; folders[i].starts_with('/') && id < parts[i].fileNames.size(); ++id) {
                std::string_view& name = parts[i].fileNames[id];
                if (parts[i].catalogue().definitions[id].kind == 'F' && !name.starts_with('/') &&
                    name != unknown)
                    visit(parts[i], folders[i], name);
            }
        }
    };
    eachRelative(
        [&](StagedTrace&, std::string_view folder, std::string_view name) { usedFrom[name].insert(folder); });
    const auto store = std::make_shared<TextStore>();
    eachRelative([&](StagedTrace& part, std::string_view folder, std::string_view& name) {
        if (usedFrom[name].size() < 2) return;
        part.joinedNames = store;
        name = store->keep((trace::Path(folder) / name).lexically_normal().native());
    });
}

}  // namespace

void resolveFileNames(std::vector<StagedTrace>& parts) {
    TextMap<std::string_view> wanted;  // the name of each hash that some part needs and may not define
    for (const StagedTrace& part : parts) {
        wanted.try_emplace(part.catalogue().startFolder);
        for (const Definition& definition : part.catalogue().definitions) {
            if (definition.line == 0 && definition.name.empty()) wanted.try_emplace(definition.hash);
        }
    }
    for (const StagedTrace& part : parts) {
        for (const Definition& definition : part.catalogue().definitions) {
            const auto lacking =
                definition.kind == 'F' && definition.line != 0 ? wanted.find(definition.hash) : wanted.end();
            if (lacking != wanted.end())
                lacking.value() =
                    lacking->second.empty() || lacking->second == definition.name ? definition.name : unknown;
        }
    }
    std::vector<std::string_view> folders;
    for (StagedTrace& part : parts) {
        folders.push_back(wanted[part.catalogue().startFolder]);
        for (const Definition& definition : part.catalogue().definitions) {
            const std::string_view name = definition.name.empty() ? wanted[definition.hash] : definition.name;
            part.fileNames.push_back(name.empty() ? unknown : name);
        }
    }
    tellRelativePathsApart(parts, folders);
}

Interval Traces::span() const {
    TimeAxis axis;
    forEachProcess(
        [&](const StagedTrace& part, Id process) { axis.cover(part.catalogue().processes[process].span); });
    return axis.span();
}

Traces Traces::ofStage(std::string_view stage) const {
    Traces narrowed{.interval = interval};
    std::copy_if(slices.begin(), slices.end(), std::back_inserter(narrowed.slices),
                 [&](const Slice& slice) { return slice.part->stage == stage; });
    return narrowed;
}

bool Focus::admits(const StagedTrace& part, const Cost& cost) const {
    const Operation& called = part.catalogue().operations[cost.operation];
    if ((file || caller) && !isIo(called.kind)) return false;
    return (!file || standsFor(*file, part.fileName(cost.file))) &&
           (!operation || operationKey(called) == *operation) &&
           (!caller || callerKey(part, cost.caller) == *caller) &&
           (!process || part.processKeys[cost.process] == *process);
}

std::string Focus::key() const {
    std::string text;
    for (const auto field : focusFields)
        text.append(this->*field ? "=" + *(this->*field) : "").push_back(fieldSeparator);
    return text;
}

Focus Focus::ofKey(std::string_view key) {
    Focus focus;
    const auto values = split(key, fieldSeparator);
    for (std::size_t i = 0; i < std::min(values.size(), focusFields.size()); ++i) {
        if (values[i].starts_with('=')) focus.*focusFields[i] = values[i].substr(1);
    }
    return focus;
}

std::string Focus::describe() const {
    std::vector<std::string> words;
    if (operation) words.emplace_back(keyNames(*operation).back());
    if (file) words.push_back((file->ends_with('/') ? "under " : "on ") + *file);
    if (caller) words.push_back("in " + std::string(keyNames(*caller).back()));
    if (sizeBand) words.push_back("of " + *sizeBand);
    if (process) words.push_back("by process " + std::string(keyNames(*process).at(2)));
    return joined(words, " ");
}

bool isPythonsFile(std::string_view path) {
    constexpr std::array parts = {"/lib/python2",   "/lib/python3",        "/lib64/python3", "/site-packages",
                                  "/dist-packages", "__pycache__",         "/bin/python",    "/lib/locale/",
                                  "/gconv/",        "/stagescope_recorder"};
    constexpr std::array endings = {
        ".py", ".pyc", ".pth", ".so", "pyvenv.cfg", "pybuilddir.txt", "Modules/Setup.local"};
    return std::ranges::any_of(parts,
                               [&](const char* part) { return path.find(part) != std::string_view::npos; }) ||
           std::ranges::any_of(endings, [&](const char* ending) { return path.ends_with(ending); });
}

std::string operationKey(const Operation& operation) {
    return rowKey({operation.category, operation.name});
}

std::string callerKey(const StagedTrace& part, Id caller) {
    return caller == none ? rowKey({"", "(no traced function)"})
                          : operationKey(part.catalogue().operations[caller]);
}

std::string localTimeOf(std::int64_t nanoseconds) {
    if (!isCalendarTime(nanoseconds) || nanoseconds == Interval().begin) return {};
    return QDateTime::fromSecsSinceEpoch(nanoseconds / 1'000'000'000).toString(Qt::ISODate).toStdString();
}

}  // namespace stagescope::io
