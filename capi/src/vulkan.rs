//! Vulkan's types under their C names, which the header's generator copies as they are.

use lavis::ash::vk;
pub use vk::{
    AccessFlags2 as VkAccessFlags2, Bool32 as VkBool32, Buffer as VkBuffer,
    BufferUsageFlags as VkBufferUsageFlags, ClearColorValue as VkClearColorValue,
    CommandBuffer as VkCommandBuffer, CullModeFlags as VkCullModeFlags,
    DescriptorBufferInfo as VkDescriptorBufferInfo, Device as VkDevice, DeviceMemory as VkDeviceMemory,
    DeviceSize as VkDeviceSize, Extent2D as VkExtent2D, Extent3D as VkExtent3D, Filter as VkFilter,
    Flags as VkFlags, Format as VkFormat, FrontFace as VkFrontFace, Image as VkImage,
    ImageLayout as VkImageLayout, ImageUsageFlags as VkImageUsageFlags, ImageView as VkImageView,
    Instance as VkInstance, MemoryPropertyFlags as VkMemoryPropertyFlags,
    MemoryRequirements as VkMemoryRequirements, PhysicalDevice as VkPhysicalDevice,
    PipelineStageFlags2 as VkPipelineStageFlags2, Queue as VkQueue, Rect2D as VkRect2D, Result as VkResult,
    SamplerAddressMode as VkSamplerAddressMode,
    VertexInputAttributeDescription as VkVertexInputAttributeDescription,
    VertexInputBindingDescription as VkVertexInputBindingDescription,
};

#[expect(non_camel_case_types)]
pub type PFN_vkGetInstanceProcAddr = Option<vk::PFN_vkGetInstanceProcAddr>;
pub type VkDeviceCreateInfo = vk::DeviceCreateInfo<'static>;
pub type VkPhysicalDeviceFeatures2 = vk::PhysicalDeviceFeatures2<'static>;
pub type VkPhysicalDeviceVulkan12Features = vk::PhysicalDeviceVulkan12Features<'static>;
pub type VkPhysicalDeviceVulkan13Features = vk::PhysicalDeviceVulkan13Features<'static>;
pub type VkPhysicalDeviceRayQueryFeaturesKHR = vk::PhysicalDeviceRayQueryFeaturesKHR<'static>;
pub type VkPhysicalDeviceAccelerationStructureFeaturesKHR =
    vk::PhysicalDeviceAccelerationStructureFeaturesKHR<'static>;
