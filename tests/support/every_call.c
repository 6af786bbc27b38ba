/* Makes each call that moves data and that DFTracer wraps. test_traced_calls.py has the bytes to expect. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

static char buffer[4096];

static void printTo(FILE* file, const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
}

static void descriptors(void) {
    const struct iovec pieces[] = {{buffer, 10}, {buffer, 20}};
    const int file = open("raw.bin", O_RDWR | O_CREAT, 0600);
    write(file, buffer, 100);
    writev(file, pieces, 2);
    pwrite(file, buffer, 200, 130);
    pwritev(file, pieces, 2, 330);
    fsync(file);
    lseek(file, -1, SEEK_SET);
    lseek(file, 0, SEEK_SET);
    read(file, buffer, 50);
    readv(file, pieces, 2);
    pread(file, buffer, 1000, 300);
    preadv(file, pieces, 2, 0);
    close(file);
}

static void copies(void) {
    const int source = open("raw.bin", O_RDONLY);
    const int target = open("copy.bin", O_WRONLY | O_CREAT, 0600);
    sendfile(target, source, NULL, 300);
    copy_file_range(source, NULL, target, NULL, 40, 0);
    close(target);
    close(source);
}

static void streams(void) {
    FILE* file = fopen("text.txt", "w");
    fputs("one\n", file);
    fwrite("two\n", 2, 2, file);
    printTo(file, "%s;", "three");
    fputc('a', file);
    putc('b', file);
    putw(7, file);
    fwrite("last", 1, 4, file);
    fclose(file);

    char* line = NULL;
    size_t room = 0;
    file = fopen("text.txt", "r");
    fgets(buffer, sizeof buffer, file);
    getline(&line, &room, file);
    getdelim(&line, &room, ';', file);
    fgetc(file);
    getc(file);
    getw(file);
    fread(buffer, 2, 100, file);
    /* At the end of the file these fail, which is no failure. */
    fgets(buffer, sizeof buffer, file);
    getline(&line, &room, file);
    fgetc(file);
    getw(file);
    fclose(file);
    free(line);
}

int main(void) {
    descriptors();
    copies();
    streams();
}
