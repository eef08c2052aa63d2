// From its first wgmma.fence on, a warp has a mark beside each register and each word of local
// memory. Copies carry the mark along, and other instructions check and replace it.
#include "model/instructions/async/wgmma_registers.h"

#include "model/instructions/access/load_store.h"
#include "model/instructions/async/marks.h"
#include "model/memory/access.h"
#include "model/state/frame.h"
#include "model/state/operands.h"
#include "model/state/report.h"

enum { D, A };
enum { WORD_BYTES = 4 };

typedef struct {
  MarkArray words;        // first, for mark_array_clear
  LaneMask calling_lanes; // have made a call, and have not been inspected in the callee yet
  uint32_t fence_count, awaited_epoch;
  bool has_waited_since_fence;
} Tracker;

static const AttachmentKind TRACKER = {sizeof(Tracker), .clear = mark_array_clear};
static const AttachmentKind FRAME_MARKS = {sizeof(MarkArray), .clear = mark_array_clear};

static Tracker *get_tracker(Warp *warp) {
  return attachment_get(&warp->attachments, &TRACKER);
}

// By slot.
static LaneMarks *get_frame_marks(Frame *frame) {
  return mark_array_reserve(attachment_get(&frame->attachments, &FRAME_MARKS),
                            frame->code->function->slot_count);
}

static LaneMarks *get_word_marks(Tracker *tracker, const Warp *warp) {
  return mark_array_reserve(&tracker->words, warp->local.capacity / WORD_BYTES + 1);
}

static bool is_in_flight(const Tracker *tracker, Mark mark) {
  return mark.epoch > tracker->awaited_epoch;
}

static bool is_pending_result(const Tracker *tracker, Mark mark) {
  return is_in_flight(tracker, mark) && mark.touch == TOUCH_ACCUMULATED;
}

static Touch get_touch_since_fence(const Tracker *tracker, Mark mark) {
  return mark.fence_count == (tracker->fence_count & FENCE_COUNT_MASK) ? (Touch)mark.touch
                                                                       : TOUCH_NONE;
}

static Mark create_mark(const Tracker *tracker, const PtxInstruction *instruction, Touch touch) {
  return (Mark){instruction, 0, tracker->fence_count & FENCE_COUNT_MASK, touch & 3};
}

// The mark of a value that is made of both.
static Mark select_stronger(const Tracker *tracker, Mark a, Mark b) {
  if (is_in_flight(tracker, a) || is_in_flight(tracker, b))
    return a.epoch >= b.epoch ? a : b;
  return get_touch_since_fence(tracker, a) >= get_touch_since_fence(tracker, b) ? a : b;
}

// Reports `rule` with `message`, followed by the instruction of `mark` and by `advice`.
static void report_against_mark(const Lanes *lanes, Mark mark, const char *rule,
                                const char *message, const char *advice) {
  Thread thread = lanes_get_first_thread(lanes);
  Origin other = {.instruction = mark.instruction, .thread = thread.actor.origin.thread};
  g_autoptr(GString) text = g_string_new(message);
  describe_opcode(text, mark.instruction);
  g_string_append(text, " at ");
  describe_line(text, thread.actor.machine, other);
  finding_add_site(report_undefined(&thread.actor, rule, "%s%s", text->str, advice),
                   thread.actor.machine, other);
}

static void report_in_flight(const Lanes *lanes, const char *verb, const PtxValue *value,
                             Mark mark) {
  g_autofree char *message =
      g_strdup_printf("%s %s, which holds %s of a wgmma that may still be running\n  ", verb,
                      lanes->frame->code->function->slot_names[value->slot],
                      mark.touch == TOUCH_ACCUMULATED ? "the accumulator" : "matrix A");
  report_against_mark(lanes, mark, "wgmma.registers-in-flight", message,
                      "\n  what would order them: wgmma.commit_group, then a wgmma.wait_group that "
                      "covers it");
}

// Whether a compiler is free to put the instruction after a fence that it came before.
static bool is_movable(const PtxInstruction *instruction) {
  PtxSpace space = instruction->modifiers.space;
  if (instruction->opcode == PTX_OP_LD)
    return space == PTX_SPACE_PARAM || space == PTX_SPACE_CONST;
  return instruction->opcode == PTX_OP_MOV || instruction->opcode == PTX_OP_CVT ||
         instruction->opcode == PTX_OP_PRMT;
}

