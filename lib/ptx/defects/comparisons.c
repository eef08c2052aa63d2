// Defects in comparisons and selections, where the assembler assumes too much about an operand.
#include "ptx/defects/forms.h"

static bool is_comparison(Site site) {
  return site.instruction->opcode == PTX_OP_SET || site.instruction->opcode == PTX_OP_SETP;
}

static PtxType get_compared_type(Site site) {
  return site_get_type(site, site.instruction->opcode != PTX_OP_SETP);
}

static bool compares_result_as_float(Site, Site reader) {
  return is_comparison(reader) && get_compared_type(reader) == PTX_TYPE_F32;
}

static bool is_mask_compared_as_float(Site site) {
  return !ptx_type_is_float(site_get_type(site, 0)) &&
         site_has_reader(site, compares_result_as_float);
}

// The instructions that the assembler folds into the constants of a truth value.
static bool is_foldable(Site site) {
  PtxOpcode opcode = site.instruction->opcode;
  return opcode == PTX_OP_CVT || opcode == PTX_OP_FNEG || opcode == PTX_OP_FABS ||
         opcode == PTX_OP_FMIN || opcode == PTX_OP_FMAX || opcode == PTX_OP_SLCT;
}

// Whether `site` reads a truth value, after at most a few foldable instructions, and takes the bits
// of a float for an integer or the reverse. A negation loses the sign of 0.0 without that.
static bool reinterprets_truth_value(Site site) {
  constexpr unsigned MAX_FOLDS = 4;
  bool is_conversion = site.instruction->opcode == PTX_OP_CVT;
  bool reads_float = ptx_type_is_float(site_get_type(site, is_conversion));
  Site writer = site_find_source(site, 1).definition;
  if (!writer.instruction || (site.instruction->opcode != PTX_OP_FNEG &&
                              reads_float == ptx_type_is_float(site_get_type(writer, 0))))
    return false;
  for (unsigned i = 0; i < MAX_FOLDS && writer.instruction && is_foldable(writer); i++)
    writer = site_find_source(writer, 1).definition;
  return writer.instruction && site_writes_truth_value(writer);
}

// Whether `site` is `x < 0` or its negation in `type`, and `*writer` has been set to what writes x.
static bool tests_below_zero(Site site, PtxType type, Site *writer) {
  if (get_compared_type(site) != type)
    return false;
  unsigned position = 3;
  if (site.instruction->opcode != PTX_OP_SLCT) {
    unsigned relations = site_get_strict_relations(site);
    position = relations == PTX_LESS ? 1 : 2;
    if ((relations != PTX_LESS && relations != PTX_GREATER) ||
        !source_is_zero(site_find_source(site, 3 - position)))
      return false;
  }
  *writer = site_find_source(site, position).definition;
  return writer->instruction != nullptr;
}

static bool tests_sign_of_absolute_word(Site site) {
  if (site.instruction->opcode == PTX_OP_DIV || site.instruction->opcode == PTX_OP_REM)
    return site_get_type(site, 0) == PTX_TYPE_S32 && site_get_literal(site, 2) &&
           site_follow_operand(&site, 1, PTX_OP_ABS);
  return tests_below_zero(site, PTX_TYPE_S32, &site) && site.instruction->opcode == PTX_OP_ABS;
}

static bool tests_sign_of_wide_absolute_value(Site site) {
  return tests_below_zero(site, PTX_TYPE_S64, &site) && site.instruction->opcode == PTX_OP_ABS;
}

static bool tests_mask_below_zero(Site site) {
  return tests_below_zero(site, PTX_TYPE_U32, &site) && site_writes_truth_value(site);
}

// Whether `site` and `*first`, which writes its operand, are a `min` or a `max` each, with literal
// limits and of different signedness.
static bool has_mixed_limits(Site site, Site *first) {
  *first = site;
  return source_is_literal(site_find_source(site, 2)) &&
         (site_follow_operand(first, 1, PTX_OP_MIN) || site_follow_operand(first, 1, PTX_OP_MAX)) &&
         ptx_type_is_signed(site_get_type(site, 0)) !=
             ptx_type_is_signed(site_get_type(*first, 0)) &&
         source_is_literal(site_find_source(*first, 2));
}

static bool has_mixed_limits_of_zero(Site site) {
  Site first;
  return has_mixed_limits(site, &first) && !site_get_literal(site, 2) &&
         !site_get_literal(first, 2);
}

static bool truncates_mixed_clamp(Site site) {
  Site first;
  return has_mixed_limits(site, &first) && first.instruction->opcode != site.instruction->opcode &&
         site_has_reader(site, site_reads_part);
}

static bool compares_result_with_operand(Site writer, Site reader) {
  return is_comparison(reader) && site_get_strict_relations(reader) == (PTX_LESS | PTX_GREATER) &&
         (site_is_operand(writer, site_find_source(reader, 1)) ||
          site_is_operand(writer, site_find_source(reader, 2)));
}

static bool is_limit_compared(Site site) {
  return (site_has_flag(site, PTX_FLAG_RELU) || ptx_type_bits(site_get_type(site, 0)) == 16) &&
         site_has_reader(site, compares_result_with_operand);
}

static bool compares_mask_with_one(Site site) {
  return !ptx_type_is_float(get_compared_type(site)) &&
         site_get_strict_relations(site) == (PTX_LESS | PTX_GREATER) &&
         site_get_literal(site, 2) == 1 && site_follow_operand(&site, 1, PTX_OP_SET) &&
         !ptx_type_is_float(site_get_type(site, 0));
}

