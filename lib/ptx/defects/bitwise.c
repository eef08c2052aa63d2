// Defects in shifts, bit fields, byte permutations and logical operations.
#include "ptx/defects/forms.h"

static bool is_shift_by_wide_constant(Site site) {
  return ptx_type_bits(site_get_type(site, 0)) == 16 &&
         (uint32_t)site_get_literal(site, 2) > UINT16_MAX;
}

// A field that starts on a byte becomes a byte permutation, which is correct.
static bool inserts_long_field(Site site) {
  return ptx_type_bits(site_get_type(site, 0)) == 32 && site_get_literal(site, 3) % 8 != 0 &&
         (uint8_t)site_get_literal(site, 4) >= 32;
}

static bool extracts_beyond_sign(Site site) {
  return site_get_type(site, 0) == PTX_TYPE_S32 && (uint8_t)site_get_literal(site, 2) >= 32 &&
         !source_is_zero(site_find_source(site, 3));
}

// How many of the three sources of `lop3` are `source`.
static unsigned count_source_uses(Site lop3, Source source) {
  unsigned count = 0;
  for (unsigned position = 1; position <= 3; position++)
    count += sources_have_same_value(site_find_source(lop3, position), source);
  return count;
}

static bool combines_result_with_source(Site lop3, Site reader) {
  PtxOpcode opcode = reader.instruction->opcode;
  return (opcode == PTX_OP_AND || opcode == PTX_OP_OR || opcode == PTX_OP_XOR) &&
         (count_source_uses(lop3, site_find_source(reader, 1)) ||
          count_source_uses(lop3, site_find_source(reader, 2)));
}

// `extension` widens the result of a `lop3`. The assembler splits `reader` into one for each word.
static bool combines_extension_with_source(Site extension, Site reader) {
  return combines_result_with_source(site_find_source(extension, 1).definition, reader);
}

static bool merges_with_lop3(Site lop3, Site reader) {
  return reader.instruction->opcode == PTX_OP_CVT && site_get_type(reader, 0) == PTX_TYPE_U64 &&
                 site_get_type(reader, 1) == PTX_TYPE_U32
             ? site_has_reader(reader, combines_extension_with_source)
             : combines_result_with_source(lop3, reader);
}

static bool is_repeated_source_folded(Site site) {
  for (unsigned position = 1; position <= 2; position++) {
    Source source = site_find_source(site, position);
    if (!source_is_literal(source) && count_source_uses(site, source) > 1)
      return site_has_reader(site, merges_with_lop3);
  }
  return false;
}

static bool shifts_unsigned_word_as_signed(Site site) {
  if (ptx_type_bits(site_get_type(site, 0)) != 64)
    return false;
  Source value = site_find_source(site, 1);
  if (!source_has_opcode(value, PTX_OP_CVT) || site_get_type(value.definition, 0) != PTX_TYPE_S64 ||
      site_get_type(value.definition, 1) != PTX_TYPE_U32)
    return false;
  Source amount = site_find_source(site, 2);
  return source_is_literal(amount) && amount.literal < 32;
}

static bool matches_any_reader(Site, Site) {
  return true;
}

// Whether a load or a conversion writes 8 or 16 bits, and extends them to the register's width.
static bool is_narrow_result(Source source) {
  return (source_has_opcode(source, PTX_OP_LD) || source_has_opcode(source, PTX_OP_CVT)) &&
         !ptx_type_is_float(site_get_type(source.definition, 0)) &&
         ptx_type_bits(site_get_type(source.definition, 0)) <= 16;
}

static bool reads_narrow_result(Site site) {
  Source source = site_find_source(site, 1);
  if (source_has_opcode(source, PTX_OP_CVT) && !is_narrow_result(source) &&
      ptx_type_bits(site_get_type(source.definition, 1)) == 16 &&
      !ptx_type_is_float(site_get_type(source.definition, 0)))
    source = site_find_source(source.definition, 1);
  return is_narrow_result(source);
}

static bool converts_to_float(Site, Site reader) {
  return reader.instruction->opcode == PTX_OP_CVT && ptx_type_is_float(site_get_type(reader, 0));
}

// A conversion to a float absorbs a `bfe` as the choice of a half or a byte.
static bool unpacks_narrow_result(Site site) {
  if (ptx_type_bits(site_get_type(site, 0)) != 32 || !reads_narrow_result(site))
    return false;
  if (site.instruction->opcode == PTX_OP_BFE)
    return site_get_literal(site, 2) == 16 && site_get_literal(site, 3) % 8 == 0 &&
           site_has_reader(site, converts_to_float);
  return site.instruction->written_count == 2 && site_has_reader_of(site, 1, matches_any_reader);
}

static bool shifts_constants_out(Site site) {
  if (ptx_type_bits(site_get_type(site, 0)) != 64 || site_get_literal(site, 2) < 64)
    return false;
  Site writer = site_find_source(site, 1).definition;
  if (!writer.instruction)
    return false;
  if (writer.instruction->opcode == PTX_OP_MUL)
    return site_get_literal(writer, 1) || site_get_literal(writer, 2);
  return writer.instruction->opcode == PTX_OP_SELP
             ? source_is_literal(site_find_source(writer, 1)) &&
                   source_is_literal(site_find_source(writer, 2))
             : site_writes_truth_value(writer);
}

static bool is_sign_permutation_masked(Site site) {
  return !site.instruction->modifiers.mode && (site_get_literal(site, 3) & 0x88) &&
         site_has_reader(site, site_reads_part);
}

const DefectForm bitwise_defect_forms[] = {
    {"defect.shift-constant-clamped", OPCODES(PTX_OP_SHL, PTX_OP_SHR), is_shift_by_wide_constant,
     "ptxas takes only the low 16 bits of this shift amount, and does not clamp it"},
    {"defect.bfi-long-field", OPCODES(PTX_OP_BFI), inserts_long_field,
     "ptxas may take this field's length modulo 32"},
    {"defect.bfe-beyond-sign", OPCODES(PTX_OP_BFE), extracts_beyond_sign,
     "ptxas may give -1 for any operand, since this field starts above bit 31"},
    {"defect.lop3-repeated-source", OPCODES(PTX_OP_LOP3), is_repeated_source_folded,
     "ptxas may compute a wrong truth table where it merges this lop3, which repeats a source, "
     "with the logical operation on its result"},
    {"defect.prmt-sign-masked", OPCODES(PTX_OP_PRMT), is_sign_permutation_masked,
     "ptxas may take a sign from the wrong operand, where only the low bytes of this result are "
     "used"},
    {"defect.cvt-unsigned-shifted", OPCODES(PTX_OP_SHL), shifts_unsigned_word_as_signed,
     "ptxas sign-extends the source of the cvt.s64.u32 whose result this shifts"},
    {"defect.unpack-narrow-load", OPCODES(PTX_OP_UNPACK, PTX_OP_BFE), unpacks_narrow_result,
     "ptxas may give the lower half for the upper, since this word is extended from 8 or 16 bits"},
    {"defect.shift-product-clamped", OPCODES(PTX_OP_SHL), shifts_constants_out,
     "ptxas may omit this shift by 64 or more of a product with a constant, or of a choice of "
     "constants"},
    {},
};
