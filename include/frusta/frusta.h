/* The C99 interface, for C engines and for bindings. It is a thin layer over <frusta/frusta.hpp>, with the same
 * guarantee: a bound that touches the view is always kept. No exception crosses it. */
#ifndef FRUSTA_FRUSTA_H
#define FRUSTA_FRUSTA_H

#include "frusta/export.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* After FRUSTA_OUTPUT_TOO_SMALL, the output holds what fits. After FRUSTA_STALE_HANDLE, the other handles of a batch
 * were used. After any other error, no output or scene has changed. */
typedef enum frusta_status {
    FRUSTA_OK,
    FRUSTA_NOT_FINITE,
    FRUSTA_NO_VIEW,
    FRUSTA_TOO_MANY_PLANES,
    FRUSTA_TOO_MANY_VIEWS,
    FRUSTA_TOO_MANY_OBJECTS,
    FRUSTA_LENGTH_MISMATCH,
    FRUSTA_OUTPUT_TOO_SMALL,
    FRUSTA_STALE_HANDLE,
    FRUSTA_OUT_OF_MEMORY = 100,
    FRUSTA_BAD_ARGUMENT /* A needed pointer is null, or a value is none of its enum's. */
} frusta_status;

/* A short English phrase, in static storage. */
FRUSTA_API const char* frusta_describe(frusta_status status);

/* ---- Shapes ---- */

typedef struct frusta_vec3 {
    float x, y, z;
} frusta_vec3;

/* The points p with dot(normal, p) + offset >= 0. */
typedef struct frusta_plane {
    frusta_vec3 normal;
    float offset;
} frusta_plane;

typedef struct frusta_sphere {
    frusta_vec3 center;
    float radius;
} frusta_sphere;

typedef struct frusta_box {
    frusta_vec3 min, max;
} frusta_box;

typedef struct frusta_centered_box {
    frusta_vec3 center, half_extents;
} frusta_centered_box;

typedef struct frusta_oriented_box {
    frusta_vec3 center;
    frusta_vec3 half_axes[3];
} frusta_oriented_box;

/* Holds the bound under an affine matrix. Here and below, a matrix has its translation in elements 12 to 14. */
FRUSTA_API frusta_status frusta_transform_sphere(frusta_sphere* out, const frusta_sphere* sphere,
                                                 const float matrix[16]);
FRUSTA_API frusta_status frusta_transform_box(frusta_box* out, const frusta_box* box, const float matrix[16]);

/* ---- Frusta ---- */

/* A value that owns nothing: copy it, or drop it. One that is all zeros, or whose making failed, keeps everything. */
typedef struct frusta_frustum {
    double opaque[640];
} frusta_frustum;

/* The clip-space depth range. Neither is 0, since a wrong guess is silent. */
typedef enum frusta_depth { FRUSTA_DEPTH_ZERO_TO_ONE = 1, FRUSTA_DEPTH_MINUS_ONE_TO_ONE } frusta_depth;

FRUSTA_API frusta_status frusta_from_matrix(frusta_frustum* out, const float view_projection[16], frusta_depth depth);
FRUSTA_API frusta_status frusta_from_matrices(frusta_frustum* out, const float view[16], const float projection[16],
                                              frusta_depth depth);
/* For large worlds: a frustum for bounds that are given relative to `origin`. */
FRUSTA_API frusta_status frusta_from_double_matrices(frusta_frustum* out, const double view[16],
                                                     const double projection[16], frusta_depth depth,
                                                     const double origin[3]);
/* At most 32 planes, facing inwards. */
FRUSTA_API frusta_status frusta_from_planes(frusta_frustum* out, const frusta_plane* planes, size_t count);

/* Volumes made from others, as in <frusta/frustum.hpp>. `out` may be one of the inputs. */
FRUSTA_API frusta_status frusta_enclosing(frusta_frustum* out, const frusta_frustum* a, const frusta_frustum* b);
FRUSTA_API frusta_status frusta_slice(frusta_frustum* out, const frusta_frustum* frustum, float near_depth,
                                      float far_depth);
FRUSTA_API frusta_status frusta_through(frusta_frustum* out, const frusta_frustum* frustum, const frusta_vec3* polygon,
                                        size_t count);
FRUSTA_API frusta_status frusta_clipped(frusta_frustum* out, const frusta_frustum* frustum, frusta_plane plane);
FRUSTA_API frusta_status frusta_widened(frusta_frustum* out, const frusta_frustum* frustum, float distance);
/* Everything that can throw a shadow into the frustum. `direction` is the way the light travels. A range may be
 * INFINITY, and a half angle is in radians. */
FRUSTA_API frusta_status frusta_directional_light_casters(frusta_frustum* out, const frusta_frustum* frustum,
                                                          frusta_vec3 direction);
