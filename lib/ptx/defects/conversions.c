// Defects in conversions, most of which the assembler merges with the instruction before them.
#include "ptx/defects/forms.h"

static bool is_flush_to_half(Site site) {
  const PtxModifiers *modifiers = &site.instruction->modifiers;
  return site_has_flag(site, PTX_FLAG_FTZ) && modifiers->types[0] == PTX_TYPE_F16 &&
         modifiers->types[1] == PTX_TYPE_F32 &&
         (modifiers->rounding == PTX_ROUND_UP || modifiers->rounding == PTX_ROUND_DOWN);
}

static bool is_finite_tf32_conversion(Site site) {
  return site.instruction->modifiers.rounding == PTX_ROUND_NEAREST_AWAY &&
         site_has_flag(site, PTX_FLAG_SATFINITE);
}

static bool is_integer_saturation(Site site) {
  return site_has_flag(site, PTX_FLAG_SAT) && !ptx_type_is_float(site_get_type(site, 0)) &&
         !ptx_type_is_float(site_get_type(site, 1));
}

static bool converts_absolute_value(Site site) {
  bool depends_on_sign =
      site_get_type(site, 1) == PTX_TYPE_S32
          ? is_integer_saturation(site)
          : site_get_type(site, 1) == PTX_TYPE_U32 && ptx_type_is_float(site_get_type(site, 0));
  return depends_on_sign && site_follow_operand(&site, 1, PTX_OP_ABS);
}

static bool reads_result_as_unsigned(Site, Site reader) {
  PtxOpcode opcode = reader.instruction->opcode;
  return site_get_type(reader, opcode == PTX_OP_CVT || opcode == PTX_OP_SET) == PTX_TYPE_U16 &&
         (opcode == PTX_OP_CVT || opcode == PTX_OP_SET || opcode == PTX_OP_SETP ||
          reader.instruction->modifiers.mode == PTX_MODE_WIDE);
}

static bool reads_or_selects_unsigned(Site writer, Site reader) {
  return reader.instruction->opcode == PTX_OP_SELP
             ? site_has_reader(reader, reads_result_as_unsigned)
             : reads_result_as_unsigned(writer, reader);
}

static bool is_saturated_half_widened(Site site) {
  return is_integer_saturation(site) && site_get_type(site, 0) == PTX_TYPE_S16 &&
         ptx_type_is_signed(site_get_type(site, 1)) &&
         site_has_reader(site, reads_or_selects_unsigned);
}

static bool saturates_negated_value(Site site) {
  if (!is_integer_saturation(site) || ptx_type_bits(site_get_type(site, 1)) != 32 ||
      ptx_type_bits(site_get_type(site, 0)) == 32)
    return false;
  Source source = site_find_source(site, 1);
  return source_has_opcode(source, PTX_OP_CNOT) ||
         (source.definition.instruction && site_is_negation(source.definition));
}

// Whether `source` is a whole byte or half from a signed `bfe`, perhaps sign-extended again.
static bool is_signed_field(Source source) {
  if (source_has_opcode(source, PTX_OP_CVT) &&
      ptx_type_is_signed(site_get_type(source.definition, 1)) &&
      !ptx_type_is_float(site_get_type(source.definition, 0)))
    source = site_find_source(source.definition, 1);
  if (!source_has_opcode(source, PTX_OP_BFE) || site_get_type(source.definition, 0) != PTX_TYPE_S32)
    return false;
  Source position = site_find_source(source.definition, 2);
  uint64_t length = site_get_literal(source.definition, 3);
  return (length == 8 || length == 16) && source_is_literal(position) &&
         position.literal % length == 0;
}

// The saturation of 64 bits includes one of their high word.
static bool converts_signed_field(Site site) {
  if (site_get_type(site, 1) == PTX_TYPE_U64)
    return is_integer_saturation(site) && site_follow_operand(&site, 1, PTX_OP_PACK) &&
           is_signed_field(site_find_element_source(site, 1, 1));
  return site_get_type(site, 1) == PTX_TYPE_U32 &&
         (site_has_flag(site, PTX_FLAG_SAT) || ptx_type_is_float(site_get_type(site, 0))) &&
         is_signed_field(site_find_source(site, 1));
}

