/* Reading what flang-py puts into a program: a fatbin, and after it the LLVM IR of the same code.
 */
#include "driver.h"

#include <elf.h>

#define FATBIN_MAGIC 0xBA55ED50
enum { PTX_ENTRY = 1, CUBIN_ENTRY = 2 };

typedef struct {
  uint32_t magic;
  uint16_t version, header_size;
  uint64_t size;
} FatbinHeader;

typedef struct {
  uint16_t kind, version;
  uint32_t header_size;
  uint64_t size;
  uint32_t compressed_size, options_offset;
  uint16_t minor, major;
  uint32_t arch;
} EntryHeader;

static bool is_cubin(const char *bytes) {
  return memcmp(bytes, ELFMAG, SELFMAG) == 0 && ((const Elf64_Ehdr *)bytes)->e_machine == EM_CUDA;
}

/* A cubin runs on later devices of its own major version. PTX compiles for all later devices. */
CUresult read_image(const void *fatbin, Image *image) {
  FatbinHeader header;
  memcpy(&header, fatbin, sizeof header);
  if (is_cubin(fatbin)) fail("cannot simulate a module that flang-py did not build");
  REQUIRE(header.magic == FATBIN_MAGIC && (uintptr_t)fatbin % 8 == 0, INVALID_IMAGE);
  const char *next = (const char *)fatbin + header.header_size, *end = next + header.size;
  *image = (Image){0};
  bool has_ptx = false;
  while (next < end) {
    EntryHeader entry;
    memcpy(&entry, next, sizeof entry);
    size_t room = end - next;
    REQUIRE(entry.header_size >= sizeof entry && entry.header_size <= room, INVALID_IMAGE);
    REQUIRE(entry.size <= room - entry.header_size, INVALID_IMAGE);
    const char *payload = next + entry.header_size;
    next = payload + entry.size;
    if ((int)entry.arch > settings.arch) continue;
    has_ptx |= entry.kind == PTX_ENTRY;
    if (entry.kind == CUBIN_ENTRY && (int)entry.arch / 10 == settings.arch / 10) {
      REQUIRE(is_cubin(payload), INVALID_IMAGE);
      image->cubin = payload;
    }
  }
  REQUIRE(image->cubin || has_ptx, NO_BINARY_FOR_GPU);
  if (memcmp(end, "NVVM-IR", 8)) fail("cannot simulate a module that flang-py did not build");
  memcpy(&image->bitcode_size, end + 8, 8);
  image->bitcode = end + 16;
  return CUDA_SUCCESS;
}

static const Elf64_Shdr *sections_of(const char *cubin) {
  return (const Elf64_Shdr *)(cubin + ((const Elf64_Ehdr *)cubin)->e_shoff);
}

static const Elf64_Shdr *find_section(const char *cubin, const char *prefix, const char *suffix) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)cubin;
  const Elf64_Shdr *sections = sections_of(cubin);
  const char *names = cubin + sections[header->e_shstrndx].sh_offset;
  for (int i = 0; i < header->e_shnum; i++) {
    const char *name = names + sections[i].sh_name;
    if (!strncmp(name, prefix, strlen(prefix)) && !strcmp(name + strlen(prefix), suffix))
      return &sections[i];
  }
  return NULL;
}

/* 0 if there is none. */
static size_t symbol_index(const char *cubin, const char *name) {
  const Elf64_Shdr *table = find_section(cubin, ".symtab", "");
  if (!table) return 0;
  const Elf64_Sym *symbols = (const Elf64_Sym *)(cubin + table->sh_offset);
  const char *names = cubin + sections_of(cubin)[table->sh_link].sh_offset;
  for (size_t i = 1; i < table->sh_size / sizeof *symbols; i++)
    if (!strcmp(names + symbols[i].st_name, name)) return i;
  return 0;
}

bool image_has_symbol(const Image *image, const char *name) {
  return !image->cubin || symbol_index(image->cubin, name);
}

/* .nv.info is a list of {u8 format, u8 attribute, u16 size or value}, some followed by their data.
 */
static unsigned kernel_info(const char *cubin, size_t symbol, unsigned attribute) {
  enum { WITH_DATA = 4 };
  const Elf64_Shdr *section = find_section(cubin, ".nv.info", "");
  if (!section) return 0;
  const uint32_t *word = (const uint32_t *)(cubin + section->sh_offset),
                 *end = word + section->sh_size / 4;
  while (word < end) {
    unsigned words = (*word & 0xff) == WITH_DATA ? (*word >> 16) / 4 : 0;
    if (words == 2 && (*word >> 8 & 0xff) == attribute && word[1] == symbol) return word[2];
    word += 1 + words;
  }
  return 0;
}

Resources kernel_resources(const Image *image, const char *name) {
  enum { FRAME_SIZE = 0x11, REGISTER_COUNT = 0x2f, USUAL_REGISTERS = 32 };
  if (!image->cubin) return (Resources){.registers = USUAL_REGISTERS};
  size_t symbol = symbol_index(image->cubin, name);
  const Elf64_Shdr *shared = find_section(image->cubin, ".nv.shared.", name);
  /* From sm_90 on, the section starts with what the driver keeps for itself. */
  size_t reserved = settings.arch >= 90
                        ? device_attribute(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)
                        : 0;
  return (Resources){
      .registers = kernel_info(image->cubin, symbol, REGISTER_COUNT),
      .shared_size = shared && shared->sh_size > reserved ? shared->sh_size - reserved : 0,
      .local_size = kernel_info(image->cubin, symbol, FRAME_SIZE),
  };
}
