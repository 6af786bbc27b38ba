// The functions that the package calls; stagescope_recorder/_native.pyi describes them.
#include <array>

#include "announcements.h"
#include "base/file_names.h"
#include "lifecycle.h"
#include "resident/allocators.h"
#include "sampling/awaits.h"
#include "sampling/helper.h"
#include "saving.h"
#include "stacks/interpreter_signs.h"
#include "stacks/layout.h"
#include "stacks/own_stack.h"
#include "tables/call_arguments.h"
#include "tables/live_tables.h"
#include "tables/reference_counts.h"
#include "tables/timed_iterator.h"
#include "tables/wrappers.h"
#include "termination.h"

namespace recorder {
namespace {

template <class Change>
void changeLedger(const Change& change) {
    const termination::Postponed postponed;
    const std::lock_guard lock(ledger.lock);
    change();
}

PyObject* setUp(PyObject* arguments) {
    PyObject* probe = nullptr;
    PyObject* python = nullptr;
    PyObject* root = nullptr;
    PyObject* standardLibrary = nullptr;
    const char* staging = nullptr;
    const char* scratch = nullptr;
    int isCommand = 0;
    int isWorker = 0;
    if (!PyArg_ParseTuple(arguments, "OUUUyypp", &probe, &python, &root, &standardLibrary, &staging, &scratch,
                          &isCommand, &isWorker))
        return nullptr;
    if (!findLayout(probe))
        return PyErr_Format(PyExc_ImportError, "its frames are not laid out as in any known CPython");
    if (!wrappers::setUp() || !liveTables::setUp() || !timedIterator::setUp()) return nullptr;
    lifecycle::setUp({textOf(python), "", textOf(root), textOf(standardLibrary), staging, scratch,
                      isCommand != 0, isWorker != 0});
    Py_RETURN_NONE;
}

PyObject* findSigns(PyObject* arguments) {
    PyObject* garbage = nullptr;
    PyObject* callbacks = nullptr;
    int minorVersion = 0;
    if (!PyArg_ParseTuple(arguments, "OOi", &garbage, &callbacks, &minorVersion)) return nullptr;
    signs::find(garbage, callbacks, minorVersion);
    Py_RETURN_NONE;
}

std::optional<Destination> destinationIn(PyObject* arguments) {
    PyObject* stage = nullptr;
    const char* folder = nullptr;
    PyObject* wayToRoot = nullptr;
    if (!PyArg_ParseTuple(arguments, "UyU", &stage, &folder, &wayToRoot)) return {};
    return Destination{textOf(stage), folder, textOf(wayToRoot)};
}

PyObject* beginProcess(PyObject* arguments) {
    const auto destination = destinationIn(arguments);
    if (!destination) return nullptr;
    lifecycle::beginProcess(*destination);
    Py_RETURN_NONE;
}

PyObject* enterBlock(PyObject* arguments) {
    PyObject* where = nullptr;
    long around = -1;
    if (!PyArg_ParseTuple(arguments, "O!|l", &PyTuple_Type, &where, &around)) return nullptr;
    const auto destination = destinationIn(where);
    if (!destination) return nullptr;
    return PyLong_FromLong(
        lifecycle::enterBlock(*destination, around < 0 ? std::nullopt : std::optional(around)));
}

PyObject* giveTurn(PyObject* arguments) {
    long block = 0;
    if (!PyArg_ParseTuple(arguments, "l", &block)) return nullptr;
    changeLedger([&] { ledger.stages.giveTurn(block); });
    Py_RETURN_NONE;
}

PyObject* ownLine(PyObject* /*arguments*/) {
    const termination::Postponed postponed;
    const Id line = ownStack::ownLine();
    return line == none ? Py_NewRef(Py_None) : PyLong_FromUnsignedLong(line);
}

PyObject* workForLine(PyObject* arguments) {
    PyObject* line = nullptr;
    if (!PyArg_ParseTuple(arguments, "O", &line)) return nullptr;
    const Id path = line == Py_None ? none : PyLong_AsUnsignedLong(line);
    changeLedger([&] {
        ledger.linesThatGaveTasks.erase(thisThread());
        if (path < ledger.tree.paths.size()) ledger.linesThatGaveTasks[thisThread()] = path;
    });
    Py_RETURN_NONE;
}

PyObject* isLibraryFile(PyObject* arguments) {
    PyObject* file = nullptr;
    if (!PyArg_ParseTuple(arguments, "U", &file)) return nullptr;
    return PyBool_FromLong(isOfLibrary(textOf(file), ledger.settings.standardLibrary) ? 1 : 0);
}

/// `how` has the function that lists the tasks, and whether the loop is native. It runs at every turn, so it
/// is not written in Python.
PyObject* afterLoopWaited(PyObject* how, PyObject* arguments) try {
    if (PyTuple_Size(arguments) > 0)
        awaits::shareOut(PyTuple_GetItem(how, 0), PyTuple_GetItem(arguments, 0),
                         PyTuple_GetItem(how, 1) == Py_True);
    return PyErr_Occurred() ? nullptr : Py_NewRef(Py_None);
} catch (const std::exception&) {
    return PyErr_NoMemory();
}

PyObject* hookAfterWait(PyObject* arguments) {
    static PyMethodDef hook{"after_loop_waited", afterLoopWaited, METH_VARARGS, nullptr};
    PyObject* listTasks = nullptr;
    int isNativeLoop = 0;
    if (!PyArg_ParseTuple(arguments, "Op", &listTasks, &isNativeLoop)) return nullptr;
    return PyCFunction_New(&hook, arguments);
}

PyObject* watchNumpy(PyObject* arguments) {
    PyObject* interface = nullptr;
    if (!PyArg_ParseTuple(arguments, "O", &interface)) return nullptr;
    allocators::watchNumpy(interface);
    Py_RETURN_NONE;
}

PyObject* leaveBlock(PyObject* arguments) {
    long number = 0;
    int hasFailed = 0;
    if (!PyArg_ParseTuple(arguments, "lp", &number, &hasFailed)) return nullptr;
    lifecycle::leaveBlock(number, hasFailed != 0);
    Py_RETURN_NONE;
}

PyObject* announceStage(PyObject* arguments) {
    const char* stage = nullptr;
    if (!PyArg_ParseTuple(arguments, "z", &stage)) return nullptr;
    announcements::announce(stage ? std::optional<std::string>(stage) : std::nullopt);
    Py_RETURN_NONE;
}

PyObject* stageAnnouncedBy(PyObject* arguments) {
    int announcer = 0;
    if (!PyArg_ParseTuple(arguments, "i", &announcer)) return nullptr;
    const std::optional<std::string> stage = announcements::latestOf(announcer);
    if (!stage) Py_RETURN_NONE;
    return PyUnicode_DecodeUTF8(stage->data(), static_cast<Py_ssize_t>(stage->size()), "replace");
}

PyObject* followStagesOf(PyObject* arguments) {
    int announcer = 0;
    if (!PyArg_ParseTuple(arguments, "i", &announcer)) return nullptr;
    changeLedger([&] { announcements::follow(announcer); });
    Py_RETURN_NONE;
}

PyObject* end(PyObject* arguments) {
    int exitCode = 0;
    int isExec = 0;
    if (!PyArg_ParseTuple(arguments, "ip", &exitCode, &isExec)) return nullptr;
    lifecycle::end(exitCode, isExec != 0);
    Py_RETURN_NONE;
}

PyObject* nameFile(PyObject* arguments) {
    PyObject* file = nullptr;
    PyObject* module = nullptr;
    if (!PyArg_ParseTuple(arguments, "UU", &file, &module)) return nullptr;
    const std::pair<std::string, std::string> names(textOf(file), textOf(module));
    if (!names.second.empty()) changeLedger([&] { ledger.tree.modulesOfFiles[names.first] = names.second; });
    Py_RETURN_NONE;
}

/// A hook after `os.rename`, which is given its result first.
PyObject* afterRenaming(PyObject* arguments) {
    if (PyTuple_Size(arguments) == 3)
        followRenaming(PyTuple_GetItem(arguments, 1), PyTuple_GetItem(arguments, 2));
    Py_RETURN_NONE;
}

PyObject* setTrueFile(PyObject* arguments) {
    PyObject* given = nullptr;
    PyObject* file = nullptr;
    if (!PyArg_ParseTuple(arguments, "UU", &given, &file)) return nullptr;
    const std::pair<std::string, std::string> names(textOf(given), textOf(file));
    changeLedger([&] { ledger.tree.trueFiles[names.first] = names.second; });
    Py_RETURN_NONE;
}

PyObject* addDaffodil(PyObject* arguments) {
    PyTypeObject* daf = nullptr;
    PyObject* keyedList = nullptr;
    const char* version = nullptr;
    PyObject* profilerFile = nullptr;
    int keepsIdleProfile = 0;
    if (!PyArg_ParseTuple(arguments, "O!OsUp", &PyType_Type, &daf, &keyedList, &version, &profilerFile,
                          &keepsIdleProfile))
        return nullptr;
    libraries.push_back(daffodilLibrary(daf, keyedList));
    ownStack::setProfilerFile(textOf(profilerFile));
    const termination::Postponed postponed;
    changeLedger([&] {
        ledger.settings.daffodil = version;
        if (ledger.stages.ofProcess && keepsIdleProfile) ledger.stages.ofProcess->keepsIdleProfile = true;
    });
    if (keepsIdleProfile) saveSnapshot();
    return PyLong_FromSize_t(libraries.size() - 1);
}

PyObject* addPandas(PyObject* arguments) {
    PyTypeObject* frame = nullptr;
    PyTypeObject* array = nullptr;
    PyObject* waysToFiles = nullptr;
    PyObject* folder = nullptr;
    if (!PyArg_ParseTuple(arguments, "O!O!O!U", &PyType_Type, &frame, &PyType_Type, &array, &PyDict_Type,
                          &waysToFiles, &folder))
        return nullptr;
    libraries.push_back(pandasLibrary(frame, array, waysToFiles, textOf(folder)));
    return PyLong_FromSize_t(libraries.size() - 1);
}

TableMethod methodWith(PyObject* traits) {
    const auto trait = [&](const char* name) { return PyDict_GetItemString(traits, name); };
    const auto place = [&](const char* name) { return trait(name) ? PyLong_AsSsize_t(trait(name)) : -1; };
    const std::string gives = textOf(trait("gives"));
    using Gives = TableMethod::Gives;
    TableMethod method;
    method.gives = gives == "helper"     ? Gives::Helper
                   : gives == "iterator" ? Gives::Iterator
                   : gives == "tables"   ? Gives::IteratorOfTables
                                         : Gives::Value;
    method.tablePlace = place("table_place");
    method.wayToTable = Py_XNewRef(trait("way_to_table"));
    method.isProbed = trait("is_probed") == Py_True;
    method.servesSetattr = trait("serves_setattr") == Py_True;
    method.keepsShape = trait("keeps_shape") == Py_True;
    method.notesTypes = trait("notes_types") == Py_True;
    method.needsPlainTable = trait("needs_plain_table") == Py_True;
    method.needsTable = method.needsPlainTable || trait("needs_table") == Py_True;
    method.countsReferences = trait("counts_references") == Py_True;
    method.filePlace = place("file_place");
    method.fileKeyword = textOf(trait("file_keyword"));
    method.writesFile = trait("writes_file") == Py_True;
    return method;
}

Id methodId(const MethodName& wanted) {
    static auto& ids = *new std::map<std::tuple<const TableLibrary*, std::string, std::string>, Id>;
    // A profile has one row for a method, even if Daffodil's profiler has changed its code.
    const std::string function = wanted.library->isDaffodil() ? "" : wanted.function;
    const auto [known, isNew] =
        ids.try_emplace({wanted.library, wanted.name, function}, ledger.methods.size());
    if (isNew) changeLedger([&] { ledger.methods.push_back(wanted); });
    return known->second;
}

PyObject* wrapTableMethod(PyObject* arguments) {
    Py_ssize_t library = 0;
    PyObject* function = nullptr;
    PyObject* owner = nullptr;
    PyObject* attribute = nullptr;
    const char* name = nullptr;
    PyObject* traits = nullptr;
    if (!PyArg_ParseTuple(arguments, "nOOUsO!", &library, &function, &owner, &attribute, &name, &PyDict_Type,
                          &traits))
        return nullptr;
    TableMethod method = methodWith(traits);
    method.library = libraries.at(library).get();
    method.isConstructor = textOf(attribute) == "__init__";
    const Ref code = attributeOf(function, "__code__");
    method.id = methodId({name, method.library, code ? textOf(nameOfCode(code.get()).get()) : name});
    return wrappers::forTableMethod(function, owner, attribute, method);
}

PyObject* withHooks(PyObject* arguments) {
    PyObject* function = nullptr;
    PyObject* before = nullptr;
    PyObject* after = nullptr;
    return PyArg_ParseTuple(arguments, "OOO", &function, &before, &after)
               ? wrappers::withHooks(function, before, after)
               : nullptr;
}

/// It ignores its arguments, and so can serve as a hook.
template <void (*action)()>
PyObject* doing(PyObject* /*arguments*/) {
    action();
    Py_RETURN_NONE;
}

template <PyObject* (*function)(PyObject*)>
constexpr PyMethodDef exported(const char* name) {
    const PyCFunction guarded = [](PyObject* /*module*/, PyObject* arguments) -> PyObject* {
        try {
            return function(arguments);
        } catch (const std::exception&) {
            return PyErr_NoMemory();
        }
    };
    return {name, guarded, METH_VARARGS, nullptr};
}

std::array functions = {exported<setUp>("set_up"),
                        exported<beginProcess>("begin_process"),
                        exported<enterBlock>("enter_block"),
                        exported<findSigns>("find_signs"),
                        exported<giveTurn>("give_turn"),
                        exported<ownLine>("own_line"),
                        exported<workForLine>("work_for_line"),
                        exported<isLibraryFile>("is_library_file"),
                        exported<hookAfterWait>("hook_after_wait"),
                        exported<doing<awaits::beginNativeLoop>>("begin_native_loop"),
                        exported<doing<allocators::watchPython>>("watch_allocator"),
                        exported<watchNumpy>("watch_numpy"),
                        exported<leaveBlock>("leave_block"),
                        exported<announceStage>("announce_stage"),
                        exported<stageAnnouncedBy>("stage_announced_by"),
                        exported<followStagesOf>("follow_stages_of"),
                        exported<end>("end"),
                        exported<doing<lifecycle::resume>>("resume"),
                        exported<doing<lifecycle::pauseHelper>>("pause_helper"),
                        exported<doing<lifecycle::resumeHelper>>("resume_helper"),
                        exported<doing<lifecycle::beginForkedChild>>("begin_forked_child"),
                        exported<doing<helper::stopSampling>>("stop_sampling"),
                        exported<doing<termination::arm>>("watch_termination"),
                        exported<nameFile>("name_file"),
                        exported<afterRenaming>("after_renaming"),
                        exported<setTrueFile>("set_true_file"),
                        exported<addDaffodil>("add_daffodil"),
                        exported<addPandas>("add_pandas"),
                        PyMethodDef{"getrefcount", referenceCounts::asWithoutWrapper, METH_O, nullptr},
                        exported<wrapTableMethod>("wrap_table_method"),
                        exported<withHooks>("with_hooks"),
                        PyMethodDef{}};

int refuseOtherInterpreters(PyObject* /*module*/) {
    if (PyInterpreterState_GetID(PyInterpreterState_Get()) == 0) return 0;
    PyErr_SetString(PyExc_ImportError, "the recorder does not support subinterpreters");
    return -1;
}

std::array<PyModuleDef_Slot, 2> slots{{{Py_mod_exec, reinterpret_cast<void*>(refuseOtherInterpreters)}, {}}};
PyModuleDef definition{PyModuleDef_HEAD_INIT, "_native", nullptr, 0,      functions.data(),
                       slots.data(),          nullptr,   nullptr, nullptr};

}  // namespace
}  // namespace recorder

extern "C" [[gnu::visibility("default")]] PyObject* PyInit__native() {
    return PyModuleDef_Init(&recorder::definition);
}
