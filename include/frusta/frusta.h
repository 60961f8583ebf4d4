/* The C99 interface, for C engines and for bindings. It is a thin layer over <frusta/frusta.hpp>, with the same
 * guarantee: a bound that touches the view is always kept. No exception crosses it.
 *
 * Start each struct from zeros. Those with a `reserved` member grow into it, so that their size and layout stay as they
 * are. A library refuses a struct in which anything that it does not know is set. */
#ifndef FRUSTA_FRUSTA_H
#define FRUSTA_FRUSTA_H

#include "frusta/export.h"
#include "frusta/version.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A cull's output is safe to draw after any status: see CullResult in <frusta/cull.hpp>. After FRUSTA_STALE_HANDLE, the
 * other handles of a batch were used. After any other error, no scene has changed. */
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
    FRUSTA_NO_VIEWPORT_HEIGHT,
    FRUSTA_NO_EYE,
    FRUSTA_TOO_MANY_THRESHOLDS,
    FRUSTA_OCCLUSION_NOT_DRAWN,
    FRUSTA_BAD_INDEX,
    FRUSTA_TOO_MANY_TRIANGLES,
    FRUSTA_OUT_OF_MEMORY = 100,
    FRUSTA_BAD_ARGUMENT /* A needed pointer is null, a value is none of its enum's, or `reserved` is not 0. */
} frusta_status;

/* A short English phrase, in static storage. */
FRUSTA_API const char* frusta_describe(frusta_status status);

typedef enum frusta_instruction_set {
    FRUSTA_PORTABLE,
    FRUSTA_SSE4,
    FRUSTA_AVX2,
    FRUSTA_AVX512,
    FRUSTA_NEON,
    FRUSTA_WASM_SIMD
} frusta_instruction_set;

/* The kernels in use. Choosing others applies to the whole process, and is false if this machine lacks them. */
FRUSTA_API frusta_instruction_set frusta_current_instruction_set(void);
FRUSTA_API bool frusta_use_instruction_set(frusta_instruction_set set);
FRUSTA_API const char* frusta_describe_instruction_set(frusta_instruction_set set);

/* For all that owns memory. `allocate` returns null when it fails. An alignment is a power of two, and a size is a
 * multiple of it. A call copies the allocator. With none, memory comes from the C++ heap. */
typedef struct frusta_allocator {
    void* (*allocate)(void* context, size_t size, size_t alignment);
    void (*deallocate)(void* context, void* memory, size_t size, size_t alignment);
    void* context;
} frusta_allocator;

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

typedef struct frusta_cube {
    frusta_vec3 center;
    float half_size;
} frusta_cube;

typedef struct frusta_oriented_box {
    frusta_vec3 center;
    frusta_vec3 half_axes[3];
} frusta_oriented_box;

/* ---- Matrices. A call takes 16 values with the translation in elements 12 to 14. ---- */

/* For a matrix with the translation in elements 3, 7 and 11. `out` may be `matrix`. */
FRUSTA_API frusta_status frusta_transpose(float out[16], const float matrix[16]);
FRUSTA_API frusta_status frusta_transpose_double(double out[16], const double matrix[16]);

/* Where the world matrices of an array keep their translation. */
typedef enum frusta_matrix_layout {
    FRUSTA_COLUMNS_4X4, /* Elements 12 to 14 of 16. */
    FRUSTA_ROWS_3X4,    /* Elements 3, 7 and 11 of 12. */
    FRUSTA_COLUMNS_4X3, /* Elements 9 to 11 of 12. */
    FRUSTA_ROWS_4X4     /* Elements 3, 7 and 11 of 16. */
} frusta_matrix_layout;

typedef enum frusta_shape {
    FRUSTA_SPHERE = 1,
    FRUSTA_BOX,
    FRUSTA_CENTERED_BOX,
    FRUSTA_CUBE,         /* Arrays do not take this, */
    FRUSTA_ORIENTED_BOX, /* or this. */
    FRUSTA_POINT         /* Only arrays take this, and without matrices. */
} frusta_shape;

/* ---- Making bounds, as in <frusta/transform.hpp>, fit.hpp and deform.hpp. `out` may be one of the inputs. ---- */

