// Defects in floating-point arithmetic.
#include "ptx/defects/forms.h"

static bool is_saturated_integer(Source source) {
  return source.definition.instruction && site_has_flag(source.definition, PTX_FLAG_SAT) &&
         !ptx_type_is_float(site_get_type(source.definition, 0));
}

static bool limits_saturated_integer(Site site) {
  bool is_limit = site.instruction->opcode == PTX_OP_CVT
                      ? site_has_flag(site, PTX_FLAG_SAT) &&
                            ptx_type_is_float(site_get_type(site, 0)) &&
                            ptx_type_is_float(site_get_type(site, 1))
                      : source_is_literal(site_find_source(site, 2));
  return is_limit && is_saturated_integer(site_find_source(site, 1));
}

// PTX_OP_FMIN or PTX_OP_FMAX for a `selp` that chooses between the operands of its comparison as that
// instruction does, so a NaN gives the literal. Otherwise the instruction's own opcode.
static PtxOpcode get_limit_opcode(Site site) {
  Site comparison = site;
  if (site.instruction->opcode != PTX_OP_SELP ||
      !site_follow_operand(&comparison, 3, PTX_OP_SETP) ||
      site_get_type(comparison, 0) != PTX_TYPE_F32)
    return site.instruction->opcode;
  Source if_true = site_find_source(site, 1);
  unsigned relations = comparison.instruction->modifiers.comparison;
  bool is_less = relations & PTX_LESS;
  if (is_less == ((relations & PTX_GREATER) != 0) ||
      source_is_literal(if_true) != ((relations & PTX_UNORDERED) != 0) ||
      !site_is_operand(comparison, if_true) ||
      !site_is_operand(comparison, site_find_source(site, 2)))
    return PTX_OP_SELP;
  return is_less == sources_have_same_value(if_true, site_find_source(comparison, 1)) ? PTX_OP_FMIN
                                                                                      : PTX_OP_FMAX;
}

// If `site` acts as `opcode`, which is a `min` or a `max`, with a limit of the interval [0, 1], the
// position of its other operand. Otherwise 0.
static unsigned find_clamped_operand(Site site, PtxOpcode opcode) {
  if (!site.instruction || get_limit_opcode(site) != opcode)
    return 0;
  PtxType type = site.instruction->opcode == PTX_OP_SELP ? PTX_TYPE_F32 : site_get_type(site, 0);
  uint64_t one = type == PTX_TYPE_F32 ? 0x3f800000 : type == PTX_TYPE_F16 ? 0x3c00 : 0x3c003c00;
  if (site_has_flag(site, PTX_FLAG_NAN) ||
      (type != PTX_TYPE_F32 && ptx_types[type].lane != PTX_TYPE_F16))
    return 0;
  uint64_t sign = UINT64_C(1) << (ptx_type_bits(type) - 1);
  for (unsigned position = 1; position <= 2; position++) {
    Source limit = site_find_source(site, position);
    if (source_is_literal(limit) &&
        (opcode == PTX_OP_FMIN ? limit.literal == one : !(limit.literal & ~sign)))
      return 3 - position;
  }
  return 0;
}

// A saturation is correct for a `max` with +0 and then a `min`, unless only the `max` flushes.
static bool is_inexact_clamp(Site second) {
  unsigned position = find_clamped_operand(second, PTX_OP_FMAX);
  if (position)
    return find_clamped_operand(site_find_source(second, position).definition, PTX_OP_FMIN);
  position = find_clamped_operand(second, PTX_OP_FMIN);
  Site first = site_find_source(second, position).definition;
  position = position ? find_clamped_operand(first, PTX_OP_FMAX) : 0;
  return position && first.instruction->opcode == PTX_OP_FMAX &&
         (site_get_literal(first, 3 - position) ||
          (site_has_flag(first, PTX_FLAG_FTZ) && !site_has_flag(second, PTX_FLAG_FTZ)));
}

// Whether `source` is an absolute value, a square or a power of 2, or a sum of up to 2^`depth` such.
static bool is_non_negative(Source source, unsigned depth) {
  Site site = source.definition;
  if (source_has_opcode(source, PTX_OP_FADD))
    return depth > 0 && is_non_negative(site_find_source(site, 1), depth - 1) &&
           is_non_negative(site_find_source(site, 2), depth - 1);
  if (source_has_opcode(source, PTX_OP_FMUL))
    return sources_are_equal(site_find_source(site, 1), site_find_source(site, 2));
  return source_has_opcode(source, PTX_OP_FABS) || source_has_opcode(source, PTX_OP_EX2);
}

