/* What a GPU's driver gives to device code: malloc, free and vprintf. */
#include "kernel.h"

EXPORT void *sim_malloc(size_t size) {
  CUcontext context = running.context;
  if (size > context->limits[CU_LIMIT_MALLOC_HEAP_SIZE] - bytes_in_use(context, HEAP)) return NULL;
  Allocation *memory = allocate(HEAP, context, size ?: 1);
  return memory ? memory->start : NULL;
}

EXPORT void sim_free(void *address, SiteNumber site) {
  if (!address) return;
  Allocation *memory = allocation_at(address);
  if (!memory || memory->kind != HEAP || memory->start != address)
    FAULT(site, "invalid free: the kernel frees %p, which no kernel allocated", address);
  if (memory->is_freed) FAULT(site, "use after free: the kernel frees %s again", describe(memory));
  release(memory);
}

static const char *load_string(const char *address, SiteNumber site) {
  const char *bytes = sim_load(address, 1, site);
  while (*(const char *)sim_load(address, 1, site)) address++;
  return bytes;
}

/* The arguments lie one after another, each aligned to its size. */
static void take_argument(const char **arguments, void *value, size_t size, SiteNumber site) {
  const char *address = (const char *)round_up((uintptr_t)*arguments, size);
  memcpy(value, sim_load(address, size, site), size);
  *arguments = address + size;
}

static void print_argument(const char *conversion, const char **arguments, SiteNumber site) {
  union {
    int32_t word;
    int64_t wide;
    double real;
    const char *address;
  } value;
  char letter = conversion[strlen(conversion) - 1];
  bool is_real = strchr("aAeEfFgG", letter), is_wide = is_real || strpbrk(conversion, "lps");
  take_argument(arguments, &value, is_wide ? 8 : 4, site);
  if (is_real) printf(conversion, value.real);
  else if (letter == 's')
    printf(conversion, value.address ? load_string(value.address, site) : "(null)");
  else if (is_wide) printf(conversion, value.wide);
  else printf(conversion, value.word);
}

EXPORT int sim_vprintf(const char *format, const char *arguments, SiteNumber site) {
  if (!format) return -1;
  int count = 0;
  for (const char *next = load_string(format, site); *next;) {
    char conversion[32] = {0};
    size_t length = *next == '%' ? 2 + strspn(next + 1, "#0- +.123456789hl") : 0;
    if (length && length < sizeof conversion && next[length - 1] &&
        strchr("cdiouxXpaAeEfFgGs", next[length - 1])) {
      print_argument(memcpy(conversion, next, length), &arguments, site);
      next += length, count++;
    } else {
      putchar(*next);
      next += next[0] == '%' && next[1] == '%' ? 2 : 1;
    }
  }
  fflush(stdout);
  return count;
}
