// Hands blocks of bytes to stagescope/__init__.py, which has the public interface. All reading lets go of the
// GIL.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "model/trace/arrow.h"

namespace py = pybind11;
using namespace stagescope;
using namespace stagescope::trace;

namespace {

using WithoutGil = py::call_guard<py::gil_scoped_release>;

StreamConfig configOf(bool inBytes, std::uint64_t from, std::optional<std::uint64_t> to,
                      const std::string& query) {
    return StreamConfig()
        .rangeType(inBytes ? RangeType::Bytes : RangeType::Lines)
        .from(from)
        .to(to.value_or(toTheEnd))
        .query(query);
}

/// One chunk's wanted lines, each ended; or its events, as JSON.
struct BlockSink : ChunkSink {
    std::string text;

    void add(const Line& line, const Event* event) override {
        text += event ? event->json() : line.text;
        if (!text.ends_with('\n')) text += '\n';
    }
    void finish() override { buffer.reset(); }
};

class Blocks {
public:
    Blocks(const Reader& reader, const StreamConfig& config, bool asJson)
        : scan_({reader.files(), config.range(), config.query(), asJson,
                 [] { return std::make_unique<BlockSink>(); }}) {}

    std::optional<py::bytes> next() {
        std::unique_ptr<ChunkSink> sink;
        {
            const py::gil_scoped_release released;
            sink = scan_.next();
        }
        return sink ? std::optional<py::bytes>(static_cast<BlockSink&>(*sink).text) : std::nullopt;
    }

private:
    Scan scan_;
};

py::capsule arrowStream(const Reader& reader, const StreamConfig& config, std::size_t batchSize,
                        bool flatten) {
    auto stream = std::make_unique<ArrowArrayStream>();
    {
        const py::gil_scoped_release released;
        exportArrow(reader, config, {batchSize, flatten}, stream.get());
    }
    static constexpr const char* name = "arrow_array_stream";
    const PyCapsule_Destructor destroy = [](PyObject* capsule) {
        const std::unique_ptr<ArrowArrayStream> owned(
            static_cast<ArrowArrayStream*>(PyCapsule_GetPointer(capsule, name)));
        if (owned->release) owned->release(owned.get());
    };
    return py::capsule(stream.release(), name, destroy);
}

py::list workItems(const Reader& reader, const std::string& text) {
    const QueryPtr query = Query::parse(text);
    std::vector<WorkItem> items;
    {
        const py::gil_scoped_release released;
        ensureIndexes(reader.files());
        items = planWork(reader.files(), {}, query.get());
    }
    py::list result;
    for (const WorkItem& item : items) {
        const TraceFile& file = *reader.files()[item.file];
        const Chunk& chunk = file.index()->chunks[item.chunk];
        result.append(py::make_tuple(py::bytes(file.path().native()), py::bytes(file.indexPath().native()),
                                     chunk.offset, chunk.offset + chunk.size));
    }
    return result;
}

void raise(PyObject* kind, const char* message) {
    const auto text = py::reinterpret_steal<py::object>(PyUnicode_DecodeFSDefault(message));
    PyErr_SetObject(kind, text.ptr());
}

}  // namespace

PYBIND11_MODULE(_native, module) {
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const UsageError& error) {
            raise(PyExc_ValueError, error.what());
        } catch (const Failure& error) {
            raise(PyExc_OSError, error.what());
        }
    });
    py::class_<StreamConfig>(module, "Selection").def(py::init(&configOf));
    py::class_<Blocks>(module, "Blocks").def("next", &Blocks::next);
    py::class_<Reader>(module, "Reader")
        .def(py::init([](const std::string& path, const std::string& index, std::size_t chunkBytes) {
            const py::gil_scoped_release released;
            return Reader({path}, {index, chunkBytes});
        }))
        .def("lines", &Reader::lineCount, WithoutGil())
        .def("bytes", &Reader::byteCount, WithoutGil())
        .def(
            "blocks",
            [](const Reader& reader, const StreamConfig& config, bool asJson) {
                return std::make_unique<Blocks>(reader, config, asJson);
            },
            WithoutGil())
        .def("arrow", &arrowStream)
        .def("work_items", &workItems)
        .def("problems", [](const Reader& reader) {
            std::vector<Problem> problems;
            {
                const py::gil_scoped_release released;
                problems = reader.problems();
            }
            py::list sentences;
            for (const Problem& problem : problems) sentences.append(py::bytes(problem.sentence()));
            return sentences;
        });
    module.attr("CHECKPOINT_SIZE") = IndexOptions().chunkBytes;
}
