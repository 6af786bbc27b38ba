// `stagescope record`.
#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/proof/repeats.h"
#include "model/record/record.h"

namespace stagescope {
namespace {

struct Options {
    RecordRequest request;
    Permissions permissions;
    bool append = false;
    bool replace = false;
    std::optional<std::size_t> repeats;
};

int run(const Options& options) {
    RecordRequest request = options.request;
    if (options.append) request.ifPresent = RecordRequest::IfPresent::Append;
    if (options.replace) request.ifPresent = RecordRequest::IfPresent::Replace;
    request.repeats = options.repeats.value_or(0);
    if (request.command.empty())
        throw UsageError("Name the command to record after '--', as in: -- python stage.py");
    const RecordResult result = record(request);
    for (const std::string& remark : result.remarks) complain(remark);
    if (result.exitCode == 0 && request.repeats > 0 && !result.stages.empty())
        repeatRecording(*result.command, options.permissions, complain);
    return result.exitCode >= 0 ? result.exitCode : dieBySignal(-result.exitCode);
}

}  // namespace

Command recordCommand() {
    const auto options = std::make_shared<Options>();
    return {
        .name = "record",
        .help = "Record the command that follows '--'",
        .arguments = together(
            {{{"--dir", "DIR", &options->request.folder, "The run's folder; made if missing", {}, true},
              {"--stage", "STAGE", &options->request.stage,
               "The stage's name; without it, each Python command is a stage"},
              {"--io", "", &options->request.traceIo,
               "Also trace file I/O, with the DFTracer of the command's Python"},
              {"--repeat", "N", &options->repeats, "Then rehearse it N times with no recorder, to time it"},
              {"--outputs", "GLOB", &options->request.outputs,
               "Note changes to these files or folders too, whoever makes them; may be repeated"},
              {"--append", "", &options->append, "Add to the stage if it is there already"},
              {.name = "--replace",
               .target = &options->replace,
               .help = "Replace it instead",
               .excludes = "--append"}},
             permissionArguments(options->permissions)}),
        .run = [options] { return run(*options); },
        .footer =
            "The command comes last, after '--', as in:\nstagescope record --dir profile_run --stage "
            "load -- python load.py",
        .afterDashes = &options->request.command,
        .usage = "stagescope record --dir DIR [--stage STAGE] -- COMMAND..."};
}

}  // namespace stagescope