// An instruction that takes the values of its operands, and makes new ones. Each operand has one mark
// in all of `lanes`.
static void inspect_computation(const Tracker *tracker, const Lanes *lanes, LaneMarks *marks) {
  const PtxInstruction *instruction = lanes->instruction;
  Mark result =
      create_mark(tracker, instruction, is_movable(instruction) ? TOUCH_MOVABLE : TOUCH_COMPUTED);
  for (unsigned i = instruction->written_count; i < instruction->value_count; i++) {
    LaneMarks *source = &marks[instruction->values[i].slot];
    Mark mark = marks_get(source, lanes->mask);
    if (is_pending_result(tracker, mark)) {
      report_in_flight(lanes, "reads", &instruction->values[i], mark);
      return;
    }
    if (get_touch_since_fence(tracker, mark) >= TOUCH_COMPUTED)
      result.touch = TOUCH_COMPUTED;
    if (mark.touch == TOUCH_ACCUMULATED && !is_in_flight(tracker, mark))
      marks_set(source, lanes->mask, create_mark(tracker, instruction, TOUCH_MOVABLE));
  }
  bool is_constant = instruction->opcode == PTX_OP_MOV;
  for (unsigned i = 0; i < instruction->written_count; i++) {
    const PtxValue *value = &instruction->values[i];
    if (!ptx_is_register(value))
      continue;
    Mark mark = marks_get(&marks[value->slot], lanes->mask);
    if (is_constant ? is_pending_result(tracker, mark) : is_in_flight(tracker, mark)) {
      report_in_flight(lanes, "overwrites", value, mark);
      return;
    }
    marks_set(&marks[value->slot], lanes->mask, result);
  }
}

// Each result takes the marks of the `count` values from `first` on.
static void inspect_copy(const Tracker *tracker, const Lanes *lanes, LaneMarks *marks,
                         unsigned first, unsigned count) {
  const PtxInstruction *instruction = lanes->instruction;
  Mark mark = marks_get(&marks[instruction->values[first].slot], lanes->mask);
  for (unsigned i = 1; i < count; i++)
    mark = select_stronger(tracker, mark,
                           marks_get(&marks[instruction->values[first + i].slot], lanes->mask));
  for (unsigned i = 0; i < instruction->written_count; i++)
    if (ptx_is_register(&instruction->values[i]))
      marks_set(&marks[instruction->values[i].slot], lanes->mask, mark);
}

// Returns the lanes that it has inspected: none unless the first lane's access is to local memory.
static LaneMask inspect_spill(Tracker *tracker, const Lanes *lanes, LaneMarks *marks) {
  const PtxInstruction *instruction = lanes->instruction;
  PtxSpace space = instruction->modifiers.space;
  unsigned address = ptx_get_address_position(instruction), data = 1 - address;
  size_t width = access_get_value_bytes(instruction);
  Thread thread = lanes_get_first_thread(lanes);
  Location local;
  if ((space != PTX_SPACE_LOCAL && space != PTX_SPACE_GENERIC) ||
      !memory_find(&thread.actor, space, thread_read_operand(&thread, address),
                   ptx_get_access_size(instruction), &local) ||
      local.region)
    return 0;
  LaneMask mask = 0;
  FOR_EACH_LANE (lane, lanes->mask) {
    uint64_t own =
        register_read_lane(lanes->frame->registers, ptx_operand(instruction, address), lane);
    if (local_strip_tags(own) - LOCAL_FIRST_ADDRESS == local.offset &&
        (space == PTX_SPACE_LOCAL || is_local_address(own)))
      mask |= 1U << lane;
  }
  LaneMarks *words = get_word_marks(tracker, lanes->warp);
  for (unsigned i = 0; i < instruction->operands[data].count; i++) {
    const PtxValue *value = ptx_operand(instruction, data) + i;
    LaneMarks *first = &words[(local.offset + i * width) / WORD_BYTES];
    LaneMarks *last = &words[(local.offset + (i + 1) * width - 1) / WORD_BYTES];
    if (instruction->opcode == PTX_OP_ST) {
      marks_copy(first, &marks[value->slot], mask);
      marks_copy(last, &marks[value->slot], mask);
      continue;
    }
    for (LaneMask rest = ptx_is_register(value) ? mask : 0, subset; rest; rest &= ~subset) {
      subset = marks_match_first(last, marks_match_first(first, rest));
      marks_set(&marks[value->slot], subset,
                select_stronger(tracker, marks_get(first, subset), marks_get(last, subset)));
    }
  }
  return mask;
}

