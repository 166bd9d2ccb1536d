// The C API of the Lavis renderer. C99. Licensed under MIT or Apache-2.0. The manual's page is docs/c-api.md.
// Generated from capi/src: do not edit.
//
// The types come first. The functions follow in this order: errors and the log; devices; renderers; the scene;
// settings; cameras; a picture in memory; frames, passes and views; shaders; picks; pipelines; profiling.
//
// Results   A call that refuses an argument changes nothing, and writes no output.
// Handles   They are never reused, so a stale one is an error. Destroying VK_NULL_HANDLE does nothing.
// Structs   Zero one, and set `structSize` to its sizeof, also for a call that fills it in. Later releases add members
//           at the end, whose 0 means what the struct meant without them. One with no `structSize` never changes.
// Pointers  One is null, or points to what its type and count say. Null is refused unless the comment says optional,
//           or its count is 0. Vulkan's objects, formats and masks must be valid, as Vulkan asks.
// Text      UTF-8 and null-terminated, paths too. The names of views, passes and resources are kept for good, so do
//           not make new ones in each frame.
// Two calls With a null array, a call writes the size that it needs, counting any final null. With an array of that
//           size, it fills the array. With a smaller one, it returns LAVIS_INCOMPLETE.
// Space     As in glTF: right-handed, Y up, metres and radians. A matrix is 16 floats, column-major. A quaternion is
//           x, y, z, w. As a transform or a rotation, all zeros is the identity.
// Callbacks They must return, and never throw or longjmp.
// Threads   Calls that must come one at a time may come from any thread. If two overlap, one returns LAVIS_ERROR_BUSY.

#ifndef LAVIS_H
#define LAVIS_H

#include <stddef.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

// This header's version, packed as by VK_MAKE_API_VERSION.
#define LAVIS_VERSION VK_MAKE_API_VERSION(0, 0, 1, 0)

// Errors are negative. `lavisGetLastError` says more. Later releases may add values.
typedef enum LavisResult {
    // It worked.
    LAVIS_SUCCESS = 0,
    // The answer is not known yet.
    LAVIS_NOT_READY = 1,
    // The buffer was too small, and was left as it was. The size that it needs was written.
    LAVIS_INCOMPLETE = 2,
    // A null pointer or handle, a short struct, text that is not UTF-8, or a value out of range.
    LAVIS_ERROR_INVALID_ARGUMENT = -1,
    // The handle's object is gone, is of another kind, or belongs to another renderer or frame.
    LAVIS_ERROR_STALE_HANDLE = -2,
    // Something still refers to the object.
    LAVIS_ERROR_IN_USE = -3,
    // The renderer has a frame open, or is in a call on this thread or another.
    LAVIS_ERROR_BUSY = -4,
    // Nothing has that name or index.
    LAVIS_ERROR_NOT_FOUND = -5,
    // Vulkan, or the engine's allocator, has no more memory.
    LAVIS_ERROR_OUT_OF_MEMORY = -6,
    // The device was lost. Destroy everything that was made on it.
    LAVIS_ERROR_DEVICE_LOST = -7,
    // There is no Vulkan driver, validation layer, or device that has what Lavis needs.
    LAVIS_ERROR_NO_DEVICE = -8,
    // The device or Lavis lacks something that this call needs.
    LAVIS_ERROR_UNSUPPORTED = -9,
    // Something is past one of the device's or the importer's limits.
    LAVIS_ERROR_TOO_LARGE = -10,
    // A file is missing or may not be read.
    LAVIS_ERROR_UNREADABLE_FILE = -11,
    // A file breaks its format's rules.
    LAVIS_ERROR_MALFORMED_FILE = -12,
    // A pass cannot use a resource in the way that it declared, or a frame's passes do not fit together.
    LAVIS_ERROR_INVALID_PASS = -13,
    // A Vulkan call failed in some other way.
    LAVIS_ERROR_VULKAN = -14,
    // One of the engine's callbacks did not return `LAVIS_SUCCESS`.
    LAVIS_ERROR_CALLBACK = -15,
    // A bug in Lavis. The renderer that met it can only be destroyed.
    LAVIS_ERROR_INTERNAL = -16,
    LAVIS_RESULT_MAX_ENUM = 0x7FFFFFFF
} LavisResult;

// How much a message matters.
typedef enum LavisLogLevel {
    // A message of the validation layer, on a device that Lavis created, or work that was lost.
    LAVIS_LOG_LEVEL_ERROR = 0,
    // Something was repaired or left out, as in a faulty glTF file.
    LAVIS_LOG_LEVEL_WARNING = 1,
    // Progress.
    LAVIS_LOG_LEVEL_INFO = 2,
    // Details.
    LAVIS_LOG_LEVEL_DEBUG = 3,
    // Each pass as it is recorded.
    LAVIS_LOG_LEVEL_TRACE = 4,
    LAVIS_LOG_LEVEL_MAX_ENUM = 0x7FFFFFFF
} LavisLogLevel;

// How an instance turns toward each view. One that does casts no shadow, and rays miss it.
typedef enum LavisBillboard {
    // It does not.
    LAVIS_BILLBOARD_NONE = 0,
    // Its X and Y run across and up the picture, as for a label.
    LAVIS_BILLBOARD_SCREEN = 1,
    // Its +Z turns toward the eye about the world's Y, as for a tree.
    LAVIS_BILLBOARD_UPRIGHT = 2,
    LAVIS_BILLBOARD_MAX_ENUM = 0x7FFFFFFF
} LavisBillboard;

// Whether a move is motion.
typedef enum LavisMotion {
    // It gets motion vectors, and blur.
    LAVIS_MOTION_CONTINUOUS = 0,
    // It gets none.
    LAVIS_MOTION_TELEPORT = 1,
    LAVIS_MOTION_MAX_ENUM = 0x7FFFFFFF
} LavisMotion;

// Whether an instance is outlined as selected.
typedef enum LavisHighlight {
    // It is not.
    LAVIS_HIGHLIGHT_NONE = 0,
    // Round what is in sight.
    LAVIS_HIGHLIGHT_VISIBLE = 1,
    // Also round the parts that something hides.
    LAVIS_HIGHLIGHT_THROUGH_WALLS = 2,
    LAVIS_HIGHLIGHT_MAX_ENUM = 0x7FFFFFFF
} LavisHighlight;

// The shape of a light, as in `KHR_lights_punctual`.
typedef enum LavisLightType {
    // Shines all round.
    LAVIS_LIGHT_TYPE_POINT = 0,
    // Shines in a cone.
    LAVIS_LIGHT_TYPE_SPOT = 1,
    // Parallel rays, like the sun's.
    LAVIS_LIGHT_TYPE_DIRECTIONAL = 2,
    LAVIS_LIGHT_TYPE_MAX_ENUM = 0x7FFFFFFF
} LavisLightType;

// How light is turned into color.
typedef enum LavisShadingModel {
    // Physically based, as in glTF.
    LAVIS_SHADING_MODEL_PBR = 0,
    // Flat bands of light.
    LAVIS_SHADING_MODEL_TOON = 1,
    // The base color as it is.
    LAVIS_SHADING_MODEL_UNLIT = 2,
    // Toon shading, redrawn in pen strokes or halftone dots.
    LAVIS_SHADING_MODEL_HATCHING = 3,
    // Toon shading, repainted in watercolor.
    LAVIS_SHADING_MODEL_WATERCOLOR = 4,
    LAVIS_SHADING_MODEL_MAX_ENUM = 0x7FFFFFFF
} LavisShadingModel;

// What the base color's alpha means.
typedef enum LavisAlphaMode {
    // Nothing.
    LAVIS_ALPHA_MODE_OPAQUE = 0,
    // The surface is drawn where alpha reaches `alphaCutoff`.
    LAVIS_ALPHA_MODE_MASK = 1,
    // Coverage.
    LAVIS_ALPHA_MODE_BLEND = 2,
    LAVIS_ALPHA_MODE_MAX_ENUM = 0x7FFFFFFF
} LavisAlphaMode;

// What a texture is for. Channels are as glTF and its extensions define them.
typedef enum LavisTextureSlot {
    // Color and alpha.
    LAVIS_TEXTURE_SLOT_BASE_COLOR = 0,
    // Roughness in green, metallic in blue.
    LAVIS_TEXTURE_SLOT_METALLIC_ROUGHNESS = 1,
    // A tangent-space normal. The mesh needs tangents.
    LAVIS_TEXTURE_SLOT_NORMAL = 2,
    // Ambient occlusion in red.
    LAVIS_TEXTURE_SLOT_OCCLUSION = 3,
    // Emitted color.
    LAVIS_TEXTURE_SLOT_EMISSIVE = 4,
    // The coat's strength in red.
    LAVIS_TEXTURE_SLOT_CLEARCOAT = 5,
    // The coat's roughness in green.
    LAVIS_TEXTURE_SLOT_CLEARCOAT_ROUGHNESS = 6,
    // The coat's normal.
    LAVIS_TEXTURE_SLOT_CLEARCOAT_NORMAL = 7,
    // The sheen's color.
    LAVIS_TEXTURE_SLOT_SHEEN_COLOR = 8,
    // The sheen's roughness in alpha.
    LAVIS_TEXTURE_SLOT_SHEEN_ROUGHNESS = 9,
    // The reflection's strength in alpha.
    LAVIS_TEXTURE_SLOT_SPECULAR = 10,
    // The reflection's tint.
    LAVIS_TEXTURE_SLOT_SPECULAR_COLOR = 11,
    // Transmission in red.
    LAVIS_TEXTURE_SLOT_TRANSMISSION = 12,
    // Thickness in green.
    LAVIS_TEXTURE_SLOT_THICKNESS = 13,
    // The film's strength in red.
    LAVIS_TEXTURE_SLOT_IRIDESCENCE = 14,
    // The film's thickness in green.
    LAVIS_TEXTURE_SLOT_IRIDESCENCE_THICKNESS = 15,
    // Direction in red and green, strength in blue.
    LAVIS_TEXTURE_SLOT_ANISOTROPY = 16,
    // Diffuse transmission in alpha.
    LAVIS_TEXTURE_SLOT_DIFFUSE_TRANSMISSION = 17,
    // Its color.
    LAVIS_TEXTURE_SLOT_DIFFUSE_TRANSMISSION_COLOR = 18,
    // Toon shading's fraction of the light, from an N.L of 0 on the left to 1 on the right.
    LAVIS_TEXTURE_SLOT_TOON_RAMP = 19,
    // How far water moves what is seen in it: right in red, up in green.
    LAVIS_TEXTURE_SLOT_WATER_DUDV = 20,
    LAVIS_TEXTURE_SLOT_MAX_ENUM = 0x7FFFFFFF
} LavisTextureSlot;

// How a texture is read between its mip levels.
typedef enum LavisMipmapMode {
    // The closest level.
    LAVIS_MIPMAP_MODE_NEAREST = 0,
    // A blend of two.
    LAVIS_MIPMAP_MODE_LINEAR = 1,
    // The largest alone.
    LAVIS_MIPMAP_MODE_NONE = 2,
    LAVIS_MIPMAP_MODE_MAX_ENUM = 0x7FFFFFFF
} LavisMipmapMode;

// The technique that draws an outline.
typedef enum LavisOutlineMethod {
    // As the settings say.
    LAVIS_OUTLINE_METHOD_DEFAULT = 0,
    // No outline.
    LAVIS_OUTLINE_METHOD_NONE = 1,
    // Screen-space edge detection.
    LAVIS_OUTLINE_METHOD_EDGES = 2,
    // An inverted hull.
    LAVIS_OUTLINE_METHOD_HULL = 3,
    // The same, with a thickness that is a fraction of the picture's height.
    LAVIS_OUTLINE_METHOD_SCREEN_HULL = 4,
    // The edges of its back faces.
    LAVIS_OUTLINE_METHOD_WIRE = 5,
    // The mesh is another object's hull: only its back faces are drawn, in the outline's color.
    LAVIS_OUTLINE_METHOD_HULL_MESH = 6,
    LAVIS_OUTLINE_METHOD_MAX_ENUM = 0x7FFFFFFF
} LavisOutlineMethod;