/* Holds the bound under the matrix. */
FRUSTA_API frusta_status frusta_transform_sphere(frusta_sphere* out, const frusta_sphere* sphere,
                                                 const float matrix[16]);
FRUSTA_API frusta_status frusta_transform_box(frusta_box* out, const frusta_box* box, const float matrix[16]);
FRUSTA_API frusta_status frusta_transform_centered_box(frusta_centered_box* out, const frusta_centered_box* box,
                                                       const float matrix[16]);
FRUSTA_API frusta_status frusta_transform_cube(frusta_cube* out, const frusta_cube* cube, const float matrix[16]);
FRUSTA_API frusta_status frusta_transform_oriented_box(frusta_oriented_box* out, const frusta_oriented_box* box,
                                                       const float matrix[16]);
/* The same for a matrix in double. `out` and `bound` both have this shape. */
FRUSTA_API frusta_status frusta_transform_double(frusta_shape shape, void* out, const void* bound,
                                                 const double matrix[16]);

FRUSTA_API frusta_status frusta_merge_spheres(frusta_sphere* out, const frusta_sphere* a, const frusta_sphere* b);
FRUSTA_API frusta_status frusta_merge_boxes(frusta_box* out, const frusta_box* a, const frusta_box* b);

FRUSTA_API frusta_status frusta_box_of_sphere(frusta_box* out, const frusta_sphere* sphere);
FRUSTA_API frusta_status frusta_box_of_centered_box(frusta_box* out, const frusta_centered_box* box);
FRUSTA_API frusta_status frusta_box_of_oriented_box(frusta_box* out, const frusta_oriented_box* box);

/* The one bound that is never visible. */
FRUSTA_API frusta_box frusta_empty_box(void);
FRUSTA_API bool frusta_is_empty_box(const frusta_box* box);

/* Each point is three floats. Here and below, a stride is in bytes, and 0 means tightly packed. */
FRUSTA_API frusta_status frusta_box_of_points(frusta_box* out, const void* points, size_t count, size_t stride);
FRUSTA_API frusta_status frusta_sphere_of_points(frusta_sphere* out, const void* points, size_t count, size_t stride);
FRUSTA_API frusta_status frusta_radius_about_origin(float* out, const void* points, size_t count, size_t stride,
                                                    frusta_vec3 scale);

/* Holds base + sum(weights[i] * deltas[i]), where deltas[i] is the box of target i's displacements. */
FRUSTA_API frusta_status frusta_morph(frusta_box* out, const frusta_box* base, const frusta_box* deltas,
                                      const float* weights, size_t count);

typedef struct frusta_skin frusta_skin;

typedef struct frusta_influence {
    uint16_t joint;
    float weight;
} frusta_influence;

FRUSTA_API frusta_status frusta_skin_create(frusta_skin** out, const frusta_allocator* allocator);
FRUSTA_API void frusta_skin_destroy(frusta_skin* skin);
/* Adds one vertex in its bind pose. */
FRUSTA_API frusta_status frusta_skin_add(frusta_skin* skin, frusta_vec3 position, const frusta_influence* influences,
                                         size_t count);
/* Holds every vertex under the shader's joint matrices. `displacement` is from frusta_morph(), or null. */
FRUSTA_API frusta_status frusta_skin_pose(frusta_box* out, const frusta_skin* skin, const void* matrices, size_t count,
                                          size_t stride, frusta_matrix_layout layout, const frusta_box* displacement);

/* ---- Frusta ---- */

/* A value that owns nothing: copy it, or drop it. One that is all zeros, or whose making failed, keeps everything. */
typedef struct frusta_frustum {
    double opaque[768];
} frusta_frustum;

/* The clip-space depth range. Neither is 0, since a wrong guess is silent. */
typedef enum frusta_depth { FRUSTA_DEPTH_ZERO_TO_ONE = 1, FRUSTA_DEPTH_MINUS_ONE_TO_ONE } frusta_depth;

