/* frusta from C99: one test, one batch, and a scene in which a crate moves into view. */
#include <frusta/frusta.h>

#include <stdio.h>
#include <stdlib.h>

enum { side = 100, crate_count = side * side };

static frusta_box crates[crate_count];
static uint32_t ids[crate_count];
static frusta_handle handles[crate_count];
static uint32_t indices[crate_count];

static void check(frusta_status status) {
    if (status == FRUSTA_OK) return;
    fprintf(stderr, "frusta: %s\n", frusta_describe(status));
    exit(EXIT_FAILURE);
}

static frusta_box crate_at(float x, float z) {
    const frusta_box crate = {{x, -2, z}, {x + 1, -1, z + 1}};
    return crate;
}

int main(void) {
    /* A camera at the origin that looks along -Z: 90 degrees both ways, from 1 to 101, as OpenGL clips. */
    const float view_projection[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.02F, -1, 0, 0, -2.02F, 0};
    frusta_frustum view;
    check(frusta_from_matrix(&view, view_projection, FRUSTA_DEPTH_MINUS_ONE_TO_ONE));

    const frusta_sphere ball = {{0, 0, -10}, 1};
    printf("The ball is %s.\n", frusta_intersects_sphere(&view, &ball) ? "visible" : "hidden");

    for (uint32_t i = 0; i < crate_count; ++i) {
        const uint32_t row = i / side;
        crates[i] = crate_at(4 * (float)(i % side) - 200, 4 * (float)row - 200);
        ids[i] = i;
    }
    frusta_list visible = {indices, crate_count, 0};
    check(frusta_cull_boxes(&view, crates, crate_count, &visible));
    const size_t at_first = visible.count;
    printf("%lu of %d crates are visible.\n", (unsigned long)at_first, crate_count);

    frusta_scene* scene = NULL;
    check(frusta_scene_create(&scene, NULL));
    check(frusta_scene_add_boxes(scene, crates, ids, crate_count, handles));
    const frusta_box ahead = crate_at(0, -10);
    check(frusta_scene_move_boxes(scene, &handles[0], &ahead, 1));
    check(frusta_scene_optimize(scene, NULL));
    check(frusta_scene_cull(scene, &view, &visible));
    printf("With one moved into view, %lu are.\n", (unsigned long)visible.count);
    frusta_scene_destroy(scene);

    return at_first > 0 && visible.count == at_first + 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