// What a list of indices or vertices makes.
typedef enum LavisTopology {
    // Three to a triangle. A mesh's are counter-clockwise from the front.
    LAVIS_TOPOLOGY_TRIANGLES = 0,
    // Two to a line.
    LAVIS_TOPOLOGY_LINES = 1,
    // One to a point.
    LAVIS_TOPOLOGY_POINTS = 2,
    LAVIS_TOPOLOGY_MAX_ENUM = 0x7FFFFFFF
} LavisTopology;

// How a texture's bytes are laid out. Color slots read the first two as sRGB, and other slots as linear.
typedef enum LavisTextureFormat {
    // Four bytes a texel.
    LAVIS_TEXTURE_FORMAT_RGBA8 = 0,
    // BC7 blocks, on a device that has `LAVIS_CAPABILITY_BC_TEXTURES_BIT`.
    LAVIS_TEXTURE_FORMAT_BC7 = 1,
    // Four linear half floats a texel.
    LAVIS_TEXTURE_FORMAT_RGBA16_FLOAT = 2,
    LAVIS_TEXTURE_FORMAT_MAX_ENUM = 0x7FFFFFFF
} LavisTextureFormat;

// A camera's projection. There is no far plane.
typedef enum LavisProjection {
    // It takes `verticalFov`. The width follows from the picture's aspect.
    LAVIS_PROJECTION_PERSPECTIVE = 0,
    // It takes `height`. The width follows from the picture's aspect.
    LAVIS_PROJECTION_ORTHOGRAPHIC = 1,
    // Any perspective frustum, such as a headset's. `sides` are at distance 1, and are stretched to fill the picture.
    LAVIS_PROJECTION_FRUSTUM = 2,
    // Parallel rays through the rectangle `sides`, which is stretched to fill the picture.
    LAVIS_PROJECTION_PARALLEL = 3,
    LAVIS_PROJECTION_MAX_ENUM = 0x7FFFFFFF
} LavisProjection;

// The places in a view where the engine can add passes, or replace Lavis's, in their order. Those up to
// `AFTER_TRANSPARENT` come in reflections and refractions too, so several times a frame.
typedef enum LavisStageFlagBits {
    // The G-buffer is filled, and nothing has read it. Passes may write it.
    LAVIS_STAGE_BEFORE_LIGHTING_BIT = 1,
    // Replaces the sun's shadow on opaque surfaces, if it sets `sunShadowMask`.
    LAVIS_STAGE_SHADOWS_BIT = 2,
    // Replaces indirect light on opaque surfaces, as far as it sets `indirectDiffuse` and `indirectSpecular`.
    LAVIS_STAGE_INDIRECT_LIGHT_BIT = 4,
    // Replaces deferred lighting. Fill `color` with exposed radiance, and an alpha of 1.
    LAVIS_STAGE_LIGHTING_BIT = 8,
    // Opaque surfaces, the sky, water and outlines are in `color`.
    LAVIS_STAGE_AFTER_OPAQUE_BIT = 16,
    // So are fog, glass, blended surfaces and particles.
    LAVIS_STAGE_AFTER_TRANSPARENT_BIT = 32,
    // Replaces TAA and FXAA. If the setting `render_scale` is below 1, the new `color` must have `outputExtent`.
    LAVIS_STAGE_ANTI_ALIASING_BIT = 64,
    // Depth of field and motion blur are done, and bloom is next.
    LAVIS_STAGE_AFTER_LENS_BIT = 128,
    // Replaces the tone curve. The new `color` holds linear values from 0 to 1.
    LAVIS_STAGE_TONE_MAPPING_BIT = 256,
    LAVIS_STAGE_FLAG_BITS_MAX_ENUM = 0x7FFFFFFF
} LavisStageFlagBits;

// What a view is drawn for.
typedef enum LavisViewKind {
    // The picture that the engine asked for.
    LAVIS_VIEW_KIND_CAMERA = 0,
    // A planar reflection, in a mirror or on water.
    LAVIS_VIEW_KIND_REFLECTION = 1,
    // What lies beyond the surface of water.
    LAVIS_VIEW_KIND_REFRACTION = 2,
    LAVIS_VIEW_KIND_MAX_ENUM = 0x7FFFFFFF
} LavisViewKind;

// What a color attachment starts as, and how fragments join it.
typedef enum LavisColorMode {
    // It keeps its contents, and fragments replace them.
    LAVIS_COLOR_MODE_REPLACE = 0,
    // Its contents are dropped, for a pass that writes every pixel.
    LAVIS_COLOR_MODE_DISCARD = 1,
    // It starts as `clearColor`.
    LAVIS_COLOR_MODE_CLEAR = 2,
    // Fragments are blended over it, with premultiplied alpha.
    LAVIS_COLOR_MODE_OVER = 3,
    // Fragments are added to it, alpha too.
    LAVIS_COLOR_MODE_ADD = 4,
    // It is multiplied by the fragments, alpha too.
    LAVIS_COLOR_MODE_MULTIPLY = 5,
    LAVIS_COLOR_MODE_MAX_ENUM = 0x7FFFFFFF
} LavisColorMode;

// How a pass uses its depth attachment. Depth is reversed: 1 is near.
typedef enum LavisDepthMode {
    // It hides what is farther, and is not written. A shader may sample it meanwhile.
    LAVIS_DEPTH_MODE_TEST = 0,
    // The nearest surface wins, and is written.
    LAVIS_DEPTH_MODE_WRITE = 1,
    // The same, from the far plane.
    LAVIS_DEPTH_MODE_CLEAR = 2,
    // It lets through only the very surface that it holds.
    LAVIS_DEPTH_MODE_EQUAL = 3,
    // It lets through only what is farther: in a full-screen pass, the pixels that hold a surface.
    LAVIS_DEPTH_MODE_BEHIND = 4,
    LAVIS_DEPTH_MODE_MAX_ENUM = 0x7FFFFFFF
} LavisDepthMode;

// What a view holds for each pixel, at its render size. The last four are made by a pass, if something reads them.
typedef enum LavisViewImageKind {
    // `D32_SFLOAT`, reversed: 1 is near, and 0 means no surface.
    LAVIS_VIEW_IMAGE_KIND_DEPTH = 0,
    // From 0 to 1, how far particles change the picture in ways that velocity does not tell. It is null except at
    // `LAVIS_STAGE_ANTI_ALIASING_BIT`, in a view that has particles.
    LAVIS_VIEW_IMAGE_KIND_REACTIVE_MASK = 1,
    // `R16G16_SFLOAT`: the pixel's uv less its uv in the last frame, without jitter.
    LAVIS_VIEW_IMAGE_KIND_VELOCITY = 2,
    // `R16G16B16A16_SFLOAT`: the G-buffer's normal, in world space. Alpha is 1 where there is a surface.
    LAVIS_VIEW_IMAGE_KIND_NORMAL = 3,
    // The same with the linear base color.
    LAVIS_VIEW_IMAGE_KIND_BASE_COLOR = 4,
    // The same with occlusion, roughness and metallic.
    LAVIS_VIEW_IMAGE_KIND_MATERIAL = 5,
    LAVIS_VIEW_IMAGE_KIND_MAX_ENUM = 0x7FFFFFFF
} LavisViewImageKind;

// How passes are timed.
typedef enum LavisTiming {
    // Not at all, unless they are counted or a profiler is active.
    LAVIS_TIMING_OFF = 0,
    // As they run, so neighbors may overlap.
    LAVIS_TIMING_OVERLAPPED = 1,
    // With full barriers round each, which is slower but blames no pass for another's work.
    LAVIS_TIMING_ISOLATED = 2,
    LAVIS_TIMING_MAX_ENUM = 0x7FFFFFFF
} LavisTiming;

// What is counted.
typedef enum LavisCounting {
    // Only what the CPU knows anyway.
    LAVIS_COUNTING_OFF = 0,
    // Each pass's triangles and invocations. The engine's passes must then begin no pipeline statistics query.
    LAVIS_COUNTING_PASSES = 1,
    // Also each view's culling, for `lavisGetFrameInspection`. This adds passes.
    LAVIS_COUNTING_ALL = 2,
    LAVIS_COUNTING_MAX_ENUM = 0x7FFFFFFF
} LavisCounting;

// How `lavisGetFrameInspection` writes.
typedef enum LavisInspectionFormat {
    // One page that needs no other file.
    LAVIS_INSPECTION_FORMAT_HTML = 0,
    // The same facts alone.
    LAVIS_INSPECTION_FORMAT_JSON = 1,
    LAVIS_INSPECTION_FORMAT_MAX_ENUM = 0x7FFFFFFF
} LavisInspectionFormat;

// The optional paths of a device.
typedef enum LavisCapabilityFlagBits {
    // One draw can span materials.
    LAVIS_CAPABILITY_BINDLESS_BIT = 1,
    // Rays use the device's acceleration structures, whose memory needs device addresses.
    LAVIS_CAPABILITY_RAY_QUERY_BIT = 2,
    // Draws are compacted.
    LAVIS_CAPABILITY_INDIRECT_COUNT_BIT = 4,
    // It takes `LAVIS_TEXTURE_FORMAT_BC7`.
    LAVIS_CAPABILITY_BC_TEXTURES_BIT = 8,
    // Reports have GPU times.
    LAVIS_CAPABILITY_TIMESTAMPS_BIT = 16,
    // Reports can count triangles and invocations.
    LAVIS_CAPABILITY_PIPELINE_STATISTICS_BIT = 32,
    LAVIS_CAPABILITY_FLAG_BITS_MAX_ENUM = 0x7FFFFFFF
} LavisCapabilityFlagBits;

// Choices about an instance.
typedef enum LavisInstanceFlagBits {
    // It is not drawn, skinned or traced, and casts no shadow.
    LAVIS_INSTANCE_HIDDEN_BIT = 1,
    // It casts no shadow.
    LAVIS_INSTANCE_NO_SHADOW_BIT = 2,
    // It is never seen, but casts shadows and blocks traced light.
    LAVIS_INSTANCE_SHADOW_ONLY_BIT = 4,
    // It gets no outline.
    LAVIS_INSTANCE_NO_OUTLINE_BIT = 8,
    // It is ground, sea or scenery, which is left out of the scene's bounds and of the view's scale.
    LAVIS_INSTANCE_BACKDROP_BIT = 16,
    LAVIS_INSTANCE_FLAG_BITS_MAX_ENUM = 0x7FFFFFFF
} LavisInstanceFlagBits;

// Choices about a light.
typedef enum LavisLightFlagBits {
    // It lights nothing and costs nothing.
    LAVIS_LIGHT_HIDDEN_BIT = 1,
    // It casts no shadow.
    LAVIS_LIGHT_NO_SHADOW_BIT = 2,
    // The `glow` effect gives it no halo.
    LAVIS_LIGHT_NO_GLOW_BIT = 4,
    LAVIS_LIGHT_FLAG_BITS_MAX_ENUM = 0x7FFFFFFF
} LavisLightFlagBits;

// Choices about a material.
typedef enum LavisMaterialFlagBits {
    // Back faces are drawn.
    LAVIS_MATERIAL_DOUBLE_SIDED_BIT = 1,
    // A flat mesh reflects the scene, as much and as sharply as its color, metal and roughness say.
    LAVIS_MATERIAL_MIRROR_BIT = 2,
    LAVIS_MATERIAL_FLAG_BITS_MAX_ENUM = 0x7FFFFFFF
} LavisMaterialFlagBits;

