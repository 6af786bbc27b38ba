#include "model/trace/arrow.h"

using namespace stagescope;
using namespace stagescope::trace;

struct stagescope_reader {
    Reader reader;
};

struct stagescope_stream {
    Stream stream;
};

namespace {

thread_local std::string lastError;

template <class Result>
Result attempt(Result onFailure, const auto& step) noexcept {
    try {
        return step();
    } catch (const std::exception& error) {
        lastError = error.what();
        return onFailure;
    }
}

template <class Pointee>
Pointee* given(Pointee* pointer) {
    if (!pointer) throw UsageError("An argument that is needed is NULL.");
    return pointer;
}

StreamConfig configOf(int streamType, int rangeType, std::uint64_t from, std::uint64_t to,
                      const char* query) {
    if (streamType < 0 || streamType > STAGESCOPE_STREAM_LINES || rangeType < 0 ||
        rangeType > STAGESCOPE_RANGE_BYTES) {
        throw UsageError("The stream type or the range type is not one of the constants.");
    }
    return StreamConfig()
        .type(static_cast<StreamType>(streamType))
        .rangeType(static_cast<RangeType>(rangeType))
        .from(from)
        .to(to)
        .query(query ? query : "");
}

}  // namespace

const char* stagescope_last_error() {
    return lastError.c_str();
}

stagescope_reader* stagescope_reader_open(const char* path, const char* index_path) {
    return attempt<stagescope_reader*>(nullptr, [&] {
        return new stagescope_reader{Reader({given(path)}, {index_path ? index_path : ""})};
    });
}

void stagescope_reader_close(stagescope_reader* reader) {
    delete reader;
}

int64_t stagescope_reader_lines(const stagescope_reader* reader) {
    return attempt<int64_t>(-1, [&] { return given(reader)->reader.lineCount(); });
}

int64_t stagescope_reader_bytes(const stagescope_reader* reader) {
    return attempt<int64_t>(-1, [&] { return given(reader)->reader.byteCount(); });
}

const char* stagescope_reader_problems(const stagescope_reader* reader) {
    return attempt<const char*>(nullptr, [&] {
        thread_local std::string text;
        text.clear();
        for (const Problem& problem : given(reader)->reader.problems()) text += problem.sentence() + "\n";
        return text.c_str();
    });
}

stagescope_stream* stagescope_stream_open(const stagescope_reader* reader, int stream_type, int range_type,
                                          uint64_t from, uint64_t to, const char* query) {
    return attempt<stagescope_stream*>(nullptr, [&] {
        return new stagescope_stream{
            given(reader)->reader.stream(configOf(stream_type, range_type, from, to, query))};
    });
}

void stagescope_stream_close(stagescope_stream* stream) {
    delete stream;
}

int stagescope_stream_done(stagescope_stream* stream) {
    return attempt(-1, [&] { return given(stream)->stream.done() ? 1 : 0; });
}

int64_t stagescope_stream_read(stagescope_stream* stream, char* buffer, size_t size) {
    return attempt<int64_t>(-1, [&] { return given(stream)->stream.read({given(buffer), size}); });
}

int64_t stagescope_stream_view(stagescope_stream* stream, const char** data) {
    return attempt<int64_t>(-1, [&] {
        const char*& start = *given(data);
        const std::string_view piece = given(stream)->stream.next();
        start = piece.begin();
        return piece.size();
    });
}

int stagescope_reader_arrow(const stagescope_reader* reader, int range_type, uint64_t from, uint64_t to,
                            const char* query, size_t batch_size, int flatten_objects,
                            ArrowArrayStream* out) {
    return attempt(-1, [&] {
        exportArrow(given(reader)->reader, configOf(STAGESCOPE_STREAM_LINE, range_type, from, to, query),
                    {batch_size, flatten_objects != 0}, given(out));
        return 0;
    });
}