FRUSTA_API frusta_status frusta_from_matrix(frusta_frustum* out, const float view_projection[16], frusta_depth depth);
FRUSTA_API frusta_status frusta_from_double_matrix(frusta_frustum* out, const double view_projection[16],
                                                   frusta_depth depth);
FRUSTA_API frusta_status frusta_from_matrices(frusta_frustum* out, const float view[16], const float projection[16],
                                              frusta_depth depth);
/* For large worlds: a frustum for bounds that are given relative to `origin`. That is null if the shader gets these
 * matrices as they are, in float. */
FRUSTA_API frusta_status frusta_from_double_matrices(frusta_frustum* out, const double view[16],
                                                     const double projection[16], frusta_depth depth,
                                                     const double origin[3]);

/* A perspective camera, as in <frusta/frustum.hpp>. A far distance of 0 is infinite. */
typedef struct frusta_camera {
    double position[3], direction[3], up[3];
    double vertical_fov; /* In radians. */
    double aspect;       /* Width over height. */
    double near_distance, far_distance;
    uint64_t reserved[4];
} frusta_camera;

FRUSTA_API frusta_status frusta_from_camera(frusta_frustum* out, const frusta_camera* camera);

/* A calibrated camera in OpenCV's model, as in <frusta/frustum.hpp>. A far depth of 0 is infinite. */
typedef struct frusta_intrinsics {
    double fx, fy, cx, cy, width, height;
    double distortion[14];
    double skew;
    double near_depth, far_depth;
    uint64_t reserved[4];
} frusta_intrinsics;

FRUSTA_API frusta_status frusta_from_intrinsics(frusta_frustum* out, const frusta_intrinsics* camera,
                                                const double world_to_camera[16]);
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
FRUSTA_API frusta_status frusta_widened_by_pixels(frusta_frustum* out, const frusta_frustum* frustum, float pixels,
                                                  float viewport_width, float viewport_height);
FRUSTA_API frusta_status frusta_relative_to(frusta_frustum* out, const frusta_frustum* frustum, const double origin[3]);
/* The same volume, measured from an eye that looks along `direction`, or as `camera` measures. */
FRUSTA_API frusta_status frusta_seen_from(frusta_frustum* out, const frusta_frustum* frustum, frusta_vec3 position,
                                          frusta_vec3 direction);
FRUSTA_API frusta_status frusta_seen_from_camera(frusta_frustum* out, const frusta_frustum* frustum,
                                                 const frusta_frustum* camera);
/* Everything that can throw a shadow into the frustum. `direction` is the way the light travels. A range may be
 * INFINITY, and a half angle is in radians. */
FRUSTA_API frusta_status frusta_directional_light_casters(frusta_frustum* out, const frusta_frustum* frustum,
                                                          frusta_vec3 direction);
FRUSTA_API frusta_status frusta_point_light_casters(frusta_frustum* out, const frusta_frustum* frustum,
                                                    frusta_vec3 position, float range);
FRUSTA_API frusta_status frusta_spot_light_casters(frusta_frustum* out, const frusta_frustum* frustum,
                                                   frusta_vec3 position, frusta_vec3 direction, float half_angle,
                                                   float range);

/* For a lamp with a cube map along the world's axes. A draw list then gets the faces of each caster. */
FRUSTA_API frusta_status frusta_cube_casters(frusta_frustum* out, const frusta_frustum* frustum, frusta_vec3 position,
                                             float range);
/* A bit for each of its faces that can shadow something in view, in the order +X, -X, +Y, -Y, +Z, -Z. */
FRUSTA_API uint32_t frusta_cube_faces(const frusta_frustum* casters);
/* What a rectangle of the screen shows. The screen runs from -1 to 1 each way. */
FRUSTA_API frusta_status frusta_narrowed(frusta_frustum* out, const frusta_frustum* frustum, float left, float bottom,
                                         float right, float top);

/* Why a frustum keeps everything, or FRUSTA_OK. */
FRUSTA_API frusta_status frusta_frustum_status(const frusta_frustum* frustum);
/* True only if nothing can be in view. */
FRUSTA_API bool frusta_is_empty(const frusta_frustum* frustum);
FRUSTA_API frusta_status frusta_get_origin(double out[3], const frusta_frustum* frustum);
/* Where distances are measured from, relative to the origin. False, with nothing written, if there is no eye. */
FRUSTA_API bool frusta_get_eye(double out[3], const frusta_frustum* frustum);