// Choices about a mesh.
typedef enum LavisMeshFlagBits {
    // It takes `lavisUpdateMeshVertices`. It has no levels of detail, and each instance has a copy of its vertices.
    LAVIS_MESH_DYNAMIC_BIT = 1,
    // It takes a material's vertex function, as a skinned or morphed mesh does anyway. On any other mesh, such a
    // function fails the frame.
    LAVIS_MESH_DEFORMABLE_BIT = 2,
    // Its triangles keep their order, and get no levels of detail.
    LAVIS_MESH_KEEP_ORDER_BIT = 4,
    // It gets MikkTSpace tangents from its first texture coordinates, for a normal map. Not for a dynamic mesh.
    LAVIS_MESH_GENERATE_TANGENTS_BIT = 8,
    LAVIS_MESH_FLAG_BITS_MAX_ENUM = 0x7FFFFFFF
} LavisMeshFlagBits;

// Choices about a view.
typedef enum LavisViewFlagBits {
    // This frame does not follow from the last, so its history is dropped.
    LAVIS_VIEW_CUT_BIT = 1,
    // It has no background, and is blended over what the target holds, as a first-person weapon is.
    LAVIS_VIEW_OVERLAY_BIT = 2,
    LAVIS_VIEW_FLAG_BITS_MAX_ENUM = 0x7FFFFFFF
} LavisViewFlagBits;

// Takes one message, which lasts for the call. Any thread may call it, and several at once.
typedef void (*LavisLogCallback)(void *userData, LavisLogLevel level, const char *message);

// How Lavis creates a device of its own.
typedef struct LavisHeadlessDeviceInfo {
    // The size of this struct.
    uint32_t structSize;
    // Turns on the validation layer, whose messages are logged as errors.
    VkBool32 validate;
    // A part of the device's name, or its index. Optional: by default the likely fastest.
    const char *name;
} LavisHeadlessDeviceInfo;

// A Vulkan device: the engine's, or for headless rendering one of Lavis's own.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisDevice)

// The memory that Lavis asks for. Lavis may bind several buffers, or several images, within one allocation.
typedef struct LavisAllocationInfo {
    // The size of this struct.
    uint32_t structSize;
    // What it is for.
    const char *name;
    // Its size, alignment and memory types.
    VkMemoryRequirements requirements;
    // With `HOST_VISIBLE`, which comes with `HOST_COHERENT`, it must stay mapped.
    VkMemoryPropertyFlags requiredFlags;
    // What would be faster.
    VkMemoryPropertyFlags preferredFlags;
    // Whether it is for buffers, and not for optimally tiled images, as `bufferImageGranularity` asks.
    VkBool32 isLinear;
} LavisAllocationInfo;

// A range of device memory.
typedef struct LavisAllocation {
    // The block that it lies in.
    VkDeviceMemory memory;
    // Its place there.
    VkDeviceSize offset;
    // The range's first byte, if it is mapped.
    void *mapped;
    // The engine's own, such as a `VmaAllocation`.
    void *handle;
} LavisAllocation;

// An allocator, such as VMA. Any thread may call these, and several at once; they must not call Lavis. If the device
// has ray queries on, blocks need `VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT`.
typedef struct LavisAllocatorCallbacks {
    // The size of this struct.
    uint32_t structSize;
    // Passed to each callback.
    void *userData;
    // Fills in `allocation`, which must not move until it is freed.
    VkResult (*allocateMemory)(
        void *userData,
        const LavisAllocationInfo *info,
        LavisAllocation *allocation);
    // Takes one back.
    void (*freeMemory)(void *userData, const LavisAllocation *allocation);
} LavisAllocatorCallbacks;

// The engine's device.
typedef struct LavisDeviceInfo {
    // The size of this struct.
    uint32_t structSize;
    // The loader's entry point. Lavis gets every Vulkan function through it, and links none.
    PFN_vkGetInstanceProcAddr getInstanceProcAddr;
    // Created with an `apiVersion` of 1.3 or later.
    VkInstance instance;
    // What the device was created on.
    VkPhysicalDevice physicalDevice;
    // The device.
    VkDevice device;
    // What it was created with. Lavis reads which features and extensions are on.
    const VkDeviceCreateInfo *createInfo;
    // The queue that the engine submits Lavis's frames to.
    VkQueue queue;
    // Its family, which must have graphics and compute.
    uint32_t queueFamilyIndex;
    // Whether the instance has `VK_EXT_debug_utils` on, so that objects get names and passes get labels.
    VkBool32 hasDebugUtils;
    // Optional: by default Lavis allocates blocks of its own.
    const LavisAllocatorCallbacks *allocator;
} LavisDeviceInfo;

// Bits of `LavisCapabilityFlagBits`.
typedef VkFlags LavisCapabilityFlags;

// What Lavis knows of a device.
typedef struct LavisDeviceProperties {
    // The size of this struct.
    uint32_t structSize;
    // The optional paths that are in use.
    LavisCapabilityFlags capabilities;
    // The sum of Lavis's live allocations.
    VkDeviceSize allocatedBytes;
    // As the driver gives it.
    char name[256];
} LavisDeviceProperties;

// What to create a device with. The structs come chained from `features`, so do not move or copy this one. Turn on
// the engine's own features in them, and give `&features` as the `pNext` of `VkDeviceCreateInfo`.
//
// Required are `dynamicRendering`, `synchronization2`, `maintenance4`, `multiDrawIndirect`,
// `drawIndirectFirstInstance`, `shaderClipDistance`, `depthClamp`, `independentBlend`, `fullDrawIndexUint32`, and on
// a portability device its subset. The rest are for optional paths, and may be turned off.
typedef struct LavisDeviceRequirements {
    // The size of this struct.
    uint32_t structSize;
    // The first queue family that has graphics and compute.
    uint32_t queueFamilyIndex;
    // The head of the chain.
    VkPhysicalDeviceFeatures2 features;
    // Always in the chain.
    VkPhysicalDeviceVulkan12Features vulkan12;
    // Always in the chain.
    VkPhysicalDeviceVulkan13Features vulkan13;
    // In the chain if the device has ray queries.
    VkPhysicalDeviceRayQueryFeaturesKHR rayQuery;
    // The same.
    VkPhysicalDeviceAccelerationStructureFeaturesKHR accelerationStructure;
    // Room for the chain's other structs, such as the portability subset's.
    uint64_t reserved[64];
    // How many of `extensions` are set.
    uint32_t extensionCount;
    // Device extensions. The names last for good.
    const char *extensions[32];
} LavisDeviceRequirements;

// An image with one sample and optimal tiling.
typedef struct LavisImageInfo {
    // The size of this struct.
    uint32_t structSize;
    // Its format.
    VkFormat format;
    // A depth of 0 counts as 1, and one above 1 makes a 3D image.
    VkExtent3D extent;
    // 0 counts as 1.
    uint32_t mipLevels;
    // 0 counts as 1.
    uint32_t arrayLayers;
} LavisImageInfo;

// An image of the engine's, as Lavis knows it.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisImage)

// A range of a buffer.
typedef struct LavisBufferInfo {
    // The size of this struct.
    uint32_t structSize;
    // What the buffer was created with, or those of its bits that passes need.
    VkBufferUsageFlags usage;
    // In bytes. For a uniform or storage buffer, a multiple of the device's alignment for that.
    VkDeviceSize offset;
    // In bytes, and not `VK_WHOLE_SIZE`.
    VkDeviceSize size;
} LavisBufferInfo;

// A buffer of the engine's, as Lavis knows it.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisBuffer)

// How to create a renderer.
typedef struct LavisRendererInfo {
    // The size of this struct.
    uint32_t structSize;
    // How many threads of its own load files and build pipelines. With 0, all renderers share one for each core.
    uint32_t workerCount;
    // Whether a frame draws with stand-ins while its pipelines are built. By default it waits for them, so that no
    // picture depends on timing.
    VkBool32 compilesInBackground;
} LavisRendererInfo;

// One scene, and all that draws it.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisRenderer)

// An axis-aligned box. In an empty one, `lower` is above `upper`.
typedef struct LavisBounds {
    // The least of each coordinate.
    float lower[3];
    // The greatest.
    float upper[3];
} LavisBounds;

// One copy of a prefab in the world.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisSpawn)

// One clip at one time.
typedef struct LavisTrack {
    // Which of the prefab's clips.
    uint32_t clip;
    // Where in the clip it is.
    float seconds;
    // Its share. Weights that sum to more than 1 are scaled down; with less, the pose below shows through.
    float weight;
    // Whether a time past the end holds the last pose. By default the clip repeats.
    VkBool32 isClamped;
} LavisTrack;

// How much a layer counts at a node and all below it.
typedef struct LavisNodeWeight {
    // Which node.
    uint32_t node;
    // From 0 to 1.
    float weight;
} LavisNodeWeight;

// Clips that are blended, and laid over the pose so far.
typedef struct LavisAnimationLayer {
    // From 0 to 1.
    float weight;
    // Whether each clip's difference from the rest pose is added, as for breathing or recoil.
    VkBool32 isAdditive;
    // How many tracks.
    uint32_t trackCount;
    // Each of another clip.
    const LavisTrack *tracks;
    // With 0, the layer counts everywhere.
    uint32_t maskCount;
    // Each node has the weight of the nearest listed one at or above it, or else 0.
    const LavisNodeWeight *mask;
} LavisAnimationLayer;

// Sets parts of one node's transform from its parent, after all layers. Each pointer is optional.
typedef struct LavisNodeOverride {
    // Which node.
    uint32_t node;
    // Three floats, in place of the clips'.
    const float *translation;
    // A quaternion, in place of the clips'.
    const float *rotation;
    // Three floats, in place of the clips'.
    const float *scale;
    // A quaternion that turns it further about its own axes, as a head looks aside.
    const float *extraRotation;
} LavisNodeOverride;

// A pose: the rest pose, then `tracks`, then `layers`, then `overrides`.
typedef struct LavisAnimationInfo {
    // The size of this struct.
    uint32_t structSize;
    // How many tracks.
    uint32_t trackCount;
    // Each of another clip.
    const LavisTrack *tracks;
    // How many layers.
    uint32_t layerCount;
    // Lowest first.
    const LavisAnimationLayer *layers;
    // How many overrides.
    uint32_t overrideCount;
    // Each of another node.
    const LavisNodeOverride *overrides;
} LavisAnimationInfo;

// Bits of `LavisInstanceFlagBits`.
typedef VkFlags LavisInstanceFlags;

// Vertices and indices, which instances share.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisMesh)

// A surface, which instances share.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisMaterial)

// A mesh placed in the world with a material.
typedef struct LavisInstanceInfo {
    // The size of this struct.
    uint32_t structSize;
    // Its choices.
    LavisInstanceFlags flags;
    // Its shape.
    LavisMesh mesh;
    // Its surface.
    LavisMaterial material;
    // From the mesh's space to the world's.
    float transform[16];
    // A bit for each layer that it lies in. With 0, the first.
    uint32_t layerMask;
    // Whether it turns toward each view.
    LavisBillboard billboard;
} LavisInstanceInfo;

// A mesh placed in the world with a material. It has nothing to do with a `VkInstance`.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisInstance)

// How an instance differs from others of its material. They still share their draws.
typedef struct LavisAppearance {
    // The size of this struct.
    uint32_t structSize;
    // Its selection outline.
    LavisHighlight highlight;
    // Four floats, which multiply the base color. Optional.
    const float *tint;
    // The outline's linear color, from 0 to 1.
    float highlightColor[3];
    // A material's shader reads them as `custom.instance_parameters`.
    float parameters[4];
} LavisAppearance;