// The marks of an argument or a result in `frame`, for lanes whose frames start at one local address.
static MarkArray find_passed_marks(Tracker *tracker, const Lanes *lanes, Frame *frame,
                                   const PtxPassed *passed) {
  if (!passed->in_memory)
    return (MarkArray){get_frame_marks(frame) + passed->value.slot,
                       ptx_is_register(&passed->value)};
  uint64_t offset = local_strip_tags(register_read_lane(frame->registers, &passed->value,
                                                        get_first_lane(lanes->mask))) -
                    LOCAL_FIRST_ADDRESS;
  return (MarkArray){get_word_marks(tracker, lanes->warp) + offset / WORD_BYTES,
                     (passed->size + WORD_BYTES - 1) / WORD_BYTES};
}

static void pass_marks(MarkArray to, MarkArray from, LaneMask mask) {
  for (size_t i = 0; i < to.count; i++)
    marks_copy(&to.items[i], i < from.count ? &from.items[i] : &(LaneMarks){}, mask);
}

// The lanes whose frame starts at the same local address as that of the first.
static LaneMask match_frame_address(const Lanes *lanes) {
  const uint32_t *starts = lanes->frame->caller_local_bytes;
  LaneMask equal = 0;
  FOR_EACH_LANE (lane, lanes->mask)
    equal |= (LaneMask)(starts[lane] == starts[get_first_lane(lanes->mask)]) << lane;
  return equal;
}

// Runs before a callee's first instruction. Its local memory must not inherit old marks.
static void enter_frame(Tracker *tracker, const Lanes *lanes) {
  Frame *frame = lanes->frame;
  const PtxFunction *function = frame->code->function;
  unsigned lane = get_first_lane(lanes->mask);
  LaneMarks *words = get_word_marks(tracker, lanes->warp);
  for (size_t word = (frame->caller_local_bytes[lane] + WORD_BYTES - 1) / WORD_BYTES;
       word <= lanes->warp->local.sizes[lane] / WORD_BYTES; word++)
    marks_set(&words[word], lanes->mask, (Mark){});
  for (unsigned i = 0; i < function->parameter_count; i++)
    pass_marks(find_passed_marks(tracker, lanes, frame, &function->parameters[i]),
               find_passed_marks(tracker, lanes, frame->parent, &frame->call->call->arguments[i]),
               lanes->mask);
}

static void leave_frame(Tracker *tracker, const Lanes *lanes) {
  Frame *frame = lanes->frame;
  for (unsigned i = 0; i < frame->call->call->result_count; i++)
    pass_marks(find_passed_marks(tracker, lanes, frame->parent, &frame->call->call->results[i]),
               find_passed_marks(tracker, lanes, frame, &frame->code->function->results[i]),
               lanes->mask);
}

static void cross_frames(Tracker *tracker, Lanes lanes, void (*cross)(Tracker *, const Lanes *)) {
  while (lanes.mask && lanes.frame->parent) {
    Lanes subset = lanes_select(&lanes, match_frame_address(&lanes));
    cross(tracker, &subset);
    lanes.mask &= ~subset.mask;
  }
}

// Inspects some of `lanes`, the first among them, and returns which.
static LaneMask inspect_subset(Tracker *tracker, Lanes lanes) {
  const PtxInstruction *instruction = lanes.instruction;
  PtxOpcode opcode = instruction->opcode;
  LaneMarks *marks = get_frame_marks(lanes.frame);
  unsigned source = instruction->written_count;
  LaneMask spilled =
      opcode == PTX_OP_LD || opcode == PTX_OP_ST ? inspect_spill(tracker, &lanes, marks) : 0;
  if (spilled)
    return spilled;
  for (unsigned i = 0; i < instruction->value_count; i++)
    lanes.mask = marks_match_first(&marks[instruction->values[i].slot], lanes.mask);
  if (opcode == PTX_OP_PACK || opcode == PTX_OP_UNPACK ||
      (opcode == PTX_OP_MOV && ptx_is_register(&instruction->values[source]))) {
    inspect_copy(tracker, &lanes, marks, source, instruction->value_count - source);
  } else if (opcode == PTX_OP_SELP) {
    lanes.mask = lanes_match_first(&lanes, 3);
    inspect_copy(tracker, &lanes, marks, lanes_read_first(&lanes, 3) ? source : source + 1, 1);
  } else {
    inspect_computation(tracker, &lanes, marks);
  }
  return lanes.mask;
}

