#include "ptx/defects/site.h"

bool ends_straight_code(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_BRA || instruction->opcode == PTX_OP_CALL ||
         instruction->opcode == PTX_OP_RET || instruction->opcode == PTX_OP_BAR_WARP ||
         instruction->opcode == PTX_OP_BARRIER_SYNC;
}

Source site_find_element_source(Site site, unsigned position, unsigned element) {
  ValueInfo info = value_table_get(site.values, site.instruction,
                                   ptx_operand(site.instruction, position) + element);
  Site definition =
      site_move_to(site, info.definition ? site.begin + info.definition - 1 : nullptr);
  return bits_are_constant(info.bits) ? (Source){definition, PTX_SLOT_ZERO, info.bits.ones}
                                      : (Source){definition, info.slot, 0};
}

// Whether one of the values of `site` from `begin` to `end` is the result in `slot` of `writer`.
static bool has_result(Site site, unsigned begin, unsigned end, Site writer, uint32_t slot) {
  for (unsigned i = begin; i < end; i++) {
    ValueInfo info = value_table_get(site.values, site.instruction, &site.instruction->values[i]);
    if (info.definition == writer.instruction - writer.begin + 1 && info.slot == slot)
      return true;
  }
  return false;
}

bool site_has_reader_of(Site site, unsigned index, bool (*matches)(Site writer, Site reader)) {
  constexpr ptrdiff_t MAX_DISTANCE = 32;
  if (index >= site.instruction->written_count)
    return false;
  uint32_t slot = site.instruction->values[index].slot;
  for (const PtxInstruction *later = site.instruction + 1;
       later < site.end && later - site.instruction <= MAX_DISTANCE && !ends_straight_code(later);
       later++) {
    Site reader = site_move_to(site, later);
    if (has_result(reader, later->written_count, later->value_count, site, slot) &&
        !has_result(reader, 0, later->written_count, site, slot) && matches(site, reader))
      return true;
  }
  return false;
}

bool site_is_operand(Site site, Source source) {
  return sources_have_same_value(site_find_source(site, 1), source) ||
         sources_have_same_value(site_find_source(site, 2), source);
}

bool site_has_branch_condition(Site site, bool (*matches)(Site site, Site comparison)) {
  constexpr ptrdiff_t MAX_DISTANCE = 64;
  bool has_branched = false;
  for (ptrdiff_t i = 1; i <= MIN(MAX_DISTANCE, site.instruction - site.begin); i++) {
    const PtxInstruction *earlier = site.instruction - i;
    has_branched |= earlier->opcode == PTX_OP_BRA;
    if (has_branched && earlier->opcode == PTX_OP_SETP &&
        matches(site, site_move_to(site, earlier)))
      return true;
  }
  return false;
}

bool site_is_negation(Site site) {
  return site.instruction->opcode == PTX_OP_NEG ||
         (site.instruction->opcode == PTX_OP_SUB && !site_has_flag(site, PTX_FLAG_SAT) &&
          source_is_zero(site_find_source(site, 1)));
}

bool site_writes_truth_value(Site site) {
  if (site.instruction->opcode == PTX_OP_ADDC)
    return source_is_zero(site_find_source(site, 1)) && source_is_zero(site_find_source(site, 2));
  if (site.instruction->opcode != PTX_OP_SELP)
    return site.instruction->opcode == PTX_OP_SET || site.instruction->opcode == PTX_OP_CNOT;
  uint64_t mask = site.instruction->values[0].mask, literal = site_get_literal(site, 1) & mask;
  return (literal == 1 || literal == mask) && source_is_zero(site_find_source(site, 2));
}

// Whether `mask` keeps the lowest byte, and at most one other whole byte.
static bool keeps_two_bytes(uint64_t mask) {
  return mask == 0xff || mask == 0xffff || mask == 0xff00ff || mask == 0xff0000ff;
}

bool site_reads_part(Site writer, Site reader) {
  const PtxInstruction *instruction = reader.instruction;
  const PtxType *types = instruction->modifiers.types;
  switch (instruction->opcode) {
  case PTX_OP_UNPACK:
    return true;
  case PTX_OP_CVT:
    return ptx_type_bits(types[1]) <= 16 ||
           (ptx_type_bits(types[0]) <= 16 && !ptx_type_is_float(types[0]) &&
            !ptx_has_flag(instruction, PTX_FLAG_SAT));
  case PTX_OP_AND:
    return keeps_two_bytes(site_get_literal(reader, 2));
  case PTX_OP_CVT_PACK: // shifts its last operand left
    return ptx_has_operand(instruction, 3) &&
           site_find_source(reader, 3).definition.instruction == writer.instruction;
  default:
    return ptx_has_property(instruction->opcode, PTX_PROPERTY_VIDEO) &&
           instruction->modifiers.vector == 2;
  }
}

unsigned site_get_strict_relations(Site site) {
  constexpr unsigned ORDERED = PTX_LESS | PTX_EQUAL | PTX_GREATER;
  unsigned relations = site.instruction->modifiers.comparison & ORDERED;
  return relations & PTX_EQUAL ? relations ^ ORDERED : relations;
}
