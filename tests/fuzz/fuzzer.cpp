// The libFuzzer entry. WARPFIT_READER names the target; without it, the program lists each with its seeds.
#include "tests/fuzz/targets.hpp"
#include "warpfit/support/error.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

namespace {

const warpfit::test::FuzzTarget* chosen = nullptr;

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
    const char* name = std::getenv("WARPFIT_READER");
    for (const auto& reader : warpfit::test::fuzzTargets()) {
        if (name == nullptr) {
            std::cout << reader.name << ' ' << reader.seeds << '\n';
        } else if (reader.name == name) {
            chosen = &reader;
            return 0;
        }
    }
    std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        chosen->read({reinterpret_cast<const char*>(data), size});
    } catch (const warpfit::InputError&) {
        // A refusal is a right answer.
    }
    return 0;
}
