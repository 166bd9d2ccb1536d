// The engine's own Vulkan: its instance, device and allocator, which it lends to Lavis.
#pragma once

#include <atomic>

#include <lavis.h>
#include <vk_mem_alloc.h>

// These end the program with a message, unless the call worked.
void check(VkResult result);
void check(LavisResult result);

struct Vulkan {
    explicit Vulkan(bool validate);
    Vulkan(const Vulkan &) = delete;
    ~Vulkan();

    VkInstance instance = VK_NULL_HANDLE;
    VkDebugUtilsMessengerEXT messenger = VK_NULL_HANDLE;
    VkPhysicalDevice physicalDevice = VK_NULL_HANDLE;
    VkDevice device = VK_NULL_HANDLE;
    VkQueue queue = VK_NULL_HANDLE;
    uint32_t queueFamily = 0;
    VmaAllocator allocator = VK_NULL_HANDLE;
    LavisDevice lent = VK_NULL_HANDLE;

    // Of the validation layer.
    static inline std::atomic<int> messageCount = 0;

private:
    void createInstance(bool validate);
    void createDevice(bool hasDebugUtils);
};