typedef enum frusta_side { FRUSTA_LEFT, FRUSTA_RIGHT, FRUSTA_BOTTOM, FRUSTA_TOP, FRUSTA_NEAR, FRUSTA_FAR } frusta_side;
typedef enum frusta_facing { FRUSTA_INWARDS, FRUSTA_OUTWARDS } frusta_facing;

/* A camera's planes and corners, without the margin. False, with nothing written, where there is none. */
FRUSTA_API bool frusta_get_plane(frusta_plane* out, const frusta_frustum* frustum, frusta_side side,
                                 frusta_facing facing);
FRUSTA_API bool frusta_get_corner(frusta_vec3* out, const frusta_frustum* frustum, frusta_side a, frusta_side b,
                                  frusta_side c);

/* What the culler tests, margin included: PlaneSet of <frusta/volume.hpp>, and the range of a lamp if there is one. */
typedef struct frusta_plane_set {
    float x[32], y[32], z[32], offset[32];
    uint8_t least_corner[32][3];
    uint32_t count;
    float slack;
} frusta_plane_set;

FRUSTA_API frusta_status frusta_get_culling_planes(frusta_plane_set* out, const frusta_frustum* frustum);
FRUSTA_API bool frusta_get_culling_sphere(frusta_sphere* out, const frusta_frustum* frustum);

/* ---- Single tests. They cannot fail: with a null frustum or bound, the answer is to draw. ---- */

typedef enum frusta_containment { FRUSTA_OUTSIDE, FRUSTA_PARTIAL, FRUSTA_INSIDE } frusta_containment;

/* The plane test. It may keep a large bound that lies just off a corner. */
FRUSTA_API bool frusta_intersects_point(const frusta_frustum* frustum, const frusta_vec3* point);
FRUSTA_API bool frusta_intersects_sphere(const frusta_frustum* frustum, const frusta_sphere* sphere);
FRUSTA_API bool frusta_intersects_box(const frusta_frustum* frustum, const frusta_box* box);
FRUSTA_API bool frusta_intersects_centered_box(const frusta_frustum* frustum, const frusta_centered_box* box);
FRUSTA_API bool frusta_intersects_cube(const frusta_frustum* frustum, const frusta_cube* cube);
FRUSTA_API bool frusta_intersects_oriented_box(const frusta_frustum* frustum, const frusta_oriented_box* box);

/* These drop the corner cases too. */
FRUSTA_API bool frusta_intersects_sphere_exact(const frusta_frustum* frustum, const frusta_sphere* sphere);
FRUSTA_API bool frusta_intersects_box_exact(const frusta_frustum* frustum, const frusta_box* box);
FRUSTA_API bool frusta_intersects_centered_box_exact(const frusta_frustum* frustum, const frusta_centered_box* box);
FRUSTA_API bool frusta_intersects_cube_exact(const frusta_frustum* frustum, const frusta_cube* cube);
FRUSTA_API bool frusta_intersects_oriented_box_exact(const frusta_frustum* frustum, const frusta_oriented_box* box);

FRUSTA_API frusta_containment frusta_classify_point(const frusta_frustum* frustum, const frusta_vec3* point);
FRUSTA_API frusta_containment frusta_classify_sphere(const frusta_frustum* frustum, const frusta_sphere* sphere);
FRUSTA_API frusta_containment frusta_classify_box(const frusta_frustum* frustum, const frusta_box* box);
FRUSTA_API frusta_containment frusta_classify_centered_box(const frusta_frustum* frustum,
                                                           const frusta_centered_box* box);
FRUSTA_API frusta_containment frusta_classify_cube(const frusta_frustum* frustum, const frusta_cube* cube);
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

/* Floats or doubles with any strides, as in <frusta/bounds.hpp>. */
typedef struct frusta_table {
    const void* first[6]; /* Where each value of the first bound is, in the order of the shape's. */
    ptrdiff_t stride;     /* In bytes. Here 0 repeats the first bound. */
    bool doubles;
    double origin[3]; /* It is subtracted from each position before that is rounded to float. */

    uint64_t reserved[4];
} frusta_table;

