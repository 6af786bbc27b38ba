#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "table_library.h"

namespace recorder {
namespace {

constexpr double bytesOfAnyObject = 56;
constexpr double bytesOfEmptyTable = 600;

/// Places that are spread evenly, and yet do not keep step with a pattern in the data.
Py_ssize_t samplePlace(Py_ssize_t number, Py_ssize_t wanted, Py_ssize_t size) {
    constexpr double goldenRatio = 0.6180339887498949;
    if (wanted >= size) return number;
    return static_cast<Py_ssize_t>(std::fmod(goldenRatio * static_cast<double>(number + 1), 1) *
                                   static_cast<double>(size));
}

class Daffodil final : public TableLibrary {
public:
    Daffodil(PyTypeObject* daf, PyObject* keyedList) : daf_(daf), keyedList_(Py_NewRef(keyedList)) {
        Py_IncRef(reinterpret_cast<PyObject*>(daf));
    }

    bool isTable(PyObject* object) const override {
        return isPlainTable(object) || PyType_IsSubtype(Py_TYPE(object), daf_) != 0;
    }

    bool isPlainTable(PyObject* object) const override { return Py_TYPE(object) == daf_; }

    /// `groupby` gives its tables in a KeyedList.
    Ref listInside(PyObject* object) const override {
        if (reinterpret_cast<PyObject*>(Py_TYPE(object)) != keyedList_) return {};
        Ref values(PyObject_GenericGetAttr(object, valuesName_));
        if (!values) PyErr_Clear();
        return values;
    }

    std::optional<Shape> shapeOf(PyObject* table) const override {
        const Ref rows = rowsOf(table);
        if (!rows) return {};
        const Ref header = field(table, headerName_);
        const Ref key = field(table, keyName_);
        Shape shape{PyList_Size(rows.get()),
                    header && PyDict_Check(header.get()) ? PyDict_Size(header.get()) : 0};
        if (PyObject* first = shape.columns == 0 && shape.rows > 0 ? PyList_GetItem(rows.get(), 0) : nullptr)
            shape.columns = PyList_Check(first) ? PyList_Size(first) : 0;
        shape.isKeyed = key && isBuiltIn(key.get()) && PyObject_IsTrue(key.get()) == 1;
        return shape;
    }

    std::vector<std::optional<double>> bytesOf(const std::vector<PyObject*>& tables) const override {
        constexpr Py_ssize_t mostTables = 400;
        constexpr Py_ssize_t mostRows = 800;
        const auto count = static_cast<Py_ssize_t>(tables.size());
        const Py_ssize_t measured = std::min(count, mostTables);
        const Py_ssize_t rowsEach =
            std::clamp<Py_ssize_t>(mostRows / std::max<Py_ssize_t>(measured, 1), 2, 64);
        std::vector<Ref> lists;
        lists.reserve(tables.size());
        for (PyObject* table : tables) lists.push_back(rowsOf(table));

        const std::vector<std::size_t> chosen = longest(lists, measured);
        Owners owners;
        std::vector<std::vector<PyObject*>> samples(tables.size());
        for (const std::size_t place : chosen) {
            samples[place] = sampleOf(lists[place].get(), rowsEach);
            if (isSkewed(samples[place])) samples[place] = sampleOf(lists[place].get(), 64 * rowsEach);
            for (PyObject* row : samples[place]) {
                if (Py_REFCNT(row) > 1) owners[row];
            }
        }
        findOwners(lists, owners);

        std::vector<std::optional<double>> bytes(tables.size());
        for (const std::size_t place : chosen) {
            PyObject* list = lists[place].get();
            const std::vector<PyObject*>& sample = samples[place];
            double ofSample = 0;
            for (PyObject* row : sample) {
                const auto owner = owners.find(row);
                if (owner == owners.end()) ofSample += deepSize(row);
                if (owner != owners.end() && owner->second.table == place)
                    ofSample += deepSize(row) / owner->second.times;
            }
            const double perRow = sample.empty() ? 0 : ofSample / static_cast<double>(sample.size());
            const bool sharesList =
                std::any_of(lists.begin(), lists.begin() + static_cast<std::ptrdiff_t>(place),
                            [&](const Ref& other) { return other.get() == list; });
            bytes[place] = bytesOfEmptyTable +
                           (sharesList ? 0 : sizeOf(list) + perRow * static_cast<double>(PyList_Size(list)));
        }
        return bytes;
    }

private:
    /// The first table that holds a row, and how often it does.
    struct Owner {
        std::size_t table = 0;
        double times = 0;
    };
    using Owners = std::unordered_map<PyObject*, Owner>;