FRUSTA_API frusta_status frusta_point_light_casters(frusta_frustum* out, const frusta_frustum* frustum,
                                                    frusta_vec3 position, float range);
FRUSTA_API frusta_status frusta_spot_light_casters(frusta_frustum* out, const frusta_frustum* frustum,
                                                   frusta_vec3 position, frusta_vec3 direction, float half_angle,
                                                   float range);

/* ---- Single tests. They cannot fail: with a null frustum or bound, the answer is to draw. ---- */

typedef enum frusta_containment { FRUSTA_OUTSIDE, FRUSTA_PARTIAL, FRUSTA_INSIDE } frusta_containment;

/* The plane test. It may keep a large bound that lies just off a corner. */
FRUSTA_API bool frusta_intersects_point(const frusta_frustum* frustum, const frusta_vec3* point);
FRUSTA_API bool frusta_intersects_sphere(const frusta_frustum* frustum, const frusta_sphere* sphere);
FRUSTA_API bool frusta_intersects_box(const frusta_frustum* frustum, const frusta_box* box);
FRUSTA_API bool frusta_intersects_oriented_box(const frusta_frustum* frustum, const frusta_oriented_box* box);

/* These drop the corner cases too. */
FRUSTA_API bool frusta_intersects_sphere_exact(const frusta_frustum* frustum, const frusta_sphere* sphere);
FRUSTA_API bool frusta_intersects_box_exact(const frusta_frustum* frustum, const frusta_box* box);
FRUSTA_API bool frusta_intersects_oriented_box_exact(const frusta_frustum* frustum, const frusta_oriented_box* box);

FRUSTA_API frusta_containment frusta_classify_sphere(const frusta_frustum* frustum, const frusta_sphere* sphere);
FRUSTA_API frusta_containment frusta_classify_box(const frusta_frustum* frustum, const frusta_box* box);
FRUSTA_API frusta_containment frusta_classify_oriented_box(const frusta_frustum* frustum,
                                                           const frusta_oriented_box* box);

/* ---- Batches. They allocate nothing, and need no padding or alignment. ---- */

/* The caller's memory for one view's result. Room for every object is always enough. */
typedef struct frusta_list {
    uint32_t* indices; /* Entries from `count` up to `capacity` may be overwritten. */
    size_t capacity;
    size_t count; /* Set by the cull: how many were written. */
} frusta_list;

/* Lists the indices of the bounds that the frustum keeps, ascending. */
FRUSTA_API frusta_status frusta_cull_spheres(const frusta_frustum* frustum, const frusta_sphere* spheres, size_t count,
                                             frusta_list* visible);
FRUSTA_API frusta_status frusta_cull_boxes(const frusta_frustum* frustum, const frusta_box* boxes, size_t count,
                                           frusta_list* visible);

typedef enum frusta_shape { FRUSTA_SPHERE = 1, FRUSTA_BOX, FRUSTA_CENTERED_BOX } frusta_shape;

/* Where an affine matrix keeps its translation. */
typedef enum frusta_matrix_layout {
    FRUSTA_COLUMNS_4X4, /* Elements 12 to 14 of 16. */
    FRUSTA_ROWS_3X4,    /* Elements 3, 7 and 11 of 12. */
    FRUSTA_COLUMNS_4X3  /* Elements 9 to 11 of 12. */
} frusta_matrix_layout;

/* Bounds in any layout. Leave 0 what does not apply. Strides are in bytes, and 0 means tightly packed. */
typedef struct frusta_bounds {
    frusta_shape shape;
    size_t count;

    const void* structs; /* The first bound, */
    size_t stride;
    const float* columns[6]; /* or else an array for each float of the shape, in its order. */

    const void* matrices; /* A world matrix of floats for each bound. `structs` then holds local bounds. */
    size_t matrix_stride;
    frusta_matrix_layout matrix_layout;
    bool one_local_bound; /* All the matrices share the first bound. */

    const uint32_t* layers; /* A mask for each bound. Without them, every object is in every layer. */
    size_t layer_stride;
} frusta_bounds;

/* What else to leave out, as in <frusta/view.hpp>. A rule that is 0 is off. */
typedef struct frusta_rules {
    uint32_t layers;       /* Keeps the objects that share a bit with it. */
    bool exact;            /* Keeps what the exact tests keep. */
    float min_distance;    /* Drops what lies wholly nearer than this. */
    float max_distance;    /* Drops what lies wholly farther than this. */
    float viewport_height; /* In pixels. The rules below need it. */
    float min_pixels;      /* Drops what is smaller across than this. */

    const float* lod_thresholds; /* Sizes in pixels, descending. A level is how many an object is smaller than. */
    size_t lod_threshold_count;
    uint8_t* lod_levels; /* By index or id. Last frame's go in and this frame's come out. */
    size_t lod_level_count;
    float lod_hysteresis; /* A level stays until the size is this fraction past the threshold. */
} frusta_rules;

