// Queries about an instruction's operands and the code near it. They follow the order of the text, so
// they only approximate what the assembler knows.
#pragma once

#include "ptx/defects/values.h"

// An instruction, and the code and the values of its function.
typedef struct {
  const PtxInstruction *begin, *instruction, *end;
  const ValueTable *values;
} Site;

static inline Site site_move_to(Site site, const PtxInstruction *instruction) {
  site.instruction = instruction;
  return site;
}

// Where the value of an operand comes from, through any instructions that only copy it.
typedef struct {
  Site definition; // its `instruction` is nullptr if there is no writer
  uint32_t slot;   // PTX_SLOT_ZERO for a literal, which includes every constant result
  uint64_t literal;
} Source;

// `element` is an index into an operand that is a vector.
Source site_find_element_source(Site site, unsigned position, unsigned element);

static inline Source site_find_source(Site site, unsigned position) {
  return site_find_element_source(site, position, 0);
}

static inline bool source_is_literal(Source source) {
  return source.slot == PTX_SLOT_ZERO;
}

static inline bool source_is_zero(Source source) {
  return source_is_literal(source) && source.literal == 0;
}

static inline bool source_has_opcode(Source source, PtxOpcode opcode) {
  return source.definition.instruction && source.definition.instruction->opcode == opcode;
}

// Whether both are the same value of one register.
static inline bool sources_are_equal(Source first, Source second) {
  return !source_is_literal(first) && first.slot == second.slot &&
         first.definition.instruction == second.definition.instruction;
}

static inline bool sources_have_same_value(Source first, Source second) {
  return source_is_literal(first) && source_is_literal(second) ? first.literal == second.literal
                                                               : sources_are_equal(first, second);
}

// The operand's value if it is a literal, and otherwise 0.
static inline uint64_t site_get_literal(Site site, unsigned position) {
  return site_find_source(site, position).literal;
}

// Moves `site` to the instruction that writes its operand at `position`, if that has `opcode`.
static inline bool site_follow_operand(Site *site, unsigned position, PtxOpcode opcode) {
  Source source = site_find_source(*site, position);
  if (source_has_opcode(source, opcode))
    *site = source.definition;
  return source_has_opcode(source, opcode);
}

static inline bool site_has_flag(Site site, PtxFlag flag) {
  return ptx_has_flag(site.instruction, flag);
}

static inline PtxType site_get_type(Site site, unsigned index) {
  return site.instruction->modifiers.types[index];
}

// Whether the instruction's type is a pair of 16-bit numbers.
static inline bool site_has_two_halves(Site site) {
  return ptx_type_bits(site_get_type(site, 0)) == 32 &&
         ptx_type_lane_bytes(site_get_type(site, 0)) == 2;
}

// Whether `matches` holds for an instruction in the straight code just after `site` that reads its
// result number `index`, or a copy of that.
bool site_has_reader_of(Site site, unsigned index, bool (*matches)(Site writer, Site reader));

static inline bool site_has_reader(Site site, bool (*matches)(Site writer, Site reader)) {
  return site_has_reader_of(site, 0, matches);
}

// Whether `source` is the first or the second source operand.
bool site_is_operand(Site site, Source source);

// Whether `matches` holds for a `setp` shortly before `site`, with a branch between the two.
bool site_has_branch_condition(Site site, bool (*matches)(Site site, Site comparison));

// Whether the instruction is an integer `neg`, or a subtraction from 0 that wraps.
bool site_is_negation(Site site);

// Whether the instruction is a `set`, a `cnot`, a `selp` of 1 or -1 and 0, or a bare carry.
bool site_writes_truth_value(Site site);

// Whether the instruction reads the halves or the low bytes of `writer`'s result, and not the word.
bool site_reads_part(Site writer, Site reader);

// The relations for which a comparison holds, or for which it fails if it holds for PTX_EQUAL.
unsigned site_get_strict_relations(Site site);

bool ends_straight_code(const PtxInstruction *instruction);