// Bits of `LavisLightFlagBits`.
typedef VkFlags LavisLightFlags;

// A light with no area.
typedef struct LavisLightInfo {
    // The size of this struct.
    uint32_t structSize;
    // Its choices.
    LavisLightFlags flags;
    // Its shape.
    LavisLightType lightType;
    // Linear. It multiplies the intensity.
    float color[3];
    // Lux for a directional light, candela for the others.
    float intensity;
    // Where a point or spot light stands.
    float position[3];
    // The way that a directional or spot light's rays travel.
    float direction[3];
    // The distance at which a point or spot light has faded out. With 0 it is shaded at every pixel.
    float range;
    // The angle from a spot light's axis at which it starts to fade, in radians.
    float innerConeAngle;
    // That at which it ends.
    float outerConeAngle;
    // It lights only instances and views in one of these layers. With 0, all.
    uint32_t layerMask;
} LavisLightInfo;

// A directional, point or spot light.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisLight)

// Bits of `LavisMaterialFlagBits`.
typedef VkFlags LavisMaterialFlags;

// A surface. Each factor multiplies its texture, and colors are linear.
typedef struct LavisMaterialInfo {
    // The size of this struct.
    uint32_t structSize;
    // Its choices.
    LavisMaterialFlags flags;
    // For reports. Optional: null keeps the name, and `lavisGetMaterial` gives null.
    const char *name;
    // Its shading.
    LavisShadingModel shadingModel;
    // Color and alpha.
    float baseColor[4];
    // 1 is bare metal.
    float metallic;
    // 0 is polished.
    float roughness;
    // Emitted radiance.
    float emissive[3];
    // What alpha means.
    LavisAlphaMode alphaMode;
    // For `LAVIS_ALPHA_MODE_MASK`.
    float alphaCutoff;
} LavisMaterialInfo;

// The factors of glTF's material extensions, and the others whose default is not 0. Start from
// `lavisGetMaterialFactors`. The defaults change nothing and cost nothing.
typedef struct LavisMaterialFactors {
    // The size of this struct.
    uint32_t structSize;
    // Scales the normal map's slopes.
    float normalScale;
    // How much of the occlusion map applies.
    float occlusionStrength;
    // Scales the halo that the `glow` effect gives its emitted light.
    float glow;
    // The index of refraction.
    float ior;
    // Scales a non-metal's reflection.
    float specular;
    // Tints a non-metal's F0.
    float specularColor[3];
    // The strength of a clear coat.
    float clearcoat;
    // The coat's roughness.
    float clearcoatRoughness;
    // Scales the slopes of the coat's normal map.
    float clearcoatNormalScale;
    // The color of the sheen layer, as of cloth.
    float sheenColor[3];
    // The sheen's roughness.
    float sheenRoughness;
    // The fraction of light that passes through.
    float transmission;
    // The depth of the volume behind the surface, in the mesh's units; 0 is a thin wall.
    float thickness;
    // What white light becomes after the attenuation distance.
    float attenuationColor[3];
    // In world units. With 0 nothing is attenuated.
    float attenuationDistance;
    // 20 over the Abbe number.
    float dispersion;
    // The strength of a thin film.
    float iridescence;
    // The film's index of refraction.
    float iridescenceIor;
    // The film's least and greatest thickness, in nanometres.
    float iridescenceThickness[2];
    // How far highlights stretch.
    float anisotropy;
    // The angle of that stretch from the tangent, in radians.
    float anisotropyRotation;
    // The fraction of the matte light that leaves by the far side, as through a leaf.
    float diffuseTransmission;
    // That light's color.
    float diffuseTransmissionColor[3];
} LavisMaterialFactors;

// A 2D image, which materials share.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisTexture)

// How a texture is read.
typedef struct LavisSamplerInfo {
    // The size of this struct.
    uint32_t structSize;
    // Nearest or linear.
    VkFilter magFilter;
    // Nearest or linear.
    VkFilter minFilter;
    // Between mip levels.
    LavisMipmapMode mipmapMode;
    // Repeat, mirrored repeat, or clamp to edge.
    VkSamplerAddressMode addressModeU;
    // The same.
    VkSamplerAddressMode addressModeV;
} LavisSamplerInfo;

// A texture as a material uses it.
typedef struct LavisMaterialTextureInfo {
    // The size of this struct.
    uint32_t structSize;
    // Which of the mesh's sets of texture coordinates it reads: 0 or 1.
    uint32_t texCoord;
    // The texture.
    LavisTexture texture;
    // Optional: by default trilinear and repeating.
    const LavisSamplerInfo *sampler;
    // Six floats that transform the coordinates: two columns, and the offset. Optional.
    const float *transform;
} LavisMaterialTextureInfo;

// A material's own toon shading. Each pointer is optional, and by default follows the settings.
typedef struct LavisToonInfo {
    // The size of this struct.
    uint32_t structSize;
    // At most 8. With 0 the bands follow the settings.
    uint32_t bandCount;
    // Two floats a band: N.L, and the fraction of the light from there upward.
    const float *bands;
    // The width of each step, in N.L.
    const float *softness;
    // Three floats, which multiply the base color in the shade.
    const float *shadeColor;
    // Three floats: the rim's color times its strength.
    const float *rimColor;
    // The N.V below which the rim shows.
    const float *rimWidth;
    // The width of the rim's edge, in N.V.
    const float *rimSoftness;
    // The highlight's strength.
    const float *specular;
    // The highlight's radius, in radians of the normal.
    const float *specularSize;
    // At 0 the rim follows the light; at 1 it shines by itself.
    float rimGlow;
    // Paints the shade color as it is, in place of the base color.
    VkBool32 isShadeFlat;
} LavisToonInfo;

// A material's own outline. Each pointer is optional, and by default follows the settings.
typedef struct LavisOutlineInfo {
    // The size of this struct.
    uint32_t structSize;
    // The technique.
    LavisOutlineMethod method;
    // Four floats: linear color and opacity.
    const float *color;
    // How far that is multiplied by the surface's color.
    const float *tint;
    // In pixels, up to 16, for edges and wire.
    const float *width;
    // In world units, for a hull.
    const float *thickness;
} LavisOutlineInfo;

// Water. Each pointer is optional, and by default follows the setting of its name. Lengths are in world units.
typedef struct LavisWaterInfo {
    // The size of this struct.
    uint32_t structSize;
    // Three floats: the color of deep water.
    const float *color;
    // Three floats: what a white bed looks like at the depth `clarity`.
    const float *tint;
    // That depth.
    const float *clarity;
    // Scales the normal map's slopes.
    const float *waves;
    // The side of one tile of the maps.
    const float *waveSize;
    // Two floats: how far the maps move in a second.
    const float *flow;
    // How far the DUDV map moves what is seen.
    const float *distortion;
    // At 0 it reflects as real water does, and at 1 as a mirror.
    const float *reflectance;
    // Scales the lights' highlights.
    const float *glitter;
    // How far foam reaches from the shore.
    const float *foam;
} LavisWaterInfo;

// A material's own vertex and surface functions.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisMaterialShader)

// A material's own functions, and what they are given.
typedef struct LavisMaterialShaderInfo {
    // The size of this struct.
    uint32_t structSize;
    // The functions.
    LavisMaterialShader shader;
    // GLSL's `custom.parameters`, four `vec4`.
    float parameters[16];
    // The farthest that a vertex is moved, in the mesh's units. Culling and shadows allow for it.
    float maxDisplacement;
    // Whether `custom.seconds` is the frame's time, and not 0.
    VkBool32 isAnimated;
} LavisMaterialShaderInfo;

// Bits of `LavisMeshFlagBits`.
typedef VkFlags LavisMeshFlags;

// One value for each vertex. Attributes may be interleaved.
typedef struct LavisAttribute {
    // The first vertex's value, or null if there are none.
    const void *data;
    // The bytes from one value to the next. With 0 there are no gaps.
    uint32_t stride;
} LavisAttribute;

// The attributes that can be morphed and updated.
typedef struct LavisVertices {
    // Three floats.
    LavisAttribute positions;
    // Three floats. Without them, triangles are flat.
    LavisAttribute normals;
    // Four floats, the last being the handedness; in a morph target, three.
    LavisAttribute tangents;
    // Two sets of two floats.
    LavisAttribute texCoords[2];
    // Four linear floats, which multiply the base color.
    LavisAttribute colors;
} LavisVertices;

// A mesh. Of its attributes only the positions are required.
typedef struct LavisMeshInfo {
    // The size of this struct.
    uint32_t structSize;
    // Its choices.
    LavisMeshFlags flags;
    // For reports. Optional.
    const char *name;
    // What the indices list.
    LavisTopology topology;
    // How many vertices.
    uint32_t vertexCount;
    // Their attributes.
    LavisVertices vertices;
    // For skinning, two sets of four `uint16_t` joints.
    LavisAttribute joints[2];
    // Four floats for each set of joints.
    LavisAttribute weights[2];
    // With 0, the vertices are taken in order.
    uint32_t indexCount;
    // The bytes in one index: 2 or 4.
    uint32_t indexSize;
    // The indices.
    const void *indices;
    // How many morph targets.
    uint32_t morphTargetCount;
    // What each adds to the vertices.
    const LavisVertices *morphTargets;
} LavisMeshInfo;

// A .gltf, .glb or .vrm file.
typedef struct LavisPrefabInfo {
    // The size of this struct.
    uint32_t structSize;
    // Textures with a longer side are scaled down. With 0, the device's limit.
    uint32_t maxTextureSize;
    // The file. With `data` it is optional and is not read, but the file's uris are looked up beside it.
    const char *path;
    // The bytes at `data`.
    size_t size;
    // The file's contents. Optional. With these and no `path`, no file is opened.
    const void *data;
    // The name or index of a scene. Optional: by default the file's own choice.
    const char *scene;
    // The name or index of a `KHR_materials_variants` variant. Optional.
    const char *variant;
} LavisPrefabInfo;

// A glTF model that can be spawned any number of times.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisPrefab)

// What a prefab holds.
typedef struct LavisPrefabProperties {
    // The size of this struct.
    uint32_t structSize;
    // Its nodes and joints, numbered with parents first, which may not be the file's order.
    uint32_t nodeCount;
    // Its animation clips, in the file's order.
    uint32_t clipCount;
    // In the rest pose.
    LavisBounds bounds;
} LavisPrefabProperties;

// A 2D image with its top row first.
typedef struct LavisTextureInfo {
    // The size of this struct.
    uint32_t structSize;
    // The layout of `data`.
    LavisTextureFormat format;
    // For debuggers. Optional.
    const char *name;
    // Of the largest level.
    VkExtent2D extent;
    // How many levels `data` holds. 0 counts as 1. From one uncompressed level the rest are made.
    uint32_t mipLevels;
    // The bytes in all of them.
    size_t size;
    // The levels end to end, largest first, with no gaps between rows.
    const void *data;
} LavisTextureInfo;

// A PNG, JPEG, WebP, TGA, KTX2, Radiance or OpenEXR file, or a color lookup table whose path ends in .cube.
typedef struct LavisTextureFileInfo {
    // The size of this struct.
    uint32_t structSize;
    // A picture with a longer side is scaled down. With 0, the device's limit.
    uint32_t maxTextureSize;
    // The file. With `data` it is optional, and is not read.
    const char *path;
    // The bytes at `data`.
    size_t size;
    // The file's contents. Optional.
    const void *data;
} LavisTextureFileInfo;

// A value for every setting.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisSettings)

