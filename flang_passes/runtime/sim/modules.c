/* Modules. Each is translated to a library for the host, which is kept under the hash of its IR. */
#include "kernel.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* FNV-1a, of 128 bits. */
static unsigned __int128 hash_of(const char *bytes, size_t size) {
  const unsigned __int128 prime = (unsigned __int128)1 << 88 | 0x13b;
  unsigned __int128 hash = (unsigned __int128)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d;
  for (size_t i = 0; i < size; i++) hash = (hash ^ (unsigned char)bytes[i]) * prime;
  return hash;
}

static int open_translation(const Image *image) {
  const char *mode = settings.checks || settings.report ? "traced" : "plain";
  unsigned __int128 hash = hash_of(image->bitcode, image->bitcode_size);
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%016lx%016lx-%s.so", settings.kernel_cache,
           (unsigned long)(hash >> 64), (unsigned long)hash, mode);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) {
    Dl_info driver;
    dladdr(&settings, &driver);
    const char *command[] = {settings.python,
                             "-c",
                             "from flang_passes.tools.sim.kernels import main; main()",
                             mode,
                             driver.dli_fname,
                             path,
                             NULL};
    char *said = run_helper(command, image->bitcode, image->bitcode_size);
    file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) fail("cannot translate the program's device code:\n%s", said);
    free(said);
  }
  futimens(file, NULL); /* The cache drops what was used longest ago. */
  return file;
}

/* Each module needs variables of its own, and dlopen loads a file only once: so load a copy. The
   copy stays open, since dlopen also goes by the name. */
static const ModuleTables *load_translation(const Image *image) {
  int file = open_translation(image), copy = memfd_create("kernels", MFD_CLOEXEC);
  struct stat status;
  if (fstat(file, &status) || sendfile(copy, file, NULL, status.st_size) != status.st_size)
    fail("cannot copy the translated device code: %s", strerror(errno));
  close(file);
  char path[64];
  snprintf(path, sizeof path, "/proc/self/fd/%d", copy);
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    fail("cannot load the translated device code from %s: %s", settings.kernel_cache, dlerror());
  return dlsym(library, "sim_module");
}

static void add_variable(CUmodule module, const VariableEntry *entry) {
  MemoryKind kind = entry->address_space == SHARED_SPACE                           ? SHARED
                    : entry->address_space == CONSTANT_SPACE || entry->is_constant ? CONSTANT
                                                                                   : VARIABLE;
  Allocation *memory = adopt(kind, module->context, entry->address, entry->size);
  set_name(memory, entry->name);
  if (kind == SHARED) fill_with_garbage(memory->storage, memory->size);
  if (settings.checks && entry->has_own_pages && entry->size) {
    memory->storage = aligned_alloc(PAGE, round_up(entry->size, PAGE));
    if (!memory->storage) fail("out of memory");
    memcpy(memory->storage, entry->address, entry->size);
    mprotect(entry->address, entry->size, PROT_NONE);
  }
}

CUresult cuModuleLoadData(CUmodule *result, const void *fatbin) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE(result && fatbin, INVALID_VALUE);
  Image image;
  TRY(read_image(fatbin, &image));
  const ModuleTables *tables = load_translation(&image);
  CUmodule module = allocate_zeroed(sizeof *module);
  *module = (struct CUmod_st){
      .tag = A_MODULE,
      .context = current_context,
      .image = image,
      .tables = tables,
      .sites = new_sites(tables),
      .functions = allocate_zeroed(tables->kernel_count * sizeof *module->functions),
      .dynamic_shared = adopt(SHARED, current_context, tables->dynamic_shared, 0),
      .next = current_context->modules,
  };
  for (size_t i = 0; i < tables->variable_count; i++) add_variable(module, &tables->variables[i]);
  *result = current_context->modules = module;
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *fatbin) {
  return cuModuleLoadData(module, fatbin);
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *fatbin, unsigned option_count UNUSED,
                            CUjit_option *options UNUSED, void **values UNUSED) {
  return cuModuleLoadData(module, fatbin);
}

static void unload(CUmodule module) {
  module->tag = DESTROYED;
  for (size_t i = 0; i < module->tables->kernel_count; i++) module->functions[i].tag = DESTROYED;
}

void unload_modules(CUcontext context) {
  for (CUmodule module = context->modules; module; module = module->next) unload(module);
}

CUresult cuModuleUnload(CUmodule module) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE_HANDLE(module, A_MODULE);
  finish_context(module->context);
  unload(module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *result, CUmodule module, const char *name) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE_HANDLE(module, A_MODULE);
  REQUIRE(result && name, INVALID_VALUE);
  for (size_t i = 0; i < module->tables->kernel_count; i++) {
    const KernelEntry *entry = &module->tables->kernels[i];
    if (strcmp(entry->name, name)) continue;
    CUfunction function = &module->functions[i];
    if (function->tag != A_FUNCTION) {
      REQUIRE(image_has_symbol(&module->image, name), NOT_FOUND);
      Resources resources = kernel_resources(&module->image, name);
      int shared_left =
          device_attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK) - resources.shared_size;
      *function = (struct CUfunc_st){A_FUNCTION, module,      entry,
                                     resources,  shared_left, CU_SHAREDMEM_CARVEOUT_DEFAULT};
    }
    *result = function;
    return CUDA_SUCCESS;
  }
  return CUDA_ERROR_NOT_FOUND;
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *size, CUmodule module, const char *name) {
  ENTER(NEEDS_CONTEXT);
  REQUIRE_HANDLE(module, A_MODULE);
  REQUIRE(name && (address || size), INVALID_VALUE);
  for (size_t i = 0; i < module->tables->variable_count; i++) {
    const VariableEntry *entry = &module->tables->variables[i];
    if (strcmp(entry->name, name) || entry->address_space == SHARED_SPACE) continue;
    REQUIRE(image_has_symbol(&module->image, name), NOT_FOUND);
    if (address) *address = (CUdeviceptr)entry->address;
    if (size) *size = entry->size;
    return CUDA_SUCCESS;
  }
  return CUDA_ERROR_NOT_FOUND;
}
