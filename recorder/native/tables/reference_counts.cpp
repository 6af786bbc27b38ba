#include "tables/reference_counts.h"

#include <utility>

namespace recorder::referenceCounts {
namespace {

thread_local PyObject* heldByCaller = nullptr;

}  // namespace

PyObject* call(PyObject* function, PyObject* const* arguments, std::size_t count, PyObject* keywords) {
    // The interpreter sets the top bit, but not for `f(*arguments)`, where it hands nothing over.
    const bool isFromStack = argumentCount(count) > 0 && count > PY_SSIZE_T_MAX;
    PyObject* before = std::exchange(heldByCaller, isFromStack ? arguments[0] : nullptr);
    PyObject* result = exports.vectorcall(function, arguments, count, keywords);
    heldByCaller = before;
    return result;
}

PyObject* asWithoutWrapper(PyObject* /*module*/, PyObject* object) {
    return PyLong_FromSsize_t(Py_REFCNT(object) - (object == heldByCaller ? 1 : 0));
}

}  // namespace recorder::referenceCounts
