/* Opening libcuda.so.1. A program does not link it, so it starts on a machine without one. */
#include "gpu.h"

#include <dlfcn.h>
#include <stdio.h>

static void *driver;

static const char *name_of(CUresult result) {
  const char *name;
  return CU_TRY(cuGetErrorName, result, &name) == CUDA_SUCCESS ? name : "an unknown CUDA error";
}

const char *fpy_load_driver(void) {
  static bool has_tried;
  static char problem[512];
  if (!has_tried) {
    has_tried = true;
    driver = dlopen("libcuda.so.1", RTLD_NOW);
    CUresult result;
    if (!driver)
      snprintf(problem, sizeof problem, "there is no CUDA driver (%s)", dlerror());
    else if ((result = CU_TRY(cuInit, 0)) != CUDA_SUCCESS)
      snprintf(problem, sizeof problem, "the CUDA driver finds none (%s)", name_of(result));
  }
  return *problem ? problem : NULL;
}

bool fpy_has_driver(void) { return driver; }

void *fpy_optional_driver_function(const char *name) { return dlsym(driver, name); }

void *fpy_driver_function(const char *name) {
  void *function = fpy_optional_driver_function(name);
  if (!function)
    fpy_fail("the CUDA driver has no '%s'; it may be too old", name);
  return function;
}

void fpy_check(CUresult result, const char *what) {
  if (result != CUDA_SUCCESS)
    fpy_fail("%s failed: %s", what, name_of(result));
}
