#include "model/record/kept_commands.h"

#include <fmt/core.h>

#include <QCborArray>
#include <QCborMap>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/run/manifest/manifest.h"
#include "model/source/private_files.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

PrivateFiles commandFiles() {
    return {"commands", 5000, ".2"};  // the format's version
}

// Arguments and paths are bytes, which need not be text.
QCborValue stored(const std::string& bytes) {
    return QByteArray::fromStdString(bytes);
}

QCborValue stored(std::int64_t number) {
    return static_cast<qint64>(number);
}

QCborValue stored(const InputStamp& stamp) {
    return QCborArray{stored(stamp.bytes), stored(stamp.modified), stored(stamp.sha256)};
}

QCborValue stored(const EarlierFile& file) {
    return QCborArray{stored(file.copyOf.native()), stored(file.bytes), stored(file.modified)};
}

QCborArray storedList(const auto& list) {
    QCborArray array;
    for (const auto& item : list) array << stored(std::string(item));
    return array;
}

/// As a list of pairs, because a QCborMap takes longer for each key that it has.
QCborArray storedMap(const auto& map) {
    QCborArray array;
    for (const auto& [key, value] : map) array << QCborArray{stored(std::string(key)), stored(value)};
    return array;
}

std::string bytesOf(const QCborValue& value) {
    return value.toByteArray().toStdString();
}

std::int64_t numberOf(const QCborValue& value) {
    return value.toInteger();
}

InputStamp stampOf(const QCborValue& value) {
    return {numberOf(value[0]), numberOf(value[1]), bytesOf(value[2])};
}

EarlierFile earlierFileOf(const QCborValue& value) {
    return {bytesOf(value[0]), numberOf(value[1]), numberOf(value[2])};
}

template <typename List = std::vector<std::string>>
List listOf(const QCborValue& value) {
    List list;
    for (const auto& item : value.toArray()) list.insert(list.end(), bytesOf(item));
    return list;
}

template <typename Key, typename Value>
std::map<Key, Value> mapOf(const QCborValue& value, Value (*parse)(const QCborValue&)) {
    std::map<Key, Value> map;
    for (const auto& item : value.toArray())
        map.emplace(bytesOf(item.toArray().at(0)), parse(item.toArray().at(1)));
    return map;
}

QCborMap described(const KeptVariables& variables) {
    return {{"values", storedMap(variables.values)},
            {"digests", storedMap(variables.digests)},
            {"asked", storedList(variables.asked.names)},
            {"any", variables.asked.mayBeAny},
            {"lists_all", variables.listsAll}};
}

KeptVariables variablesOf(const QCborValue& kept) {
    return {mapOf<std::string>(kept["values"], bytesOf),
            mapOf<std::string>(kept["digests"], bytesOf),
            {listOf<std::set<std::string>>(kept["asked"]), kept["any"].toBool()},
            kept["lists_all"].toBool()};
}

QCborMap described(const Footprint& footprint) {
    return {{"created", storedList(footprint.created)},
            {"appended", storedMap(footprint.appended)},
            {"opened_for_update", storedList(footprint.openedForUpdate)},
            {"replaced", storedMap(footprint.replaced)},
            {"updated", storedList(footprint.updated)},
            {"removed_folders", storedMap(footprint.removedFolders)},
            {"consumed", storedList(footprint.consumed)},
            {"bytes", stored(footprint.bytesWritten)},
            {"endpoints", storedList(footprint.connections.endpoints)},
            {"server_writes", storedList(footprint.connections.serverWrites)}};
}

Footprint footprintOf(const QCborValue& kept) {
    return {listOf<std::set<Path>>(kept["created"]),
            mapOf<Path>(kept["appended"], numberOf),
            listOf<std::set<Path>>(kept["opened_for_update"]),
            listOf<std::set<Path>>(kept["consumed"]),
            numberOf(kept["bytes"]),
            {listOf(kept["endpoints"]), listOf(kept["server_writes"])},
            mapOf<Path>(kept["replaced"], earlierFileOf),
            listOf<std::set<Path>>(kept["updated"]),
            mapOf<Path>(kept["removed_folders"], numberOf)};
}

/// Version 1, whose files have no ending, held the values of most variables.
void migrateCommands() {
    std::error_code ignored;
    for (const Path& file : std::vector<Path>(fs::directory_iterator(commandFiles().folder(), ignored), {})) {
        if (file.has_extension() || file.filename().native().starts_with('.')) continue;
        try {
            QCborMap kept =
                QCborValue::fromCbor(QByteArray::fromStdString(readBytes(file, PrivateFiles::maxBytes)))
                    .toMap();
            Environment values;
            for (const std::string& entry : listOf(kept.take(QLatin1String("environment"))))
                values[entry.substr(0, entry.find('='))] = entry.substr(entry.find('=') + 1);
            KeptVariables variables = KeptVariables::of(values, {.mayBeAny = true});
            variables.listsAll = false;
            kept.insert(QLatin1String("variables"), described(variables));
            const Path migrated = Path(file) += ".2";
            saveFiles({{migrated, kept.toCborValue().toCbor().toStdString()}});
            fs::last_write_time(migrated, fs::last_write_time(file, ignored), ignored);
            fs::remove(file, ignored);
        } catch (const Failure&) {
            continue;  // another process has just done it, or the next one will
        }
    }
}

