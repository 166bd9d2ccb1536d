// An engine with its own device, allocator, command buffers, pass and material, and two frames in flight.
// Usage: engine MODEL.glb PICTURE.pam [--validate]
#include <cstdio>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include <lavis_tracy.hpp>

#include "vulkan.hpp"

#ifndef TRACY_ENABLE
#define ZoneScopedN(name)
#define FrameMark
#endif

constexpr VkExtent3D EXTENT = {320, 180, 1};
constexpr VkFormat FORMAT = VK_FORMAT_R8G8B8A8_UNORM;
constexpr uint32_t FRAMES = 8, FRAMES_IN_FLIGHT = 2;

static std::vector<char> readFile(const char *path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
}

// A sun, and a checked floor whose GLSL is the engine's, under a model. Returns the model.
static LavisSpawn buildScene(LavisRenderer renderer, const char *path) {
    LavisPrefabInfo file = {.structSize = sizeof file, .path = path};
    LavisPrefab prefab;
    LavisSpawn model;
    LavisBounds bounds;
    check(lavisLoadPrefab(renderer, &file, &prefab));
    check(lavisSpawnPrefab(renderer, prefab, nullptr, &model));
    check(lavisGetSceneBounds(renderer, &bounds));

    struct Vertex { float position[3], uv[2]; };
    const float y = bounds.lower[1];
    const Vertex corners[] = {{{-4, y, -4}, {0, 0}}, {{-4, y, 4}, {0, 1}}, {{4, y, 4}, {1, 1}}, {{4, y, -4}, {1, 0}}};
    const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    LavisMeshInfo mesh = {.structSize = sizeof mesh,
                          .vertexCount = 4,
                          .vertices = {.positions = {corners->position, sizeof(Vertex)},
                                       .texCoords = {{corners->uv, sizeof(Vertex)}}},
                          .indexCount = 6,
                          .indexSize = sizeof *indices,
                          .indices = indices};
    LavisMaterialInfo material = {.structSize = sizeof material, .baseColor = {0.7f, 0.7f, 0.6f, 1}, .roughness = 0.8f};
    LavisMaterialShaderInfo checks = {.structSize = sizeof checks, .parameters = {0.1f, 0.2f, 0.4f, 16}};
    LavisInstanceInfo floor = {.structSize = sizeof floor, .flags = LAVIS_INSTANCE_BACKDROP_BIT};
    LavisInstance instance;
    std::vector<char> code = readFile(SHADERS "checks.material");
    check(lavisCreateMaterialShader("checks", code.size(), code.data(), &checks.shader));
    check(lavisCreateMesh(renderer, &mesh, &floor.mesh));
    check(lavisCreateMaterial(renderer, &material, &floor.material));
    check(lavisSetMaterialShader(renderer, floor.material, &checks));
    check(lavisDestroyMaterialShader(checks.shader));
    check(lavisCreateInstance(renderer, &floor, &instance));

    LavisLightInfo sun = {.structSize = sizeof sun,
                          .lightType = LAVIS_LIGHT_TYPE_DIRECTIONAL,
                          .color = {1, 1, 1},
                          .intensity = 3,
                          .direction = {1, -2, -1}};
    LavisLight light;
    check(lavisCreateLight(renderer, &sun, &light));
    return model;
}

// The engine's pass. `inputs` binds the G-buffer and the shadow maps, and Lavis derives the barriers.
static LavisResult addContours(void *shader, LavisFrame frame, LavisStageInfo *stage) {
    const struct { float color[3], spacing; } contours = {{1, 0.3f, 0.05f}, 0.25f};
    LavisShaderBindings bindings = {.structSize = sizeof bindings,
                                    .shader = *static_cast<LavisShader *>(shader),
                                    .inputs = stage->view->inputs,
                                    .pushConstantSize = sizeof contours,
                                    .pushConstants = &contours};
    LavisColorAttachment color = {.image = stage->color, .mode = LAVIS_COLOR_MODE_OVER};
    LavisGraphicsPassInfo pass = {.structSize = sizeof pass,
                                  .name = "contours",
                                  .bindings = &bindings,
                                  .colorAttachmentCount = 1,
                                  .colorAttachments = &color,
                                  .depthMode = LAVIS_DEPTH_MODE_BEHIND};
    LavisResult result = lavisGetViewImage(frame, bindings.inputs, LAVIS_VIEW_IMAGE_KIND_DEPTH, &pass.depthAttachment);
    return result == LAVIS_SUCCESS ? lavisAddGraphicsPass(frame, &pass) : result;
}

