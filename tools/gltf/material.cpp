#include "tools/gltf/material.hpp"

#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec4.hpp>

#include <algorithm>
#include <array>

namespace frusta::tools::gltf {
namespace {

std::uint32_t made_up_color(std::size_t index) {
    constexpr auto palette =
        std::to_array<std::uint32_t>({0xe0a060, 0x86aed6, 0xd98570, 0x9cbf85, 0xb9a0cf, 0xd9c79c, 0x7fbfb8});
    return palette[index % palette.size()];
}

std::uint32_t color_of(const glm::dvec3& linear) {
    const glm::uvec3 bytes(230.0 * glm::pow(glm::clamp(linear, 0.02, 1.0), glm::dvec3(1 / 2.2)));
    return bytes.x << 16 | bytes.y << 8 | bytes.z;
}

std::uint8_t sixteenths(double opacity) { return static_cast<std::uint8_t>(std::ceil(Material::opaque * opacity)); }

// Textures are not read, so whatever one could make see-through is taken to be so in part.
constexpr double unknown_opacity = 0.75;

double opacity_of(const Json& json, double alpha) {
    const auto mode = json.find("alphaMode");
    const auto transmission = json.extension("KHR_materials_transmission");
    const double solid = 1 - std::clamp(transmission ? transmission->number_or("transmissionFactor", 0) : 0, 0.0, 1.0);
    const double most = solid < 1 ? std::clamp(solid, 1 - unknown_opacity, unknown_opacity) : 1;
    if (!mode || mode->text() == "OPAQUE") return most;
    if (mode->text() == "MASK") alpha = alpha >= json.number_or("alphaCutoff", 0.5) ? 1 : 0;
    return std::clamp(alpha, 0.0, std::min(most, unknown_opacity));
}

} // namespace

Material read_material(const Json& json, std::size_t index) {
    try {
        glm::dvec4 base(1);
        if (const auto pbr = json.find("pbrMetallicRoughness")) base = pbr->vector_or("baseColorFactor", base);
        // White mostly means that the colour is in a texture.
        const std::uint32_t color = glm::dvec3(base) == glm::dvec3(1) ? made_up_color(index) : color_of(base);
        return {color, sixteenths(opacity_of(json, base.w)), json.flag("doubleSided")};
    } catch (const Error&) {
        // A value of the wrong type moves no vertex. The material is drawn from both sides, and hides nothing.
        return {made_up_color(index), sixteenths(unknown_opacity), true};
    }
}

Material default_material() { return {made_up_color(0)}; }

} // namespace frusta::tools::gltf
