#include "scene/pool.hpp"

#include <cassert>
#include <new>

namespace frusta::detail {

BlockPool::~BlockPool() {
    for (Block* block : blocks_) {
        if (block->layers != nullptr) allocator().deallocate_object(block->layers, block_size);
        allocator().deallocate_object(block);
    }
}

std::uint32_t* BlockPool::new_layers() const {
    auto* layers = allocator().allocate_object<std::uint32_t>(block_size);
    std::fill_n(layers, block_size, all_layers);
    return layers;
}

void BlockPool::reserve(std::size_t blocks) {
    reserve_gently(blocks_, blocks);
    while (blocks_.size() < blocks) {
        // Not cleared, so that spare blocks cost no pages until they are used.
        auto* block = new (allocator().allocate_object<Block>()) Block;
        block->number = static_cast<std::uint32_t>(blocks_.size());
        block->layers = nullptr;
        blocks_.push_back(block);
    }
    if (has_layers_) {
        for (std::size_t i = in_service_; i < blocks_.size(); ++i)
            if (blocks_[i]->layers == nullptr) blocks_[i]->layers = new_layers();
    }
    // Backwards, so that they are taken in the order of their addresses.
    for (std::size_t i = blocks_.size(); i-- > in_service_;) release(*blocks_[i]);
    in_service_ = blocks_.size();
}

void BlockPool::add_layers() {
    if (has_layers_) return;
    for (Block* block : blocks_)
        if (block->layers == nullptr) block->layers = new_layers();
    has_layers_ = true;
}

std::size_t BlockPool::count_free() const {
    std::size_t count = 0;
    for (const Block* block = first_free_; block != nullptr && count <= size(); block = block->next_free) ++count;
    return count;
}

Block& BlockPool::take() {
    assert(!exhausted());
    Block& block = *std::exchange(first_free_, first_free_->next_free);
    // Kernels read whole vectors, and ignore the places that are not in use.
    block.values = {};
    block.ids = {};
    block.slots = {};
    return block;
}

} // namespace frusta::detail
