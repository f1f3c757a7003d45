#include "tests/fuzz/targets/Targets.h"

#include <cstdint>

// The build names one target for each program. An exception ends it, which libFuzzer reports.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *data, std::size_t size)
{
    pipewright::fuzz::FUZZ_TARGET(
        QByteArray(reinterpret_cast<const char *>(data), qsizetype(size)));
    return 0;
}
