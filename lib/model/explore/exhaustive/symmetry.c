#include "model/explore/exhaustive/symmetry.h"

#include "model/explore/exhaustive/states.h"
#include "model/explore/exhaustive/successors.h"
#include "model/instructions/access/load_store.h"
#include "model/state/analysis.h"
#include "model/state/shape.h"
#include "ptx/flow.h"

typedef struct {
  uint64_t hashes[WARP_SIZE]; // of the reads and fences since the start or the last barrier
  LaneMask with_write;        // since then
  LaneMask with_order; // have made a strong access or a fence, which a barrier does not equalize
  LaneMask unique;     // for good
} Histories;

// How far apart two threads may be for the rest of a kernel to treat them alike.
typedef enum { SPAN_THREAD, SPAN_CTA, SPAN_GRID } Span;

static const AttachmentKind HISTORIES = {.size = sizeof(Histories)};

static bool is_whole_cta_barrier(const PtxInstruction *instruction) {
  return instruction->opcode == PTX_OP_BARRIER_SYNC && !ptx_has_operand(instruction, 1);
}

static Span get_special_span(PtxSpecial special) {
  if (special == PTX_SPECIAL_NTID || special == PTX_SPECIAL_NCTAID)
    return SPAN_GRID;
  return special == PTX_SPECIAL_CTAID ? SPAN_CTA : SPAN_THREAD;
}

static Span get_instruction_span(const PtxInstruction *instruction) {
  switch (instruction->opcode) {
  case PTX_OP_READ_SPECIAL:
    return get_special_span(instruction->special);
  case PTX_OP_CALL:
    return instruction->call->callee && !instruction->call->callee->defined ? SPAN_GRID
                                                                            : SPAN_THREAD;
  case PTX_OP_FENCE:
  case PTX_OP_CVTA:
  case PTX_OP_CVTA_TO:
  case PTX_OP_NANOSLEEP:
    return SPAN_GRID;
  default:
    if (ptx_has_property(instruction->opcode, PTX_PROPERTY_ARITHMETIC | PTX_PROPERTY_ACCESS |
                                                  PTX_PROPERTY_TRANSFERS_CONTROL))
      return SPAN_GRID;
    return is_whole_cta_barrier(instruction) ? SPAN_CTA : SPAN_THREAD;
  }
}

// Whether other threads can tell which CTA a thread is in, by its scope or by waiting for it.
static bool distinguishes_ctas(const PtxInstruction *instruction) {
  PtxScope scope = instruction->modifiers.scope;
  return scope == PTX_SCOPE_CTA || scope == PTX_SCOPE_CLUSTER ||
         opcode_is_synchronization(instruction->opcode) ||
         (instruction->opcode == PTX_OP_CALL && get_instruction_span(instruction) != SPAN_GRID);
}

static void *find_span(const Subject *subject) {
  const PtxFunction *function = subject->function;
  g_autofree bool *is_reachable = ptx_find_reachable(function, subject->instruction, nullptr);
  Span span = function->is_kernel ? SPAN_GRID : SPAN_THREAD;
  for (uint32_t i = 0; i < function->code_count; i++) {
    const PtxInstruction *instruction = &function->code[i];
    if (is_reachable[i])
      span = MIN(span, get_instruction_span(instruction));
    // A lane that exits lets the others of its warp pass a collective.
    if (ptx_has_property(instruction->opcode, PTX_PROPERTY_WARP_COLLECTIVE))
      span = SPAN_THREAD;
    if (distinguishes_ctas(instruction))
      span = MIN(span, SPAN_CTA);
  }
  return g_memdup2(&span, sizeof span);
}

static void add_to_history(Histories *histories, unsigned lane, const PtxInstruction *instruction,
                           uint64_t operand) {
  histories->hashes[lane] =
      scramble(scramble(histories->hashes[lane]) + (uintptr_t)instruction) + operand;
}

static bool is_private_access(const PtxInstruction *instruction) {
  PtxSpace space = instruction->modifiers.space;
  return space == PTX_SPACE_LOCAL || space == PTX_SPACE_PARAM || space == PTX_SPACE_CONST;
}

static void add_weak_access(Histories *histories, const Lanes *lanes) {
  const PtxInstruction *instruction = lanes->instruction;
  if (is_private_access(instruction))
    return;
  if (instruction->opcode != PTX_OP_LD)
    histories->with_write |= lanes->mask;
  FOR_EACH_LANE (lane, lanes->mask & ~histories->with_write & ~histories->unique) {
    Thread thread = lanes_get_thread(lanes, lane);
    add_to_history(histories, lane, instruction,
                   thread_read_operand(&thread, ptx_get_address_position(instruction)));
  }
}

static void add_barrier(Histories *histories, const Lanes *lanes) {
  histories->unique |= lanes->mask & histories->with_order;
  histories->with_write &= ~lanes->mask;
  // The threads of a CTA that are between barriers have all left the same one.
  FOR_EACH_LANE (lane, lanes->mask & ~histories->unique)
    histories->hashes[lane] = 1 + lanes->warp->cta->number;
}

void symmetry_add_instruction(Execution *execution, const Lanes *lanes) {
  Histories *histories = attachment_get(&lanes->warp->attachments, &HISTORIES);
  const PtxInstruction *instruction = lanes->instruction;
  PtxOpcode opcode = instruction->opcode;
  bool is_ordered_fence =
      instruction->modifiers.semantics == PTX_SEM_SC && !execution->controller.weakens_sc_fences;
  if (ptx_has_property(opcode, PTX_PROPERTY_ACCESS)) {
    add_weak_access(histories, lanes);
  } else if (is_whole_cta_barrier(instruction)) {
    add_barrier(histories, lanes);
  } else if (opcode == PTX_OP_FENCE && !is_ordered_fence) {
    histories->with_order |= lanes->mask;
    FOR_EACH_LANE (lane, lanes->mask & ~histories->unique)
      add_to_history(histories, lane, instruction, 0);
  } else if (is_ordered_fence ||
             (opcode != PTX_OP_READ_SPECIAL && get_instruction_span(instruction) != SPAN_GRID)) {
    histories->unique |= lanes->mask;
  }
}

void symmetry_add_access(const Thread *thread, const Write *source) {
  Histories *histories = attachment_get(&thread->warp->attachments, &HISTORIES);
  histories->with_order |= 1U << thread->lane;
  if (source)
    add_to_history(histories, thread->lane, thread->actor.origin.instruction, source->number);
  else
    histories->unique |= 1U << thread->lane;
}

uint64_t symmetry_get_key(const Execution *execution, const Thread *thread) {
  const Histories *histories = attachment_get(&thread->warp->attachments, &HISTORIES);
  const Cta *cta = thread->actor.cta;
  const Grid *grid = cta->grid;
  if (execution->exploration->disables_reduction || execution->is_probe ||
      execution_has_promises(execution) ||
      (histories->with_write | histories->unique) >> thread->lane & 1)
    return 0;
  Span span = *(const Span *)module_analyze(grid->shape->module, find_span,
                                            thread->actor.origin.instruction);
  // Which CTA ends first decides when another starts.
  if (span == SPAN_THREAD || grid->next_cluster != grid->end_cluster)
    return 0;
  bool spans_grid = span == SPAN_GRID && cta->shared.first == cta->shared.size;
  uint64_t domain = spans_grid ? ~grid->bit : cta->number;
  return scramble(scramble(scramble(domain) + histories->hashes[thread->lane]) +
                  thread_hash_anonymous_state(thread)) |
         1;
}
