#include "tables/wrappers.h"

#include <structmember.h>

#include <array>

namespace recorder::wrappers {
namespace {

// These flags and the member below have not changed since 3.9, and are part of the stable interface
// from 3.12.
constexpr unsigned long hasVectorcall = 1UL << 11U;
constexpr unsigned long bindsAsMethod = 1UL << 17U;

struct Wrapper {
    PyObject object;
    decltype(Exports::vectorcall) vectorcall;
    PyObject* weakReferences;
    PyObject* function;
    const TableMethod* method;
    PyObject *owner, *name;
    PyObject *before, *after;
};

PyTypeObject* tableMethodType = nullptr;
PyTypeObject* hookedType = nullptr;
PyObject* getAttribute = nullptr;

Wrapper& asWrapper(PyObject* object) {
    return *reinterpret_cast<Wrapper*>(object);
}

/// Its arguments are passed on as they came. Packing them would change their reference counts, which pandas
/// looks at.
PyObject* callVector(PyObject* self, PyObject* const* arguments, std::size_t count, PyObject* keywords) {
    return callTableMethod(*asWrapper(self).method, asWrapper(self).function, arguments, count, keywords);
}

/// For `method.__call__(...)`. Python sends the call on to callVector.
PyObject* callPacked(PyObject* self, PyObject* arguments, PyObject* keywords) {
    return PyObject_Call(self, arguments, keywords);
}

/// False with an error set.
bool runHook(PyObject* hook, PyObject* arguments) {
    if (hook == Py_None) return true;
    PyObject* ignored = arguments ? PyObject_Call(hook, arguments, nullptr) : nullptr;
    Py_XDECREF(ignored);
    return ignored != nullptr;
}

PyObject* withKeywordValues(PyObject* arguments, PyObject* keywords) {
    if (!keywords) return Py_NewRef(arguments);
    const Ref values(PyDict_Values(keywords));
    const Ref more(values ? PyList_AsTuple(values.get()) : nullptr);
    return more ? PySequence_Concat(arguments, more.get()) : nullptr;
}

PyObject* callHooked(PyObject* self, PyObject* arguments, PyObject* keywords) {
    const Wrapper& wrapper = asWrapper(self);
    PyObject* given = withKeywordValues(arguments, keywords);
    const bool mayGoOn = runHook(wrapper.before, given);
    Py_XDECREF(given);
    if (!mayGoOn) return nullptr;
    PyObject* result = PyObject_Call(wrapper.function, arguments, keywords);
    PyObject* type = nullptr;
    PyObject* value = nullptr;
    PyObject* traceback = nullptr;
    PyErr_Fetch(&type, &value, &traceback);
    PyObject* first = PyTuple_Pack(1, result ? result : Py_None);
    PyObject* all = first ? PySequence_Concat(first, arguments) : nullptr;
    if (!runHook(wrapper.after, all)) Py_CLEAR(result);
    Py_XDECREF(first);
    Py_XDECREF(all);
    if (type) PyErr_Restore(type, value, traceback);
    return result;
}

PyObject* bind(PyObject* self, PyObject* instance, PyObject* /*type*/) {
    const bool isBuiltIn = PyType_GetSlot(Py_TYPE(asWrapper(self).function), Py_tp_descr_get) == nullptr;
    if (!instance || instance == Py_None || isBuiltIn) return Py_NewRef(self);
    return exports.bindMethod(self, instance);
}

/// Even `__class__` is the function's, so that `inspect` and `mock` treat the two alike.
PyObject* getAttributeOf(PyObject* self, PyObject* name) {
    for (const char* own : {"__call__", "__get__", "__reduce__", "__reduce_ex__"}) {
        if (PyUnicode_CompareWithASCIIString(name, own) == 0) return PyObject_GenericGetAttr(self, name);
    }
    const Wrapper& wrapper = asWrapper(self);
    if (wrapper.method && PyUnicode_CompareWithASCIIString(name, "__wrapped__") == 0)
        return Py_NewRef(wrapper.function);
    return PyObject_GetAttr(wrapper.function, name);
}

int setAttributeOf(PyObject* self, PyObject* name, PyObject* value) {
    return PyObject_SetAttr(asWrapper(self).function, name, value);
}

/// `help` asks the type for this, and not the object.
PyObject* docstringOf(PyObject* self, void* /*closure*/) {
    return PyObject_GetAttrString(asWrapper(self).function, "__doc__");
}

PyObject* describe(PyObject* self) {
    return PyObject_Repr(asWrapper(self).function);
}

/// It is pickled by name, as a function is.
PyObject* reduce(PyObject* self, PyObject* /*protocol*/) {
    const Wrapper& wrapper = asWrapper(self);
    if (wrapper.owner && PyType_Check(wrapper.owner))
        return Py_BuildValue("O(OO)", getAttribute, wrapper.owner, wrapper.name);
    return PyObject_GetAttrString(wrapper.function, "__qualname__");
}

PyTypeObject* makeType(const char* name, unsigned long flags, ternaryfunc call) {
    static std::array<PyMemberDef, 3> members{
        {{"__vectorcalloffset__", T_PYSSIZET, offsetof(Wrapper, vectorcall), READONLY, nullptr},
         {"__weaklistoffset__", T_PYSSIZET, offsetof(Wrapper, weakReferences), READONLY, nullptr},
         {}}};
    static std::array<PyMethodDef, 3> methods{
        {{"__reduce__", reduce, METH_NOARGS, nullptr}, {"__reduce_ex__", reduce, METH_O, nullptr}, {}}};
    static std::array<PyGetSetDef, 2> getters{{{"__doc__", docstringOf, nullptr, nullptr, nullptr}, {}}};
    std::array<PyType_Slot, 9> slots{{{Py_tp_call, reinterpret_cast<void*>(call)},
                                      {Py_tp_descr_get, reinterpret_cast<void*>(bind)},
                                      {Py_tp_getattro, reinterpret_cast<void*>(getAttributeOf)},
                                      {Py_tp_setattro, reinterpret_cast<void*>(setAttributeOf)},
                                      {Py_tp_repr, reinterpret_cast<void*>(describe)},
                                      {Py_tp_members, members.data()},
                                      {Py_tp_methods, methods.data()},
                                      {Py_tp_getset, getters.data()},
                                      {}}};
    const auto allFlags =
        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION | flags;
    PyType_Spec spec{name, sizeof(Wrapper), 0, static_cast<unsigned>(allFlags), slots.data()};
    return reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&spec));
}