/* Bounds in any layout. Leave 0 what does not apply. */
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

    const frusta_table* table; /* In place of `structs` or `columns`, and without matrices. */

    uint64_t reserved[3];
} frusta_bounds;

/* Writes each bound as a plain one that holds it: a frusta_sphere for a point or a sphere, and else a frusta_box. */
FRUSTA_API frusta_status frusta_copy_bounds(void* out, const frusta_bounds* bounds);

typedef struct frusta_occlusion frusta_occlusion;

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
    uint32_t lod_id_mask; /* In a scene, an object's level is lod_levels[id & lod_id_mask]. */

    const frusta_occlusion* occlusion; /* Drops what it hides. It has to be drawn for this view's eyes. */
    uint64_t wholly_inside;            /* Unless it is 0, keeps only what is FRUSTA_INSIDE. */

    uint64_t reserved[6];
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

    uint64_t reserved[4];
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

typedef enum frusta_reason {
    FRUSTA_KEPT,
    FRUSTA_EMPTY_BOX,
    FRUSTA_NOT_IN_LAYERS,
    FRUSTA_OUTSIDE_PLANE,
    FRUSTA_TOO_NEAR,
    FRUSTA_TOO_FAR,
    FRUSTA_TOO_SMALL,
    FRUSTA_OFF_CORNER,
    FRUSTA_OUT_OF_RANGE,
    FRUSTA_EMPTY_VIEW,
    FRUSTA_HIDDEN,
    FRUSTA_PARTLY_OUTSIDE
} frusta_reason;

/* Why a bound was culled, as in <frusta/view.hpp>. */
typedef struct frusta_verdict {
    frusta_reason reason;
    bool has_side;
    frusta_side side;
    frusta_plane plane;
    float amount;

    uint64_t reserved[4];
} frusta_verdict;

/* These agree with a cull, and return the status that it would. An object with no mask has the layers UINT32_MAX. */
FRUSTA_API frusta_status frusta_explain_sphere(frusta_verdict* out, const frusta_view* view,
                                               const frusta_sphere* sphere, uint32_t object_layers);
FRUSTA_API frusta_status frusta_explain_box(frusta_verdict* out, const frusta_view* view, const frusta_box* box,
                                            uint32_t object_layers);
FRUSTA_API const char* frusta_describe_reason(frusta_reason reason);
FRUSTA_API const char* frusta_describe_side(frusta_side side);

/* ---- Meshlets, as in <frusta/meshlets.hpp> ---- */

typedef struct frusta_meshlets frusta_meshlets;

/* `bounds` points to meshoptimizer's meshopt_Bounds, which it copies. After an error, *out is null. */
FRUSTA_API frusta_status frusta_meshlets_create(frusta_meshlets** out, const void* bounds, size_t count, size_t stride,
                                                const frusta_allocator* allocator);
FRUSTA_API void frusta_meshlets_destroy(frusta_meshlets* meshlets);
/* Culls those of one instance, by their spheres and their cones. */
FRUSTA_API frusta_status frusta_meshlets_cull(const frusta_meshlets* meshlets, const frusta_view* views,
                                              size_t view_count, const float world[16], frusta_output* output);

/* ---- What entered and left a view ---- */

typedef struct frusta_tracker frusta_tracker;

FRUSTA_API frusta_status frusta_tracker_create(frusta_tracker** out, const frusta_allocator* allocator);
FRUSTA_API void frusta_tracker_destroy(frusta_tracker* tracker);
/* Takes this frame's indices or ids, in any order and with any repeats. */
FRUSTA_API frusta_status frusta_tracker_update(frusta_tracker* tracker, const uint32_t* visible, size_t count);
/* Ascending, each value once. The memory is the tracker's, and lasts until its next update. */
FRUSTA_API const uint32_t* frusta_tracker_entered(const frusta_tracker* tracker, size_t* count);
FRUSTA_API const uint32_t* frusta_tracker_left(const frusta_tracker* tracker, size_t* count);

