#pragma once

namespace page {

// Laid out as DirectXMath's, which Debian does not have.
struct XMFLOAT4X4 {
    float m[4][4];
};
struct XMFLOAT3 {
    float x, y, z;
};
struct BoundingBox {
    XMFLOAT3 Center, Extents;
};

extern XMFLOAT4X4 view_4x4, projection_4x4;
extern std::vector<BoundingBox> bounding_boxes;

struct Object {
    int mesh;
    frusta::Sphere bound;
};
extern std::vector<Object> objects;
extern std::array<frusta::Plane, 6> planes;

} // namespace page
