#include "tables/estimates.h"

#include <algorithm>
#include <cmath>

namespace recorder::estimates {

Py_ssize_t samplePlace(Py_ssize_t number, Py_ssize_t wanted, Py_ssize_t size) {
    constexpr double goldenRatio = 0.6180339887498949;
    if (wanted >= size) return number;
    return static_cast<Py_ssize_t>(std::fmod(goldenRatio * static_cast<double>(number + 1), 1) *
                                   static_cast<double>(size));
}

std::vector<PyObject*> sampleOf(PyObject* list, Py_ssize_t wanted) {
    const Py_ssize_t size = PyList_Size(list);
    std::vector<PyObject*> sample;
    sample.reserve(std::min(wanted, size));
    for (Py_ssize_t number = 0; number < std::min(wanted, size); ++number)
        sample.push_back(PyList_GetItem(list, samplePlace(number, wanted, size)));
    return sample;
}

std::vector<std::size_t> tablesToMeasure(const std::vector<std::int64_t>& sizes) {
    constexpr Py_ssize_t ofEachKind = 200;
    std::vector<std::size_t> places;
    for (std::size_t place = 0; place < sizes.size(); ++place) {
        if (sizes[place] >= 0) places.push_back(place);
    }
    if (places.size() <= 2 * ofEachKind) return places;
    const auto rest = places.begin() + ofEachKind;
    std::nth_element(places.begin(), rest, places.end(),
                     [&](std::size_t a, std::size_t b) { return sizes[a] > sizes[b]; });
    std::vector<std::size_t> chosen(places.begin(), rest);
    for (Py_ssize_t number = 0; number < ofEachKind; ++number)
        chosen.push_back(rest[samplePlace(number, ofEachKind, places.end() - rest)]);
    std::sort(chosen.begin(), chosen.end());
    chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
    return chosen;
}

bool isBuiltIn(PyObject* value) {
    return PyUnicode_CheckExact(value) || PyLong_CheckExact(value) || PyFloat_CheckExact(value) ||
           PyBytes_CheckExact(value) || PyList_CheckExact(value) || PyTuple_CheckExact(value) ||
           PyDict_CheckExact(value);
}

double sizeOf(PyObject* value) {
    constexpr double bytesOfAnyObject = 56;
    // The program may replace sys.getsizeof, but not this.
    static PyObject* const method = PyUnicode_InternFromString("__sizeof__");
    if (!isBuiltIn(value)) return bytesOfAnyObject;
    const Ref size(PyObject_CallMethodObjArgs(value, method, nullptr));
    if (!size) PyErr_Clear();
    const double collectorsHeader = PyType_IS_GC(Py_TYPE(value)) ? 2 * sizeof(void*) : 0;
    return size ? PyLong_AsDouble(size.get()) + collectorsHeader : bytesOfAnyObject;
}

double deepSize(PyObject* value, int depth) {
    constexpr int deepest = 3;
    const Py_ssize_t wanted = depth == 0 ? 48 : 6;
    std::vector<PyObject*> items;
    Py_ssize_t count = 0;
    if (depth < deepest && PyList_CheckExact(value)) {
        items = sampleOf(value, wanted);
        count = PyList_Size(value);
    } else if (depth < deepest && PyDict_CheckExact(value)) {
        PyObject* item = nullptr;
        for (Py_ssize_t at = 0;
             static_cast<Py_ssize_t>(items.size()) < wanted && PyDict_Next(value, &at, nullptr, &item);)
            items.push_back(item);
        count = PyDict_Size(value);
    }
    double ofItems = 0;
    for (PyObject* item : items) ofItems += shareOf(item, Py_REFCNT(item), depth + 1);
    return sizeOf(value) +
           (items.empty() ? 0 : ofItems * static_cast<double>(count) / static_cast<double>(items.size()));
}

double shareOf(PyObject* item, Py_ssize_t holders, int depth) {
    return holders > 0 && holders < 1000 ? deepSize(item, depth) / static_cast<double>(holders) : 0;
}

}  // namespace recorder::estimates
