#include <stagescope_trace.h>
#include <string.h>

#define CHECK(condition) \
    if (!(condition)) return __LINE__

static int checkStreams(const stagescope_reader* reader) {
    char line[200] = {0};
    const char* view = NULL;
    stagescope_stream* stream = stagescope_stream_open(reader, STAGESCOPE_STREAM_LINE, STAGESCOPE_RANGE_LINES,
                                                       2, STAGESCOPE_TO_THE_END, NULL);
    CHECK(stagescope_stream_read(stream, line, 5) == -1 && strstr(stagescope_last_error(), "needs a buffer"));
    CHECK(stagescope_stream_read(stream, line, sizeof line) > 0 && strstr(line, "write"));
    CHECK(stagescope_stream_view(stream, &view) > 0 && strncmp(view, "{\"name\":\"main\"", 14) == 0);
    CHECK(stagescope_stream_done(stream) == 1 && stagescope_stream_read(stream, line, sizeof line) == 0);
    stagescope_stream_close(stream);
    CHECK(!stagescope_stream_open(reader, STAGESCOPE_STREAM_LINE, STAGESCOPE_RANGE_LINES, 1, 2, "dur >"));
    CHECK(strstr(stagescope_last_error(), "column 6"));
    CHECK(!stagescope_stream_open(reader, 99, STAGESCOPE_RANGE_LINES, 1, 2, NULL));
    return 0;
}

static int checkArrow(const stagescope_reader* reader) {
    struct ArrowArrayStream stream;
    struct ArrowSchema schema;
    struct ArrowArray batch;
    CHECK(stagescope_reader_arrow(reader, STAGESCOPE_RANGE_LINES, 1, 3, "cat == 'POSIX'", 10, 1, &stream) ==
          0);
    CHECK(stream.get_schema(&stream, &schema) == 0 && strcmp(schema.children[5]->name, "dur") == 0);
    CHECK(stream.get_next(&stream, &batch) == 0 && batch.length == 2);
    stream.release(&stream);
    CHECK(((const int64_t*)batch.children[5]->buffers[1])[1] == 4);
    batch.release(&batch);
    schema.release(&schema);
    return 0;
}

/* Returns the line of the first check that fails, or 0. */
int firstFailedCheckOfCApi(const char* threeEvents) {
    CHECK(!stagescope_reader_open("no such trace", NULL) && strstr(stagescope_last_error(), "no such trace"));
    CHECK(!stagescope_reader_open(NULL, NULL) && stagescope_reader_lines(NULL) == -1);
    stagescope_reader* reader = stagescope_reader_open(threeEvents, NULL);
    CHECK(stagescope_reader_lines(reader) == 3 && stagescope_reader_bytes(reader) > 200);
    CHECK(strcmp(stagescope_reader_problems(reader), "") == 0);
    int failed = checkStreams(reader);
    if (!failed) failed = checkArrow(reader);
    stagescope_reader_close(reader);
    return failed;
}
