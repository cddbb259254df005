/* What the lanes of a warp do together: shuffles, votes, matches, reductions and syncwarp. */
#include "races.h"

#define FOR_EACH_LANE(lane, lanes) \
  for (unsigned rest_ = (lanes), lane; rest_ && (lane = __builtin_ctz(rest_), true); \
       rest_ &= rest_ - 1)

INLINE uint64_t meet(WarpOperation *operation, unsigned mask, uint64_t operand, SiteNumber site) {
  Thread *self = running.thread;
  if (RARELY(!(mask >> self->number % WARP_SIZE & 1)))
    FAULT(site, "invalid warp operation: the thread is not in its own mask 0x%x", mask);
  self->operation = operation, self->mask = mask, self->operand = operand, self->site = site;
  return suspend(AT_WARP_OPERATION);
}

static uint64_t synchronize(const Thread *self UNUSED, const Thread *warp UNUSED,
                            unsigned lanes UNUSED) {
  return 0;
}
static uint64_t active_lanes(const Thread *self UNUSED, const Thread *warp UNUSED, unsigned lanes) {
  return lanes;
}

/* Lanes meet if they do the same operation with the same mask. It need not be one instruction. */
bool release_lanes(Thread *warp, unsigned lane_count) {
  unsigned waiting = 0, live = 0;
  for (unsigned lane = 0; lane < lane_count; lane++) {
    waiting |= (unsigned)(warp[lane].state == AT_WARP_OPERATION) << lane;
    live |= (unsigned)(warp[lane].state != EXITED) << lane;
  }
  bool has_released = false;
  while (waiting) {
    const Thread *first = &warp[__builtin_ctz(waiting)];
    bool takes_any = first->operation == active_lanes;
    unsigned lanes = 0;
    FOR_EACH_LANE (lane, waiting)
      if (warp[lane].operation == first->operation && warp[lane].mask == first->mask)
        lanes |= (unsigned)(!takes_any || warp[lane].site == first->site) << lane;
    waiting &= ~lanes;
    if (!takes_any && lanes != (first->mask & live)) continue;
    FOR_EACH_LANE (lane, lanes) {
      warp[lane].result = first->operation(&warp[lane], warp, lanes);
      warp[lane].state = READY;
    }
    if (first->operation == synchronize) order_lanes(warp, lanes, lanes == live);
    has_released = true;
  }
  return has_released;
}

EXPORT void sim_nvvm_bar_warp_sync(unsigned mask, SiteNumber site) {
  meet(synchronize, mask, 0, site);
}
EXPORT unsigned sim_nvvm_activemask(SiteNumber site) { return meet(active_lanes, ~0u, 0, site); }

/* LLVM returns {i32, i1} and {float, i1} in the registers in which C returns these. */
typedef struct {
  uint64_t value, predicate;
} IntegerAndBit;
typedef struct {
  float value;
  uint64_t predicate;
} FloatAndBit;

static uint64_t operand_of_source(const Thread *self, const Thread *warp, unsigned lanes) {
  return lanes >> self->source_lane & 1 ? warp[self->source_lane].operand : GARBAGE;
}

/* `bounds` holds the last lane of a segment, and above bit 8 the bits that choose the segment. */
typedef enum { UP, DOWN, BUTTERFLY, INDEX } ShuffleMode;
INLINE IntegerAndBit shuffle(ShuffleMode mode, unsigned mask, unsigned value, unsigned operand,
                             unsigned bounds, SiteNumber site) {
  int lane = running.thread->number % WARP_SIZE, offset = operand & 31, segment = bounds >> 8 & 31;
  int first = lane & segment, limit = first | (bounds & 31 & ~segment);
  int source = mode == UP          ? lane - offset
               : mode == DOWN      ? lane + offset
               : mode == BUTTERFLY ? lane ^ offset
                                   : first | (offset & ~segment);
  bool is_in_range = mode == UP ? source >= limit : source <= limit;
  running.thread->source_lane = is_in_range ? source : lane;
  return (IntegerAndBit){meet(operand_of_source, mask, value, site), is_in_range};
}

typedef union {
  float real;
  unsigned bits;
} Word;

