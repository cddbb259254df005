/* Copying and filling memory. Each call is as asynchronous as CUDA's documentation lets it be. */
#include "driver.h"

/* One end of a copy, as the program gives it. */
typedef struct {
  CUmemorytype type;
  uintptr_t address;
  size_t pitch;
} End;
#define HOST(address) ((End){CU_MEMORYTYPE_HOST, (uintptr_t)(address), 0})
#define ON_GPU(address) ((End){CU_MEMORYTYPE_DEVICE, (address), 0})
#define ANYWHERE(address) ((End){CU_MEMORYTYPE_UNIFIED, (address), 0})

typedef struct {
  Allocation *memory; /* NULL for pageable memory of the host */
  char *bytes;
  size_t pitch, extent;
} Rows;

static CUresult find_rows(End end, size_t width, size_t height, Rows *rows) {
  char *address = (char *)end.address;
  REQUIRE(address && (height == 1 || end.pitch >= width), INVALID_VALUE);
  Allocation *memory = live_allocation_at(address);
  *rows = (Rows){memory, address, end.pitch, (height - 1) * end.pitch + width};
  if (!memory) {
    REQUIRE(end.type != CU_MEMORYTYPE_DEVICE && !is_reserved_address(address), INVALID_VALUE);
    return CUDA_SUCCESS;
  }
  size_t offset = address - memory->start;
  REQUIRE(rows->extent <= memory->size - offset, INVALID_VALUE);
  REQUIRE(end.type != CU_MEMORYTYPE_HOST || host_can_use(memory), INVALID_VALUE);
  rows->bytes = memory->storage + offset;
  return CUDA_SUCCESS;
}

static bool is_on_host(Rows rows) { return !rows.memory || rows.memory->kind >= PINNED; }

static void check_not_retired(Rows rows, const char *verb) {
  if (settings.checks && rows.memory && rows.memory->is_retired)
    fail("use after free: a copy %s %s", verb, describe(rows.memory));
}

static void copy_rows(Rows to, Rows from, size_t width, size_t height) {
  for (size_t row = 0; row < height; row++)
    memmove(to.bytes + row * to.pitch, from.bytes + row * from.pitch, width);
}

typedef struct {
  Work work;
  Rows to, from;
  size_t width, height;
  char staged[];
} Copy;

static void run_copy(Work *work) {
  Copy *copy = (Copy *)work;
  check_not_retired(copy->from, "reads");
  check_not_retired(copy->to, "writes");
  copy_rows(copy->to, copy->from, copy->width, copy->height);
}

typedef enum { ASYNCHRONOUS, SYNCHRONOUS } Mode;

static CUresult copy_2d(End to_end, End from_end, size_t width, size_t height, CUstream stream,
                        Mode mode) {
  ENTER(NEEDS_CONTEXT);
  TRY(resolve_stream(&stream));
  if (width == 0 || height == 0) return CUDA_SUCCESS;
  Rows to, from;
  TRY(find_rows(to_end, width, height, &to));
  TRY(find_rows(from_end, width, height, &from));
  Direction direction = is_on_host(from) ? (is_on_host(to) ? ON_HOST : TO_DEVICE)
                                         : (is_on_host(to) ? TO_HOST : ON_DEVICE);
  count_copy(direction, width * height);

  /* A synchronous copy may return before the device has the bytes, unless the host could tell. */
  bool is_visible =
      is_on_host(to) || host_can_use(to.memory) || (from.memory && host_can_use(from.memory));
  bool waits = direction == ON_HOST || (mode == SYNCHRONOUS && is_visible);
  if (mode == SYNCHRONOUS && !from.memory) TRY(finish_stream(stream));

  /* The driver has read pageable memory when it returns, but after the copies that write there. */
  bool stages =
      !from.memory && !waits && !is_written_by_queued_work(from.bytes, from.bytes + from.extent);
  Copy *copy = reallocate(NULL, sizeof *copy + (stages ? width * height : 0));
  *copy = (Copy){{.run = run_copy}, to, from, width, height};
  if (stages) {
    copy->from = (Rows){.bytes = copy->staged, .pitch = width};
    copy_rows(copy->from, from, width, height);
  }
  if (!to.memory) copy->work.host_start = to.bytes, copy->work.host_end = to.bytes + to.extent;
  enqueue(stream, &copy->work);
  return waits ? finish_stream(stream) : CUDA_SUCCESS;
}

static CUresult copy_now(End to, End from, size_t size) {
  return copy_2d(to, from, size, 1, NULL, SYNCHRONOUS);
}

static CUresult copy_later(End to, End from, size_t size, CUstream stream) {
  return copy_2d(to, from, size, 1, stream, ASYNCHRONOUS);
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return copy_now(ANYWHERE(to), ANYWHERE(from), size);
}
CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size) {
  return copy_now(ON_GPU(to), HOST(from), size);
}
CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size) {
  return copy_now(HOST(to), ON_GPU(from), size);
}
CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return copy_now(ON_GPU(to), ON_GPU(from), size);
}
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy_later(ANYWHERE(to), ANYWHERE(from), size, stream);
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
  return copy_later(ON_GPU(to), HOST(from), size, stream);
}
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy_later(HOST(to), ON_GPU(from), size, stream);
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return copy_later(ON_GPU(to), ON_GPU(from), size, stream);
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                           CUcontext from_context, size_t size, CUstream stream) {
  TRY(check_context(to_context));
  TRY(check_context(from_context));
  return copy_later(ON_GPU(to), ON_GPU(from), size, stream);
}

