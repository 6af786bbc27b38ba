#include "app/options.h"
#include "app/terminal.h"

int main(int argc, char** argv) {
    using namespace stagescope;
    try {
        return runCommandLine({argv + 1, argv + argc});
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
