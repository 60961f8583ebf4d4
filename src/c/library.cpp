// What concerns the library as a whole.
#include "c/convert.hpp"

using namespace frusta;
using namespace frusta::c;

int frusta_version() { return FRUSTA_VERSION; }

const char* frusta_describe(frusta_status status) {
    switch (number_of(status)) {
    case FRUSTA_OUT_OF_MEMORY: return "the allocator failed";
    case FRUSTA_BAD_ARGUMENT:
        return "a needed pointer is null, a value is none of its enum's, or a reserved field is set";
    default: return describe(static_cast<Status>(number_of(status)));
    }
}

static_assert(static_cast<int>(InstructionSet::wasm_simd) == FRUSTA_WASM_SIMD);

frusta_instruction_set frusta_current_instruction_set() {
    return static_cast<frusta_instruction_set>(instruction_set());
}

bool frusta_use_instruction_set(frusta_instruction_set set) {
    return use_instruction_set(static_cast<InstructionSet>(number_of(set)));
}

const char* frusta_describe_instruction_set(frusta_instruction_set set) {
    return describe(static_cast<InstructionSet>(number_of(set)));
}