static void inspect_instruction(const Lanes *lanes) {
  Tracker *tracker = get_tracker(lanes->warp);
  const PtxInstruction *instruction = lanes->instruction;
  if (tracker->calling_lanes & lanes->mask)
    cross_frames(tracker, lanes_select(lanes, tracker->calling_lanes), enter_frame);
  tracker->calling_lanes &= ~lanes->mask;
  if (instruction->opcode == PTX_OP_CALL) {
    if (!instruction->call->callee || instruction->call->callee->defined)
      tracker->calling_lanes |= lanes->mask;
  } else if (instruction->opcode == PTX_OP_RET) {
    cross_frames(tracker, *lanes, leave_frame);
  } else if (instruction->opcode != PTX_OP_WGMMA) {
    for (Lanes rest = *lanes; rest.mask && !lanes->warp->machine->stopped;)
      rest.mask &= ~inspect_subset(tracker, rest);
  }
}

void wgmma_registers_fence(Warp *warp) {
  Tracker *tracker = get_tracker(warp);
  tracker->fence_count++;
  tracker->has_waited_since_fence = false;
  if (!warp->machine->options.ignore_ordering)
    warp->inspector = inspect_instruction;
}

void wgmma_registers_wait(Warp *warp, uint32_t epoch) {
  Tracker *tracker = get_tracker(warp);
  tracker->awaited_epoch = MAX(tracker->awaited_epoch, epoch);
  tracker->has_waited_since_fence = true;
}

static bool have_same_shape(const PtxInstruction *a, const PtxInstruction *b) {
  return a->modifiers.shape.n == b->modifiers.shape.n &&
         a->modifiers.shape.k == b->modifiers.shape.k;
}

static bool needs_fence(const Tracker *tracker, Mark mark, const PtxInstruction *instruction,
                        unsigned operand) {
  switch (get_touch_since_fence(tracker, mark)) {
  case TOUCH_MOVABLE:
    return tracker->has_waited_since_fence;
  case TOUCH_COMPUTED:
    return true;
  case TOUCH_ACCUMULATED:
    return operand == A || !have_same_shape(mark.instruction, instruction);
  default:
    return false;
  }
}

static bool check_value(const Tracker *tracker, Lanes lanes, unsigned operand,
                        const PtxValue *value, const LaneMarks *marks) {
  for (; lanes.mask; lanes.mask &= ~marks_match_first(marks, lanes.mask)) {
    Mark mark = marks_get(marks, lanes.mask);
    if (operand == A && is_pending_result(tracker, mark)) {
      report_in_flight(&lanes, "multiplies by", value, mark);
      return false;
    }
    if (needs_fence(tracker, mark, lanes.instruction, operand)) {
      g_autofree char *message =
          g_strdup_printf("issues a wgmma with no wgmma.fence since %s was accessed\n  by ",
                          operand == A ? "matrix A" : "its accumulator");
      report_against_mark(&lanes, mark, "wgmma.fence-required", message, "");
      return false;
    }
  }
  return true;
}

bool wgmma_registers_issue(const Lanes *lanes, uint32_t epoch) {
  const PtxInstruction *instruction = lanes->instruction;
  const Tracker *tracker = get_tracker(lanes->warp);
  if (lanes->warp->machine->options.ignore_ordering)
    return true;
  if (tracker->fence_count == 0) {
    Thread first = lanes_get_first_thread(lanes);
    report_undefined(&first.actor, "wgmma.fence-required",
                     "issues its first wgmma with no wgmma.fence before it");
    return false;
  }
  LaneMarks *marks = get_frame_marks(lanes->frame);
  unsigned last = instruction->operands[A].count > 1 ? A : D;
  for (unsigned operand = D; operand <= last; operand++) {
    const PtxValue *values = ptx_operand(instruction, operand);
    // The registers of an operand usually have one mark in all lanes, which needs one check.
    const LaneMarks *checked = nullptr;
    for (unsigned i = 0; i < instruction->operands[operand].count; i++) {
      const LaneMarks *own = &marks[values[i].slot];
      if (checked && marks_are_uniform_and_equal(own, checked))
        continue;
      if (!check_value(tracker, *lanes, operand, &values[i], own))
        return false;
      checked = own;
    }
  }
  for (unsigned operand = D; operand <= last; operand++) {
    const PtxValue *values = ptx_operand(instruction, operand);
    Mark mark = create_mark(tracker, instruction, operand == D ? TOUCH_ACCUMULATED : TOUCH_NONE);
    mark.epoch = epoch;
    for (unsigned i = 0; i < instruction->operands[operand].count; i++)
      if (ptx_is_register(&values[i]))
        marks_set(&marks[values[i].slot], lanes->mask, mark);
  }
  return true;
}
