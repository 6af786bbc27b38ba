#include "stacks/code_reader.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>

#include "base/file_names.h"
#include "ledger.h"

namespace recorder {
namespace {

// In any object, and in a str or a bytes.
constexpr std::size_t typeField = offsetof(PyObject, ob_type);
constexpr std::size_t lengthField = sizeof(PyObject);
constexpr std::size_t afterHash = sizeof(PyObject) + 2 * sizeof(void*);

using Bytes = std::vector<unsigned char>;

void appendUtf8(std::string& text, std::uint32_t character) {
    const bool isSurrogate = character >= 0xD800 && character <= 0xDFFF;
    if (isSurrogate || character > 0x10FFFF) character = '?';
    const int following = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    constexpr std::array<unsigned, 4> leads = {0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(leads.at(following) | character >> 6 * following);
    for (int left = following - 1; left >= 0; --left)
        text += static_cast<char>(0x80 | (character >> 6 * left & 0x3F));
}

/// Python 3.10 lists pairs of a size in bytes and a change of line.
void decodePairs(const Bytes& table, Code& code) {
    constexpr int noLine = -128;
    int end = 0;
    int line = code.firstLine;
    for (std::size_t i = 0; i + 1 < table.size(); i += 2) {
        const int change = table[i + 1] < 128 ? table[i + 1] : table[i + 1] - 256;
        if (change != noLine) line += change;
        code.lines.emplace_back(end += table[i], line);
    }
}

/// Moves `at` past it.
unsigned varint(const Bytes& table, std::size_t& at) {
    unsigned value = 0;
    for (unsigned shift = 0; at < table.size() && shift < 24; shift += 6) {
        value |= (table[at] & 63U) << shift;
        if ((table[at++] & 64U) == 0) break;
    }
    return value;
}

int signedVarint(const Bytes& table, std::size_t at) {
    const unsigned value = varint(table, at);
    return static_cast<int>(value / 2) * (value % 2 == 1 ? -1 : 1);
}

/// From 1, of the entry whose fields start at `at`. 0 if it stands for no text.
int columnOfEntry(int form, const Bytes& table, std::size_t at) {
    if (form == 13 || form == 15 || at >= table.size()) return 0;
    if (form < 10) return form == 0 && table[at] == 0 ? 0 : 8 * form + table[at] / 16 + 1;
    if (form < 13) return at + 1 < table.size() && table[at + 1] > 0 ? table[at] + 1 : 0;
    varint(table, at);  // its first line
    varint(table, at);  // and its last
    const auto column = static_cast<int>(varint(table, at));
    return varint(table, at) > 1 ? column : 0;
}

/// From 3.11 on, an entry starts at a byte with its top bit set, which holds its form and its length.
void decodeLocations(const Bytes& table, Code& code) {
    int end = 0;
    int line = code.firstLine;
    const bool isNameless = endsWith(code.name, ">") && code.name != "<module>";
    for (std::size_t i = 0; i < table.size(); ++i) {
        if (table[i] < 128) continue;
        const int form = table[i] / 8 % 16;
        if (isNameless && code.firstColumn == 0) code.firstColumn = columnOfEntry(form, table, i + 1);
        if (form == 11 || form == 12) line += form - 10;
        if (form == 13 || form == 14) line += signedVarint(table, i + 1);
        end += 2 * (table[i] % 8 + 1);
        if (!code.lines.empty() && code.lines.back().second == line) code.lines.pop_back();
        code.lines.emplace_back(end, line);
    }
}

}  // namespace

int Code::lineAt(const RawFrame& frame) const {
    const std::int64_t offset =
        layout.frame.countsInstructions
            ? 2 * std::int64_t{static_cast<std::int32_t>(frame.instruction)}
            : static_cast<std::int64_t>(frame.instruction - frame.code - layout.instructions);
    const auto run = std::partition_point(lines.begin(), lines.end(),
                                          [&](const auto& one) { return one.first <= offset; });
    // A module's first instruction has line 0.
    return offset < 0 || run == lines.end() || run->second < 1 ? firstLine : run->second;
}

Id Code::functionIn(CallTree& tree) const {
    if (function == none) function = tree.functionId({file, name, firstLine, isDecorators, firstColumn});
    return function;
}

bool CodeReader::readText(Address text, std::string& utf8) {
    constexpr std::size_t longest = 4096;
    const auto length = memory_.at<std::size_t>(text + lengthField);
    const unsigned state = memory_.at<unsigned char>(text + afterHash);
    const std::size_t width = state >> 2U & 7U;
    const bool isCompact = (state & 32U) != 0;
    const bool isAscii = (state & 64U) != 0;
    if (memory_.at(text + typeField) != addressOf(&PyUnicode_Type) || !isCompact || length > longest) {
        utf8 = "?";
        return memory_.at(text + typeField) != 0;
    }
    if (width != 1 && width != 2 && width != 4) return false;
    Bytes bytes(length * width);
    if (length > 0 &&
        !memory_.read(text + (isAscii ? layout.asciiText : layout.otherText), bytes.data(), bytes.size()))
        return false;
    for (std::size_t at = 0; at < bytes.size(); at += width) {
        std::uint32_t character = 0;
        std::memcpy(&character, &bytes[at], width);
        appendUtf8(utf8, character);
    }
    return true;
}

bool CodeReader::readLines(Address table, Code& code) {
    constexpr std::size_t longest = 16U << 20U;
    const auto size = memory_.at<std::size_t>(table + lengthField);
    if (memory_.at(table + typeField) != addressOf(&PyBytes_Type)) return false;
    Bytes bytes(std::min(size, longest));
    if (size > 0 && !memory_.read(table + afterHash, bytes.data(), bytes.size())) return false;
    (layout.frame.countsInstructions ? decodePairs : decodeLocations)(bytes, code);
    return true;
}

CodeReader::Identity CodeReader::identityOf(Address code) {
    return {code, memory_.at(code + layout.file), memory_.at(code + layout.name),
            memory_.at(code + layout.lineTable), memory_.at<int>(code + layout.firstLine)};
}

/// A freed object keeps its type, but has null or an address in place of its count of references.
bool CodeReader::isAlive(Address code) {
    const auto count = memory_.at<std::uint64_t>(code);
    return static_cast<std::uint32_t>(count) != 0 && static_cast<std::uint16_t>(count >> 32U) == 0;
}

const Code* CodeReader::read(Address code) {
    static const Code glue{{}, {}, 0, true};
    // From 3.13 on, a frame that enters the interpreter has no code.
    if (code == 0 || code == addressOf(Py_None)) return &glue;
    if (memory_.at(code + typeField) != layout.codeType) return nullptr;
    const Identity identity = identityOf(code);
    if (const auto known = known_.find(identity); known != known_.end())
        return inWorkingFolder(identity, known->second);
    const auto [address, file, name, lineTable, firstLine] = identity;
    if (file == name) return &glue;
    Code found;
    found.firstLine = firstLine;
    const bool isPlausible = firstLine >= 0 && firstLine < (1 << 30);
    if (!isPlausible || !readText(file, found.file) || !readText(name, found.name) ||
        !readLines(lineTable, found))
        return nullptr;
    constexpr unsigned nestedWithAnyArguments = 0x10U | 0x04U | 0x08U;
    found.isDecorators =
        (memory_.at<unsigned>(code + layout.flags) & nestedWithAnyArguments) == nestedWithAnyArguments;
    // If it was freed meanwhile, any text of the program's may have been read as its name.
    memory_.forgetPages();
    if (!isAlive(code) || identityOf(code) != identity) return nullptr;
    found.isInternal = found.file == "<shim>";  // 3.12
    found.isOwn = !found.isInternal && found.file != "<stagescope_recorder>" &&
                  !isOfLibrary(found.file, ledger.settings.standardLibrary);
    return inWorkingFolder(identity, known_.emplace(identity, std::move(found)).first->second);
}

/// `runpy` and `exec` keep a relative name as they are given it, and the program may have changed its folder.
/// Two such scripts, one after the other, can even have one identity.
const Code* CodeReader::inWorkingFolder(const Identity& identity, const Code& code) {
    if (!endsWith(code.file, ".py") || code.file.front() == '/') return &code;
    std::array<char, PATH_MAX> folder{};
    const Code*& latest = latestInFolders_.try_emplace(identity, &code).first->second;
    if (!getcwd(folder.data(), folder.size())) return latest;
    const std::string file = std::string(folder.data()) + "/" + code.file;
    // A script may itself move on to a folder that has no such file.
    if (latest->file == file || access(file.c_str(), F_OK) != 0) return latest;
    Code there = code;
    there.file = file;
    there.function = none;
    there.knowsModule = false;
    return latest = &inFolders_.try_emplace({identity, file}, std::move(there)).first->second;
}

void CodeReader::forgetIfFull() {
    if (known_.size() + inFolders_.size() <= 20'000) return;
    known_.clear();
    inFolders_.clear();
    latestInFolders_.clear();
}

}  // namespace recorder