// Stands where a swapchain would: an image to draw into, and a buffer that the last frame copies it to.
struct Target {
    explicit Target(Vulkan &vulkan) : allocator(vulkan.allocator) {
        VkImageCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                  .imageType = VK_IMAGE_TYPE_2D,
                                  .format = FORMAT,
                                  .extent = EXTENT,
                                  .mipLevels = 1,
                                  .arrayLayers = 1,
                                  .samples = VK_SAMPLE_COUNT_1_BIT,
                                  .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
        VmaAllocationCreateInfo onDevice = {.usage = VMA_MEMORY_USAGE_AUTO};
        check(vmaCreateImage(allocator, &info, &onDevice, &image, &imageMemory, nullptr));
        LavisImageInfo shape = {.structSize = sizeof shape, .format = FORMAT, .extent = EXTENT};
        check(lavisBorrowImage(vulkan.lent, image, info.usage, &shape, &lent));

        VkBufferCreateInfo bytes = {
            .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = SIZE, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
        VmaAllocationCreateInfo onHost = {.flags = VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT, .usage = VMA_MEMORY_USAGE_AUTO};
        check(vmaCreateBuffer(allocator, &bytes, &onHost, &buffer, &bufferMemory, nullptr));
    }

    ~Target() {
        check(lavisReleaseImage(lent));
        vmaDestroyImage(allocator, image, imageMemory);
        vmaDestroyBuffer(allocator, buffer, bufferMemory);
    }

    void recordCopy(VkCommandBuffer commands) {
        VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, .imageExtent = EXTENT};
        vkCmdCopyImageToBuffer(commands, image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, buffer, 1, &all);
        VkMemoryBarrier toHost = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
        vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &toHost, 0, nullptr, 0, nullptr);
    }

    bool save(const char *path) {
        std::string pixels(SIZE, 0);
        check(vmaCopyAllocationToMemory(allocator, bufferMemory, 0, pixels.data(), SIZE));
        std::ofstream file(path, std::ios::binary);
        file << "P7\nWIDTH " << EXTENT.width << "\nHEIGHT " << EXTENT.height << "\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
        return bool(file << pixels << std::flush);
    }

    static constexpr VkDeviceSize SIZE = 4 * EXTENT.width * EXTENT.height;
    VmaAllocator allocator;
    VkImage image;
    VkBuffer buffer;
    VmaAllocation imageMemory, bufferMemory;
    LavisImage lent;
};

// What the engine keeps for each frame in flight.
struct Slot {
    explicit Slot(Vulkan &vulkan) : vulkan(vulkan) {
        VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = vulkan.queueFamily};
        check(vkCreateCommandPool(vulkan.device, &info, nullptr, &pool));
        VkCommandBufferAllocateInfo one = {
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
        check(vkAllocateCommandBuffers(vulkan.device, &one, &commands));
        VkFenceCreateInfo unsignalled = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
        check(vkCreateFence(vulkan.device, &unsignalled, nullptr, &fence));
    }

    ~Slot() {
        vkDestroyFence(vulkan.device, fence, nullptr);
        vkDestroyCommandPool(vulkan.device, pool, nullptr);
    }

    // Waits for the slot's last frame, and hands its ticket back.
    void finish(LavisRenderer renderer) {
        if (ticket == VK_NULL_HANDLE) return;
        check(vkWaitForFences(vulkan.device, 1, &fence, VK_TRUE, UINT64_MAX));
        check(vkResetFences(vulkan.device, 1, &fence));
        check(vkResetCommandPool(vulkan.device, pool, 0));
        check(lavisFinishTicket(renderer, ticket));
        ticket = VK_NULL_HANDLE;
    }

    Vulkan &vulkan;
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    LavisTicket ticket = VK_NULL_HANDLE;
};

