#include <malloc.h>

#include "app/command_line.h"
#include "app/terminal.h"
#include "model/record/processes/supervisor.h"

int main(int argc, char** argv) {
    using namespace stagescope;
    // By default the buffers for each file go back to the kernel and are faulted in again for the next.
    mallopt(M_MMAP_THRESHOLD, 16 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    mallopt(M_TOP_PAD, 4 << 20);
    try {
        return runCommandLine({argv + 1, argv + argc});
    } catch (const Interrupted& interruption) {
        return dieBySignal(interruption.signal);
    } catch (const UsageError& error) {
        complain(error.what());
        return BadUsage;
    } catch (const std::bad_alloc&) {
        complain("There is not enough memory for this input.");
        return BadInput;
    } catch (const std::exception& error) {
        complain(error.what());
        return BadInput;
    }
}
