#version 450
#define MULTISAMPLED
#include "pyramid.glsl"