static bool repeats_negated_limit(Site site) {
  for (unsigned position = 1; position <= 2; position++) {
    Source limit = site_find_source(site, position);
    Site first = site;
    if (limit.definition.instruction && site_is_negation(limit.definition) &&
        site_follow_operand(&first, 3 - position, site.instruction->opcode) &&
        site_is_operand(first, limit))
      return true;
  }
  return false;
}

static bool differs_only_in_signedness(Site site, Site earlier) {
  PtxType type = site_get_type(site, 0), earlier_type = site_get_type(earlier, 0);
  return ptx_type_is_signed(type) != ptx_type_is_signed(earlier_type) &&
         !ptx_type_is_float(earlier_type) && ptx_type_bits(type) == ptx_type_bits(earlier_type) &&
         site_get_strict_relations(site) == site_get_strict_relations(earlier) &&
         sources_have_same_value(site_find_source(site, 2), site_find_source(earlier, 2)) &&
         sources_are_equal(site_find_source(site, 1), site_find_source(earlier, 1));
}

static bool repeats_branch_with_other_signedness(Site site) {
  unsigned relations = site_get_strict_relations(site);
  return (relations == PTX_LESS || relations == PTX_GREATER) &&
         !ptx_type_is_float(site_get_type(site, 0)) && site.instruction + 1 < site.end &&
         site.instruction[1].opcode == PTX_OP_BRA &&
         site_has_branch_condition(site, differs_only_in_signedness);
}

// One operand of the `selp` is an operand of the comparison, and the other is a zero.
static bool selects_flushed_operand(Site selection) {
  Site comparison = selection;
  if (!site_follow_operand(&comparison, 3, PTX_OP_SETP) ||
      site_get_type(comparison, 0) != PTX_TYPE_F32 || !site_has_flag(comparison, PTX_FLAG_FTZ) ||
      site_get_strict_relations(comparison) == (PTX_LESS | PTX_GREATER))
    return false;
  for (unsigned position = 1; position <= 2; position++) {
    Source limit = site_find_source(selection, position);
    if (source_is_literal(limit) && !(limit.literal & INT32_MAX) &&
        site_is_operand(comparison, site_find_source(selection, 3 - position)))
      return true;
  }
  return false;
}

static bool takes_magnitude_of_selected_zero(Site site) {
  if (site_get_type(site, 0) != PTX_TYPE_F32 || !site_follow_operand(&site, 1, PTX_OP_SELP))
    return false;
  return site_get_literal(site, 1) == 0x80000000 || site_get_literal(site, 2) == 0x80000000;
}

const DefectForm comparison_defect_forms[] = {
    {"defect.set-float-widened", OPCODES(PTX_OP_CVT, PTX_OP_FNEG, PTX_OP_FABS),
     reinterprets_truth_value,
     "ptxas may confuse the bits and the value of this operand, such as 1 and 1.0, if the kernel "
     "also has a division or a root"},
    {"defect.set-mask-as-float", OPCODES(PTX_OP_SET), is_mask_compared_as_float,
     "ptxas may ignore that this set's true result is a NaN, where it is compared as an f32"},
    {"defect.abs-64-bit-sign", OPCODES(PTX_OP_SET, PTX_OP_SETP), tests_sign_of_wide_absolute_value,
     "ptxas may give this absolute value the wrong sign if its operand is within 2^32 of -2^63"},
    {"defect.abs-compared-with-zero",
     OPCODES(PTX_OP_SET, PTX_OP_SETP, PTX_OP_SLCT, PTX_OP_DIV, PTX_OP_REM),
     tests_sign_of_absolute_word,
     "ptxas may take this operand for non-negative, though the absolute value of -2^31 is "
     "negative"},
    {"defect.set-mask-below-zero", OPCODES(PTX_OP_SET, PTX_OP_SETP), tests_mask_below_zero,
     "ptxas may compare this mask as a signed number"},
    {"defect.max-unsigned-as-signed", OPCODES(PTX_OP_MIN, PTX_OP_MAX), has_mixed_limits_of_zero,
     "ptxas may give 0, though this limit and the previous one differ in signedness"},
    {"defect.min-relu-compared", OPCODES(PTX_OP_MIN, PTX_OP_MAX), is_limit_compared,
     "ptxas may give a wrong answer where this result is tested for equality with an operand"},
    {"defect.mixed-limits-range", OPCODES(PTX_OP_MIN, PTX_OP_MAX), truncates_mixed_clamp,
     "ptxas may not truncate this result, though this limit and the previous one differ in "
     "signedness"},
    {"defect.select-becomes-maximum", OPCODES(PTX_OP_SELP), selects_flushed_operand,
     "ptxas may make this a min or a max, which chooses the other operand for a subnormal number"},
    {"defect.abs-of-selected-zero", OPCODES(PTX_OP_FABS), takes_magnitude_of_selected_zero,
     "ptxas may remove this abs, though its operand can be -0"},
    {"defect.set-mask-equals-one", OPCODES(PTX_OP_SET, PTX_OP_SETP), compares_mask_with_one,
     "ptxas may take this mask for 1 where it is all ones"},
    {"defect.min-repeats-negation", OPCODES(PTX_OP_MIN, PTX_OP_MAX), repeats_negated_limit,
     "ptxas may merge this instruction with the previous one, and drop a negation of the operand "
     "that they share"},
    {"defect.signed-branch-after-unsigned", OPCODES(PTX_OP_SETP),
     repeats_branch_with_other_signedness,
     "ptxas may take this comparison for the previous branch's, which differs in signedness"},
    {},
};