// A point of view. It looks along its own -Z, with +Y up.
typedef struct LavisCamera {
    // The size of this struct.
    uint32_t structSize;
    // Where it stands.
    float position[3];
    // A quaternion.
    float rotation[4];
    // Which of the next three members counts.
    LavisProjection projection;
    // In radians. 0 is 45 degrees.
    float verticalFov;
    // In world units.
    float height;
    // Left, bottom, right and top.
    float sides[4];
    // With 0 it follows what the camera sees.
    float nearPlane;
} LavisCamera;

// When a frame is. Lavis reads no clock to draw.
typedef struct LavisFrameInfo {
    // The size of this struct.
    uint32_t structSize;
    // The seconds since the frame before.
    float deltaSeconds;
    // Since any start that the engine likes.
    double seconds;
    // The frame's number, which seeds noise.
    uint64_t number;
    // Whether its report gets all that `lavisGetFrameInspection` needs, which is slow.
    VkBool32 isInspected;
} LavisFrameInfo;

// Bits of `LavisViewFlagBits`.
typedef VkFlags LavisViewFlags;

// An image in one frame's render graph.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisGraphImage)

// Bits of `LavisStageFlagBits`.
typedef VkFlags LavisStageFlags;

// A frame whose render graph is being declared.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisFrame)

// What Lavis's GLSL includes read of one view in one frame: its camera, G-buffer, lights and shadows.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisViewInputs)

// A camera's matrices in one frame.
typedef struct LavisViewMatrices {
    // From world space to the view's.
    float viewFromWorld[16];
    // From the view's space to Vulkan's clip space, with reversed depth.
    float clipFromView[16];
    // The shift of the picture, which spans -1 to 1, that `clipFromView` holds.
    float jitter[2];
} LavisViewMatrices;

// What the engine's passes can know of a view.
typedef struct LavisViewState {
    // The size of this struct.
    uint32_t structSize;
    // What it is drawn for.
    LavisViewKind kind;
    // For `LavisShaderBindings` and `lavisGetViewImage`.
    LavisViewInputs inputs;
    // The size of its G-buffer and scene color.
    VkExtent2D renderExtent;
    // The size of the viewport.
    VkExtent2D outputExtent;
    // What radiance is multiplied by before it is stored.
    float exposure;
    // This frame's.
    LavisViewMatrices matrices;
    // The last frame's, without jitter.
    LavisViewMatrices previousMatrices;
    // Whether the frame does not follow from the last, so that an upscaler must reset its history.
    VkBool32 isCut;
    // Whether drawing the same frame again would improve nothing. Only `lavisDrawView` sets it. Of a pipeline that is
    // left to the background it learns one frame late.
    VkBool32 isSettled;
    // How far the picture has come toward that, from 0 to 1.
    float progress;
} LavisViewState;

// What a stage is given, and what it hands back.
typedef struct LavisStageInfo {
    // The size of this struct.
    uint32_t structSize;
    // Which stage.
    LavisStageFlagBits stage;
    // Which view.
    const LavisViewState *view;
    // From `LIGHTING` on, the scene color: `R16G16B16A16_SFLOAT`, exposed, and premultiplied by the coverage in alpha.
    // Draw into it, or set this to an image like it.
    LavisGraphImage color;
    // For `SHADOWS` to set: an image of `renderExtent` whose first channel is 0 in shadow and 1 in light.
    LavisGraphImage sunShadowMask;
    // For `INDIRECT_LIGHT` to set: the exposed radiance that a white matte surface would have.
    LavisGraphImage indirectDiffuse;
    // The same for what the glossy lobe gathers, before Fresnel.
    LavisGraphImage indirectSpecular;
} LavisStageInfo;

// Adds passes to `frame` at a stage. It runs within `lavisDrawView` or `lavisRenderToMemory`, on that thread, and
// must not throw. Any result but `LAVIS_SUCCESS` fails the frame.
typedef LavisResult (*LavisStageCallback)(void *userData, LavisFrame frame, LavisStageInfo *info);

// A camera, and the image that it draws into.
typedef struct LavisViewInfo {
    // The size of this struct.
    uint32_t structSize;
    // Its choices.
    LavisViewFlags flags;
    // Its history is kept under this, and no two views of a frame may share it. Optional: by default `main`.
    const char *name;
    // Where it looks from.
    const LavisCamera *camera;
    // Optional: by default the defaults.
    LavisSettings settings;
    // A color attachment. A float format gets linear radiance; any other gets the finished picture in sRGB.
    LavisGraphImage target;
    // The part of the target that it fills. If all is 0, the whole.
    VkRect2D viewport;
    // It shows the instances and lights in these layers. With 0, all.
    uint32_t layerMask;
    // The layers that cast its shadows, bounce its light and show in its reflections. With 0, the same.
    uint32_t shadowLayerMask;
    // The stages at which `stageCallback` is called.
    LavisStageFlags stages;
    // Adds the engine's passes. Optional if there are no `stages`.
    LavisStageCallback stageCallback;
    // Passed to it.
    void *userData;
} LavisViewInfo;

// A picture to draw into memory.
typedef struct LavisMemoryTargetInfo {
    // The size of this struct.
    uint32_t structSize;
    // In pixels.
    VkExtent2D extent;
    // `VK_FORMAT_R8G8B8A8_SRGB`, the default, for the finished picture; or `VK_FORMAT_R32G32B32A32_SFLOAT` for exposed
    // radiance. Alpha is straight.
    VkFormat format;
    // Whether it follows from the last picture, so that what has moved since has motion. By default it is a cut.
    VkBool32 followsLast;
    // The bytes at `pixels`, which must be enough.
    size_t size;
    // Gets the rows end to end, top row first.
    void *pixels;
} LavisMemoryTargetInfo;

// A frame that has been recorded, and whose resources Lavis holds.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisTicket)

// The shaders of one pass.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisShader)

// A buffer in one frame's render graph.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisGraphBuffer)

// What one of the engine's own descriptors points to. Its barriers follow from how the shader declares it.
typedef struct LavisDescriptor {
    // Set 2 is always the engine's. So is set 0, in a shader that includes no more than `lib/view.glsl`.
    uint32_t set;
    // In set 2, up to 27.
    uint32_t binding;
    // For a texture or a storage image.
    LavisGraphImage image;
    // For a uniform or storage buffer.
    LavisGraphBuffer buffer;
} LavisDescriptor;

// The value of a specialization constant.
typedef struct LavisConstant {
    // Up to 7; or up to 19, in a shader that includes no more than `lib/view.glsl`.
    uint32_t id;
    // Its 32 bits.
    uint32_t value;
} LavisConstant;

// A shader, and all that it is given. Samplers are Lavis's: those of `lib/samplers.glsl`, at bindings 28 to 31 of
// set 2.
typedef struct LavisShaderBindings {
    // The size of this struct.
    uint32_t structSize;
    // The shader.
    LavisShader shader;
    // Binds what Lavis's includes read. Optional, for a shader that has none.
    LavisViewInputs inputs;
    // How many descriptors.
    uint32_t descriptorCount;
    // The engine's own. Those that the shader lacks are ignored.
    const LavisDescriptor *descriptors;
    // How many constants.
    uint32_t constantCount;
    // The others keep the values that the shader gives them.
    const LavisConstant *constants;
    // In bytes, up to 128. The rest are 0.
    uint32_t pushConstantSize;
    // For every stage.
    const void *pushConstants;
} LavisShaderBindings;

// A pass that runs a compute shader.
typedef struct LavisComputePassInfo {
    // The size of this struct.
    uint32_t structSize;
    // As `vkCmdDispatch` takes them, except that 0 counts as 1 in Y and Z.
    uint32_t groupCount[3];
    // For reports, debuggers and Tracy.
    const char *name;
    // The shader, and what it is given.
    const LavisShaderBindings *bindings;
} LavisComputePassInfo;

// One color attachment.
typedef struct LavisColorAttachment {
    // Its first mip level and layer are drawn into.
    LavisGraphImage image;
    // Its load and blend.
    LavisColorMode mode;
    // For `LAVIS_COLOR_MODE_CLEAR`.
    VkClearColorValue clearColor;
} LavisColorAttachment;

// One way of using a resource, as one side of a barrier states it.
typedef struct LavisAccess {
    // The pipeline stages.
    VkPipelineStageFlags2 stageMask;
    // What they do to it.
    VkAccessFlags2 accessMask;
    // Buffers ignore it.
    VkImageLayout layout;
} LavisAccess;

// One way in which a pass's own commands use a buffer.
typedef struct LavisBufferUse {
    // The buffer.
    LavisGraphBuffer buffer;
    // How.
    LavisAccess access;
} LavisBufferUse;

// A pass that is being recorded.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisPass)

// Records a pass's commands, after its barriers. It runs within `lavisRecordFrame` or `lavisRenderToMemory`, on that
// thread, unless the pass is culled. It must not throw. Any result but `LAVIS_SUCCESS` fails the frame.
typedef LavisResult (*LavisRecordCallback)(void *userData, LavisPass pass, VkCommandBuffer commandBuffer);

// A pass that draws with one pipeline, which Lavis builds. With no vertex shader it covers its attachments, at the
// far plane's depth, and gives the fragment shader a `vec2` uv at location 0. It then ignores `topology` and
// `cullMode`.
typedef struct LavisGraphicsPassInfo {
    // The size of this struct.
    uint32_t structSize;
    // In place of attachments, the G-buffer of `bindings->inputs`, for `lib/gbuffer_write.glsl`. If the shader also
    // reads the G-buffer, it gets a copy.
    VkBool32 writesGbuffer;
    // For reports, debuggers and Tracy.
    const char *name;
    // The shaders, and what they are given.
    const LavisShaderBindings *bindings;
    // At most 4.
    uint32_t colorAttachmentCount;
    // All attachments have one size.
    const LavisColorAttachment *colorAttachments;
    // Optional.
    LavisGraphImage depthAttachment;
    // How that is used.
    LavisDepthMode depthMode;
    // What the vertices list.
    LavisTopology topology;
    // Which faces are dropped.
    VkCullModeFlags cullMode;
    // Which winding is the front.
    VkFrontFace frontFace;
    // How many vertex buffer bindings.
    uint32_t vertexBindingCount;
    // As in a pipeline.
    const VkVertexInputBindingDescription *vertexBindings;
    // How many vertex attributes.
    uint32_t vertexAttributeCount;
    // As in a pipeline.
    const VkVertexInputAttributeDescription *vertexAttributes;
    // How many buffer uses.
    uint32_t bufferUseCount;
    // The graph's buffers that `record` binds as vertices, indices or indirect commands.
    const LavisBufferUse *bufferUses;
    // Without `record`, how many vertices a vertex shader is run for.
    uint32_t vertexCount;
    // And how many instances. 0 counts as 1.
    uint32_t instanceCount;
    // Binds vertex buffers and draws. Rendering has begun, and the pipeline, its sets, the viewport and the scissor
    // are set. Optional, unless there are vertex attributes.
    LavisRecordCallback record;
    // Passed to it.
    void *userData;
} LavisGraphicsPassInfo;

// One way in which a pass's own commands use an image. Unless that is imported, its usage follows from the layout,
// which must be `GENERAL` for a storage image, or the `_OPTIMAL` one of `SHADER_READ_ONLY`, `COLOR_ATTACHMENT`,
// `DEPTH_STENCIL_ATTACHMENT`, `DEPTH_STENCIL_READ_ONLY`, `TRANSFER_SRC` or `TRANSFER_DST`.
typedef struct LavisImageUse {
    // The image.
    LavisGraphImage image;
    // How. If it only writes, the earlier contents are dropped.
    LavisAccess access;
} LavisImageUse;

