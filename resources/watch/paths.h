// Notes about files, which are named by absolute paths.
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "notes.h"

/// What a file was like before a call that may change it.
typedef struct {
    long long size;  // -1 if it was not there
    long long modified;
} Earlier;

Earlier earlierState(int folder, const char* name, int flags);

/// `path` has room for PATH_MAX bytes.
bool absolutePath(int folder, const char* name, char* path);

/// Most of the files that a Python looks at are these, and none of them counts.
bool isOfLibrary(const char* name);

/// `how` is t for truncating or making, a for appending, u for updating, s for stamping with a time, and m
/// for moving another file there.
void noteWrite(const char* path, char how, Earlier earlier);

/// These return `result`, and note nothing if that is a failure.
int noteNamed(int result, const char* kind, int folder, const char* name);
int noteRemoval(int result, const char* kind, int folder, const char* name, Earlier earlier);
int noteMade(int result, int folder, const char* name);

int noteTouch(int result, int folder, const char* name, Earlier earlier);

/// After a call of `stat` that worked. A job may go on to delete a folder for its age.
void noteStatus(int folder, const char* name, mode_t mode, long long modifiedSeconds);
