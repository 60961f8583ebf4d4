/* The names that a C snippet in the docs may use without declaring them. See check.sh. */
#pragma once

#include <frusta/frusta.h>

extern float view_projection[16];
extern frusta_frustum view;
extern frusta_sphere sphere;
extern frusta_box box, new_box;
extern frusta_box* boxes;
extern size_t count;
extern uint32_t* indices;
extern frusta_list visible;
extern uint32_t id;

typedef struct Object {
    frusta_sphere bound;
    uint32_t layers;
} Object;
extern Object* objects;
extern frusta_list lists[2];

void draw(uint32_t object);
void report(const char* message);
void* engine_allocate(void* heap, size_t size, size_t alignment);
void engine_free(void* heap, void* memory, size_t size, size_t alignment);
extern void* heap;