std::optional<KeptCommand> readCommand(const std::string& id) {
    const std::optional<std::string> bytes = commandFiles().read(id);
    if (!bytes) return {};
    const QCborValue kept = QCborValue::fromCbor(QByteArray::fromStdString(*bytes));
    KeptCommand command{.id = id,
                        .request = {.folder = bytesOf(kept["run"]),
                                    .command = listOf(kept["command"]),
                                    .ifPresent = kept["replaces"].toBool() ? RecordRequest::IfPresent::Replace
                                                                           : RecordRequest::IfPresent::Append,
                                    .traceIo = kept["io"].toBool(),
                                    .repeats = static_cast<std::size_t>(kept["repeats"].toInteger()),
                                    .outputs = listOf(kept["outputs"]),
                                    .input = bytesOf(kept["input"])},
                        .workingFolder = bytesOf(kept["folder"]),
                        .variables = variablesOf(kept["variables"]),
                        .stages = listOf(kept["stages"]),
                        .footprint = footprintOf(kept["footprint"]),
                        .inputs = mapOf<Path>(kept["inputs"], stampOf),
                        .code = mapOf<Path>(kept["code"], bytesOf)};
    if (kept["stage"].isByteArray()) command.request.stage = bytesOf(kept["stage"]);
    if (command.request.command.empty())
        throw Failure(commandFiles().fileOf(id), "is damaged; record the run again");
    return command;
}

/// Patches go to the code beside the run, and the command would run the original.
void refuseCopiedProject(const Path& runFolder, const StageEntry& recording, const KeptCommand& command) {
    std::vector<Path> code;  // relative to the run
    code.reserve(recording.sources.size() + command.request.command.size());
    for (const auto& [module, source] : recording.sources) code.push_back(source.file);
    for (const Path word : command.request.command) {
        if (word.is_relative())
            code.push_back((command.workingFolder / word).lexically_relative(command.request.folder));
    }
    for (const Path& file : code) {
        const Path here = (fs::canonical(runFolder) / file).lexically_normal();
        const Path original = (command.request.folder / file).lexically_normal();
        std::error_code ignored;
        if (fs::is_regular_file(here, ignored) && !fs::equivalent(here, original, ignored))
            throw Failure(
                runFolder,
                fmt::format(
                    "was recorded in {}, and has been copied or moved with its code; record it again here",
                    command.workingFolder.native()));
    }
}

}  // namespace

void keepCommand(const KeptCommand& command) {
    const RecordRequest& request = command.request;
    const QCborMap kept{{"command", storedList(request.command)},
                        {"stage", request.stage ? stored(*request.stage) : QCborValue()},
                        {"replaces", request.ifPresent == RecordRequest::IfPresent::Replace},
                        {"io", request.traceIo},
                        {"repeats", static_cast<qint64>(request.repeats)},
                        {"outputs", storedList(request.outputs)},
                        {"input", stored(request.input.native())},
                        {"folder", stored(command.workingFolder.native())},
                        {"run", stored(request.folder.native())},
                        {"variables", described(command.variables)},
                        {"stages", storedList(command.stages)},
                        {"footprint", described(command.footprint)},
                        {"inputs", storedMap(command.inputs)},
                        {"code", storedMap(command.code)}};
    commandFiles().write(command.id, kept.toCborValue().toCbor().toStdString());
    migrateCommands();
}

std::vector<KeptCommand> commandsOf(const Path& runFolder) {
    migrateCommands();
    const std::vector<StageEntry> recordings = readManifest(runFolder).recordings;
    if (recordings.empty())
        throw Failure(runFolder,
                      "is not a folder that 'stagescope record' wrote, so its commands are not known");
    std::vector<KeptCommand> partlyReplaced, whole;
    std::set<std::string> seen;
    for (const StageEntry& recording : recordings) {
        if (!seen.insert(recording.id).second) continue;
        std::optional<KeptCommand> command = readCommand(recording.id);
        if (!command || std::ranges::count(command->stages, recording.stage) == 0) {
            throw Failure(
                fmt::format("The command of stage {} is not known, as only the user and machine that "
                            "recorded it keep that. "
                            "Record both runs yourself, and compare them with 'stagescope diff'",
                            excerpt(stageLabel(recording.stage))));
        }
        refuseCopiedProject(runFolder, recording, *command);
        const bool isWhole =
            std::ranges::count(recordings, recording.id, &StageEntry::id) == std::ssize(command->stages);
        (isWhole ? whole : partlyReplaced).push_back(std::move(*command));
    }
    // What replaced some of a command's stages has to come after it.
    partlyReplaced.insert(partlyReplaced.end(), whole.begin(), whole.end());
    return partlyReplaced;
}

}  // namespace stagescope