// From 64 bits, the merged conversion differs only for a NaN.
static bool saturates_converted_float(Site site) {
  bool may_differ =
      ptx_type_bits(site_get_type(site, 1)) == 64 ||
      (site_get_type(site, 0) == PTX_TYPE_S16 && site_get_type(site, 1) == PTX_TYPE_U32);
  return may_differ && is_integer_saturation(site) && site_follow_operand(&site, 1, PTX_OP_CVT) &&
         ptx_type_is_float(site_get_type(site, 1));
}

static bool only_flushes_or_changes_sign(Site site) {
  PtxOpcode opcode = site.instruction->opcode;
  return site_has_flag(site, PTX_FLAG_FTZ) &&
         (opcode == PTX_OP_FABS || opcode == PTX_OP_FNEG ||
          ((opcode == PTX_OP_FMIN || opcode == PTX_OP_FMAX) &&
           sources_are_equal(site_find_source(site, 1), site_find_source(site, 2))));
}

static bool truncates_modified_half(Site site) {
  if (site_get_type(site, 1) != PTX_TYPE_F16 || ptx_type_is_float(site_get_type(site, 0)) ||
      site.instruction->modifiers.rounding != PTX_ROUND_ZERO)
    return false;
  site_follow_operand(&site, 1, PTX_OP_UNPACK);
  Site definition = site_find_source(site, 1).definition;
  return definition.instruction && (only_flushes_or_changes_sign(definition) ||
                                    (definition.instruction->opcode == PTX_OP_CVT &&
                                     site_has_flag(definition, PTX_FLAG_SAT) &&
                                     site_follow_operand(&definition, 1, PTX_OP_FADD)));
}

static bool converts_mask_twice(Site site) {
  return ptx_types[site_get_type(site, 0)].kind == PTX_KIND_UNSIGNED &&
         ptx_type_is_float(site_get_type(site, 1)) && site_follow_operand(&site, 1, PTX_OP_CVT) &&
         ptx_type_is_signed(site_get_type(site, 1)) && site_follow_operand(&site, 1, PTX_OP_SET) &&
         !ptx_type_is_float(site_get_type(site, 0));
}

const DefectForm conversion_defect_forms[] = {
    {"defect.cvt-ftz-to-half", OPCODES(PTX_OP_CVT), is_flush_to_half,
     "on an H100 this conversion does not flush a subnormal input"},
    {"defect.cvt-nan-to-tf32", OPCODES(PTX_OP_CVT), is_finite_tf32_conversion,
     "on an H100 this conversion turns some NaNs into the largest finite value"},
    {"defect.saturate-absolute-value", OPCODES(PTX_OP_CVT), converts_absolute_value,
     "ptxas takes this operand for non-negative, though the absolute value of -2^31 is negative"},
    {"defect.saturate-negated-value", OPCODES(PTX_OP_CVT), saturates_negated_value,
     "ptxas moves this saturation before the negation that writes its operand, which is wrong "
     "where that wraps"},
    {"defect.saturate-signed-field", OPCODES(PTX_OP_CVT), converts_signed_field,
     "ptxas converts this operand as signed, since a signed bfe wrote it"},
    {"defect.cvt-merged-saturation", OPCODES(PTX_OP_CVT), saturates_converted_float,
     "ptxas merges this conversion with the previous one, which changes the result for a negative "
     "number or a NaN"},
    {"defect.cvt-truncates-half", OPCODES(PTX_OP_CVT), truncates_modified_half,
     "ptxas makes this conversion round to nearest, since an instruction with .ftz or .sat wrote "
     "its operand"},
    {"defect.set-mask-round-trip", OPCODES(PTX_OP_CVT), converts_mask_twice,
     "ptxas may not clamp this operand to 0, since it is the -1.0 of a true set"},
    {"defect.saturate-half-widened", OPCODES(PTX_OP_CVT), is_saturated_half_widened,
     "ptxas may extend the sign of this result where it is read as a u16"},
    {},
};
