// The columns that the tables of traces share.
#pragma once

#include "model/run/columns.h"

namespace stagescope::io::columns {

using namespace stagescope::columns;

inline const Column category{"cat", "Category", Unit::Text,
                             "POSIX and STDIO are I/O; others are the program's own.", true};
inline const Column name{"name", "Call", Unit::Text, "The function that was called.", true};
inline const Column calls =
    sum("calls", "Calls", Unit::Count, "Calls, including those that aggregated events stand for.");
inline const Column seconds =
    sum("seconds", "Time", Unit::Seconds,
        "Time in I/O calls, added over threads; a call inside another counts once.", true);
inline const Column bytes =
    sum("bytes", "Bytes", Unit::Bytes, "Bytes that the calls returned as read or written.");
inline const Column bytesRead = sum("bytes_read", "Read", Unit::Bytes, "Bytes read.");
inline const Column bytesWritten = sum("bytes_written", "Written", Unit::Bytes, "Bytes written.");
inline const Column failures =
    sum("failures", "Failures", Unit::Count,
        "Calls that were seen to fail. DFTracer does not record the result of every call.");
inline const Column metadataShare{
    "metadata_share", "Metadata", Unit::Share,
    "The part of the I/O time spent on calls that move no data, such as open and stat."};
inline const Column ioSeconds =
    sum("io_seconds", "Time in I/O", Unit::Seconds,
        "Time in I/O calls, added over threads. It overlaps the time in Daf, so the two must not be added.",
        true);
inline const Column ioCalls =
    sum("io_calls", "I/O calls", Unit::Count, "Calls to POSIX and STDIO file functions.");

}  // namespace stagescope::io::columns