    /// The places of the longest lists, and of an even choice among the rest.
    static std::vector<std::size_t> longest(const std::vector<Ref>& lists, Py_ssize_t wanted) {
        std::vector<std::size_t> places;
        for (std::size_t place = 0; place < lists.size(); ++place) {
            if (lists[place]) places.push_back(place);
        }
        if (places.size() <= static_cast<std::size_t>(wanted)) return places;
        const auto half = places.begin() + wanted / 2;
        std::nth_element(places.begin(), half, places.end(), [&](std::size_t a, std::size_t b) {
            return PyList_Size(lists[a].get()) > PyList_Size(lists[b].get());
        });
        std::vector<std::size_t> chosen(places.begin(), half);
        for (Py_ssize_t number = 0; number < wanted / 2; ++number)
            chosen.push_back(half[samplePlace(number, wanted / 2, places.end() - half)]);
        return chosen;
    }

    static void findOwners(const std::vector<Ref>& lists, Owners& owners) {
        for (std::size_t place = 0; place < lists.size() && !owners.empty(); ++place) {
            const Py_ssize_t size = lists[place] ? PyList_Size(lists[place].get()) : 0;
            for (Py_ssize_t i = 0; i < size; ++i) {
                const auto found = owners.find(PyList_GetItem(lists[place].get(), i));
                if (found == owners.end()) continue;
                Owner& owner = found->second;
                if (owner.times == 0 || owner.table == place) owner = {place, owner.times + 1};
            }
        }
    }

    static std::vector<PyObject*> sampleOf(PyObject* list, Py_ssize_t wanted) {
        const Py_ssize_t size = PyList_Size(list);
        std::vector<PyObject*> sample;
        sample.reserve(std::min(wanted, size));
        for (Py_ssize_t number = 0; number < std::min(wanted, size); ++number)
            sample.push_back(PyList_GetItem(list, samplePlace(number, wanted, size)));
        return sample;
    }

    /// Whether one row outweighs many others, so that a few rows say little of the rest.
    bool isSkewed(const std::vector<PyObject*>& rows) const {
        double largest = 0;
        double all = 0;
        for (PyObject* row : rows) {
            const double size = deepSize(row);
            largest = std::max(largest, size);
            all += size;
        }
        return largest * static_cast<double>(rows.size()) > 10 * all;
    }

    static bool isBuiltIn(PyObject* value) {
        return PyUnicode_CheckExact(value) || PyLong_CheckExact(value) || PyFloat_CheckExact(value) ||
               PyBytes_CheckExact(value) || PyList_CheckExact(value) || PyTuple_CheckExact(value) ||
               PyDict_CheckExact(value);
    }

    double sizeOf(PyObject* value) const {
        if (!isBuiltIn(value) || !getSizeOf_) return bytesOfAnyObject;
        const Ref size(PyObject_CallFunctionObjArgs(getSizeOf_, value, nullptr));
        if (!size) PyErr_Clear();
        return size ? PyLong_AsDouble(size.get()) : bytesOfAnyObject;
    }

    /// A value that several objects hold is split evenly among them.
    double deepSize(PyObject* value, int depth = 0) const {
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
        for (PyObject* item : items) {
            const Py_ssize_t holders = Py_REFCNT(item);
            if (holders > 0 && holders < 1000)
                ofItems += deepSize(item, depth + 1) / static_cast<double>(holders);
        }
        return sizeOf(value) +
               (items.empty() ? 0 : ofItems * static_cast<double>(count) / static_cast<double>(items.size()));
    }

    /// Null if it is missing, or if a subclass would compute it.
    Ref field(PyObject* table, PyObject* name) const {
        if (!isPlainTable(table) && PyObject_HasAttr(reinterpret_cast<PyObject*>(Py_TYPE(table)), name) == 1)
            return {};
        Ref value(PyObject_GenericGetAttr(table, name));
        if (!value) PyErr_Clear();
        return value;
    }

    Ref rowsOf(PyObject* table) const {
        Ref rows = field(table, rowsName_);
        return rows && PyList_Check(rows.get()) ? std::move(rows) : Ref();
    }

    PyTypeObject* daf_;
    PyObject* keyedList_;
    PyObject* valuesName_ = PyUnicode_InternFromString("_values");
    PyObject* rowsName_ = PyUnicode_InternFromString("lol");
    PyObject* headerName_ = PyUnicode_InternFromString("hd");
    PyObject* keyName_ = PyUnicode_InternFromString("keyfield");
    PyObject* getSizeOf_ = Py_XNewRef(PySys_GetObject("getsizeof"));
};

}  // namespace

std::unique_ptr<TableLibrary> daffodilLibrary(PyTypeObject* daf, PyObject* keyedList) {
    return std::make_unique<Daffodil>(daf, keyedList);
}

}  // namespace recorder
