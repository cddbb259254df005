/* The functions of NVIDIA's libdevice that the host's libm lacks, or that store through an address.
   The translator sends the others to libm. */
#include "kernel.h"

#include <fenv.h>
#include <limits.h>
#include <math.h>

#define FUNCTION(Result, name, parameters, value) \
  EXPORT Result sim_nv_##name parameters { return value; }
#define STORE(address, Type, value) sim_store(address, &(Type){value}, sizeof(Type), site)

static double sin_pi(double x) {
  double turn = remainder(x, 2); /* Exact, and so is the reflection. */
  if (fabs(turn) > 0.5) turn = copysign(1, turn) - turn;
  return turn == 0 ? copysign(0, x) : (double)sinl(M_PIl * turn);
}

static double cos_pi(double x) { return (double)sinl(M_PIl * (0.5L - fabs(remainder(x, 2)))); }

/* The asymptotic series takes over before erfc underflows. */
static double scaled_erfc(long double x) {
  long double small = 1 / (2 * x * x);
  if (x < 100) return expl(x * x) * erfcl(x);
  return (1 - small * (1 - 3 * small * (1 - 5 * small))) / (x * sqrtl(M_PIl));
}

#define REAL_FUNCTIONS(Real, f) \
  FUNCTION(Real, powi##f, (Real x, int n), __builtin_powi##f(x, n)) \
  FUNCTION(Real, rsqrt##f, (Real x), 1 / sqrtl(x)) \
  FUNCTION(Real, rcbrt##f, (Real x), 1 / cbrtl(x)) \
  FUNCTION(Real, rhypot##f, (Real x, Real y), 1 / hypotl(x, y)) \
  FUNCTION(Real, sinpi##f, (Real x), sin_pi(x)) \
  FUNCTION(Real, cospi##f, (Real x), cos_pi(x)) \
  FUNCTION(Real, erfcx##f, (Real x), scaled_erfc(x)) \
  FUNCTION(Real, normcdf##f, (Real x), erfcl(-x *M_SQRT1_2l) / 2) \
  EXPORT void sim_nv_sincos##f(Real x, Real *sine, Real *cosine, SiteNumber site) { \
    STORE(sine, Real, sin##f(x)), STORE(cosine, Real, cos##f(x)); \
  } \
  EXPORT void sim_nv_sincospi##f(Real x, Real *sine, Real *cosine, SiteNumber site) { \
    STORE(sine, Real, sin_pi(x)), STORE(cosine, Real, cos_pi(x)); \
  } \
  EXPORT Real sim_nv_frexp##f(Real x, int *exponent, SiteNumber site) { \
    int part; \
    Real fraction = frexp##f(x, &part); \
    return STORE(exponent, int, part), fraction; \
  } \
  EXPORT Real sim_nv_modf##f(Real x, Real *whole, SiteNumber site) { \
    Real part, fraction = modf##f(x, &part); \
    return STORE(whole, Real, part), fraction; \
  } \
  EXPORT Real sim_nv_remquo##f(Real x, Real y, int *quotient, SiteNumber site) { \
    int part; \
    Real rest = remquo##f(x, y, &part); \
    return STORE(quotient, int, part), rest; \
  }
REAL_FUNCTIONS(double, )
REAL_FUNCTIONS(float, f)

FUNCTION(int, isnand, (double x), isnan(x) != 0)
FUNCTION(int, isnanf, (float x), isnan(x) != 0)
FUNCTION(int, isinfd, (double x), isinf(x) != 0)
FUNCTION(int, isinff, (float x), isinf(x) != 0)
FUNCTION(int, isfinited, (double x), isfinite(x) != 0)
FUNCTION(int, finitef, (float x), isfinite(x) != 0)
FUNCTION(int, signbitd, (double x), signbit(x) != 0)
FUNCTION(int, signbitf, (float x), signbit(x) != 0)
FUNCTION(float, saturatef, (float x), fminf(fmaxf(x, 0), 1))
FUNCTION(float, fdividef, (float x, float y), x / y)

#define BITS_AS(To, From, value) \
  ((union { \
     From from; \
     To to; \
   }){value} \
       .to)
FUNCTION(int, float_as_int, (float x), BITS_AS(int, float, x))
FUNCTION(float, int_as_float, (int x), BITS_AS(float, int, x))
FUNCTION(int64_t, double_as_longlong, (double x), BITS_AS(int64_t, double, x))
FUNCTION(double, longlong_as_double, (int64_t x), BITS_AS(double, int64_t, x))
FUNCTION(int, double2hiint, (double x), BITS_AS(int64_t, double, x) >> 32)
FUNCTION(int, double2loint, (double x), BITS_AS(int64_t, double, x))
FUNCTION(double, hiloint2double, (unsigned high, unsigned low),
         BITS_AS(double, uint64_t, (uint64_t)high << 32 | low))

static uint64_t reverse_bits(uint64_t bits) {
  uint64_t reversed = 0;
  for (int i = 0; i < 64; i++) reversed |= (bits >> i & 1) << (63 - i);
  return reversed;
}

static int64_t signed_24_bits(unsigned x) { return (int)(x << 8) >> 8; }

FUNCTION(unsigned, brev, (unsigned x), reverse_bits(x) >> 32)
FUNCTION(uint64_t, brevll, (uint64_t x), reverse_bits(x))
FUNCTION(int, clz, (unsigned x), x ? __builtin_clz(x) : 32)
FUNCTION(int, clzll, (uint64_t x), x ? __builtin_clzll(x) : 64)
FUNCTION(int, popc, (unsigned x), __builtin_popcount(x))
FUNCTION(int, popcll, (uint64_t x), __builtin_popcountll(x))
FUNCTION(int, mul24, (int x, int y), signed_24_bits(x) * signed_24_bits(y))
FUNCTION(unsigned, umul24, (unsigned x, unsigned y), (x & 0xffffff) * (y & 0xffffff))
FUNCTION(int, mulhi, (int x, int y), (int64_t)x * y >> 32)
FUNCTION(unsigned, umulhi, (unsigned x, unsigned y), (uint64_t)x * y >> 32)
FUNCTION(int64_t, mul64hi, (int64_t x, int64_t y), (__int128)x * y >> 64)
FUNCTION(uint64_t, umul64hi, (uint64_t x, uint64_t y), (unsigned __int128)x * y >> 64)
FUNCTION(unsigned, sad, (int x, int y, unsigned z), llabs((int64_t)x - y) + z)
FUNCTION(unsigned, usad, (unsigned x, unsigned y, unsigned z), (x > y ? x - y : y - x) + z)

/* An operation in one rounding mode. Being volatile keeps it between the two changes of mode. */
#define ROUNDED(Result, name, parameters, value, mode) \
  EXPORT Result sim_nv_##name parameters { \
    fesetround(mode); \
    volatile Result result = value; \
    fesetround(FE_TONEAREST); \
    return result; \
  }
#define IN_EACH_MODE(Result, name, parameters, value) \
  ROUNDED(Result, name##_rn, parameters, value, FE_TONEAREST) \
  ROUNDED(Result, name##_rz, parameters, value, FE_TOWARDZERO) \
  ROUNDED(Result, name##_ru, parameters, value, FE_UPWARD) \
  ROUNDED(Result, name##_rd, parameters, value, FE_DOWNWARD)

/* A GPU's conversion to an integer saturates. */
static long double clamp(long double x, long double least, long double most) {
  return isnan(x) ? 0 : fminl(fmaxl(x, least), most);
}

#define CONVERSIONS(Real, Integer, name, least, most) \
  IN_EACH_MODE(Integer, Real##2##name, (volatile Real x), clamp(nearbyintl(x), least, most)) \
  IN_EACH_MODE(Real, name##2##Real, (volatile Integer x), x)

#define ROUNDED_FUNCTIONS(Real, letter, f) \
  IN_EACH_MODE(Real, letter##add, (volatile Real x, Real y), x + y) \
  IN_EACH_MODE(Real, letter##sub, (volatile Real x, Real y), x - y) \
  IN_EACH_MODE(Real, letter##mul, (volatile Real x, Real y), x * y) \
  IN_EACH_MODE(Real, letter##div, (volatile Real x, Real y), x / y) \
  IN_EACH_MODE(Real, letter##rcp, (volatile Real x), 1 / x) \
  IN_EACH_MODE(Real, letter##sqrt, (volatile Real x), sqrt##f(x)) \
  IN_EACH_MODE(Real, fma##f, (volatile Real x, Real y, Real z), fma##f(x, y, z)) \
  CONVERSIONS(Real, int32_t, int, INT32_MIN, INT32_MAX) \
  CONVERSIONS(Real, uint32_t, uint, 0, UINT32_MAX) \
  CONVERSIONS(Real, int64_t, ll, INT64_MIN, INT64_MAX) \
  CONVERSIONS(Real, uint64_t, ull, 0, UINT64_MAX)
ROUNDED_FUNCTIONS(double, d, )
ROUNDED_FUNCTIONS(float, f, f)
IN_EACH_MODE(float, double2float, (volatile double x), x)
