#include "stacks/layout.h"

#include <pthread.h>

#include "base/system.h"
#include "stacks/code_reader.h"

namespace recorder {
namespace {

const std::array<FrameLayout, 5> knownLayouts = {{{24, {}, 24, 32, 96, true},  // 3.10
                                                  {56, 8, 48, 32, 56},         // 3.11
                                                  {56, 0, 8, 0, 56},           // 3.12
                                                  {72, {}, 8, 0, 56},          // 3.13 to 3.15
                                                  {80, {}, 8, 0, 56}}};  // with one more field before it

/// The first place in an object that holds the value; 0 if none does.
template <class Value>
std::size_t offsetOf(Memory& memory, Address object, Value value) {
    for (std::size_t offset = sizeof value; offset < 2048; offset += sizeof value) {
        if (memory.at<Value>(object + offset) == value) return offset;
    }
    return 0;
}

long numberOf(const Ref& number) {
    return number && PyLong_Check(number.get()) ? PyLong_AsLong(number.get()) : 0;
}

/// Where the characters start in a str that is made of this text.
std::size_t startOfText(ChangingMemory& memory, const char* utf8, std::uint32_t firstFourBytes) {
    const Ref text(PyUnicode_FromString(utf8));
    memory.forgetPages();
    return offsetOf(memory, addressOf(text.get()), firstFourBytes);
}

bool findFields(ChangingMemory& memory, PyObject* probe) {
    const Address code = addressOf(probe);
    layout.codeType = addressOf(Py_TYPE(probe));
    layout.file = offsetOf(memory, code, addressOf(attributeOf(probe, "co_filename").get()));
    layout.name = offsetOf(memory, code, addressOf(nameOfCode(probe).get()));
    layout.lineTable = offsetOf(memory, code, addressOf(attributeOf(probe, "co_linetable").get()));
    layout.firstLine =
        offsetOf(memory, code, static_cast<int>(numberOf(attributeOf(probe, "co_firstlineno"))));
    layout.flags = offsetOf(memory, code, static_cast<int>(numberOf(attributeOf(probe, "co_flags"))));
    layout.instructions = numberOf(attributeOf(reinterpret_cast<PyObject*>(Py_TYPE(probe)), "__basicsize__"));
    layout.asciiText = startOfText(memory, "aaaa", 0x61616161);
    layout.otherText = startOfText(memory, "\u00e9\u00e9\u00e9\u00e9", 0xe9e9e9e9);
    layout.threadHandle = offsetOf(memory, addressOf(PyThreadState_Get()), pthread_self());
    layout.threadId = offsetOf(memory, Address(pthread_self()), thisThread());
    return layout.file && layout.name && layout.lineTable && layout.firstLine && layout.flags &&
           layout.asciiText && layout.otherText && layout.threadHandle;
}

bool agreesWithPython(Memory& memory) {
    std::vector<RawFrame> stack;
    readStack(memory, innermostFrame(memory, addressOf(PyThreadState_Get())), stack);
    CodeReader reader(memory);
    Ref frame(Py_XNewRef(reinterpret_cast<PyObject*>(PyEval_GetFrame())));
    std::size_t checked = 0;
    for (const RawFrame& raw : stack) {
        const Code* code = reader.read(raw.code);
        if (!code) return false;
        if (code->isInternal) continue;
        if (!frame || frame.get() == Py_None) return false;
        const Ref theirs = attributeOf(frame.get(), "f_code");
        if (addressOf(theirs.get()) != raw.code || code->name != textOf(nameOfCode(theirs.get()).get()) ||
            code->lineAt(raw) != numberOf(attributeOf(frame.get(), "f_lineno")))
            return false;
        if (++checked == 4) return true;
        frame = attributeOf(frame.get(), "f_back");
    }
    return checked > 0 && frame.get() == Py_None;
}

}  // namespace

Ref nameOfCode(PyObject* code) {
    Ref qualified = attributeOf(code, "co_qualname");
    return qualified ? std::move(qualified) : attributeOf(code, "co_name");
}

bool findLayout(PyObject* probe) {
    ChangingMemory memory(true);
    if (!exports.find() || !findFields(memory, probe)) return false;
    for (const FrameLayout& candidate : knownLayouts) {
        layout.frame = candidate;
        memory.forgetPages();
        if (agreesWithPython(memory)) return true;
    }
    return false;
}

}  // namespace recorder
