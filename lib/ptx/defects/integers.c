// Defects in integer and packed arithmetic.
#include "ptx/defects/forms.h"

static bool extends_sign(Site, Site reader) {
  PtxOpcode opcode = reader.instruction->opcode;
  bool keeps_low_bits = opcode == PTX_OP_ADD || opcode == PTX_OP_SUB || opcode == PTX_OP_NEG ||
                        reader.instruction->modifiers.mode == PTX_MODE_LO;
  return site_get_type(reader, opcode == PTX_OP_CVT || opcode == PTX_OP_SET) == PTX_TYPE_S16 &&
         !keeps_low_bits;
}

static bool is_short_negation_extended(Site site) {
  return site_get_type(site, 0) == PTX_TYPE_S16 &&
         (site.instruction->opcode == PTX_OP_ABS || site_is_negation(site)) &&
         site_has_reader(site, extends_sign);
}

// If `site` is a 64-bit `madc` in `mode`, moves it to the instruction that writes its carry.
static bool follow_carry(Site *site, PtxMode mode) {
  constexpr ptrdiff_t MAX_DISTANCE = 32;
  if (!site_has_flag(*site, PTX_FLAG_CARRY_IN) || site->instruction->modifiers.mode != mode ||
      ptx_type_bits(site_get_type(*site, 0)) != 64)
    return false;
  for (ptrdiff_t i = 0; i < MAX_DISTANCE && site->instruction > site->begin; i++) {
    site->instruction--;
    if (site_has_flag(*site, PTX_FLAG_CARRY_OUT))
      return true;
  }
  return false;
}

static bool is_constant_carry_into_madc(Site site) {
  return follow_carry(&site, PTX_MODE_HI) && source_is_literal(site_find_source(site, 1)) &&
         source_is_literal(site_find_source(site, 2));
}

static bool is_predicate_carry_into_madc(Site site) {
  return follow_carry(&site, PTX_MODE_LO) && (uint32_t)site_get_literal(site, 2) == UINT32_MAX &&
         site_follow_operand(&site, 1, PTX_OP_SELP) && site_writes_truth_value(site);
}

static bool subtracts_saturated_zero(Site site) {
  return site_has_flag(site, PTX_FLAG_SAT) && site_follow_operand(&site, 2, PTX_OP_CVT) &&
         site_get_type(site, 1) == PTX_TYPE_U16 && site_follow_operand(&site, 1, PTX_OP_CVT) &&
         site_has_flag(site, PTX_FLAG_SAT) && source_is_zero(site_find_source(site, 1));
}

// If `source` is a sum or a difference that wraps, the position of its second term. Otherwise 0.
static unsigned find_second_term(Source source) {
  Site sum = source.definition;
  if (!sum.instruction || site_has_flag(sum, PTX_FLAG_SAT))
    return 0;
  if (source_has_opcode(source, PTX_OP_MAD) || source_has_opcode(source, PTX_OP_MAD24))
    return sum.instruction->modifiers.mode == PTX_MODE_LO && site_get_literal(sum, 2) == 1 ? 3 : 0;
  return source_has_opcode(source, PTX_OP_ADD) || source_has_opcode(source, PTX_OP_SUB) ? 2 : 0;
}

// Whether `site` saturates, and `matches` holds for one of its operands and a term of the wrapping
// sum or difference that is its other one.
static bool saturates_wrapping_sum(Site site, bool (*matches)(Source outer, Source inner)) {
  for (unsigned position = 1; site_has_flag(site, PTX_FLAG_SAT) && position <= 2; position++) {
    Source sum = site_find_source(site, position), other = site_find_source(site, 3 - position);
    unsigned second_term = find_second_term(sum);
    if (second_term && (matches(other, site_find_source(sum.definition, 1)) ||
                        matches(other, site_find_source(sum.definition, second_term))))
      return true;
  }
  return false;
}

static bool cancels_operand(Site site) {
  return saturates_wrapping_sum(site, sources_are_equal);
}

static bool are_nonzero_literals(Source first, Source second) {
  return first.literal && second.literal;
}

static bool merges_constants(Site site) {
  return saturates_wrapping_sum(site, are_nonzero_literals);
}

static bool extracts_half(Site writer, Site reader) {
  PtxOpcode opcode = reader.instruction->opcode;
  return opcode == PTX_OP_BFI || opcode == PTX_OP_BFE || opcode == PTX_OP_PRMT ||
         site_reads_part(writer, reader);
}

static bool is_packed_constant_sum_narrowed(Site site) {
  return site_has_two_halves(site) && (site_get_literal(site, 1) || site_get_literal(site, 2)) &&
         site_has_reader(site, extracts_half);
}

static bool borrows_from_high_product(Site site) {
  return !site_has_flag(site, PTX_FLAG_CARRY_IN) && ptx_type_bits(site_get_type(site, 0)) == 32 &&
         !site_get_literal(site, 2) && site_follow_operand(&site, 1, PTX_OP_MUL) &&
         site.instruction->modifiers.mode == PTX_MODE_HI;
}

// Whether `comparison` tests `source` for equality with a literal whose halves differ.
static bool compares_with_uneven_literal(Site comparison, Source source) {
  PtxType type = site_get_type(comparison, 0);
  if (ptx_type_bits(type) != 32 || ptx_type_is_float(type) ||
      site_get_strict_relations(comparison) != (PTX_LESS | PTX_GREATER))
    return false;
  for (unsigned position = 1; position <= 2; position++) {
    uint64_t literal = site_get_literal(comparison, position);
    if ((uint16_t)literal != (uint16_t)(literal >> 16) &&
        sources_are_equal(site_find_source(comparison, 3 - position), source))
      return true;
  }
  return false;
}

