// `stagescope record`.
#include <sys/resource.h>

#include <csignal>

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/record/record.h"

namespace stagescope {
namespace {

struct Options {
    RecordRequest request;
    bool append = false;
    bool replace = false;
};

int run(const Options& options) {
    RecordRequest request = options.request;
    if (options.append) request.ifPresent = RecordRequest::IfPresent::Append;
    if (options.replace) request.ifPresent = RecordRequest::IfPresent::Replace;
    if (request.command.empty())
        throw UsageError("Name the command to record after '--', as in: -- python stage.py");
    const RecordResult result = record(request);
    for (const std::string& remark : result.remarks) complain(remark);
    if (result.exitCode >= 0) return result.exitCode;

    // Die as the command did, so that a shell loop stops on Ctrl-C, but leave no second core file.
    const int number = -result.exitCode;
    const rlimit noCore{0, 0};
    setrlimit(RLIMIT_CORE, &noCore);
    std::signal(number, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(number);
    return 128 + number;
}

}  // namespace

Command recordCommand() {
    const auto options = std::make_shared<Options>();
    return {.name = "record",
            .help = "Record the command that follows '--'",
            .arguments =
                {{"--dir", "DIR", &options->request.folder, "The run's folder; made if missing", {}, true},
                 {"--stage", "STAGE", &options->request.stage,
                  "The stage's name; without it, each Python command is a stage"},
                 {"--io", "", &options->request.traceIo,
                  "Also trace file I/O, with the DFTracer of the command's Python"},
                 {"--append", "", &options->append, "Add to the stage if it is there already"},
                 {.name = "--replace",
                  .target = &options->replace,
                  .help = "Replace it instead",
                  .excludes = "--append"}},
            .run = [options] { return run(*options); },
            .footer =
                "The command comes last, after '--', as in:\nstagescope record --dir profile_run --stage "
                "load -- python load.py",
            .afterDashes = &options->request.command,
            .usage = "stagescope record --dir DIR [--stage STAGE] -- COMMAND..."};
}

}  // namespace stagescope
