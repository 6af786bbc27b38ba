#include "model/import/recording/merge.h"

#include <fmt/core.h>

#include <QJsonDocument>
#include <QJsonObject>

#include "model/base/text.h"
#include "model/import/recording/importer.h"
#include "model/import/recording/json.h"
#include "model/import/recording/reader.h"
#include "model/run/recorded/figures.h"
#include "model/run/spelling.h"

namespace stagescope::recording {
namespace {

std::string asJson(std::string_view text) {
    return jsonString(asValidUtf8(std::string(text)));
}

/// The process as it was, but for the way to its sources, which now starts elsewhere.
std::string movedTo(const Path& folder, const Path& file, const Json& process) {
    namespace fs = std::filesystem;
    std::vector<std::string> members;
    const simdjson::dom::object object = process.element().get_object().value_unsafe();
    for (const auto& [key, value] : object) {
        if (key != "root") members.push_back(asJson(key) + ":" + simdjson::minify(value));
    }
    const Path root = (fs::absolute(file).parent_path() / process["root"].text()).lexically_normal();
    members.push_back("\"root\":" + asJson(root.lexically_relative(folder.lexically_normal()).native()));
    return "{" + joined(members, ",") + "}";
}

}  // namespace

Output mergedBeside(const Path& profile, const Scope& scope) {
    const SelectedRecordings& selected = recordingsOf(scope);
    std::map<Path, std::set<std::string_view>> wanted;
    for (const Listed* listed : selected.listed) wanted[listed->process->file].insert(listed->process->id);
    std::vector<std::string> processes;
    for (auto& entry : wanted) {
        const Path& file = entry.first;
        simdjson::dom::parser parser;
        const Json top = Json::parse(parser, readText(file, maxFileBytes), file);
        top["processes"].forEach([&](const Json& process) {
            if (entry.second.erase(process["id"].text()) > 0)
                processes.push_back(movedTo(std::filesystem::absolute(profile).parent_path(), file, process));
        });
    }
    std::vector<std::string> gaps;
    gaps.reserve(selected.gaps.size());
    for (const Gap& gap : selected.gaps)
        gaps.push_back(fmt::format(R"({{"stage":{},"cause":{}}})", asJson(gap.stage), asJson(gap.cause)));
    std::vector<std::string> held;
    for (const auto& [stage, group] : selected.byStage()) {
        for (const HeldMemory* memory : selected.heldMemory(stage)) {
            QJsonObject entry = describe(*memory);
            entry["stage"] = QString::fromStdString(stage);
            held.push_back(QJsonDocument(entry).toJson(QJsonDocument::Compact).toStdString());
        }
    }
    return {combinedFileBeside(profile),
            fmt::format("{{\"format\":{},\"version\":{},\"gaps\":[{}],\"held\":[{}],\"processes\":[\n{}]}}\n",
                        asJson(formatName), version, joined(gaps, ","), joined(held, ","),
                        joined(processes, ",\n"))};
}

}  // namespace stagescope::recording