/// There are few of them, and they are never freed.
Wrapper* makeWrapper(PyTypeObject* type, PyObject* function) {
    PyObject* object = PyType_GenericAlloc(type, 0);
    if (!object) return nullptr;
    asWrapper(object).function = Py_NewRef(function);
    return &asWrapper(Py_NewRef(object));
}

}  // namespace

bool setUp() {
    tableMethodType = makeType("stagescope_recorder.TableMethod", hasVectorcall | bindsAsMethod, callPacked);
    hookedType = makeType("stagescope_recorder.Hooked", 0, callHooked);
    getAttribute = Py_XNewRef(PyDict_GetItemString(PyEval_GetBuiltins(), "getattr"));
    return tableMethodType && hookedType;
}

PyObject* forTableMethod(PyObject* function, PyObject* owner, PyObject* name, const TableMethod& method) {
    Wrapper* wrapper = makeWrapper(tableMethodType, function);
    if (!wrapper) return nullptr;
    wrapper->vectorcall = callVector;
    wrapper->method = new TableMethod(method);
    wrapper->owner = Py_NewRef(owner);
    wrapper->name = Py_NewRef(name);
    return &wrapper->object;
}

PyObject* withHooks(PyObject* function, PyObject* before, PyObject* after) {
    Wrapper* wrapper = makeWrapper(hookedType, function);
    if (!wrapper) return nullptr;
    wrapper->before = Py_NewRef(before);
    wrapper->after = Py_NewRef(after);
    return &wrapper->object;
}

}  // namespace recorder::wrappers
