#include "stacks/own_stack.h"

#include <utility>

#include "ledger.h"
#include "stacks/code_reader.h"

namespace recorder::ownStack {
namespace {

struct Step {
    RawFrame frame;
    Id path;
    bool isProfilers;
    bool hasOwnCode = false;
};

struct State {
    OwnMemory memory;
    CodeReader reader{memory};
    std::vector<RawFrame> stack;
    std::vector<Step> last;  // the previous call's stack, outermost first; most of it is the next one's too
    std::string profilerFile;

    /// These are kept alive, so that an address alone says which code it is.
    std::unordered_map<Address, const Code*> codes;
};
State& state = *new State;

PyObject* objectAt(Address address) {
    return reinterpret_cast<PyObject*>(address);  // NOLINT(performance-no-int-to-ptr)
}

void forgetCodesIfFull() {
    if (state.codes.size() <= 20'000) return;
    state.last.clear();
    for (const auto& [address, code] : std::exchange(state.codes, {})) Py_DecRef(objectAt(address));
    state.reader.forgetIfFull();
}

std::string globalText(const char* name) {
    PyObject* globals = PyEval_GetGlobals();
    return globals ? textOf(PyDict_GetItemString(globals, name)) : "";
}

/// Daffodil names a site after the globals of its code, which only the innermost frame gives cheaply.
void learnModule(const Code& code) {
    const std::string module = globalText("__name__");
    const std::string file = code.file == "<dynamic-code>" ? globalText("__file__") : "";
    const std::lock_guard lock(ledger.lock);
    ledger.tree.functions[code.functionIn(ledger.tree)].module = module.empty() ? "?" : module;
    if (!file.empty()) ledger.tree.trueFiles.try_emplace(code.file, file);
    code.knowsModule = true;
}

Step stepTo(const RawFrame& frame, const Step& caller) {
    const Code* code = codeAt(frame.code);
    if (!code) return {frame, caller.path, caller.isProfilers, caller.hasOwnCode};
    const bool isProfilers = code->file == state.profilerFile;
    const bool isWrapper = isProfilers && code->name.find("wrapped") != std::string::npos;
    if (isWrapper) return {frame, caller.path, caller.isProfilers, caller.hasOwnCode};
    const std::lock_guard lock(ledger.lock);
    return {frame, ledger.tree.below(caller.path, code->functionIn(ledger.tree), code->lineAt(frame)),
            isProfilers, caller.hasOwnCode || code->isOwn};
}

}  // namespace

const Code* codeAt(Address address) {
    if (const auto known = state.codes.find(address); known != state.codes.end()) return known->second;
    const Code* code = state.reader.read(address);
    if (!code || code->isInternal) return nullptr;
    state.codes.emplace(address, code);
    Py_IncRef(objectAt(address));
    return code;
}

Address innermost() {
    return innermostFrame(state.memory, addressOf(PyThreadState_Get()));
}

Id pathTo(Address innermost, const TableMethod& method) {
    forgetCodesIfFull();
    std::vector<RawFrame>& stack = state.stack;
    std::vector<Step>& steps = state.last;
    readStack(state.memory, innermost, stack);
    const Step root{{}, stack.size() == deepestStack ? CallTree::elided : none, false};
    std::size_t shared = 0;
    while (shared < std::min(steps.size(), stack.size()) && steps[shared].frame == stack.rbegin()[shared])
        ++shared;
    steps.resize(shared);
    for (auto frame = stack.rbegin() + shared; frame != stack.rend(); ++frame)
        steps.push_back(stepTo(*frame, steps.empty() ? root : steps.back()));
    if (steps.empty() || steps.back().path == none) return CallTree::elided;
    if (steps.back().isProfilers) return none;
    const Code* code = codeAt(stack.front().code);
    if (code && method.library->isOwnFile(code->file)) {
        const bool isSetattr = method.servesSetattr && code->name.find("__setattr__") != std::string::npos;
        const Code* above = nullptr;
        for (std::size_t i = 1; isSetattr && !above && i < stack.size(); ++i) above = codeAt(stack[i].code);
        return above && !method.library->isOwnFile(above->file) ? steps.rbegin()[1].path : none;
    }
    if (code && !code->knowsModule) learnModule(*code);
    if (steps.back().hasOwnCode) return steps.back().path;
    const std::lock_guard lock(ledger.lock);
    const bool wasGivenTask = ledger.linesThatGaveTasks.count(thisThread()) > 0;
    return wasGivenTask ? ledger.belowClient(thisThread(), steps.back().path) : steps.back().path;
}

Id ownLine() {
    forgetCodesIfFull();
    readStack(state.memory, innermost(), state.stack);
    const auto isOwn = [](const RawFrame& frame) { return codeAt(frame.code) && codeAt(frame.code)->isOwn; };
    state.stack.erase(state.stack.begin(), std::find_if(state.stack.begin(), state.stack.end(), isOwn));
    Step step{{}, none, false};
    for (auto frame = state.stack.rbegin(); frame != state.stack.rend(); ++frame) step = stepTo(*frame, step);
    return step.path;
}

void setProfilerFile(const std::string& file) {
    state.profilerFile = file;
}

}  // namespace recorder::ownStack
