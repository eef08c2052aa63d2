// One rounding routine for every binary floating-point format.
#include "model/instructions/arithmetic/formats.h"

#include "ptx/extension.h"

#include <fenv.h>
#include <math.h>

typedef struct {
  unsigned exponent_bits, fraction_bits;
  unsigned padding; // unused low bits
} Format;

static const Format formats[] = {
    [PTX_TYPE_E2M1] = {2, 1, 0}, [PTX_TYPE_E4M3] = {4, 3, 0},  [PTX_TYPE_E5M2] = {5, 2, 0},
    [PTX_TYPE_F16] = {5, 10, 0}, [PTX_TYPE_BF16] = {8, 7, 0},  [PTX_TYPE_TF32] = {8, 10, 13},
    [PTX_TYPE_F32] = {8, 23, 0}, [PTX_TYPE_F64] = {11, 52, 0}, [PTX_TYPE_E2M3] = {2, 3, 0},
    [PTX_TYPE_E3M2] = {3, 2, 0}, [PTX_TYPE_UE5M3] = {5, 3, 0},
};

typedef union {
  uint64_t bits;
  double value;
} Double;

static uint64_t sign_bit(const Format *format) {
  return UINT64_C(1) << (format->exponent_bits + format->fraction_bits);
}

// The weight of a subnormal's last bit, as a power of two.
static int least_exponent(const Format *format) {
  return 2 - (1 << (format->exponent_bits - 1)) - (int)format->fraction_bits;
}

static bool has_single_nan(PtxType type) {
  return type == PTX_TYPE_E4M3 || type == PTX_TYPE_UE5M3;
}

// The first magnitude that is not finite. e4m3 and ue5m3 have no infinity, and a single NaN; narrower
// formats have neither.
static uint64_t beyond_finite(PtxType type) {
  const Format *format = &formats[type];
  if (format->exponent_bits < 4)
    return sign_bit(format);
  return sign_bit(format) - (has_single_nan(type) ? 1 : UINT64_C(1) << format->fraction_bits);
}

constexpr int UE8M0_BIAS = 127;
constexpr uint64_t UE8M0_NAN = 0xff;
constexpr double S2F6_UNIT = 0x1p-6;

// `rounding` is PTX_ROUND_ZERO or PTX_ROUND_UP, and applies to the magnitude.
static uint64_t encode_ue8m0(double value, PtxRounding rounding) {
  if (!isfinite(value))
    return UE8M0_NAN;
  int exponent;
  double fraction = frexp(fmax(fabs(value), ldexp(1, -UE8M0_BIAS)), &exponent);
  int biased = exponent - 1 + (rounding == PTX_ROUND_UP && fraction > 0.5) + UE8M0_BIAS;
  return MIN((uint64_t)biased, UE8M0_NAN);
}

double float_decode(PtxType type, uint64_t bits) {
  if (type == PTX_TYPE_F64)
    return (Double){bits}.value;
  if (type == PTX_TYPE_F32)
    return (Single){(uint32_t)bits}.value;
  if (type == PTX_TYPE_UE8M0)
    return (uint8_t)bits == UE8M0_NAN ? NAN : ldexp(1, (uint8_t)bits - UE8M0_BIAS);
  if (type == PTX_TYPE_UE4M3)
    return float_decode(PTX_TYPE_E4M3, low_bits(bits, 7));
  if (type == PTX_TYPE_S2F6)
    return (int8_t)bits * S2F6_UNIT;
  const Format *format = &formats[type];
  bits >>= format->padding;
  uint64_t magnitude = bits & (sign_bit(format) - 1);
  double value = magnitude == beyond_finite(type) && !has_single_nan(type) ? INFINITY : NAN;
  if (magnitude < beyond_finite(type)) {
    uint64_t binade = MAX(magnitude >> format->fraction_bits, 1) - 1;
    Double weight = {(uint64_t)(1023 + least_exponent(format) + (int)binade) << 52};
    value = (double)(magnitude - (binade << format->fraction_bits)) * weight.value;
  }
  return bits & sign_bit(format) && type != PTX_TYPE_UE5M3 ? -value : value;
}

static bool rounds_away(PtxRounding rounding, bool negative, bool odd, uint64_t dropped) {
  const uint64_t half = UINT64_C(1) << 63;
  switch (rounding) {
  case PTX_ROUND_NEAREST_EVEN:
    return dropped > half || (dropped == half && odd);
  case PTX_ROUND_NEAREST_AWAY:
    return dropped >= half;
  case PTX_ROUND_DOWN:
    return negative && dropped;
  case PTX_ROUND_UP:
    return !negative && dropped;
  case PTX_ROUND_ZERO:
  case PTX_ROUND_STOCHASTIC:
    break;
  }
  return false;
}