static bool implies_uneven_operand(Site site, Site comparison) {
  for (unsigned position = 1; ptx_has_operand(site.instruction, position); position++)
    if (compares_with_uneven_literal(comparison, site_find_source(site, position)))
      return true;
  return false;
}

static bool has_packed_operand_from_branch(Site site) {
  return site_has_two_halves(site) && site_has_branch_condition(site, implies_uneven_operand);
}

static bool shares_product(Site site) {
  constexpr ptrdiff_t MAX_DISTANCE = 64;
  if (!site_has_flag(site, PTX_FLAG_SAT))
    return false;
  Source a = site_find_source(site, 1), b = site_find_source(site, 2);
  const PtxInstruction *end = site.instruction + MIN(MAX_DISTANCE, site.end - site.instruction);
  for (Site other =
           site_move_to(site, site.instruction - MIN(MAX_DISTANCE, site.instruction - site.begin));
       other.instruction < end; other.instruction++) {
    PtxOpcode opcode = other.instruction->opcode;
    if ((opcode == PTX_OP_MUL || opcode == PTX_OP_MAD || opcode == PTX_OP_MADC) &&
        other.instruction->modifiers.mode != PTX_MODE_HI &&
        sources_have_same_value(site_find_source(other, 1), site_find_source(other, 2)) ==
            sources_have_same_value(a, b) &&
        site_is_operand(other, a) && site_is_operand(other, b))
      return true;
  }
  return false;
}

static bool is_addition(Site, Site reader) {
  return reader.instruction->opcode == PTX_OP_ADD;
}

static bool shifts_negated_low_word(Site shift) {
  if (site_get_type(shift, 0) != PTX_TYPE_S32)
    return false;
  Site site = site_find_source(shift, 1).definition;
  return site.instruction && site_is_negation(site) &&
         site_follow_operand(&site, site.instruction->opcode == PTX_OP_SUB ? 2 : 1, PTX_OP_CVT) &&
         ptx_type_bits(site_get_type(site, 1)) == 64 && site_get_literal(shift, 2) &&
         site_has_reader(shift, is_addition);
}

static bool scales_product_of_selected_constants(Site site) {
  return site.instruction->modifiers.mode == PTX_MODE_WIDE &&
         site_get_literal(site, 2) == 0x80000000 &&
         (site_follow_operand(&site, 1, PTX_OP_MUL) || site_follow_operand(&site, 1, PTX_OP_MAD)) &&
         site_follow_operand(&site, 1, PTX_OP_SELP) && site_get_literal(site, 1) &&
         site_get_literal(site, 2);
}

const DefectForm integer_defect_forms[] = {
    {"defect.neg-16-bit-wraps", OPCODES(PTX_OP_NEG, PTX_OP_ABS, PTX_OP_SUB),
     is_short_negation_extended,
     "ptxas may give 32768, and not -32768, where this result is sign-extended"},
    {"defect.madc-constant-carry", OPCODES(PTX_OP_MADC), is_constant_carry_into_madc,
     "ptxas may give this 64-bit madc.hi the wrong operands, since its carry is a constant"},
    {"defect.madc-predicate-carry", OPCODES(PTX_OP_MADC), is_predicate_carry_into_madc,
     "ptxas may invert this carry from a predicate, or fail, if only the low word of the result is "
     "used"},
    {"defect.saturate-constant-widened", OPCODES(PTX_OP_SUB), subtracts_saturated_zero,
     "ptxas may leave the upper half of this operand, a saturated 0, uninitialised"},
    {"defect.saturate-cancelled-operand", OPCODES(PTX_OP_ADD, PTX_OP_SUB), cancels_operand,
     "ptxas may cancel an operand against the sum that is the other one, and so not saturate where "
     "that sum has wrapped"},
    {"defect.saturate-merged-constants", OPCODES(PTX_OP_ADD, PTX_OP_SUB), merges_constants,
     "ptxas may merge this constant with that of the sum that is the other operand, and so "
     "saturate where that sum should wrap"},
    {"defect.packed-operand-from-branch",
     OPCODES(PTX_OP_ADD, PTX_OP_MIN, PTX_OP_MAX, PTX_OP_FADD, PTX_OP_FSUB, PTX_OP_FMUL, PTX_OP_FMA,
             PTX_OP_FMIN, PTX_OP_FMAX),
     has_packed_operand_from_branch,
     "where a branch implies the value of a packed operand, ptxas may put its low half in both "
     "halves"},
    {"defect.packed-add-constant", OPCODES(PTX_OP_ADD), is_packed_constant_sum_narrowed,
     "ptxas may add 0 and not this constant, where only one half of the result is used"},
    {"defect.sub-borrow-after-mul-hi", OPCODES(PTX_OP_SUBC), borrows_from_high_product,
     "ptxas makes this subtraction from the result of a mul.hi borrow if it subtracts 0"},
    {"defect.mad-saturation-beside-product", OPCODES(PTX_OP_MAD), shares_product,
     "ptxas may merge this mad with the nearby product of the same factors, and drop its .sat"},
    {"defect.neg-before-shift", OPCODES(PTX_OP_SHR), shifts_negated_low_word,
     "ptxas may negate the result of this shift, and not its operand"},
    {"defect.mad-wide-known-bits", OPCODES(PTX_OP_MAD), scales_product_of_selected_constants,
     "ptxas may leave the product out of the low word of this result"},
    {},
};
