#include "model/memory/slices.h"

static uint8_t get_own_contents(const Subject *subject, const PtxInstruction *at) {
  unsigned contents = at->opcode == PTX_OP_MOV ? 0 : SLICE_COMPUTATION;
  bool is_special = at->opcode == PTX_OP_READ_SPECIAL;
  if (ptx_dataflow_accesses_memory(subject->dataflow, subject->function, at))
    contents |= SLICE_MEMORY;
  if (is_special && (at->special == PTX_SPECIAL_TID || at->special == PTX_SPECIAL_LANEID))
    contents |= SLICE_THREAD_INDEX;
  if (is_special && at->special == PTX_SPECIAL_CTAID)
    contents |= SLICE_CTA_INDEX;
  if (ptx_dataflow_is_reassignment(subject->dataflow, subject->function, at))
    contents |= SLICE_REASSIGNMENT;
  if (at->opcode != PTX_OP_LD && !opcode_scales_or_offsets(at->opcode))
    contents |= SLICE_NONLINEAR;
  return (uint8_t)contents;
}

static void *summarize_slices(const Subject *subject) {
  const PtxFunction *function = subject->function;
  g_autofree uint8_t *marks = g_new(uint8_t, function->code_count);
  for (uint32_t i = 0; i < function->code_count; i++)
    marks[i] = get_own_contents(subject, &function->code[i]);
  return ptx_dataflow_propagate_marks(subject->dataflow, function, marks);
}

unsigned get_operand_contents(const Subject *subject, const PtxInstruction *instruction,
                              unsigned position) {
  return ptx_dataflow_get_marks(subject->dataflow, subject->function,
                                subject_analyze_function(subject, summarize_slices), instruction,
                                position);
}

typedef struct {
  unsigned begin, end;
} Positions;

static Positions get_address_positions(const PtxInstruction *access) {
  unsigned position = ptx_get_address_position(access);
  return access->opcode == PTX_OP_CALL ? (Positions){0, access->call->argument_count}
                                       : (Positions){position, position + 1};
}

unsigned get_address_contents(const Subject *subject, const PtxInstruction *access) {
  unsigned contents = 0;
  for (Positions at = get_address_positions(access); at.begin < at.end; at.begin++)
    contents |= get_operand_contents(subject, access, at.begin);
  return contents;
}

bool *find_address_reassignments(const Subject *subject, const PtxInstruction *access) {
  if (!(get_address_contents(subject, access) & SLICE_REASSIGNMENT))
    return nullptr;
  const PtxFunction *function = subject->function;
  bool *slice = subject_create_flags(subject);
  for (Positions at = get_address_positions(access); at.begin < at.end; at.begin++)
    ptx_dataflow_mark_slice(subject->dataflow, function, access, at.begin, slice);
  for (uint32_t i = 0; i < function->code_count; i++)
    slice[i] =
        slice[i] && ptx_dataflow_is_reassignment(subject->dataflow, function, &function->code[i]);
  return slice;
}

static bool is_fence(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_FENCE;
}

static bool contains_fence(const Subject *, const PtxInstruction *instruction) {
  return ptx_matches_through_wrappers(instruction, is_fence);
}

static void *find_fences(const Subject *subject) {
  return subject_find_instructions(subject, contains_fence);
}

const bool *get_fences(const Subject *subject) {
  return subject_analyze_function(subject, find_fences);
}

static void *find_code_before_fences(const Subject *subject) {
  return ptx_find_preceding(subject->function, get_fences(subject), nullptr);
}

static void *find_code_after_fences(const Subject *subject) {
  return ptx_find_following(subject->function, get_fences(subject), nullptr);
}

bool is_followed_by_fence(const Subject *subject) {
  return subject_get_flag(subject, find_code_before_fences, subject->instruction);
}

bool is_preceded_by_fence(const Subject *subject) {
  return subject_get_flag(subject, find_code_after_fences, subject->instruction);
}