// A pass that records whatever it likes outside rendering, with the engine's own pipelines.
typedef struct LavisCustomPassInfo {
    // The size of this struct.
    uint32_t structSize;
    // For reports, debuggers and Tracy.
    const char *name;
    // How many image uses.
    uint32_t imageUseCount;
    // Each image is in its layout when `record` runs, and must be left in it.
    const LavisImageUse *imageUses;
    // How many buffer uses.
    uint32_t bufferUseCount;
    // The buffers.
    const LavisBufferUse *bufferUses;
    // Records it.
    LavisRecordCallback record;
    // Passed to that.
    void *userData;
} LavisCustomPassInfo;

// One module of SPIR-V, whose entry point is `main`.
typedef struct LavisSpirv {
    // In bytes.
    size_t size;
    // Null if there is no such stage.
    const void *code;
} LavisSpirv;

// A compute shader; or a fragment shader, a vertex shader or both.
typedef struct LavisShaderInfo {
    // The size of this struct.
    uint32_t structSize;
    // For messages and debuggers.
    const char *name;
    // Without it, the fragment shader covers its attachments.
    LavisSpirv vertex;
    // Without it, only depth is drawn.
    LavisSpirv fragment;
    // Not with the other two.
    LavisSpirv compute;
} LavisShaderInfo;

// The question of what lies under one pixel.
VK_DEFINE_NON_DISPATCHABLE_HANDLE(LavisPick)

// The nearest surface under a pixel. Glass and blended surfaces count, and water does not.
typedef struct LavisHit {
    // The size of this struct.
    uint32_t structSize;
    // Null if nothing is there, or if it has been destroyed since.
    LavisInstance instance;
    // The copy of a prefab that the instance is a part of, or null.
    LavisSpawn spawn;
    // In the world.
    float position[3];
    // The vertices' normal there, on the side that is seen.
    float normal[3];
} LavisHit;

// Room for a profiler to note what it needs to end a zone, such as a `TracyCZoneCtx`.
typedef struct LavisZoneState {
    // They start as 0.
    uint64_t words[4];
} LavisZoneState;

// When the device ran one pass.
typedef struct LavisGpuZone {
    // The pass's name.
    const char *name;
    // Its view, such as `main/reflection 0`.
    const char *view;
    // In nanoseconds of the device's clock.
    uint64_t begin;
    // The same.
    uint64_t end;
} LavisGpuZone;

// When the device ran the passes of one frame.
typedef struct LavisGpuFrame {
    // The size of this struct.
    uint32_t structSize;
    // The device.
    VkDevice device;
    // Its name.
    const char *deviceName;
    // Its clock now, in nanoseconds. Without `VK_EXT_calibrated_timestamps`, the end of the last zone.
    uint64_t now;
    // The nanoseconds in a tick of that clock. MoltenVK changes it, and then the clock jumps.
    float timestampPeriod;
    // How many zones.
    uint32_t zoneCount;
    // In the order that they ran.
    const LavisGpuZone *zones;
} LavisGpuFrame;

// A profiler. `lavis_tracy.hpp` has one for Tracy. Any thread may call these, and several at once. What they are
// given lasts for the call.
typedef struct LavisProfilerCallbacks {
    // The size of this struct.
    uint32_t structSize;
    // Passed to each callback.
    void *userData;
    // Whether zones are wanted now. While they are, passes are timed. Optional: by default they always are.
    VkBool32 (*isActive)(void *userData);
    // Begins a CPU zone. Optional, together with `endZone`.
    void (*beginZone)(void *userData, const char *name, const char *file, uint32_t line, LavisZoneState *state);
    // Ends the innermost zone of the thread.
    void (*endZone)(void *userData, const LavisZoneState *state);
    // Takes a frame's GPU zones, as its ticket is finished. Optional.
    void (*gpuFrame)(void *userData, const LavisGpuFrame *frame);
} LavisProfilerCallbacks;

// What a frame cost.
typedef struct LavisFrameReport {
    // The size of this struct.
    uint32_t structSize;
    // How many passes `lavisGetPassReport` has: none unless they were timed or counted.
    uint32_t passCount;
    // Draw commands, but for those of the engine's callbacks. An indirect one can draw many meshes.
    uint32_t drawCalls;
    // How many pipelines it waited for. Each is a hitch.
    uint32_t pipelinesBuilt;
    // Rays of real-time light.
    uint64_t rays;
    // The scene's edits, and the passes' own data.
    uint64_t uploadedBytes;
    // Transient images and buffers, after aliasing.
    uint64_t transientBytes;
} LavisFrameReport;

// What one pass cost.
typedef struct LavisPassReport {
    // The size of this struct.
    uint32_t structSize;
    // Its draw commands.
    uint32_t drawCalls;
    // Its name.
    const char *name;
    // The view that it drew for, such as `main` or `main/reflection 0`.
    const char *view;
    // The time spent recording it.
    double cpuMilliseconds;
    // The device's time; negative if the queue has no timestamps.
    double gpuMilliseconds;
    // The size of its attachments.
    uint64_t attachmentBytes;
    // The size of the other images that it declared.
    uint64_t imageBytes;
    // This and the next three are 0 unless it was counted, on a device that has pipeline statistics.
    uint64_t triangles;
    // Of the vertex shader.
    uint64_t vertexInvocations;
    // Of the fragment shader.
    uint64_t fragmentInvocations;
    // Of the compute shader.
    uint64_t computeInvocations;
} LavisPassReport;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Says why the last call on this thread that returned an error did so. It is empty if none has, and never null.
//
// Ownership: the text is Lavis's, and lasts until another call on this thread fails.
// Threads: any; each has its own message.
const char *lavisGetLastError(void);

// The version of the library, to compare with the header's `LAVIS_VERSION`.
//
// Ownership: none.
// Threads: any.
uint32_t lavisGetVersion(void);

// Sends the process's messages of `level` and those that matter more to `callback`. With null, as at the start,
// they are dropped.
//
// Ownership: it keeps `userData` until the next call, which waits for the old callback to return.
// Threads: any, but not from the callback.
LavisResult lavisSetLogCallback(LavisLogLevel level, LavisLogCallback callback, void *userData);

// Loads Vulkan and creates an instance and a device, for `lavisRenderToMemory`. `info` is optional.
//
// Ownership: the caller ends it with `lavisDestroyDevice`. It keeps no pointer.
// Threads: any.
LavisResult lavisCreateHeadlessDevice(const LavisHeadlessDeviceInfo *info, LavisDevice *device);

// Makes the engine's device known to Lavis. It must have what `lavisGetDeviceRequirements` calls required.
//
// Ownership: the Vulkan objects stay the engine's. They and the allocator's `userData` must last until
// `lavisDestroyDevice`. It keeps no other pointer.
// Threads: any.
LavisResult lavisBorrowDevice(const LavisDeviceInfo *info, LavisDevice *device);

// Frees what Lavis holds on a device. It returns `LAVIS_ERROR_IN_USE` while a renderer, image or buffer is left.
//
// Ownership: it destroys a headless device's Vulkan objects, and none of the engine's.
// Threads: any, while no other call has this device.
LavisResult lavisDestroyDevice(LavisDevice device);

// Tells a device's name, optional paths and memory.
//
// Ownership: it keeps no pointer.
// Threads: any.
LavisResult lavisGetDeviceProperties(LavisDevice device, LavisDeviceProperties *properties);

// Tells what to turn on for Lavis, or returns `LAVIS_ERROR_NO_DEVICE` with what this device lacks.
//
// Ownership: it keeps no pointer.
// Threads: any.
LavisResult lavisGetDeviceRequirements(
    PFN_vkGetInstanceProcAddr getInstanceProcAddr,
    VkInstance instance,
    VkPhysicalDevice physicalDevice,
    LavisDeviceRequirements *requirements);

// Makes an image of the engine's known to Lavis, such as one of a swapchain. Do so once, and not in each frame:
// Lavis keeps its views of it. `usage` is what it was created with.
//
// Ownership: the `VkImage` stays the engine's, and must last until `lavisReleaseImage` and the end of the frames
// that use it.
// Threads: any.
LavisResult lavisBorrowImage(
    LavisDevice device,
    VkImage vulkanImage,
    VkImageUsageFlags usage,
    const LavisImageInfo *info,
    LavisImage *image);

// Forgets an image.
//
// Ownership: Lavis's views of it are destroyed once no frame or texture uses them. The `VkImage` is not.
// Threads: any.
LavisResult lavisReleaseImage(LavisImage image);

// Makes a range of a buffer of the engine's known to Lavis, for the engine's passes to use. Ranges that one frame
// imports must not overlap, since no barrier would come between their uses.
//
// Ownership: the `VkBuffer` stays the engine's, and must last until `lavisReleaseBuffer` and the end of the frames
// that use it.
// Threads: any.
LavisResult lavisBorrowBuffer(
    LavisDevice device,
    VkBuffer vulkanBuffer,
    const LavisBufferInfo *info,
    LavisBuffer *buffer);

// Forgets a buffer.
//
// Ownership: the `VkBuffer` is not destroyed.
// Threads: any.
LavisResult lavisReleaseBuffer(LavisBuffer buffer);

// Creates a renderer with an empty scene. `info` is optional.
//
// Ownership: the caller ends it with `lavisDestroyRenderer`. It keeps no pointer.
// Threads: any.
LavisResult lavisCreateRenderer(LavisDevice device, const LavisRendererInfo *info, LavisRenderer *renderer);

// Destroys a renderer, and discards any open frame. Finish or abandon its tickets first; otherwise it calls
// `vkQueueWaitIdle`, and no other thread may use the queue meanwhile.
//
// Ownership: all in its scene goes with it.
// Threads: any. It returns `LAVIS_ERROR_BUSY` while another call has this renderer, even one that only loads.
LavisResult lavisDestroyRenderer(LavisRenderer renderer);

// Gives the box round all instances but backdrops, in their poses. It takes time linear in their number.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetSceneBounds(LavisRenderer renderer, LavisBounds *bounds);

// Poses a spawn: its nodes, skins, morph weights, and whatever else its clips drive.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisAnimateSpawn(LavisRenderer renderer, LavisSpawn spawn, const LavisAnimationInfo *info);

// Places a mesh in the world.
//
// Ownership: the caller ends it with `lavisDestroyInstance`. It keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisCreateInstance(
    LavisRenderer renderer,
    const LavisInstanceInfo *info,
    LavisInstance *instance);

// Reads an instance, which may be a part of a spawn.
//
// Ownership: the mesh and the material stay their owner's, which may be a prefab.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetInstance(LavisRenderer renderer, LavisInstance instance, LavisInstanceInfo *info);

// Changes an instance. Its pose and its appearance stay.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetInstance(LavisRenderer renderer, LavisInstance instance, const LavisInstanceInfo *info);

// Moves `count` instances, or none if any is refused. `transforms` has 16 floats for each.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetInstanceTransforms(
    LavisRenderer renderer,
    uint32_t count,
    const LavisInstance *instances,
    const float *transforms,
    LavisMotion motion);

// Skins and morphs an instance. `joints` has 16 floats for each joint, from the mesh's space at rest to its space in
// this pose, and `weights` one for each morph target. Missing ones change nothing.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetInstancePose(
    LavisRenderer renderer,
    LavisInstance instance,
    uint32_t jointCount,
    const float *joints,
    uint32_t weightCount,
    const float *weights);

// Tints or highlights one instance. A null `appearance` makes it plain again.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetInstanceAppearance(
    LavisRenderer renderer,
    LavisInstance instance,
    const LavisAppearance *appearance);

// Gives the number that GLSL's `instance_at` returns for an instance's pixels. It is reused once that is destroyed.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetInstanceIndex(LavisRenderer renderer, LavisInstance instance, uint32_t *index);

// Takes an instance out of the world.
//
// Ownership: its mesh and its material stay.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisDestroyInstance(LavisRenderer renderer, LavisInstance instance);

