#include "c/convert.hpp"

const char* frusta_describe(frusta_status status) {
    switch (status) {
    case FRUSTA_OUT_OF_MEMORY: return "the allocator failed";
    case FRUSTA_BAD_ARGUMENT: return "a needed pointer is null, or a value is none of its enum's";
    default: return frusta::describe(static_cast<frusta::Status>(status));
    }
}