static void drawFrame(LavisRenderer renderer, uint32_t number, LavisViewInfo view, Target &target, Slot &slot) {
    ZoneScopedN("engine frame");
    LavisFrameInfo time = {.structSize = sizeof time, .deltaSeconds = 1 / 60.0f, .seconds = number / 60.0, .number = number};
    LavisAccess before = {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_NONE, VK_IMAGE_LAYOUT_UNDEFINED};
    LavisAccess after = {VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    LavisFrame frame;
    check(lavisBeginFrame(renderer, &time, &frame));
    check(lavisImportImage(frame, "target", target.lent, &before, &after, &view.target));
    check(lavisDrawView(frame, &view, nullptr));

    VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(slot.commands, &begin));
    check(lavisRecordFrame(frame, slot.commands, &slot.ticket));
    if (number == FRAMES - 1) target.recordCopy(slot.commands);
    check(vkEndCommandBuffer(slot.commands));
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &slot.commands};
    check(vkQueueSubmit(slot.vulkan.queue, 1, &submit, slot.fence));
}

static void printReport(LavisRenderer renderer) {
    LavisFrameReport frame = {.structSize = sizeof frame};
    LavisPassReport pass = {.structSize = sizeof pass};
    check(lavisGetFrameReport(renderer, &frame));
    for (uint32_t index = 0; index < frame.passCount; index++) {
        check(lavisGetPassReport(renderer, index, &pass));
        std::printf("%8.3f ms  %s\n", pass.gpuMilliseconds, pass.name);
    }
}

static bool run(const char *modelPath, const char *picturePath, bool validate) {
    Vulkan vulkan(validate);
    Target target(vulkan);
    Slot slots[FRAMES_IN_FLIGHT] = {Slot(vulkan), Slot(vulkan)};
    LavisRenderer renderer;
    check(lavisCreateRenderer(vulkan.lent, nullptr, &renderer));
    check(lavisSetReporting(renderer, LAVIS_TIMING_OVERLAPPED, LAVIS_COUNTING_OFF));
    LavisSpawn model = buildScene(renderer, modelPath);

    std::vector<char> code = readFile(SHADERS "contours.spv");
    LavisShaderInfo spirv = {.structSize = sizeof spirv, .name = "contours", .fragment = {code.size(), code.data()}};
    LavisShader contours;
    LavisCamera camera = {.structSize = sizeof camera};
    LavisViewInfo view = {.structSize = sizeof view,
                          .camera = &camera,
                          .stages = LAVIS_STAGE_AFTER_OPAQUE_BIT,
                          .stageCallback = addContours,
                          .userData = &contours};
    LavisPick pick;
    check(lavisCreateShader(&spirv, &contours));
    check(lavisCreateSettings(&view.settings));
    check(lavisSetSetting(view.settings, "shadows.size", "1024"));
    check(lavisFitCamera(renderer, float(EXTENT.width) / EXTENT.height, &camera));
    check(lavisCreatePick(renderer, nullptr, EXTENT.width / 2, EXTENT.height / 2, &pick));

    for (uint32_t number = 0; number < FRAMES + FRAMES_IN_FLIGHT; number++) {
        Slot &slot = slots[number % FRAMES_IN_FLIGHT];
        slot.finish(renderer);
        if (number < FRAMES) drawFrame(renderer, number, view, target, slot);
        FrameMark;
    }

    printReport(renderer);
    LavisHit hit = {.structSize = sizeof hit};
    check(lavisGetPickResult(renderer, pick, &hit));
    std::printf("In the middle: %s\n", hit.spawn == model ? "the model" : hit.instance ? "the floor" : "nothing");
    VmaTotalStatistics memory;
    vmaCalculateStatistics(vulkan.allocator, &memory);
    std::printf("Allocations in VMA: %u\n", memory.total.statistics.allocationCount);
    check(lavisDestroySettings(view.settings));
    check(lavisDestroyShader(contours));
    check(lavisDestroyRenderer(renderer));
    return target.save(picturePath);
}

int main(int argc, char **argv) {
    if (argc < 3) return std::fprintf(stderr, "Usage: engine MODEL.glb PICTURE.pam [--validate]\n"), 2;
    auto print = [](void *, LavisLogLevel, const char *message) { std::fprintf(stderr, "Lavis: %s\n", message); };
    check(lavisSetLogCallback(LAVIS_LOG_LEVEL_WARNING, print, nullptr));
    check(lavis::sendZonesToTracy());
    if (!run(argv[1], argv[2], argc > 3 && argv[3] == std::string("--validate"))) {
        return std::fprintf(stderr, "%s could not be written\n", argv[2]), 1;
    }
    return Vulkan::messageCount > 0;
}