/* ---- Scenes: the cost follows what is seen and what moved. Any number of threads may cull one at once. ---- */

typedef struct frusta_scene frusta_scene;

/* Stale from its object's removal on. One that is all zeros is always stale. */
typedef struct frusta_handle {
    uint32_t index, generation;
} frusta_handle;

/* After an error, *out is null. */
FRUSTA_API frusta_status frusta_scene_create(frusta_scene** out, const frusta_allocator* allocator);
/* Does nothing with null. */
FRUSTA_API void frusta_scene_destroy(frusta_scene* scene);
/* After this, the scene holds up to `objects` without allocating. */
FRUSTA_API frusta_status frusta_scene_reserve(frusta_scene* scene, size_t objects);
/* Gives back the memory that the objects do not need. Handles stay as they are. */
FRUSTA_API frusta_status frusta_scene_shrink_to_fit(frusta_scene* scene);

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

/* The same for one object. */
FRUSTA_API frusta_status frusta_scene_add_sphere(frusta_scene* scene, const frusta_sphere* sphere, uint32_t id,
                                                 uint32_t layers, frusta_handle* out);
FRUSTA_API frusta_status frusta_scene_add_box(frusta_scene* scene, const frusta_box* box, uint32_t id, uint32_t layers,
                                              frusta_handle* out);
FRUSTA_API frusta_status frusta_scene_move_sphere(frusta_scene* scene, frusta_handle handle,
                                                  const frusta_sphere* sphere);
FRUSTA_API frusta_status frusta_scene_move_box(frusta_scene* scene, frusta_handle handle, const frusta_box* box);

/* A batch puts its objects in every layer. */
FRUSTA_API frusta_status frusta_scene_set_layers(frusta_scene* scene, frusta_handle handle, uint32_t layers);
/* Removes every object and keeps the memory. */
FRUSTA_API frusta_status frusta_scene_clear(frusta_scene* scene);

FRUSTA_API bool frusta_scene_contains(const frusta_scene* scene, frusta_handle handle);
FRUSTA_API size_t frusta_scene_size(const frusta_scene* scene);
/* False, with nothing written, for a stale handle or an object of the other kind. */
FRUSTA_API bool frusta_scene_get_sphere(frusta_sphere* out, const frusta_scene* scene, frusta_handle handle);
FRUSTA_API bool frusta_scene_get_box(frusta_box* out, const frusta_scene* scene, frusta_handle handle);

typedef struct frusta_scene_stats {
    size_t resting; /* Objects in the tree. */
    size_t moving;  /* Objects that moved or were added lately, or are not finite. */
    size_t bytes;   /* The memory that the objects take. */

    uint64_t reserved[8];
} frusta_scene_stats;

FRUSTA_API frusta_status frusta_scene_get_stats(frusta_scene_stats* out, const frusta_scene* scene);
/* Reads the whole scene, for tests. Null if its parts agree, and else a phrase that says how not. */
FRUSTA_API const char* frusta_scene_validate(const frusta_scene* scene);

/* Call it once a frame. Results are right without it, only slower. */
FRUSTA_API frusta_status frusta_scene_optimize(frusta_scene* scene, const frusta_parallel* parallel);
/* The same, spread over frames: it rewrites about `budget` objects at most. */
FRUSTA_API frusta_status frusta_scene_optimize_within(frusta_scene* scene, const frusta_parallel* parallel,
                                                      size_t budget);

/* These report ids, in a repeatable order. Masks and levels of detail are indexed by id. */
FRUSTA_API frusta_status frusta_scene_cull(const frusta_scene* scene, const frusta_frustum* frustum,
                                           frusta_list* visible);
FRUSTA_API frusta_status frusta_scene_cull_views(const frusta_scene* scene, const frusta_view* views, size_t view_count,
                                                 frusta_output* output, const frusta_parallel* parallel);

/* ---- Other questions, as in <frusta/query.hpp>. `layers` is a mask that objects share a bit with, or 0 for any. ----
 */