static CUresult finish_null_streams(CUcontext first, CUcontext second) {
  ENTER(NEEDS_CONTEXT);
  TRY(check_context(first));
  TRY(check_context(second));
  TRY(finish_stream(first->null_stream));
  TRY(finish_stream(second->null_stream));
  return finish_stream(current_context->null_stream);
}

/* It is ordered with the work of both devices. */
CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from,
                      CUcontext from_context, size_t size) {
  TRY(finish_null_streams(to_context, from_context));
  TRY(copy_now(ON_GPU(to), ON_GPU(from), size));
  return finish_null_streams(to_context, from_context);
}

static End end_2d(CUmemorytype type, const void *host, CUdeviceptr device, size_t x, size_t y,
                  size_t pitch) {
  return (End){type, (type == CU_MEMORYTYPE_HOST ? (uintptr_t)host : device) + y * pitch + x,
               pitch};
}

static bool is_valid_end(End end) {
  bool is_linear = end.type == CU_MEMORYTYPE_HOST || end.type == CU_MEMORYTYPE_DEVICE ||
                   end.type == CU_MEMORYTYPE_UNIFIED;
  return is_linear && end.pitch <= (size_t)device_attribute(CU_DEVICE_ATTRIBUTE_MAX_PITCH);
}

static CUresult copy_described(const CUDA_MEMCPY2D *c, CUstream stream, Mode mode) {
  REQUIRE(c, INVALID_VALUE);
  End to = end_2d(c->dstMemoryType, c->dstHost, c->dstDevice, c->dstXInBytes, c->dstY, c->dstPitch);
  End from =
      end_2d(c->srcMemoryType, c->srcHost, c->srcDevice, c->srcXInBytes, c->srcY, c->srcPitch);
  REQUIRE(is_valid_end(to) && is_valid_end(from), INVALID_VALUE);
  return copy_2d(to, from, c->WidthInBytes, c->Height, stream, mode);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy) { return copy_described(copy, NULL, SYNCHRONOUS); }
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *copy) {
  return copy_described(copy, NULL, SYNCHRONOUS);
}
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream) {
  return copy_described(copy, stream, ASYNCHRONOUS);
}

typedef struct {
  Work work;
  Rows to;
  size_t width, height, unit;
  unsigned value;
} Fill;

static void run_fill(Work *work) {
  Fill *fill = (Fill *)work;
  check_not_retired(fill->to, "writes");
  for (size_t row = 0; row < fill->height; row++) {
    char *bytes = fill->to.bytes + row * fill->to.pitch;
    memcpy(bytes, &fill->value, fill->unit);
    for (size_t done = fill->unit; done < fill->width; done *= 2)
      memcpy(bytes + done, bytes, done < fill->width - done ? done : fill->width - done);
  }
}

static CUresult fill_2d(CUdeviceptr address, size_t pitch, unsigned value, size_t unit,
                        size_t count, size_t height, CUstream stream, Mode mode) {
  ENTER(NEEDS_CONTEXT);
  TRY(resolve_stream(&stream));
  if (count == 0 || height == 0) return CUDA_SUCCESS;
  REQUIRE(address % unit == 0 && pitch % unit == 0, INVALID_VALUE);
  Rows to;
  TRY(find_rows((End){CU_MEMORYTYPE_DEVICE, address, pitch}, count * unit, height, &to));
  Fill *fill = allocate_zeroed(sizeof *fill);
  *fill = (Fill){{.run = run_fill}, to, count * unit, height, unit, value};
  enqueue(stream, &fill->work);
  return mode == SYNCHRONOUS && host_can_use(to.memory) ? finish_stream(stream) : CUDA_SUCCESS;
}

#define FILLS(bits, Value) \
  CUresult cuMemsetD##bits##_v2(CUdeviceptr to, Value value, size_t count) { \
    return fill_2d(to, 0, value, bits / 8, count, 1, NULL, SYNCHRONOUS); \
  } \
  CUresult cuMemsetD##bits##Async(CUdeviceptr to, Value value, size_t count, CUstream stream) { \
    return fill_2d(to, 0, value, bits / 8, count, 1, stream, ASYNCHRONOUS); \
  } \
  CUresult cuMemsetD2D##bits##_v2(CUdeviceptr to, size_t pitch, Value value, size_t count, \
                                  size_t height) { \
    return fill_2d(to, pitch, value, bits / 8, count, height, NULL, SYNCHRONOUS); \
  } \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, Value value, size_t count, \
                                    size_t height, CUstream stream) { \
    return fill_2d(to, pitch, value, bits / 8, count, height, stream, ASYNCHRONOUS); \
  }
FILLS(8, unsigned char)
FILLS(16, unsigned short)
FILLS(32, unsigned)
