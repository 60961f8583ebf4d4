#include <frusta/vulkan.hpp>

int main() {
    const frusta::vulkan::Culler without_a_device({}, {});
    return without_a_device.status() == frusta::vulkan::Status::missing_handle ? 0 : 1;
}