typedef struct frusta_view {
    const frusta_frustum* frustum;
    const frusta_rules* rules; /* May be null. */
} frusta_view;

/* Where results go. Set one of the three pointers. */
typedef struct frusta_output {
    frusta_list* lists;   /* One for each view. */
    uint64_t* bits;       /* For one view: bit i % 64 of bits[i / 64] tells whether it keeps object i. */
    uint32_t* view_masks; /* Bit v of view_masks[i] tells whether view v keeps object i. */
    size_t length;        /* The number of elements in `bits` or `view_masks`. All are written. */
    size_t visible;       /* Set by the cull: how many were kept, summed over the views, whether or not they fitted. */
} frusta_output;

typedef void (*frusta_task)(void* task_context, uint32_t index);

/* The caller's threads. `run` calls task(task_context, i) once for each i below count, on any threads and in any
 * order, and returns when all are done. Results never depend on it. */
typedef struct frusta_parallel {
    void (*run)(void* context, uint32_t count, frusta_task task, void* task_context);
    void* context;
} frusta_parallel;

/* Up to 32 views in one pass over the bounds. `parallel` may be null, here and below. */
FRUSTA_API frusta_status frusta_cull(const frusta_view* views, size_t view_count, const frusta_bounds* bounds,
                                     frusta_output* output, const frusta_parallel* parallel);

/* ---- Scenes: the cost follows what is seen and what moved. Any number of threads may cull one at once. ---- */

/* `allocate` returns null when it fails. An alignment is a power of two, and a size is a multiple of it. */
typedef struct frusta_allocator {
    void* (*allocate)(void* context, size_t size, size_t alignment);
    void (*deallocate)(void* context, void* memory, size_t size, size_t alignment);
    void* context;
} frusta_allocator;

typedef struct frusta_scene frusta_scene;

/* Stale from its object's removal on. One that is all zeros is always stale. */
typedef struct frusta_handle {
    uint32_t index, generation;
} frusta_handle;

/* The allocator is copied. With none, memory comes from the C++ heap. After an error, *out is null. */
FRUSTA_API frusta_status frusta_scene_create(frusta_scene** out, const frusta_allocator* allocator);
/* Does nothing with null. */
FRUSTA_API void frusta_scene_destroy(frusta_scene* scene);
/* After this, the scene holds up to `objects` without allocating. */
FRUSTA_API frusta_status frusta_scene_reserve(frusta_scene* scene, size_t objects);

/* Each array has `count` elements. An id is what a cull reports: any value, unique or not. */
FRUSTA_API frusta_status frusta_scene_add_spheres(frusta_scene* scene, const frusta_sphere* spheres,
                                                  const uint32_t* ids, size_t count, frusta_handle* out);
FRUSTA_API frusta_status frusta_scene_add_boxes(frusta_scene* scene, const frusta_box* boxes, const uint32_t* ids,
                                                size_t count, frusta_handle* out);
FRUSTA_API frusta_status frusta_scene_move_spheres(frusta_scene* scene, const frusta_handle* handles,
                                                   const frusta_sphere* spheres, size_t count);
FRUSTA_API frusta_status frusta_scene_move_boxes(frusta_scene* scene, const frusta_handle* handles,
                                                 const frusta_box* boxes, size_t count);
FRUSTA_API frusta_status frusta_scene_remove(frusta_scene* scene, const frusta_handle* handles, size_t count);
/* An object starts in every layer. */
FRUSTA_API frusta_status frusta_scene_set_layers(frusta_scene* scene, frusta_handle handle, uint32_t layers);
/* Removes every object and keeps the memory. */
FRUSTA_API frusta_status frusta_scene_clear(frusta_scene* scene);

FRUSTA_API bool frusta_scene_contains(const frusta_scene* scene, frusta_handle handle);
FRUSTA_API size_t frusta_scene_size(const frusta_scene* scene);

/* Call it once a frame. Results are right without it, only slower. */
FRUSTA_API frusta_status frusta_scene_optimize(frusta_scene* scene, const frusta_parallel* parallel);

/* These report ids, in a repeatable order. Masks and levels of detail are indexed by id. */
FRUSTA_API frusta_status frusta_scene_cull(const frusta_scene* scene, const frusta_frustum* frustum,
                                           frusta_list* visible);
FRUSTA_API frusta_status frusta_scene_cull_views(const frusta_scene* scene, const frusta_view* views, size_t view_count,
                                                 frusta_output* output, const frusta_parallel* parallel);

#ifdef __cplusplus
}
#endif

#endif
