#include "base/memory.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>

namespace recorder {

ChangingMemory::ChangingMemory(bool mayOpenPipe) {
    if (mayOpenPipe && syscall(SYS_pipe2, pipe_.data(), O_CLOEXEC | O_NONBLOCK) != 0) pipe_ = {-1, -1};
}

ChangingMemory::~ChangingMemory() {
    for (const int end : pipe_) {
        if (end >= 0) syscall(SYS_close, end);
    }
}

// These are bare system calls, as a tracer or a sanitizer that stands in for the C library must not see them.
const ChangingMemory::Page* ChangingMemory::pageAt(Address start) {
    if (pagesKept_ == pages_.size()) forgetPages();
    for (std::size_t i = 0; i < pagesKept_; ++i) {
        if (pages_[i].start == start) return &pages_[i];
    }
    Page& page = pages_[pagesKept_];
    long size = 0;
    if (pipe_[0] < 0) {
        const iovec to{page.bytes.data(), pageSize};
        const iovec from{reinterpret_cast<void*>(start), pageSize};  // NOLINT(performance-no-int-to-ptr)
        size = syscall(SYS_process_vm_readv, getpid(), &to, 1L, &from, 1L, 0L);
    } else if (syscall(SYS_write, pipe_[1], start, pageSize) > 0) {
        size = syscall(SYS_read, pipe_[0], page.bytes.data(), pageSize);
    }
    if (size != pageSize) return nullptr;
    page.start = start;
    ++pagesKept_;
    return &page;
}

bool ChangingMemory::read(Address address, void* out, std::size_t size) {
    for (std::size_t done = 0; done < size;) {
        const std::size_t offset = (address + done) % pageSize;
        const Page* page = pageAt(address + done - offset);
        if (!page) return false;
        const std::size_t piece = std::min(size - done, pageSize - offset);
        std::memcpy(static_cast<char*>(out) + done, page->bytes.data() + offset, piece);
        done += piece;
    }
    return true;
}

}  // namespace recorder
