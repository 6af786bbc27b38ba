#include "model/io/operation.h"

#include <strings.h>

#include <algorithm>
#include <vector>

namespace stagescope::io {
namespace {

struct Family {
    std::vector<std::string_view> names;
    Kind kind = Kind::Metadata;
    Measure measure = Measure::None;
    bool negativeMeansEnd = false;
    bool copies = false;
};

/// Every other call of POSIX and STDIO moves no data.
const std::vector<Family> families = {
    {{"read", "pread", "readv", "preadv", "preadv2"}, Kind::Read, Measure::Result},
    {{"fread"}, Kind::Read, Measure::Items},
    {{"fgets"}, Kind::Read, Measure::LineRead, true},
    {{"getline", "getdelim"}, Kind::Read, Measure::Result, true},
    {{"fgetc", "getc", "getchar"}, Kind::Read, Measure::Character, true},
    {{"getw"}, Kind::Read, Measure::Word, true},
    {{"fscanf", "vfscanf"}, Kind::Read, Measure::Nowhere, true},
    {{"copy_file_range"}, Kind::Read, Measure::Result, false, true},
    {{"sendfile"}, Kind::Write, Measure::Result, false, true},
    {{"write", "pwrite", "writev", "pwritev", "pwritev2", "fprintf", "vfprintf"},
     Kind::Write,
     Measure::Result},
    {{"fwrite"}, Kind::Write, Measure::Items},
    {{"fputs"}, Kind::Write, Measure::TextLength},
    {{"puts"}, Kind::Write, Measure::LineLength},
    {{"fputc", "putc", "putchar"}, Kind::Write, Measure::Character},
    {{"putw"}, Kind::Write, Measure::Word},
    {{"perror"}, Kind::Write, Measure::Nowhere},
    {{"fflush", "fsync", "fdatasync"}, Kind::Write},
    {{"fork", "vfork", "exit", "_exit", "popen", "pclose", "system"}, Kind::ProcessControl},
};

/// Variants of the C library that do the same, such as pread64 and __isoc23_fscanf, get one name.
std::string_view plainName(std::string_view name) {
    for (const std::string_view prefix : {"__isoc23_", "__isoc99_"}) {
        if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
    }
    for (const std::string_view suffix : {"_unlocked", "64"}) {
        if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    }
    return name;
}

}  // namespace

Operation Operation::named(std::string_view category, std::string_view name) {
    Operation operation{std::string(category), std::string(name)};
    if (strcasecmp(operation.category.c_str(), "POSIX") != 0 &&
        strcasecmp(operation.category.c_str(), "STDIO") != 0)
        return operation;
    operation.kind =
        name.starts_with("exec") || name.starts_with("wait") ? Kind::ProcessControl : Kind::Metadata;
    for (const Family& family : families) {
        if (std::count(family.names.begin(), family.names.end(), plainName(name)) == 0) continue;
        operation.kind = family.kind;
        operation.measure = family.measure;
        operation.negativeMeansEnd = family.negativeMeansEnd;
        operation.copies = family.copies;
    }
    return operation;
}

bool Operation::opensFile() const {
    const std::string_view plain = plainName(name);
    return kind == Kind::Metadata &&
           (plain == "open" || plain == "openat" || plain == "creat" || plain == "fopen");
}

}  // namespace stagescope::io
