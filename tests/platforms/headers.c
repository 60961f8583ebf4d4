/* The C header, as strict C99. */
#ifdef _WIN32
#include <windows.h>
#endif

#include <frusta/frusta.h>

bool sees_only_ahead_from_c(const float* view_projection) {
    const frusta_sphere spheres[2] = {{{0, 0, -10}, 1}, {{0, 0, 10}, 1}};
    uint32_t index = 0;
    frusta_list visible = {&index, 1, 0};
    frusta_frustum view;
    return frusta_from_matrix(&view, view_projection, FRUSTA_DEPTH_ZERO_TO_ONE) == FRUSTA_OK &&
           frusta_cull_spheres(&view, spheres, 2, &visible) == FRUSTA_OK && index == 1;
}