// Whether the comparison holds for every number that its operand can be, and fails only for a NaN.
static bool tests_only_for_nan(Site site) {
  constexpr unsigned MAX_DEPTH = 2;
  constexpr uint64_t NEGATIVE_ZERO = 0x80000000;
  if (site.instruction->opcode == PTX_OP_SLCT)
    return site_get_type(site, 1) == PTX_TYPE_F32 &&
           is_non_negative(site_find_source(site, 3), MAX_DEPTH);
  unsigned relations = site.instruction->modifiers.comparison,
           strict = relations & ~(unsigned)PTX_EQUAL;
  if (site_get_type(site, 0) != PTX_TYPE_F32 || (strict != PTX_GREATER && strict != PTX_LESS))
    return false;
  unsigned position = strict == PTX_GREATER ? 1 : 2;
  Source limit = site_find_source(site, 3 - position);
  return source_is_literal(limit) &&
         (limit.literal > NEGATIVE_ZERO ||
          (relations & PTX_EQUAL && !(limit.literal & INT32_MAX))) &&
         is_non_negative(site_find_source(site, position), MAX_DEPTH);
}

static bool is_sum_or_product(PtxOpcode opcode) {
  return opcode == PTX_OP_FADD || opcode == PTX_OP_FSUB || opcode == PTX_OP_FMUL ||
         opcode == PTX_OP_FMA;
}

static bool rectifies_modified_sum(Site site) {
  if (!site_has_flag(site, PTX_FLAG_NAN) ||
      ptx_types[site_get_type(site, 0)].lane != PTX_TYPE_F16 ||
      !source_is_zero(site_find_source(site, 2)))
    return false;
  Site sum = site_find_source(site, 1).definition;
  return sum.instruction && is_sum_or_product(sum.instruction->opcode) &&
         (site_has_flag(sum, PTX_FLAG_SAT) ||
          (site_has_flag(sum, PTX_FLAG_FTZ) && !site_has_flag(site, PTX_FLAG_FTZ)));
}

static bool ignores_nan_of_packed_limit(Site site) {
  for (unsigned position = 1; !site_has_flag(site, PTX_FLAG_NAN) && position <= 2; position++) {
    Site first = site;
    if (site_follow_operand(&first, position, PTX_OP_UNPACK) &&
        site_follow_operand(&first, 1, site.instruction->opcode) &&
        site_has_flag(first, PTX_FLAG_NAN))
      return true;
  }
  return false;
}

static bool limits_one_half_twice(Site site) {
  for (unsigned position = 1; site_has_two_halves(site) && position <= 2; position++) {
    Site pair = site;
    if (site_follow_operand(&pair, position, PTX_OP_PACK) &&
        source_has_opcode(site_find_element_source(pair, 1, 0), site.instruction->opcode) !=
            source_has_opcode(site_find_element_source(pair, 1, 1), site.instruction->opcode))
      return true;
  }
  return false;
}

static bool is_negated_half(Source half) {
  return source_has_opcode(half, PTX_OP_FNEG) || (half.literal & 0x8000);
}

static bool repeats_pair_of_mixed_signs(Site site) {
  if (!site_has_two_halves(site))
    return false;
  Source factor = site_find_source(site, 1);
  if (!sources_have_same_value(factor, site_find_source(site, 2)))
    return false;
  if (source_is_literal(factor))
    return (factor.literal ^ factor.literal >> 16) & 0x8000;
  return source_has_opcode(factor, PTX_OP_PACK) &&
         is_negated_half(site_find_element_source(factor.definition, 1, 0)) !=
             is_negated_half(site_find_element_source(factor.definition, 1, 1));
}

const DefectForm float_defect_forms[] = {
    {"defect.saturate-float-after-integer", OPCODES(PTX_OP_CVT, PTX_OP_FMIN, PTX_OP_FMAX),
     limits_saturated_integer,
     "ptxas may take this operand to be between 0 and 1, since a saturating integer instruction "
     "wrote it"},
    {"defect.clamp-to-unit-interval", OPCODES(PTX_OP_FMIN, PTX_OP_FMAX, PTX_OP_SELP),
     is_inexact_clamp,
     "ptxas may make this min and max one saturation, which changes the result for a NaN, a limit "
     "of -0 or a subnormal number"},
    {"defect.abs-nan-compared", OPCODES(PTX_OP_SETP, PTX_OP_SLCT), tests_only_for_nan,
     "ptxas takes this comparison for true, though its operand can be a NaN"},
    {"defect.packed-square-sign", OPCODES(PTX_OP_FMUL, PTX_OP_FMA, PTX_OP_FMIN, PTX_OP_FMAX),
     repeats_pair_of_mixed_signs,
     "ptxas may negate a half in only one of these two equal operands, so a square is negative"},
    {"defect.relu-replaces-saturation", OPCODES(PTX_OP_FMAX), rectifies_modified_sum,
     "ptxas may merge this max into the instruction that writes its operand, and drop the .sat or "
     ".ftz of that"},
    {"defect.max-merged-nan", OPCODES(PTX_OP_FMIN, PTX_OP_FMAX), ignores_nan_of_packed_limit,
     "ptxas may merge this instruction with the packed one that writes its operand, and drop the "
     ".NaN of that"},
    {"defect.packed-maximum-merged", OPCODES(PTX_OP_FMIN, PTX_OP_FMAX), limits_one_half_twice,
     "ptxas may crash or give a wrong half, where it merges this instruction with the one that "
     "writes one half of its operand"},
    {},
};
