# cmake -S . -B build -DCMAKE_PREFIX_PATH="LAVIS_PREFIX;VMA_PREFIX" [-DTRACY_SOURCE=TRACY/public]
cmake_minimum_required(VERSION 3.21)
project(engine CXX)

find_package(lavis 0.1 REQUIRED)
find_package(Vulkan REQUIRED)
find_path(VMA_FOLDER vk_mem_alloc.h PATH_SUFFIXES vma REQUIRED)
set(TRACY_SOURCE "" CACHE PATH "The folder that holds TracyClient.cpp; without it there is no profiling")

add_executable(engine main.cpp vulkan.cpp)
target_compile_features(engine PRIVATE cxx_std_20)
target_compile_definitions(engine PRIVATE SHADERS="${CMAKE_CURRENT_BINARY_DIR}/shaders/")
target_include_directories(engine SYSTEM PRIVATE "${VMA_FOLDER}")
target_link_libraries(engine PRIVATE lavis::lavis Vulkan::Vulkan)
lavis_add_shader(engine shaders/contours.spv glsl/contours.frag)
lavis_add_shader(engine shaders/checks.material glsl/checks.surface)

if(TRACY_SOURCE)
    find_package(Threads REQUIRED)
    add_library(tracy STATIC "${TRACY_SOURCE}/TracyClient.cpp")
    target_include_directories(tracy SYSTEM PUBLIC "${TRACY_SOURCE}")
    target_compile_definitions(tracy PUBLIC TRACY_ENABLE TRACY_ONLY_LOCALHOST TRACY_NO_BROADCAST TRACY_NO_CALLSTACK
                                            TRACY_NO_SYSTEM_TRACING TRACY_NO_CRASH_HANDLER)
    target_compile_options(tracy PRIVATE -w)
    target_link_libraries(tracy PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
    target_link_libraries(engine PRIVATE tracy)
endif()