/* These list the bounds that touch a shape. */
FRUSTA_API frusta_status frusta_overlapping_sphere(const frusta_sphere* sphere, const frusta_bounds* bounds,
                                                   uint32_t layers, frusta_list* touching);
FRUSTA_API frusta_status frusta_overlapping_box(const frusta_box* box, const frusta_bounds* bounds, uint32_t layers,
                                                frusta_list* touching);
FRUSTA_API frusta_status frusta_scene_overlapping_sphere(const frusta_scene* scene, const frusta_sphere* sphere,
                                                         uint32_t layers, frusta_list* touching);
FRUSTA_API frusta_status frusta_scene_overlapping_box(const frusta_scene* scene, const frusta_box* box, uint32_t layers,
                                                      frusta_list* touching);

/* Distances along it are in lengths of `direction`. A `max_distance` of 0 is infinite. */
typedef struct frusta_ray {
    frusta_vec3 origin, direction;
    float max_distance;
} frusta_ray;

typedef struct frusta_hit {
    uint32_t id;
    float distance;
} frusta_hit;

/* Gets a bound that the ray hits. Returns the distance to the object itself, or INFINITY if the ray misses that. */
typedef float (*frusta_ray_test)(void* context, frusta_hit bound);

/* The nearest bound, or with a `test` the nearest object. False, with nothing written, if there is none. */
FRUSTA_API bool frusta_scene_raycast(frusta_hit* out, const frusta_scene* scene, const frusta_ray* ray, uint32_t layers,
                                     frusta_ray_test test, void* context);

/* ---- Draw lists, as in <frusta/draw_list.hpp>. Keep them between frames: they allocate only to grow. ---- */

typedef struct frusta_draw_list frusta_draw_list;

FRUSTA_API frusta_status frusta_draw_list_create(frusta_draw_list** out, const frusta_allocator* allocator);
FRUSTA_API void frusta_draw_list_destroy(frusta_draw_list* list);
FRUSTA_API frusta_status frusta_draw_list_reserve(frusta_draw_list* list, size_t results);

/* These fill a different list for each view. After FRUSTA_OUT_OF_MEMORY, the lists are empty. */
FRUSTA_API frusta_status frusta_cull_draw_lists(const frusta_view* views, size_t view_count,
                                                const frusta_bounds* bounds, frusta_draw_list* const* lists,
                                                const frusta_parallel* parallel);
FRUSTA_API frusta_status frusta_scene_cull_draw_lists(const frusta_scene* scene, const frusta_view* views,
                                                      size_t view_count, frusta_draw_list* const* lists,
                                                      const frusta_parallel* parallel);

typedef enum frusta_order { FRUSTA_NEAR_TO_FAR, FRUSTA_FAR_TO_NEAR } frusta_order;

FRUSTA_API frusta_status frusta_draw_list_sort(frusta_draw_list* list, frusta_order order);
/* Orders by keys[id & id_mask], then by level and then by distance, and makes the ranges. A mask of 0 is none. */
FRUSTA_API frusta_status frusta_draw_list_group(frusta_draw_list* list, const uint32_t* keys, size_t key_count,
                                                size_t key_stride, frusta_order order, uint32_t id_mask);

/* The results from `first` on that share a key and a level: one instanced draw. */
typedef struct frusta_draw_range {
    uint32_t key, level, first, count;
} frusta_draw_range;

/* The memory is the list's, and lasts until the list next changes. */
typedef struct frusta_draws {
    size_t count; /* Of each of the next four. */
    const uint32_t* ids;
    const float* distances;
    const uint8_t* levels;
    const uint8_t* faces;
    size_t range_count;
    const frusta_draw_range* ranges;

    uint64_t reserved[4];
} frusta_draws;

FRUSTA_API frusta_status frusta_draw_list_get(frusta_draws* out, const frusta_draw_list* list);

/* ---- Occlusion, as in <frusta/occlusion.hpp>. After an error, a call that creates something leaves *out null. ---- */

typedef struct frusta_occluder_mesh frusta_occluder_mesh;

/* A triangle a, b, c has its front on the side that cross(b - a, c - a) points to, in the mesh's own space. */
typedef enum frusta_faces { FRUSTA_FRONT_FACES, FRUSTA_BOTH_FACES } frusta_faces;

