#include "model/io/summary.h"

#include <strings.h>

#include <algorithm>

#include "model/base/problem.h"

namespace stagescope::io {
namespace {

bool isAnyOf(std::string_view name, std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

}  // namespace

Operation Operation::named(std::string_view category, std::string_view name) {
    Operation operation{std::string(category), std::string(name)};
    if (strcasecmp(operation.category.c_str(), "POSIX") != 0 &&
        strcasecmp(operation.category.c_str(), "STDIO") != 0)
        return operation;
    for (const std::string_view suffix : {"_unlocked", "64"}) {
        if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    }
    const bool reads = isAnyOf(name, {"read", "pread", "readv", "preadv", "preadv2", "fread"});
    const bool writes = isAnyOf(
        name, {"write", "pwrite", "writev", "pwritev", "pwritev2", "fwrite", "sendfile", "copy_file_range"});
    operation.returnsBytes = reads || writes;
    if (reads || isAnyOf(name, {"fgetc", "fgets", "getc", "getchar", "getdelim", "getline", "getw", "fscanf",
                                "vfscanf"})) {
        operation.kind = Kind::Read;
    } else if (writes || isAnyOf(name, {"fputc", "fputs", "putc", "putchar", "puts", "putw", "vfprintf",
                                        "fflush", "fsync", "fdatasync"})) {
        operation.kind = Kind::Write;
    } else if (name.starts_with("exec") || name.starts_with("wait") ||
               isAnyOf(name, {"fork", "vfork", "exit", "_exit", "popen", "pclose", "system"})) {
        operation.kind = Kind::Process;
    } else {
        operation.kind = Kind::Metadata;
    }
    return operation;
}

void Figures::refuseOverflow() {
    throw Failure("A sum of the trace's times or sizes overflows");
}

}  // namespace stagescope::io
