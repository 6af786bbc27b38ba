/* Indexed, streaming access to DFTracer traces.
 *
 * A function that fails returns NULL or -1, and stagescope_last_error() says why. No exception leaves one.
 * A reader may be shared between threads; a stream may be used by one at a time, and may outlive its reader.
 */
#ifndef STAGESCOPE_TRACE_H
#define STAGESCOPE_TRACE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The structures of Apache Arrow's C data and C stream interfaces, whose layout that specification fixes. */
#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE
#define ARROW_FLAG_DICTIONARY_ORDERED 1
#define ARROW_FLAG_NULLABLE 2
#define ARROW_FLAG_MAP_KEYS_SORTED 4

struct ArrowSchema {
    const char *format, *name, *metadata;
    int64_t flags, n_children;
    struct ArrowSchema **children, *dictionary;
    void (*release)(struct ArrowSchema*);
    void* private_data;
};

struct ArrowArray {
    int64_t length, null_count, offset, n_buffers, n_children;
    const void** buffers;
    struct ArrowArray **children, *dictionary;
    void (*release)(struct ArrowArray*);
    void* private_data;
};
#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE
struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream*, struct ArrowSchema*);
    int (*get_next)(struct ArrowArrayStream*, struct ArrowArray*);
    const char* (*get_last_error)(struct ArrowArrayStream*);
    void (*release)(struct ArrowArrayStream*);
    void* private_data;
};
#endif

typedef struct stagescope_reader stagescope_reader;
typedef struct stagescope_stream stagescope_stream;

enum {
    STAGESCOPE_STREAM_COMPRESSED,     /* the file's own bytes */
    STAGESCOPE_STREAM_BYTES,          /* uncompressed, with no regard for lines */
    STAGESCOPE_STREAM_LINE,           /* one line a read, with its line end */
    STAGESCOPE_STREAM_LINES_IN_BYTES, /* the same, of a range of bytes */
    STAGESCOPE_STREAM_LINES           /* as many whole lines a read as fit */
};

enum {
    STAGESCOPE_RANGE_LINES, /* from 1, inclusive */
    STAGESCOPE_RANGE_BYTES  /* half-open; a line belongs to the range that holds its first byte */
};

#define STAGESCOPE_TO_THE_END UINT64_MAX

/* Of the last failure on this thread; valid until the next. */
const char* stagescope_last_error(void);

/* `path` is a trace or a folder of traces. A NULL `index_path` keeps the index in the user's cache. */
stagescope_reader* stagescope_reader_open(const char* path, const char* index_path);
void stagescope_reader_close(stagescope_reader* reader);

/* These make a first pass if there has been none. */
int64_t stagescope_reader_lines(const stagescope_reader* reader);
int64_t stagescope_reader_bytes(const stagescope_reader* reader);

/* A line of text for each cut file, failed checksum and unreadable line. Valid until this thread asks again.
 */
const char* stagescope_reader_problems(const stagescope_reader* reader);

/* `query` may be NULL. */
stagescope_stream* stagescope_stream_open(const stagescope_reader* reader, int stream_type, int range_type,
                                          uint64_t from, uint64_t to, const char* query);
void stagescope_stream_close(stagescope_stream* stream);

/* 1 at the end, 0 before it. */
int stagescope_stream_done(stagescope_stream* stream);

/* The bytes written, 0 at the end. If a line does not fit it fails, and the line can be read again. */
int64_t stagescope_stream_read(stagescope_stream* stream, char* buffer, size_t size);

/* The same without copying; `*data` is valid until the next call on the stream. */
int64_t stagescope_stream_view(stagescope_stream* stream, const char** data);

/* Fills `out` with a stream of the events as record batches, which the caller releases. 0 on success. */
int stagescope_reader_arrow(const stagescope_reader* reader, int range_type, uint64_t from, uint64_t to,
                            const char* query, size_t batch_size, int flatten_objects,
                            struct ArrowArrayStream* out);

#ifdef __cplusplus
}
#endif
#endif