#define SHUFFLE_PARAMETERS(Value) \
  unsigned mask, Value value, unsigned operand, unsigned bounds, SiteNumber site
#define SHUFFLES(name, mode) \
  EXPORT IntegerAndBit sim_nvvm_shfl_sync_##name##_i32p(SHUFFLE_PARAMETERS(unsigned)) { \
    return shuffle(mode, mask, value, operand, bounds, site); \
  } \
  EXPORT uint64_t sim_nvvm_shfl_sync_##name##_i32(SHUFFLE_PARAMETERS(unsigned)) { \
    return shuffle(mode, mask, value, operand, bounds, site).value; \
  } \
  EXPORT FloatAndBit sim_nvvm_shfl_sync_##name##_f32p(SHUFFLE_PARAMETERS(float)) { \
    IntegerAndBit result = shuffle(mode, mask, (Word){.real = value}.bits, operand, bounds, site); \
    return (FloatAndBit){(Word){.bits = result.value}.real, result.predicate}; \
  } \
  EXPORT float sim_nvvm_shfl_sync_##name##_f32(SHUFFLE_PARAMETERS(float)) { \
    return sim_nvvm_shfl_sync_##name##_f32p(mask, value, operand, bounds, site).value; \
  }
SHUFFLES(up, UP)
SHUFFLES(down, DOWN)
SHUFFLES(bfly, BUTTERFLY)
SHUFFLES(idx, INDEX)

static unsigned lanes_with(uint64_t operand, const Thread *warp, unsigned lanes) {
  unsigned found = 0;
  FOR_EACH_LANE (lane, lanes) found |= (unsigned)(warp[lane].operand == operand) << lane;
  return found;
}

#define OPERATION(name, value) \
  static uint64_t name(const Thread *self UNUSED, const Thread *warp, unsigned lanes) { \
    return value; \
  }
OPERATION(ballot, lanes_with(true, warp, lanes))
OPERATION(any, lanes_with(true, warp, lanes) != 0)
OPERATION(all, lanes_with(true, warp, lanes) == lanes)
OPERATION(uni, lanes_with(self->operand, warp, lanes) == lanes)
OPERATION(match_any, lanes_with(self->operand, warp, lanes))
OPERATION(match_all, lanes_with(self->operand, warp, lanes) == lanes ? lanes : 0)

#define VOTE(name) \
  EXPORT unsigned sim_nvvm_vote_##name##_sync(unsigned mask, unsigned bit, SiteNumber site) { \
    return meet(name, mask, bit & 1, site); \
  }
VOTE(ballot)
VOTE(any)
VOTE(all)
VOTE(uni)

#define MATCHES(bits) \
  EXPORT unsigned sim_nvvm_match_any_sync_i##bits(unsigned mask, uint##bits##_t value, \
                                                  SiteNumber site) { \
    return meet(match_any, mask, value, site); \
  } \
  EXPORT IntegerAndBit sim_nvvm_match_all_sync_i##bits##p(unsigned mask, uint##bits##_t value, \
                                                          SiteNumber site) { \
    uint64_t lanes = meet(match_all, mask, value, site); \
    return (IntegerAndBit){lanes, lanes != 0}; \
  }
MATCHES(32)
MATCHES(64)

#define REDUCTION(name, Value, combined) \
  static uint64_t reduce_##name(const Thread *self, const Thread *warp, unsigned lanes) { \
    Value a = self->operand; \
    FOR_EACH_LANE (lane, lanes & ~(1u << self->number % WARP_SIZE)) { \
      Value b = warp[lane].operand; \
      a = combined; \
    } \
    return a; \
  } \
  EXPORT unsigned sim_nvvm_redux_sync_##name(unsigned value, unsigned mask, SiteNumber site) { \
    return meet(reduce_##name, mask, value, site); \
  }
REDUCTION(add, unsigned, a + b)
REDUCTION(and, unsigned, a &b)
REDUCTION(or, unsigned, a | b)
REDUCTION(xor, unsigned, a ^ b)
REDUCTION(min, int, a < b ? a : b)
REDUCTION(max, int, a > b ? a : b)
REDUCTION(umin, unsigned, a < b ? a : b)
REDUCTION(umax, unsigned, a > b ? a : b)
