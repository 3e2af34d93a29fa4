# The libraries load into other people's processes, so their dependencies are linked in and hidden.
foreach(library boost_context lz4 xxhash zstd)
  find_library(ANYWARP_STATIC_${library} lib${library}.a REQUIRED)
endforeach()

# The devices, behind device/device.h, and the compiler and cache that they probe with. `anywarp devices` links them without the core.
add_library(anywarp_devices STATIC
  compiler_client.cpp
  digest.cpp
  kernel_cache.cpp
  device/backends.cpp
  device/compute_capability.cpp
  device/kernel_heap.cpp
  device/kernel_output.cpp
  device/kernel_reports.cpp
  device/launch_record.cpp
  device/shared_memory.cpp
  device/cpu/carriers.cpp
  device/cpu/cpu_device.cpp
  device/cpu/cpu_kernel.cpp
  device/cpu/cpu_queue.cpp
  device/cpu/cpu_virtual_memory.cpp
  device/cpu/device_printf.cpp
  device/cpu/fault_guard.cpp
  device/cpu/fiber_block.cpp
  device/cpu/heap.cpp
  device/cpu/host_call_threads.cpp
  device/cpu/host_machine.cpp
  device/cpu/kernel_job.cpp
  device/cpu/mapping.cpp
  device/cpu/memory_job.cpp
  device/cpu/split.cpp
  device/cpu/task_job.cpp
  device/cpu/threading.cpp
  device/cpu/turns.cpp
  device/cpu/worker_pool.cpp
  device/cpu/workspace.cpp
  device/hip/allocator.cpp
  device/hip/gpu.cpp
  device/hip/hip_device.cpp
  device/hip/hip_queue.cpp
  device/hip/launcher.cpp
  device/hip/library.cpp
  device/hip/reports.cpp
  device/hip/transfers.cpp
  device/vulkan/adapter.cpp
  device/vulkan/address_claim.cpp
  device/vulkan/allocator.cpp
  device/vulkan/batch.cpp
  device/vulkan/buffer.cpp
  device/vulkan/driver_threads.cpp
  device/vulkan/engine.cpp
  device/vulkan/gpu.cpp
  device/vulkan/host_window.cpp
  device/vulkan/instance.cpp
  device/vulkan/mapped_memory.cpp
  device/vulkan/parcel.cpp
  device/vulkan/pipeline.cpp
  device/vulkan/probe.cpp
  device/vulkan/probe_arithmetic.cpp
  device/vulkan/record_launch.cpp
  device/vulkan/record_transfer.cpp
  device/vulkan/reports.cpp
  device/vulkan/settings.cpp
  device/vulkan/spirv_validator.cpp
  device/vulkan/vulkan_device.cpp
  device/vulkan/vulkan_queue.cpp)
target_include_directories(anywarp_devices PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(anywarp_devices PUBLIC ANYWARP_NO_LEGACY_OVERLOADS)
target_link_libraries(anywarp_devices
  PUBLIC anywarp_contract anywarp_support
  PRIVATE Threads::Threads ${ANYWARP_STATIC_boost_context} ${ANYWARP_STATIC_xxhash} ${CMAKE_DL_LIBS})

# By itself, so that its fuzzer builds quickly.
add_library(anywarp_fatbin STATIC fatbin.cpp link_job.cpp)
target_include_directories(anywarp_fatbin PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(anywarp_fatbin PUBLIC ANYWARP_NO_LEGACY_OVERLOADS)
target_link_libraries(anywarp_fatbin PUBLIC anywarp_support PRIVATE anywarp_ptx ${ANYWARP_STATIC_lz4} ${ANYWARP_STATIC_zstd})

add_library(anywarp_runtime STATIC
  allocation_map.cpp
  background_compiles.cpp
  check/arena.cpp
  check/block_order.cpp
  check/bounds.cpp
  check/check_transfer.cpp
  check/checked_device.cpp
  check/checked_queue.cpp
  check/checker.cpp
  check/host_stack.cpp
  check/kernel_blocks.cpp
  check/launch_check.cpp
  check/meetings.cpp
  check/operation.cpp
  check/races.cpp
  check/regions.cpp
  check/release_log.cpp
  check/reporter.cpp
  check/shadow.cpp
  check/stream_order.cpp
  check/thread_watcher.cpp
  check/worker_findings.cpp
  compile_notice.cpp
  context.cpp
  graph/capture.cpp
  graph/condition.cpp
  graph/executable.cpp
  graph/graph.cpp
  graph/graph_memory.cpp
  input_copies.cpp
  kernel.cpp
  launch_history.cpp
  module.cpp
  module_variables.cpp
  platform.cpp
  primary_context.cpp
  profile/counting.cpp
  profile/traced_submit.cpp
  shared_event.cpp
  specialisation.cpp
  thread_state.cpp
  transfers.cpp)
target_link_libraries(anywarp_runtime PUBLIC anywarp_devices anywarp_fatbin anywarp_ptx)
