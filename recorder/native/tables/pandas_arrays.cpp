#include "tables/pandas_arrays.h"

#include <algorithm>
#include <array>

#include "tables/estimates.h"

namespace recorder {
namespace {

/// The first that an object has gives its length.
constexpr std::array fieldNames = {"_range",   "_codes",      "_data",  "_ndarray",      "_pa_array",
                                   "_left",    "_right",      "_mask",  "_levels",       "_sparse_values",
                                   "_dtype",   "_categories", "values", "_sparse_index", "blocs",
                                   "blengths", "indices"};

double numberIn(PyObject* object, const char* attribute) {
    const Ref number = attributeOf(object, attribute);
    return number && PyLong_Check(number.get()) ? PyLong_AsDouble(number.get()) : 0;
}

template <class Visit>
void forEachItem(PyObject* items, const Visit& visit) {
    for (Py_ssize_t at = 0; items && PyList_Check(items) && at < PyList_Size(items); ++at)
        visit(PyList_GetItem(items, at));
    for (Py_ssize_t at = 0; items && PyTuple_Check(items) && at < PyTuple_Size(items); ++at)
        visit(PyTuple_GetItem(items, at));
}

/// Slices of an Arrow array share its buffers.
double bytesOfArrowChunk(PyObject* chunk, PandasArrays::Counted& counted) {
    double bytes = 0;
    const Ref buffers(PyObject_CallMethod(chunk, "buffers", nullptr));
    if (!buffers) PyErr_Clear();
    forEachItem(buffers.get(), [&](PyObject* buffer) {
        const Ref address = buffer == Py_None ? Ref() : attributeOf(buffer, "address");
        if (address && counted.insert(PyLong_AsVoidPtr(address.get())).second)
            bytes += numberIn(buffer, "size");
    });
    // Those are the buffers of its children too, but not of any dictionary among them.
    for (const char* name : {"dictionary", "values", "storage"}) {
        if (const Ref inner = attributeOf(chunk, name)) bytes += bytesOfArrowChunk(inner.get(), counted);
    }
    const Ref type = attributeOf(chunk, "type");
    const bool hasFields = type && attributeOf(chunk, "field");
    for (int place = 0; hasFields && place < numberIn(type.get(), "num_fields"); ++place) {
        const Ref field(PyObject_CallMethod(chunk, "field", "i", place));
        if (!field) PyErr_Clear();
        if (field) bytes += bytesOfArrowChunk(field.get(), counted);
    }
    return bytes;
}

double bytesOfArrowArray(PyObject* array, PandasArrays::Counted& counted) {
    double bytes = 0;
    forEachItem(attributeOf(array, "chunks").get(),
                [&](PyObject* chunk) { bytes += bytesOfArrowChunk(chunk, counted); });
    return bytes;
}

/// Of the Python objects that the array points to.
double bytesOfItems(PyObject* array) {
    constexpr Py_ssize_t mostItems = 64;
    const auto size = static_cast<Py_ssize_t>(numberIn(array, "size"));
    const Py_ssize_t wanted = std::min(size, mostItems);
    double ofSample = 0;
    for (Py_ssize_t number = 0; number < wanted; ++number) {
        const Ref item(PyObject_CallMethod(array, "item", "n", estimates::samplePlace(number, wanted, size)));
        if (!item) PyErr_Clear();
        if (item) ofSample += estimates::shareOf(item.get(), Py_REFCNT(item.get()) - 1, 1);
    }
    return wanted == 0 ? 0 : ofSample * static_cast<double>(size) / static_cast<double>(wanted);
}

}  // namespace

PandasArrays::PandasArrays(PyTypeObject* numpyArray)
    : numpyArray_(numpyArray), arrowField_(PyUnicode_InternFromString("_pa_array")) {
    Py_IncRef(reinterpret_cast<PyObject*>(numpyArray));
    for (const char* name : fieldNames) fields_.push_back(PyUnicode_InternFromString(name));
}

Ref PandasArrays::storedField(PyObject* object, PyObject* name) {
    const Ref bases = attributeOf(reinterpret_cast<PyObject*>(Py_TYPE(object)), "__mro__");
    bool isComputed = false;
    forEachItem(bases.get(), [&](PyObject* base) {
        const Ref members = attributeOf(base, "__dict__");
        if (!members || PySequence_Contains(members.get(), name) != 1) return;
        const Ref member(PyObject_GetItem(members.get(), name));
        PyTypeObject* kind = Py_TYPE(member.get());
        isComputed = isComputed || (kind != &PyGetSetDescr_Type && kind != &PyMemberDescr_Type &&
                                    PyType_GetSlot(kind, Py_tp_descr_get) != nullptr);
    });
    return isComputed ? Ref() : fieldOf(object, name);
}

const std::vector<PyObject*>& PandasArrays::fieldsOf(PyObject* object) {
    const auto [known, isNew] = fieldsOfTypes_.try_emplace(Py_TYPE(object));
    if (!isNew) return known->second;
    Py_IncRef(reinterpret_cast<PyObject*>(Py_TYPE(object)));
    for (PyObject* name : fields_) {
        // A sparse index that is kept in blocks would work out its `indices`.
        if (name == fields_.back() && !known->second.empty()) break;
        if (storedField(object, name)) known->second.push_back(name);
    }
    return known->second;
}

std::optional<std::int64_t> PandasArrays::lengthOf(PyObject* array) {
    if (Py_TYPE(array) == numpyArray_ || PyRange_Check(array)) {
        const Py_ssize_t length = PyObject_Size(array);
        if (length < 0) PyErr_Clear();
        return length < 0 ? std::nullopt : std::optional<std::int64_t>(length);
    }
    if (PyList_Check(array)) return PyList_Size(array) > 0 ? lengthOf(PyList_GetItem(array, 0)) : 0;
    const std::vector<PyObject*>& fields = fieldsOf(array);
    const Ref inner = fields.empty() ? Ref() : fieldOf(array, fields.front());
    if (!inner) return {};
    return fields.front() == arrowField_ ? PyObject_Size(inner.get()) : lengthOf(inner.get());
}

PandasArrays::Content PandasArrays::contentOf(PyObject* array) const {
    if (Py_TYPE(array) == numpyArray_) {
        const Ref type = attributeOf(array, "dtype");
        return type && textOf(attributeOf(type.get(), "kind").get()) == "O" ? Content::Text
                                                                            : Content::Numbers;
    }
    const std::string name =
        textOf(attributeOf(reinterpret_cast<PyObject*>(Py_TYPE(array)), "__name__").get());
    if (name.find("StringArray") != std::string::npos) return Content::Text;
    const bool isTimes = name == "DatetimeArray" || name == "TimedeltaArray" || name == "PeriodArray";
    return isTimes ? Content::Times : Content::Other;
}

double PandasArrays::bytesOfNumpyArray(PyObject* array, Counted& counted) const {
    const Ref base = attributeOf(array, "base");
    if (base && Py_TYPE(base.get()) == numpyArray_) return bytesOfNumpyArray(base.get(), counted);
    if (!counted.insert(array).second) return 0;
    const Ref type = attributeOf(array, "dtype");
    const bool holdsObjects = type && textOf(attributeOf(type.get(), "kind").get()) == "O";
    return numberIn(array, "nbytes") + (holdsObjects ? bytesOfItems(array) : 0);
}

double PandasArrays::bytesOf(PyObject* part, Counted& counted) {
    if (Py_TYPE(part) == numpyArray_) return bytesOfNumpyArray(part, counted);
    if (!counted.insert(part).second) return 0;
    double bytes = 0;
    forEachItem(part, [&](PyObject* item) { bytes += bytesOf(item, counted); });
    for (PyObject* name : fieldsOf(part)) {
        if (const Ref inner = fieldOf(part, name))
            bytes +=
                name == arrowField_ ? bytesOfArrowArray(inner.get(), counted) : bytesOf(inner.get(), counted);
    }
    return bytes;
}

}  // namespace recorder
