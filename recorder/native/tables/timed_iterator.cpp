#include "tables/timed_iterator.h"

#include <structmember.h>

#include <array>

namespace recorder::timedIterator {
namespace {

struct TimedIterator {
    PyObject object;
    PyObject* weakReferences;
    PyObject* inner;
    Iteration iteration;
};

PyTypeObject* type = nullptr;

TimedIterator& asTimed(PyObject* object) {
    return *reinterpret_cast<TimedIterator*>(object);
}

PyObject* next(PyObject* self) {
    return advance(asTimed(self).iteration, asTimed(self).inner);
}

/// Even `__class__` is the inner one's, so that `inspect` and `pickle` treat the two alike.
PyObject* getAttributeOf(PyObject* self, PyObject* name) {
    for (const char* own : {"__next__", "__iter__"}) {
        if (PyUnicode_CompareWithASCIIString(name, own) == 0) return PyObject_GenericGetAttr(self, name);
    }
    return PyObject_GetAttr(asTimed(self).inner, name);
}

PyObject* describe(PyObject* self) {
    return PyObject_Repr(asTimed(self).inner);
}

int traverse(PyObject* self, visitproc visit, void* argument) {
    const int ofType = visit(reinterpret_cast<PyObject*>(type), argument);
    return ofType != 0 || !asTimed(self).inner ? ofType : visit(asTimed(self).inner, argument);
}

void destroy(PyObject* self) {
    PyObject_GC_UnTrack(self);
    enterTimeOf(asTimed(self).iteration);
    if (asTimed(self).weakReferences) PyObject_ClearWeakRefs(self);
    Py_DecRef(asTimed(self).inner);
    PyObject_GC_Del(self);
    Py_DecRef(reinterpret_cast<PyObject*>(type));
}

}  // namespace

bool setUp() {
    static std::array<PyMemberDef, 2> members{
        {{"__weaklistoffset__", T_PYSSIZET, offsetof(TimedIterator, weakReferences), READONLY, nullptr}, {}}};
    static std::array<PyType_Slot, 8> slots{{{Py_tp_iter, reinterpret_cast<void*>(PyObject_SelfIter)},
                                             {Py_tp_iternext, reinterpret_cast<void*>(next)},
                                             {Py_tp_getattro, reinterpret_cast<void*>(getAttributeOf)},
                                             {Py_tp_repr, reinterpret_cast<void*>(describe)},
                                             {Py_tp_traverse, reinterpret_cast<void*>(traverse)},
                                             {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                                             {Py_tp_members, members.data()},
                                             {}}};
    static PyType_Spec spec{"stagescope_recorder.TimedIterator", sizeof(TimedIterator), 0,
                            Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC | Py_TPFLAGS_DISALLOW_INSTANTIATION,
                            slots.data()};
    type = reinterpret_cast<PyTypeObject*>(PyType_FromSpec(&spec));
    return type != nullptr;
}

PyObject* around(PyObject* iterator, const Iteration& iteration) {
    const bool isOfAClass = (PyType_GetFlags(Py_TYPE(iterator)) & Py_TPFLAGS_HEAPTYPE) != 0;
    if (isOfAClass || PyIter_Check(iterator) == 0) return iterator;
    PyObject* timed = PyType_GenericAlloc(type, 0);
    if (!timed) {
        PyErr_Clear();
        return iterator;
    }
    asTimed(timed).inner = iterator;
    asTimed(timed).iteration = iteration;
    return timed;
}

}  // namespace recorder::timedIterator