// Adds a light.
//
// Ownership: the caller ends it with `lavisDestroyLight`. It keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisCreateLight(LavisRenderer renderer, const LavisLightInfo *info, LavisLight *light);

// Reads a light, which may be a part of a spawn.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetLight(LavisRenderer renderer, LavisLight light, LavisLightInfo *info);

// Moves or changes a light.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetLight(LavisRenderer renderer, LavisLight light, const LavisLightInfo *info);

// Removes a light.
//
// Ownership: its memory is freed once the frames that drew it have finished.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisDestroyLight(LavisRenderer renderer, LavisLight light);

// Creates a material with no textures.
//
// Ownership: the caller ends it with `lavisDestroyMaterial`. It keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisCreateMaterial(
    LavisRenderer renderer,
    const LavisMaterialInfo *info,
    LavisMaterial *material);

// Reads a material, which may be one of a prefab's.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetMaterial(LavisRenderer renderer, LavisMaterial material, LavisMaterialInfo *info);

// Changes what `LavisMaterialInfo` holds of a material. Its textures and the rest stay.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetMaterial(LavisRenderer renderer, LavisMaterial material, const LavisMaterialInfo *info);

// Reads a material's further factors, such as its clear coat and transmission.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetMaterialFactors(
    LavisRenderer renderer,
    LavisMaterial material,
    LavisMaterialFactors *factors);

// Changes all of a material's further factors, so start from `lavisGetMaterialFactors`.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetMaterialFactors(
    LavisRenderer renderer,
    LavisMaterial material,
    const LavisMaterialFactors *factors);

// Destroys a material that no instance uses.
//
// Ownership: its textures stay.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisDestroyMaterial(LavisRenderer renderer, LavisMaterial material);

// Puts a texture in one of a material's slots. A null `info` empties the slot.
//
// Ownership: the texture cannot be destroyed while it is there. It keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetMaterialTexture(
    LavisRenderer renderer,
    LavisMaterial material,
    LavisTextureSlot slot,
    const LavisMaterialTextureInfo *info);

// Says how a material's toon shading differs from the settings'. With a null `info` it does not.
// It replaces all that a loaded file said of this, MToon's parameters included.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetMaterialToon(LavisRenderer renderer, LavisMaterial material, const LavisToonInfo *info);

// Says how a material's outline differs from the settings'. With a null `info` it does not.
// It replaces all that a loaded file said of this.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetMaterialOutline(
    LavisRenderer renderer,
    LavisMaterial material,
    const LavisOutlineInfo *info);

// Makes a material the surface of water, for a flat mesh. A null `info` makes it a plain one again.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetMaterialWater(
    LavisRenderer renderer,
    LavisMaterial material,
    const LavisWaterInfo *info);

// Gives a material its own vertex and surface functions. A null `info` takes them away.
//
// Ownership: the shader's handle may be destroyed afterwards. It keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetMaterialShader(
    LavisRenderer renderer,
    LavisMaterial material,
    const LavisMaterialShaderInfo *info);

// Checks and packs a mesh, and makes its levels of detail. Later frames upload it.
//
// Ownership: it copies the data. The caller ends it with `lavisDestroyMesh`.
// Threads: any, even while another thread edits the scene or has a frame open.
LavisResult lavisCreateMesh(LavisRenderer renderer, const LavisMeshInfo *info, LavisMesh *mesh);

// Replaces a mesh's vertices and indices for all of its instances.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetMesh(LavisRenderer renderer, LavisMesh mesh, const LavisMeshInfo *info);

// Rewrites `count` vertices of a dynamic mesh, from `first` on. A null attribute stays as it is. What moves gets
// motion vectors.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisUpdateMeshVertices(
    LavisRenderer renderer,
    LavisMesh mesh,
    uint32_t first,
    uint32_t count,
    const LavisVertices *vertices);

// Destroys a mesh that no instance uses.
//
// Ownership: its memory is freed once the frames that drew it have finished.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisDestroyMesh(LavisRenderer renderer, LavisMesh mesh);

// Reads a glTF file, and logs what it had to repair. Later frames upload it. Nothing shows until it is spawned.
//
// Ownership: the caller ends it with `lavisDestroyPrefab`. It keeps no pointer.
// Threads: any, even while another thread edits the scene or has a frame open.
LavisResult lavisLoadPrefab(LavisRenderer renderer, const LavisPrefabInfo *info, LavisPrefab *prefab);

// Tells what a prefab holds.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetPrefabProperties(
    LavisRenderer renderer,
    LavisPrefab prefab,
    LavisPrefabProperties *properties);

// Gives the number of the first node or joint with this name.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisFindNode(LavisRenderer renderer, LavisPrefab prefab, const char *name, uint32_t *node);

// Gives a node's name, in two calls.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetNodeName(LavisRenderer renderer, LavisPrefab prefab, uint32_t node, size_t *size, char *name);

// Gives the number of the clip with this name.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisFindClip(LavisRenderer renderer, LavisPrefab prefab, const char *name, uint32_t *clip);

// Gives a clip's name, in two calls.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetClipName(LavisRenderer renderer, LavisPrefab prefab, uint32_t clip, size_t *size, char *name);

// Gives the time of a clip's last key.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetClipDuration(LavisRenderer renderer, LavisPrefab prefab, uint32_t clip, float *seconds);

// Destroys a prefab that has no spawns.
//
// Ownership: those of its meshes, materials and textures that nothing else uses go with it.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisDestroyPrefab(LavisRenderer renderer, LavisPrefab prefab);

// Puts a copy of a prefab in the world, in its rest pose. `transform` is optional.
//
// Ownership: the caller ends it with `lavisDestroySpawn`. It keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSpawnPrefab(
    LavisRenderer renderer,
    LavisPrefab prefab,
    const float transform[16],
    LavisSpawn *spawn);

// Moves a spawn, and those that are attached to it.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetSpawnTransform(
    LavisRenderer renderer,
    LavisSpawn spawn,
    const float transform[16],
    LavisMotion motion);

// Shows or hides a spawn, with its lights and all that is attached to it.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetSpawnVisible(LavisRenderer renderer, LavisSpawn spawn, VkBool32 isVisible);

// Puts all of a spawn's instances in these layers. With 0, the first.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetSpawnLayerMask(LavisRenderer renderer, LavisSpawn spawn, uint32_t layerMask);

// Tints or highlights all of a spawn's instances. A null `appearance` makes them plain again.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetSpawnAppearance(
    LavisRenderer renderer,
    LavisSpawn spawn,
    const LavisAppearance *appearance);

// Makes a spawn follow a node of another, as a prop does a hand; its transform then counts from that node. With a
// null `parent` it lets go, and stays where it is in the world.
//
// Ownership: while it is attached, it is destroyed with its parent.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisAttachSpawn(LavisRenderer renderer, LavisSpawn spawn, LavisSpawn parent, uint32_t node);

// Shows or hides one of a spawn's nodes, and all below it.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetNodeVisible(LavisRenderer renderer, LavisSpawn spawn, uint32_t node, VkBool32 isVisible);

// Tells where one of a spawn's nodes or joints now is, in the world.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetNodeTransform(LavisRenderer renderer, LavisSpawn spawn, uint32_t node, float transform[16]);

// Gives a spawn's instances, in two calls. Moving, showing or animating the spawn sets their places again.
//
// Ownership: they are the spawn's, and go with it.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetSpawnInstances(
    LavisRenderer renderer,
    LavisSpawn spawn,
    size_t *count,
    LavisInstance *instances);

// Gives a spawn's lights, in two calls.
//
// Ownership: they are the spawn's, and go with it.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetSpawnLights(LavisRenderer renderer, LavisSpawn spawn, size_t *count, LavisLight *lights);

// Takes a spawn out of the world.
//
// Ownership: its instances and lights, and the spawns that are attached to it, go with it.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisDestroySpawn(LavisRenderer renderer, LavisSpawn spawn);

// Creates a texture. Later frames upload it.
//
// Ownership: it copies the data. The caller ends it with `lavisDestroyTexture`.
// Threads: any, even while another thread edits the scene or has a frame open.
LavisResult lavisCreateTexture(LavisRenderer renderer, const LavisTextureInfo *info, LavisTexture *texture);

// Creates a texture from a file, or from its bytes.
//
// Ownership: the caller ends it with `lavisDestroyTexture`. It keeps no pointer.
// Threads: any, even while another thread edits the scene or has a frame open.
LavisResult lavisLoadTexture(
    LavisRenderer renderer,
    const LavisTextureFileInfo *info,
    LavisTexture *texture);

// Replaces a texture's picture for all of its materials.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetTexture(LavisRenderer renderer, LavisTexture texture, const LavisTextureInfo *info);

// Rewrites a rectangle of an uncompressed texture, and the mip levels over it. `data` holds its rows end to end.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisUpdateTexture(
    LavisRenderer renderer,
    LavisTexture texture,
    VkRect2D area,
    size_t size,
    const void *data);

// Makes a texture show an image of the engine's, until it is replaced or destroyed. Whenever a view is drawn, the
// image must be in `SHADER_READ_ONLY_OPTIMAL`; see `lavisPrepareTextureImage`.
//
// Ownership: the `VkImage` must last as long as the texture shows it, and until those frames have finished.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetTextureImage(LavisRenderer renderer, LavisTexture texture, LavisImage image);

// Destroys a texture that no material uses.
//
// Ownership: its memory is freed once the frames that drew it have finished.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisDestroyTexture(LavisRenderer renderer, LavisTexture texture);

// Adds or replaces a texture that settings can name, as `env.source` does a panorama. A null `info` removes it.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetNamedTexture(LavisRenderer renderer, const char *name, const LavisTextureInfo *info);

// As `lavisSetNamedTexture`, from a file as `lavisLoadTexture` reads it.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisLoadNamedTexture(
    LavisRenderer renderer,
    const char *name,
    const LavisTextureFileInfo *info);

// Creates the default settings. The manual's page of settings lists every key.
//
// Ownership: the caller ends it with `lavisDestroySettings`. It keeps no pointer.
// Threads: any.
LavisResult lavisCreateSettings(LavisSettings *settings);

// Destroys settings.
//
// Ownership: frames that were drawn with them no longer need them.
// Threads: any.
LavisResult lavisDestroySettings(LavisSettings settings);

// Changes one setting, such as `shadows.size`. The value is JSON, a bare word, or numbers with commas between them.
//
// Ownership: it keeps no pointer.
// Threads: any.
LavisResult lavisSetSetting(LavisSettings settings, const char *key, const char *value);

// Changes the settings that a JSON object names, or none if any is refused.
//
// Ownership: it keeps no pointer.
// Threads: any.
LavisResult lavisMergeSettingsJson(LavisSettings settings, const char *json);

// Gives one setting's value as JSON, in two calls.
//
// Ownership: it keeps no pointer.
// Threads: any.
LavisResult lavisGetSetting(LavisSettings settings, const char *key, size_t *size, char *json);

// Gives all settings as a JSON object, in two calls.
//
// Ownership: it keeps no pointer.
// Threads: any.
LavisResult lavisGetSettingsJson(LavisSettings settings, size_t *size, char *json);

// Stands a camera upright at `eye`, facing `target`. Its projection stays.
//
// Ownership: it keeps no pointer.
// Threads: any.
LavisResult lavisLookAt(const float eye[3], const float target[3], LavisCamera *camera);

// Sets a camera from the engine's matrices. The projection is right-handed with Y up, so without the flip that
// Vulkan's clip space needs. Its depth range is ignored, and `nearPlane` stays.
//
// Ownership: it keeps no pointer.
// Threads: any.
LavisResult lavisSetCameraMatrices(
    const float viewFromWorld[16],
    const float clipFromView[16],
    LavisCamera *camera);

