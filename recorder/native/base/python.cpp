#include "base/python.h"

#include <dlfcn.h>

namespace recorder {

Ref attributeOf(PyObject* object, const char* name) {
    Ref value(PyObject_GetAttrString(object, name));
    if (!value) PyErr_Clear();
    return value;
}

Ref fieldOf(PyObject* object, PyObject* name) {
    Ref value(PyObject_GenericGetAttr(object, name));
    if (!value) PyErr_Clear();
    return value;
}

Ref fieldAlong(PyObject* object, PyObject* names) {
    Ref value(Py_NewRef(object));
    for (Py_ssize_t i = 0; value && i < PyTuple_Size(names); ++i)
        value = fieldOf(value.get(), PyTuple_GetItem(names, i));
    return value;
}

std::string textOf(PyObject* text) {
    if (!text || !PyUnicode_Check(text)) return {};
    const Ref bytes(PyUnicode_AsEncodedString(text, "utf-8", "replace"));
    if (!bytes) throw std::bad_alloc();
    return {PyBytes_AsString(bytes.get()), static_cast<std::size_t>(PyBytes_Size(bytes.get()))};
}

bool Exports::find() {
    void* call = dlsym(RTLD_DEFAULT, "PyObject_Vectorcall");
    if (!call)
        call = dlsym(RTLD_DEFAULT, "_PyFunction_Vectorcall");  // 3.10; only Python functions are wrapped
    vectorcall = reinterpret_cast<decltype(vectorcall)>(call);
    firstThread =
        reinterpret_cast<decltype(firstThread)>(dlsym(RTLD_DEFAULT, "PyInterpreterState_ThreadHead"));
    bindMethod = reinterpret_cast<decltype(bindMethod)>(dlsym(RTLD_DEFAULT, "PyMethod_New"));
    return vectorcall && bindMethod && firstThread;
}

}  // namespace recorder
