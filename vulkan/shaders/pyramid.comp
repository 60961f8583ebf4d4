#version 450
#include "pyramid.glsl"