// Places a perspective camera so that it sees the whole scene from the front. `aspect` is width over height.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisFitCamera(LavisRenderer renderer, float aspect, LavisCamera *camera);

// Uploads the scene, draws a view until it has settled, and waits for the picture. The renderer's device must be a
// headless one. `frameInfo` is optional. The view has no `target` or `viewport`, and is no overlay. Settling takes
// several frames, and its `stageCallback` is called in each. It waits for pipelines, even with `compilesInBackground`.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisRenderToMemory(
    LavisRenderer renderer,
    const LavisFrameInfo *frameInfo,
    const LavisViewInfo *viewInfo,
    const LavisMemoryTargetInfo *targetInfo);

// Opens a frame, with the uploads that the scene's edits call for. The renderer's device must be the engine's.
// Until the frame is recorded or discarded, calls that are only for between frames return `LAVIS_ERROR_BUSY`.
//
// Ownership: end it with `lavisRecordFrame` or `lavisDiscardFrame`. It keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisBeginFrame(LavisRenderer renderer, const LavisFrameInfo *info, LavisFrame *frame);

// Tells whether the whole scene is on the device as of this frame. A frame uploads up to 32 MiB of new meshes and
// textures, and need not draw.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each frame, and not from a callback.
LavisResult lavisIsSceneUploaded(LavisFrame frame, VkBool32 *isUploaded);

// Records a frame into a primary command buffer that is recording, outside rendering. Submit a renderer's frames to
// one queue, in this order. Afterwards, bind the engine's own pipelines, sets and dynamic state again.
//
// It reports what only the whole graph shows, such as a read of what no pass wrote. The frame is closed, unless the
// result is `LAVIS_ERROR_INVALID_ARGUMENT`, `LAVIS_ERROR_STALE_HANDLE` or `LAVIS_ERROR_BUSY`, which change nothing.
// After an error, do not submit the command buffer; the next frame is sound.
//
// Ownership: hand the ticket to `lavisFinishTicket` or `lavisAbandonTicket`. The command buffer stays the engine's.
// Threads: one at a time for each frame, and not from a callback.
LavisResult lavisRecordFrame(LavisFrame frame, VkCommandBuffer commandBuffer, LavisTicket *ticket);

// Closes a frame without recording it. Its uploads move to the next, and the views' history starts afresh.
//
// Ownership: the frame's handles all become stale.
// Threads: one at a time for each frame, and not from a callback.
LavisResult lavisDiscardFrame(LavisFrame frame);

// Says that the device has finished a frame, as its fence tells; it does not wait. This frees what the frame held,
// answers its picks, and makes its report the latest.
//
// Ownership: it takes this ticket, and all earlier ones.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisFinishTicket(LavisRenderer renderer, LavisTicket ticket);

// Says that a recorded frame, and all later ones, will never be submitted. Their uploads move to the next frame.
//
// Ownership: it takes this ticket, and all later ones.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisAbandonTicket(LavisRenderer renderer, LavisTicket ticket);

// Adds a compute pass. Like any pass, it is culled unless what it writes is imported, or read by one that runs.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisAddComputePass(LavisFrame frame, const LavisComputePassInfo *info);

// Adds a graphics pass. Like any pass, it is culled unless what it writes is imported, or read by one that runs.
//
// Ownership: `userData` must last until the frame is closed, so past a stage's callback. It keeps no other pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisAddGraphicsPass(LavisFrame frame, const LavisGraphicsPassInfo *info);

// Adds a pass of the engine's own commands. It gets barriers for what it lists, a debug label, zones, and a row in
// the report. It is culled unless it lists a write to something that is imported, or read by a pass that runs.
//
// Ownership: `userData` must last until the frame is closed, so past a stage's callback. It keeps no other pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisAddCustomPass(LavisFrame frame, const LavisCustomPassInfo *info);

// Adds a pass that copies the first mip level of one image to another of the same format, size and layers, as to
// keep a view's depth past the frame.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisAddCopyPass(
    LavisFrame frame,
    const char *name,
    LavisGraphImage source,
    LavisGraphImage destination);

// Gives the image behind a handle that the pass lists among its uses, and a 2D view of the handle's first mip level
// and layer. `vulkanView` is optional, and must be null for an image that is only ever copied.
//
// Ownership: both are Lavis's, or the engine's own image, and last until the frame has finished.
// Threads: only within the pass's callback.
LavisResult lavisGetPassImage(
    LavisPass pass,
    LavisGraphImage image,
    VkImage *vulkanImage,
    VkImageView *vulkanView);

// Gives the buffer and the range behind a handle that the pass lists among its uses.
//
// Ownership: it is Lavis's, or the engine's own buffer, and lasts until the frame has finished.
// Threads: only within the pass's callback.
LavisResult lavisGetPassBuffer(LavisPass pass, LavisGraphBuffer buffer, VkDescriptorBufferInfo *range);

// Brings an image of the engine's into a frame, once. It was last used as `before`, and is left ready for `after`;
// Lavis records both barriers. With the layout `UNDEFINED` in `before`, its contents are dropped.
//
// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisImportImage(
    LavisFrame frame,
    const char *name,
    LavisImage image,
    const LavisAccess *before,
    const LavisAccess *after,
    LavisGraphImage *graphImage);

// Brings a buffer of the engine's into a frame, once. It was last used as `before`, and is left ready for `after`;
// Lavis records both barriers.
//
// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisImportBuffer(
    LavisFrame frame,
    const char *name,
    LavisBuffer buffer,
    const LavisAccess *before,
    const LavisAccess *after,
    LavisGraphBuffer *graphBuffer);

// Creates an image that lives within the frame. Its usage follows from its passes. Its memory is aliased, so its
// contents start undefined.
//
// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisCreateTransientImage(
    LavisFrame frame,
    const char *name,
    const LavisImageInfo *info,
    LavisGraphImage *graphImage);

// Creates a buffer that lives within the frame. With `data` it holds a copy of that, and passes may only read it.
// Without, its contents start undefined.
//
// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisCreateTransientBuffer(
    LavisFrame frame,
    const char *name,
    size_t size,
    const void *data,
    LavisGraphBuffer *graphBuffer);

// Tells an image's format and size.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisGetGraphImageInfo(LavisFrame frame, LavisGraphImage image, LavisImageInfo *info);

// Gives a handle to one mip level and one layer of an image, whose barriers are then tracked apart.
//
// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisGetGraphImageSubresource(
    LavisFrame frame,
    LavisGraphImage image,
    uint32_t mipLevel,
    uint32_t arrayLayer,
    LavisGraphImage *subresource);

// Readies an imported image that this frame has written, for later views that show it through
// `lavisSetTextureImage`.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisPrepareTextureImage(LavisFrame frame, LavisGraphImage image);

// Adds the passes that draw a view, and calls its `stageCallback` on the way. `state` is optional. If the callback
// fails, so does the frame.
//
// Ownership: `state->inputs` lasts until the frame is closed. It keeps no pointer.
// Threads: one at a time for each frame, and not from a callback.
LavisResult lavisDrawView(LavisFrame frame, const LavisViewInfo *info, LavisViewState *state);

// Gives a view's depth, its velocity, or a part of its G-buffer, as they stand at this point of the frame. A shader
// can read them all with no copy, through `lib/gbuffer.glsl` and `lib/velocity.glsl`.
//
// Ownership: the new handle lasts until the frame is closed. It keeps no pointer.
// Threads: one at a time for each frame. A stage's callback may call it.
LavisResult lavisGetViewImage(
    LavisFrame frame,
    LavisViewInputs inputs,
    LavisViewImageKind which,
    LavisGraphImage *image);

// Reads a pass's descriptors and constants from its SPIR-V, which must be valid, as for `vkCreateShaderModule`. One
// that includes Lavis's GLSL must come from this release's `lavis-glslc`. It serves any device.
//
// Ownership: it copies the data. The caller ends it with `lavisDestroyShader`.
// Threads: any.
LavisResult lavisCreateShader(const LavisShaderInfo *info, LavisShader *shader);

// Destroys a shader's handle. Frames that use the shader need not have finished.
//
// Ownership: its code is kept until the process ends, once however often it is created. Its pipelines go with each
// renderer.
// Threads: any.
LavisResult lavisDestroyShader(LavisShader shader);

// Takes a material that this release's `lavis-glslc` compiled from a vertex function, a surface function or both.
// Like any shader it is trusted. It serves any device.
//
// Ownership: it copies the data. The caller ends it with `lavisDestroyMaterialShader`.
// Threads: any.
LavisResult lavisCreateMaterialShader(
    const char *name,
    size_t size,
    const void *data,
    LavisMaterialShader *shader);

// Destroys a material shader's handle. Materials that have the shader keep it.
//
// Ownership: as for `lavisDestroyShader`.
// Threads: any.
LavisResult lavisDestroyMaterialShader(LavisMaterialShader shader);

// Asks what the next frame shows at a pixel of a view's target, counted from the top left. `viewName` is optional,
// as in `LavisViewInfo`.
//
// Ownership: the caller ends it with `lavisDestroyPick`. It keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisCreatePick(LavisRenderer renderer, const char *viewName, uint32_t x, uint32_t y, LavisPick *pick);

// Gives a pick's answer, or returns `LAVIS_NOT_READY` until a frame that drew its view is finished. It never waits.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetPickResult(LavisRenderer renderer, LavisPick pick, LavisHit *hit);

// Destroys a pick, answered or not.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisDestroyPick(LavisRenderer renderer, LavisPick pick);

// Starts to build, in the background, the pipelines that draw the scene and its prefabs into a target of this
// format. `settings` is optional.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisWarmPipelines(LavisRenderer renderer, LavisSettings settings, VkFormat format);

// Tells how much of the latest `lavisWarmPipelines` is done, from 0 to 1.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetWarmProgress(LavisRenderer renderer, float *progress);

// Gives the driver's cache of every pipeline so far, in two calls. Lavis keeps no file.
//
// Ownership: it keeps no pointer.
// Threads: any.
LavisResult lavisGetPipelineCacheData(LavisDevice device, size_t *size, void *data);

// Takes what `lavisGetPipelineCacheData` gave in an earlier run. A damaged cache, or another driver's, is ignored.
//
// Ownership: it keeps no pointer.
// Threads: any, before the device has a renderer, an image or a buffer.
LavisResult lavisLoadPipelineCacheData(LavisDevice device, size_t size, const void *data);

// Sends the zones of every renderer in the process, and of the engine's passes, to a profiler. Null removes it.
//
// Ownership: it copies the struct. Zones that are open end in the old profiler, so keep its `userData` until the
// renderers are destroyed.
// Threads: any.
LavisResult lavisSetProfiler(const LavisProfilerCallbacks *callbacks);

// Chooses what later frames' reports hold. Both start off.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisSetReporting(LavisRenderer renderer, LavisTiming timing, LavisCounting counting);

// Tells what the last finished frame cost, or returns `LAVIS_NOT_READY` if none has finished.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetFrameReport(LavisRenderer renderer, LavisFrameReport *report);

// Tells what one pass of the last finished frame cost. They are in the order that they ran, the engine's among them.
//
// Ownership: the names are Lavis's, and last until the renderer finishes another frame.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetPassReport(LavisRenderer renderer, uint32_t index, LavisPassReport *report);

// Gives the last finished frame's passes, barriers and memory as `lavis inspect` writes them, in two calls. The
// frame must have had `LavisFrameInfo::isInspected`.
//
// Ownership: it keeps no pointer.
// Threads: one at a time for each renderer, between frames.
LavisResult lavisGetFrameInspection(
    LavisRenderer renderer,
    LavisInspectionFormat format,
    size_t *size,
    char *text);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LAVIS_H */
