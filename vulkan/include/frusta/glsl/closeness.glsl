// How a depth pyramid stores depth. Closeness is 1 at the near end of the depth range and 0 at the far end.
#ifndef FRUSTA_CLOSENESS_GLSL
#define FRUSTA_CLOSENESS_GLSL

const uint frusta_closest = 0xffffu;

// Sixteen bits that keep its order, with 11 of them for each power of two down to 2^-32. It rounds towards the far end.
uint frusta_closeness_code(float closeness) {
    const int least = (127 - 32) << 23;
    return min(uint(max(int(floatBitsToUint(closeness)), least) - least) >> 12, frusta_closest);
}

#endif
