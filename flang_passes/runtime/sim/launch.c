/* Checking a launch against the device's limits, and queueing it. */
#include "kernel.h"

static CUresult check_sizes(CUfunction function, const unsigned *grid, const unsigned *block,
                            unsigned shared) {
  for (int axis = 0; axis < 3; axis++) {
    unsigned max_grid = device_attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis);
    unsigned max_block = device_attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis);
    REQUIRE(grid[axis] >= 1 && grid[axis] <= max_grid, INVALID_VALUE);
    REQUIRE(block[axis] >= 1 && block[axis] <= max_block, INVALID_VALUE);
  }
  unsigned threads = block[0] * block[1] * block[2];
  REQUIRE(threads <= function->entry->max_threads, INVALID_VALUE);
  REQUIRE(shared <= (unsigned)function->max_dynamic_shared, INVALID_VALUE);
  REQUIRE(threads <= threads_that_fit(function), LAUNCH_OUT_OF_RESOURCES);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z,
                        unsigned dynamic_shared, CUstream stream, void **parameters, void **extra) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE_HANDLE(function, A_FUNCTION);
  TRY(resolve_stream(&stream));
  REQUIRE(function->module->context == current_context && stream->context == current_context,
          INVALID_HANDLE);
  Launch sizes = {{.run = run_launch},
                  function,
                  {grid_x, grid_y, grid_z},
                  {block_x, block_y, block_z},
                  dynamic_shared};
  TRY(check_sizes(function, sizes.grid, sizes.block, dynamic_shared));
  REQUIRE(!extra, NOT_SUPPORTED);

  const ParameterEntry *entries = function->entry->parameters;
  size_t count = function->entry->parameter_count;
  for (size_t i = 0; i < count; i++) REQUIRE(parameters && parameters[i], INVALID_VALUE);
  Launch *launch = allocate_zeroed(
      sizeof *launch + (count ? entries[count - 1].offset + entries[count - 1].size : 0));
  *launch = sizes;
  for (size_t i = 0; i < count; i++)
    memcpy(launch->parameters + entries[i].offset, parameters[i], entries[i].size);
  current_context->has_used_heap |= function->entry->uses_heap;
  enqueue(stream, &launch->work);
  return CUDA_SUCCESS;
}