// The magnitude of significand * 2^exponent. A carry out of the fraction steps the exponent field.
static uint64_t round_magnitude(PtxType type, bool negative, uint64_t significand, int exponent,
                                PtxRounding rounding) {
  const Format *format = &formats[type];
  if (significand == 0)
    return 0;
  int leading = __builtin_clzll(significand);
  significand <<= leading;
  exponent -= leading;
  int last = MAX(exponent + 63 - (int)format->fraction_bits, least_exponent(format));
  int shift = last - exponent;
  uint64_t kept = shift < 64 ? significand >> shift : 0;
  uint64_t dropped = shift <= 64 ? significand << (64 - shift) : 1;
  uint64_t magnitude = ((uint64_t)(last - least_exponent(format)) << format->fraction_bits) + kept +
                       rounds_away(rounding, negative, kept & 1, dropped);
  if (magnitude < beyond_finite(type))
    return magnitude;
  return beyond_finite(type) - !rounds_away(rounding, negative, true, UINT64_MAX);
}

static uint64_t assemble(PtxType type, bool negative, uint64_t magnitude) {
  return ((negative ? sign_bit(&formats[type]) : 0) | magnitude) << formats[type].padding;
}

uint64_t float_encode(PtxType type, double value, PtxRounding rounding) {
  uint64_t bits = (Double){.value = value}.bits;
  if (type == PTX_TYPE_F64)
    return bits;
  if (type == PTX_TYPE_UE8M0)
    return encode_ue8m0(value, rounding);
  if (type == PTX_TYPE_S2F6)
    return (uint8_t)(isnan(value) ? INT8_MAX : lrint(value / S2F6_UNIT));
  if (isnan(value))
    return assemble(type, false, sign_bit(&formats[type]) - 1);
  if (type == PTX_TYPE_F32 && rounding == PTX_ROUND_NEAREST_EVEN)
    return (Single){.value = (float)value}.bits;
  bool negative = bits >> 63 && type != PTX_TYPE_UE5M3;
  if (isinf(value))
    return assemble(type, negative, beyond_finite(type));
  uint64_t binade = MAX(low_bits(bits, 63) >> 52, 1) - 1;
  uint64_t significand = low_bits(bits, 63) - (binade << 52);
  int exponent = least_exponent(&formats[PTX_TYPE_F64]) + (int)binade;
  return assemble(type, negative, round_magnitude(type, negative, significand, exponent, rounding));
}

uint64_t float_encode_integer(PtxType type, bool negative, uint64_t magnitude,
                              PtxRounding rounding) {
  return assemble(type, negative, round_magnitude(type, negative, magnitude, 0, rounding));
}

int float_get_host_rounding(PtxRounding rounding) {
  static const int modes[] = {[PTX_ROUND_NEAREST_EVEN] = FE_TONEAREST,
                              [PTX_ROUND_ZERO] = FE_TOWARDZERO,
                              [PTX_ROUND_DOWN] = FE_DOWNWARD,
                              [PTX_ROUND_UP] = FE_UPWARD};
  g_assert(rounding < G_N_ELEMENTS(modes));
  return modes[rounding];
}

double float_least_normal(PtxType type) {
  return float_decode(type, assemble(type, false, UINT64_C(1) << formats[type].fraction_bits));
}

double float_round_stochastically(PtxType type, double value, double random) {
  if (!isfinite(value) || value == 0)
    return value;
  const Format *format = &formats[type];
  double unit = ldexp(1, MAX(ilogb(value) - (int)format->fraction_bits, least_exponent(format)));
  return copysign(floor(fabs(value) / unit + random) * unit, value);
}

double float_largest(PtxType type) {
  if (type == PTX_TYPE_UE8M0 || type == PTX_TYPE_S2F6)
    return float_decode(type, type == PTX_TYPE_UE8M0 ? UE8M0_NAN - 1 : INT8_MAX);
  return float_decode(type, assemble(type, false, beyond_finite(type) - 1));
}

uint64_t float_flush(PtxType type, uint64_t bits) {
  const Format *format = &formats[type];
  uint64_t exponent =
      low_bits(bits >> (format->fraction_bits + format->padding), format->exponent_bits);
  return exponent ? bits : bits & assemble(type, true, 0);
}
