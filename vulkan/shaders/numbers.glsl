// The meshlets of the objects that a view keeps are numbered in order, so that each invocation gets equally many however
// large the meshes are. This finds the object and the meshlet that have a number.

uint object_tiles() { return (dispatch.objects + tile_size - 1u) / tile_size; }

uint numbered_meshlets() { return min(scratch[dispatch.first_sum + object_tiles()], dispatch.meshlet_capacity); }

// The last of `count` ascending words that is at most the number.
uint last_up_to(uint number, uint first_word, uint count) {
    uint found = 0u;
    for (uint step = 1u << findMSB(count); step != 0u; step /= 2u)
        found += found + step < count && scratch[first_word + min(found + step, count - 1u)] <= number ? step : 0u;
    return found;
}

// The object that was found last, which the next number often belongs to as well.
uint found_object, found_start;
FrustaMeshletRange found_range = FrustaMeshletRange(0u, 0u);

uvec2 object_and_meshlet(uint number) {
    if (found_range.count == 0u || number - found_start >= found_range.count) {
        uint tile = last_up_to(number, dispatch.first_sum, object_tiles());
        uint tile_start = scratch[dispatch.first_sum + tile];
        found_object = tile * tile_size + last_up_to(number - tile_start, dispatch.first_start + tile * tile_size, tile_size);
        found_start = tile_start + scratch[dispatch.first_start + found_object];
        found_range = read_meshlet_range(found_object);
    }
    return uvec2(found_object, found_range.first + number - found_start);
}