/* Prepares opaque triangles, with three indices for each. Each position is three floats. It copies what it needs. */
FRUSTA_API frusta_status frusta_occluder_mesh_create(frusta_occluder_mesh** out, const void* positions,
                                                     size_t position_count, size_t stride, const uint32_t* indices,
                                                     size_t index_count, frusta_faces faces,
                                                     const frusta_allocator* allocator);
FRUSTA_API void frusta_occluder_mesh_destroy(frusta_occluder_mesh* mesh);

/* The things that hide others. Any number of threads may draw them at once while none edits them. */
typedef struct frusta_occluders frusta_occluders;

FRUSTA_API frusta_status frusta_occluders_create(frusta_occluders** out, const frusta_allocator* allocator);
FRUSTA_API void frusta_occluders_destroy(frusta_occluders* occluders);
/* The caller keeps the mesh alive while the occluder is in use. A null matrix is the identity. */
FRUSTA_API frusta_status frusta_occluders_add_mesh(frusta_occluders* occluders, const frusta_occluder_mesh* mesh,
                                                   const float world[16], frusta_handle* out);
/* A box that is opaque all through. */
FRUSTA_API frusta_status frusta_occluders_add_box(frusta_occluders* occluders, const frusta_box* box,
                                                  frusta_handle* out);
/* A matrix places the mesh or the box that was last given. */
FRUSTA_API frusta_status frusta_occluders_move(frusta_occluders* occluders, frusta_handle handle,
                                               const float world[16]);
FRUSTA_API frusta_status frusta_occluders_move_box(frusta_occluders* occluders, frusta_handle handle,
                                                   const frusta_box* box);
FRUSTA_API frusta_status frusta_occluders_remove(frusta_occluders* occluders, frusta_handle handle);
FRUSTA_API frusta_status frusta_occluders_clear(frusta_occluders* occluders);
FRUSTA_API bool frusta_occluders_contains(const frusta_occluders* occluders, frusta_handle handle);
FRUSTA_API size_t frusta_occluders_size(const frusta_occluders* occluders);

/* What the occluders hide in one view. Keep it between frames, and name it in that view's rules. */
FRUSTA_API frusta_status frusta_occlusion_create(frusta_occlusion** out, const frusta_allocator* allocator);
FRUSTA_API void frusta_occlusion_destroy(frusta_occlusion* occlusion);

/* A member that is 0 has its default. */
typedef struct frusta_occlusion_options {
    uint32_t width, height; /* In cells. */
    size_t budget;          /* Bounds the work of drawing. Spending less only hides less. */
    size_t objects;         /* About how many are culled with it. */

    uint64_t reserved[4];
} frusta_occlusion_options;

FRUSTA_API frusta_status frusta_occlusion_set_options(frusta_occlusion* occlusion,
                                                      const frusta_occlusion_options* options);
/* Replaces what was drawn. After an error, nothing visible is hidden. */
FRUSTA_API frusta_status frusta_occlusion_draw(frusta_occlusion* occlusion, const frusta_frustum* view,
                                               const frusta_occluders* occluders);
/* For the view that was drawn. False for a bound outside it. */
FRUSTA_API bool frusta_occlusion_hides_sphere(const frusta_occlusion* occlusion, const frusta_sphere* sphere);
FRUSTA_API bool frusta_occlusion_hides_box(const frusta_occlusion* occlusion, const frusta_box* box);

typedef struct frusta_occlusion_stats {
    size_t occluders; /* How many were drawn. */
    size_t work;      /* In the units of the budget. */
    uint32_t width, height;

    uint64_t reserved[4];
} frusta_occlusion_stats;

FRUSTA_API frusta_status frusta_occlusion_get_stats(frusta_occlusion_stats* out, const frusta_occlusion* occlusion);
/* For debugging: the depth beyond which each cell is hidden, row by row from the bottom of clip space. */
FRUSTA_API frusta_status frusta_occlusion_read_depths(const frusta_occlusion* occlusion, float* depths, size_t count);

#ifdef __cplusplus
}
#endif

#endif
