// `stagescope sample`.
#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/run/bundled.h"

namespace stagescope {
namespace {

struct Options {
    Path folder;
};

int run(const Options& options) {
    const Path& folder = options.folder;
    std::error_code error;
    if (std::filesystem::exists(folder, error) && !std::filesystem::is_empty(folder, error)) {
        throw Failure(folder, "already holds files; name a new folder");
    }
    unpackBundled("sample", folder);
    return Done;
}

}  // namespace

Command sampleCommand() {
    const auto options = std::make_shared<Options>();
    return {.name = "sample",
            .help = "Copy the sample pipeline and its profiles to a new folder",
            .arguments =
                {{.name = "DIR", .target = &options->folder, .help = "The folder to make", .required = true}},
            .run = [options] { return run(*options); }};
}

}  // namespace stagescope
