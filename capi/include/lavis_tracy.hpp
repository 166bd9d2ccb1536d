// Sends Lavis's zones to the engine's own Tracy client. C++11. Licensed under MIT or Apache-2.0.
//
// The engine compiles this against its own Tracy, so Lavis links none and fixes no protocol. Once the client has
// started, call lavis::sendZonesToTracy(). Without TRACY_ENABLE that does nothing. The engine marks the frames.
#ifndef LAVIS_TRACY_HPP
#define LAVIS_TRACY_HPP

#include "lavis.h"

#ifndef TRACY_ENABLE
namespace lavis {
inline LavisResult sendZonesToTracy() { return LAVIS_SUCCESS; }
}
#else

#include <cstring>
#include <map>
#include <mutex>

#include <tracy/Tracy.hpp>
#include <tracy/TracyC.h>

namespace lavis {
namespace detail {

inline uint64_t sourceLocation(const char *name, const char *function, const char *file, uint32_t line) {
    return ___tracy_alloc_srcloc_name(line, file, std::strlen(file), function, std::strlen(function), name,
                                      std::strlen(name), 0);
}

// A client that is not on demand keeps what it is given until a viewer comes.
inline VkBool32 isActive(void *) {
#ifdef TRACY_ON_DEMAND
    return ___tracy_connected() != 0;
#else
    return VK_TRUE;
#endif
}

inline void beginZone(void *, const char *name, const char *file, uint32_t line, LavisZoneState *state) {
    static_assert(sizeof(TracyCZoneCtx) <= sizeof(LavisZoneState), "Tracy's context must fit");
    TracyCZoneCtx zone = ___tracy_emit_zone_begin_alloc(sourceLocation(name, name, file, line), 1);
    std::memcpy(state, &zone, sizeof zone);
}

inline void endZone(void *, const LavisZoneState *state) {
    ___tracy_c_zone_context zone;
    std::memcpy(&zone, state, sizeof zone);
    ___tracy_emit_zone_end(zone);
}

// One row of GPU zones for each device.
struct GpuContext {
    uint8_t id;
    uint16_t nextQuery;
    uint32_t frames;
    float period;
};

// All in one burst, because a GPU zone that straddles a connection crashes the viewer.
inline void gpuFrame(void *, const LavisGpuFrame *frame) {
    const uint32_t FRAMES_BETWEEN_SYNCS = 256;
    static std::mutex mutex;
    static std::map<VkDevice, GpuContext> contexts;
    std::lock_guard<std::mutex> lock(mutex);
    auto found = contexts.emplace(frame->device, GpuContext());
    GpuContext &context = found.first->second;
    if (found.second) {
        context.id = uint8_t(tracy::GetGpuCtxCounter().fetch_add(1));
        const uint8_t vulkan = uint8_t(tracy::GpuContextType::Vulkan);
        ___tracy_emit_gpu_new_context_serial({int64_t(frame->now), 1.0f, context.id, 0, vulkan});
        ___tracy_emit_gpu_context_name_serial({context.id, frame->deviceName, uint16_t(std::strlen(frame->deviceName))});
    }
    if (context.frames++ % FRAMES_BETWEEN_SYNCS == 0 || context.period != frame->timestampPeriod) {
        ___tracy_emit_gpu_time_sync_serial({int64_t(frame->now), context.id});
        context.period = frame->timestampPeriod;
    }
    for (uint32_t index = 0; index < frame->zoneCount; index++) {
        const LavisGpuZone &zone = frame->zones[index];
        const uint16_t begin = context.nextQuery++, end = context.nextQuery++;
        ___tracy_emit_gpu_zone_begin_alloc_serial({sourceLocation(zone.name, zone.view, "lavis", 0), begin, context.id});
        ___tracy_emit_gpu_zone_end_serial({end, context.id});
        ___tracy_emit_gpu_time_serial({int64_t(zone.begin), begin, context.id});
        ___tracy_emit_gpu_time_serial({int64_t(zone.end), end, context.id});
    }
}

} // namespace detail

inline LavisResult sendZonesToTracy() {
    LavisProfilerCallbacks callbacks = {};
    callbacks.structSize = sizeof callbacks;
    callbacks.isActive = detail::isActive;
    callbacks.beginZone = detail::beginZone;
    callbacks.endZone = detail::endZone;
    callbacks.gpuFrame = detail::gpuFrame;
    return lavisSetProfiler(&callbacks);
}

} // namespace lavis

#endif // TRACY_ENABLE
#endif // LAVIS_TRACY_HPP
