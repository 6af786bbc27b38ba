// The addresses that a process listens on and those that it reaches.
#include <arpa/inet.h>
#include <fcntl.h>
#include <netdb.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "paths.h"

typedef struct sockaddr_un LocalAddress;

static const size_t pathOffset = offsetof(LocalAddress, sun_path);

/// Copies the path of a socket that has one. `name` has room for a LocalAddress.
static bool isNamedByPath(const struct sockaddr* address, socklen_t size, char* name) {
    if (!address || size <= pathOffset || size > sizeof(LocalAddress) || address->sa_family != AF_UNIX)
        return false;
    memcpy(name, ((const LocalAddress*)address)->sun_path, size - pathOffset);
    name[size - pathOffset] = '\0';
    return name[0] != '\0';
}

/// By its path, or else by its bytes in hexadecimal.
static void noteAddress(const char* kind, const struct sockaddr* address, socklen_t size, const char* extra) {
    if (!address || !isWatching() || size > sizeof(struct sockaddr_storage)) return;
    char name[sizeof(LocalAddress)];
    char text[PATH_MAX] = "";
    if (isNamedByPath(address, size, name)) {
        absolutePath(AT_FDCWD, name, text);
    } else {
        for (socklen_t i = 0; i < size; ++i)
            snprintf(text + 2 * i, 3, "%02x", ((const unsigned char*)address)[i]);
    }
    noteOnce(kind, text, extra);
}

static int noteListening(int result, int socket) {
    const int error = errno;
    struct sockaddr_storage address;
    socklen_t size = sizeof address;
    if (result == 0 && getsockname(socket, (struct sockaddr*)&address, &size) == 0)
        noteAddress("listens", (struct sockaddr*)&address, size, "");
    errno = error;
    return result;
}

EXPORTED int listen(int socket, int backlog) {
    return noteListening(PATIENTLY(NEXT(listen)(socket, backlog)), socket);
}

/// In a rehearsal the socket goes to a folder whose path is short enough, and its name is a link to it.
EXPORTED int bind(int socket, __CONST_SOCKADDR_ARG given, socklen_t size) {
    char name[sizeof(LocalAddress)];
    if (!isNamedByPath(given.__sockaddr__, size, name))
        return noteListening(PATIENTLY(NEXT(bind)(socket, given, size)), socket);
    if (!socketFolder())
        return noteListening(noteMade(NEXT(bind)(socket, given, size), AT_FDCWD, name), socket);
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    LocalAddress place = {AF_UNIX, ""};
    snprintf(place.sun_path, sizeof place.sun_path, "%s/%x-%lx", socketFolder(), gettid(), now.tv_nsec);
    const int linked = PATIENTLY(NEXT(symlink)(place.sun_path, name));
    if (linked != 0) {
        if (errno == EEXIST) errno = EADDRINUSE;
        return -1;
    }
    return noteListening(PATIENTLY(NEXT(bind)(socket, (struct sockaddr*)&place, sizeof place)), socket);
}

/// The address to use: in a rehearsal, that which the link of bind() leads to.
static const struct sockaddr* followed(const struct sockaddr* address, socklen_t* size, LocalAddress* place) {
    char name[sizeof(LocalAddress)];
    char path[PATH_MAX];
    const int error = errno;
    const bool isLinked = socketFolder() && isNamedByPath(address, *size, name) && realpath(name, path) &&
                          strlen(path) < sizeof place->sun_path;
    errno = error;
    if (!isLinked) return address;
    *place = (LocalAddress){AF_UNIX, ""};
    memcpy(place->sun_path, path, strlen(path));
    *size = sizeof *place;
    return (struct sockaddr*)place;
}

static bool isDatagram(int socket) {
    const int error = errno;
    int type = 0;
    socklen_t size = sizeof type;
    getsockopt(socket, SOL_SOCKET, SO_TYPE, &type, &size);
    errno = error;
    return type == SOCK_DGRAM;
}

/// To connect a datagram socket sends nothing, and programs do it to learn their own address.
EXPORTED int connect(int socket, __CONST_SOCKADDR_ARG given, socklen_t size) {
    LocalAddress place;
    const struct sockaddr* address = followed(given.__sockaddr__, &size, &place);
    const int result = NEXT(connect)(socket, address, size);
    if (result != 0 && (errno == EFAULT || errno == ENOENT)) return result;
    if (!isDatagram(socket))
        noteAddress("reached", address, size, result != 0 && errno == ECONNREFUSED ? "refused" : "");
    return result;
}

EXPORTED ssize_t sendto(int socket, const void* data, size_t length, int flags, __CONST_SOCKADDR_ARG given,
                        socklen_t size) {
    LocalAddress place;
    const struct sockaddr* address = followed(given.__sockaddr__, &size, &place);
    const ssize_t result = NEXT(sendto)(socket, data, length, flags, address, size);
    if (result >= 0 || errno != EFAULT) noteAddress("reached", address, size, "");
    return result;
}

EXPORTED ssize_t sendmsg(int socket, const struct msghdr* message, int flags) {
    const ssize_t result = NEXT(sendmsg)(socket, message, flags);
    if (result >= 0 || errno != EFAULT) noteAddress("reached", message->msg_name, message->msg_namelen, "");
    return result;
}

/// So that an endpoint can go by the name that the program knows.
EXPORTED int getaddrinfo(const char* host, const char* service, const struct addrinfo* hints,
                         struct addrinfo** found) {
    const int error = NEXT(getaddrinfo)(host, service, hints, found);
    for (const struct addrinfo* one = error == 0 && host ? *found : NULL; one; one = one->ai_next)
        noteAddress("named", one->ai_addr, one->ai_addrlen, host);
    return error;
}
