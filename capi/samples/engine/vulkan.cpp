#define VMA_IMPLEMENTATION
#include "vulkan.hpp"

#include <cstdio>
#include <cstdlib>
#include <vector>

void check(VkResult result) {
    if (result == VK_SUCCESS) return;
    std::fprintf(stderr, "Vulkan failed with %d\n", result);
    std::_Exit(1);
}

void check(LavisResult result) {
    if (result == LAVIS_SUCCESS) return;
    std::fprintf(stderr, "Lavis failed with %d: %s\n", result, lavisGetLastError());
    std::_Exit(1);
}

static VKAPI_ATTR VkBool32 VKAPI_CALL printMessage(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                                                   const VkDebugUtilsMessengerCallbackDataEXT *data, void *) {
    std::fprintf(stderr, "%s\n", data->pMessage);
    Vulkan::messageCount++;
    return VK_FALSE;
}

// These two are all that Lavis needs to allocate through VMA.
static VkResult allocateMemory(void *userData, const LavisAllocationInfo *info, LavisAllocation *allocation) {
    VmaAllocator allocator = static_cast<VmaAllocator>(userData);
    VmaAllocationCreateInfo wanted = {.requiredFlags = info->requiredFlags, .preferredFlags = info->preferredFlags};
    if (info->requiredFlags & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT) wanted.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT;
    VmaAllocation handle;
    VmaAllocationInfo found;
    VkResult result = vmaAllocateMemory(allocator, &info->requirements, &wanted, &handle, &found);
    if (result != VK_SUCCESS) return result;
    vmaSetAllocationName(allocator, handle, info->name);
    *allocation = {found.deviceMemory, found.offset, found.pMappedData, handle};
    return VK_SUCCESS;
}

static void freeMemory(void *userData, const LavisAllocation *allocation) {
    vmaFreeMemory(static_cast<VmaAllocator>(userData), static_cast<VmaAllocation>(allocation->handle));
}

Vulkan::Vulkan(bool validate) {
    createInstance(validate);
    createDevice(validate);
}

void Vulkan::createInstance(bool validate) {
    VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application};
    std::vector<const char *> extensions;
#ifdef __APPLE__
    extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
    info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
#endif
    const char *layer = "VK_LAYER_KHRONOS_validation";
    VkValidationFeatureEnableEXT synchronization = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT;
    VkValidationFeaturesEXT features = {.sType = VK_STRUCTURE_TYPE_VALIDATION_FEATURES_EXT,
                                        .enabledValidationFeatureCount = 1,
                                        .pEnabledValidationFeatures = &synchronization};
    if (validate) {
        extensions.insert(extensions.end(), {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
        info.pNext = &features;
        info.enabledLayerCount = 1;
        info.ppEnabledLayerNames = &layer;
    }
    info.enabledExtensionCount = uint32_t(extensions.size());
    info.ppEnabledExtensionNames = extensions.data();
    check(vkCreateInstance(&info, nullptr, &instance));
    if (!validate) return;

    VkDebugUtilsMessengerCreateInfoEXT listener = {
        .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
        .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
        .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT,
        .pfnUserCallback = printMessage};
    auto create = PFN_vkCreateDebugUtilsMessengerEXT(vkGetInstanceProcAddr(instance, "vkCreateDebugUtilsMessengerEXT"));
    check(create(instance, &listener, nullptr, &messenger));
}

void Vulkan::createDevice(bool hasDebugUtils) {
    uint32_t count = 0;
    check(vkEnumeratePhysicalDevices(instance, &count, nullptr));
    std::vector<VkPhysicalDevice> candidates(count);
    check(vkEnumeratePhysicalDevices(instance, &count, candidates.data()));

    // Takes the first device that Lavis can use. The engine would turn on its own features in `needs` too.
    LavisDeviceRequirements needs = {.structSize = sizeof needs};
    LavisResult result = LAVIS_ERROR_NO_DEVICE;
    for (uint32_t index = 0; index < count && result != LAVIS_SUCCESS; index++) {
        physicalDevice = candidates[index];
        result = lavisGetDeviceRequirements(vkGetInstanceProcAddr, instance, physicalDevice, &needs);
    }
    check(result);
    queueFamily = needs.queueFamilyIndex;
    float priority = 1;
    VkDeviceQueueCreateInfo queues = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queueFamily,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &needs.features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queues,
                               .enabledExtensionCount = needs.extensionCount,
                               .ppEnabledExtensionNames = needs.extensions};
    check(vkCreateDevice(physicalDevice, &info, nullptr, &device));
    vkGetDeviceQueue(device, queueFamily, 0, &queue);

    VmaAllocatorCreateInfo memory = {
        .physicalDevice = physicalDevice, .device = device, .instance = instance, .vulkanApiVersion = VK_API_VERSION_1_3};
    if (needs.vulkan12.bufferDeviceAddress) memory.flags = VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
    check(vmaCreateAllocator(&memory, &allocator));

    LavisAllocatorCallbacks callbacks = {sizeof callbacks, allocator, allocateMemory, freeMemory};
    LavisDeviceInfo loan = {.structSize = sizeof loan,
                            .getInstanceProcAddr = vkGetInstanceProcAddr,
                            .instance = instance,
                            .physicalDevice = physicalDevice,
                            .device = device,
                            .createInfo = &info,
                            .queue = queue,
                            .queueFamilyIndex = queueFamily,
                            .hasDebugUtils = hasDebugUtils,
                            .allocator = &callbacks};
    check(lavisBorrowDevice(&loan, &lent));
}

Vulkan::~Vulkan() {
    check(lavisDestroyDevice(lent));
    // Unless NDEBUG is defined, VMA asserts here that nothing has leaked.
    vmaDestroyAllocator(allocator);
    vkDestroyDevice(device, nullptr);
    auto destroy = PFN_vkDestroyDebugUtilsMessengerEXT(vkGetInstanceProcAddr(instance, "vkDestroyDebugUtilsMessengerEXT"));
    if (messenger) destroy(instance, messenger, nullptr);
    vkDestroyInstance(instance, nullptr);
}
