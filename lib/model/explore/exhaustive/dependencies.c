#include "model/explore/exhaustive/dependencies.h"

#include "model/instructions/access/load_store.h"
#include "model/memory/access.h"
#include "model/state/frame.h"
#include "model/state/warp.h"

typedef struct {
  Dependency sources[2];
  uint32_t mark;
  bool is_unknown;
} DependencyNode;

typedef struct {
  GArray *nodes;     // of DependencyNode
  GHashTable *words; // the Dependency of each word that a weak store has given one, by its key
  uint32_t mark;
} Graph;

typedef struct {
  Dependency **rows; // by slot and then by lane; a row may be nullptr
  uint32_t slot_count;
} FrameDependencies;

enum { WORD_BYTES = 4 };

static void clear_graph(void *state) {
  Graph *graph = state;
  g_array_unref(graph->nodes);
  g_hash_table_unref(graph->words);
}

static void clear_frame_dependencies(void *state) {
  FrameDependencies *dependencies = state;
  for (uint32_t slot = 0; slot < dependencies->slot_count; slot++)
    g_free(dependencies->rows[slot]);
  g_free((void *)dependencies->rows);
}

static const AttachmentKind GRAPH = {sizeof(Graph), .clear = clear_graph};
static const AttachmentKind REGISTERS = {sizeof(FrameDependencies),
                                         .clear = clear_frame_dependencies};
static const AttachmentKind CONTROL = {.size = sizeof(Dependency[WARP_SIZE])};
static const AttachmentKind ISSUED = {.size = sizeof(Dependency[WARP_SIZE])};

static Graph *get_graph(Machine *machine) {
  Graph *graph = attachment_get(&machine->attachments, &GRAPH);
  if (!graph->nodes) {
    *graph = (Graph){g_array_sized_new(false, true, sizeof(DependencyNode), 64),
                     g_hash_table_new(nullptr, nullptr), 1};
    g_array_set_size(graph->nodes, 1);
  }
  return graph;
}

static DependencyNode *get_node(const Graph *graph, Dependency dependency) {
  return &g_array_index(graph->nodes, DependencyNode, dependency);
}

bool dependency_is_unknown(Machine *machine, Dependency dependency) {
  return get_node(get_graph(machine), dependency)->is_unknown;
}

Dependency dependency_create(Machine *machine, Dependency first, Dependency second) {
  Graph *graph = get_graph(machine);
  bool is_unknown = get_node(graph, first)->is_unknown || get_node(graph, second)->is_unknown;
  return g_array_append_val(graph->nodes, ((DependencyNode){{first, second}, 0, is_unknown}))->len -
         1;
}

Dependency dependency_create_unknown(Machine *machine) {
  Dependency unknown = dependency_create(machine, 0, 0);
  get_node(get_graph(machine), unknown)->is_unknown = true;
  return unknown;
}

bool dependency_resolve(Machine *machine, Dependency promised, Dependency source) {
  dependency_mark_sources(machine, source);
  get_node(get_graph(machine), promised)->sources[0] = source;
  return !dependency_is_marked(machine, promised);
}

Dependency dependency_join(Machine *machine, Dependency first, Dependency second) {
  Dependency earlier = MIN(first, second), later = MAX(first, second);
  if (!earlier || earlier == later)
    return later;
  const DependencyNode *node = get_node(get_graph(machine), later);
  bool is_included = node->sources[0] == earlier || node->sources[1] == earlier;
  return is_included ? later : dependency_create(machine, earlier, later);
}

void dependency_mark_sources(Machine *machine, Dependency dependency) {
  Graph *graph = get_graph(machine);
  graph->mark++;
  if (!dependency)
    return;
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Dependency));
  g_array_append_val(pending, dependency);
  get_node(graph, dependency)->mark = graph->mark;
  for (unsigned i = 0; i < pending->len; i++) {
    const DependencyNode *node = get_node(graph, g_array_index(pending, Dependency, i));
    for (unsigned j = 0; j < G_N_ELEMENTS(node->sources); j++) {
      if (node->sources[j] && get_node(graph, node->sources[j])->mark != graph->mark) {
        get_node(graph, node->sources[j])->mark = graph->mark;
        g_array_append_val(pending, node->sources[j]);
      }
    }
  }
  machine->steps += pending->len / 4;
}

bool dependency_is_marked(Machine *machine, Dependency dependency) {
  const Graph *graph = get_graph(machine);
  return get_node(graph, dependency)->mark == graph->mark;
}

static Dependency read_slot(const Frame *frame, uint32_t slot, unsigned lane) {
  const FrameDependencies *dependencies = attachment_find(frame->attachments, &REGISTERS);
  return dependencies && dependencies->rows[slot] ? dependencies->rows[slot][lane] : 0;
}

static void write_slot(const Thread *thread, Frame *frame, uint32_t slot, Dependency dependency) {
  if (read_slot(frame, slot, thread->lane) == dependency)
    return;
  FrameDependencies *dependencies = attachment_get(&frame->attachments, &REGISTERS);
  if (!dependencies->rows) {
    dependencies->slot_count = frame->code->function->slot_count;
    dependencies->rows = g_new0(Dependency *, dependencies->slot_count);
  }
  if (!dependencies->rows[slot])
    dependencies->rows[slot] = g_new0(Dependency, WARP_SIZE);
  dependencies->rows[slot][thread->lane] = dependency;
  thread->warp->tracks_dependencies = true;
}

static Dependency *get_control(const Thread *thread) {
  return (Dependency *)attachment_get(&thread->warp->attachments, &CONTROL) + thread->lane;
}

static Dependency read_operands(const Thread *thread) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  Machine *machine = thread->actor.machine;
  Dependency dependency = read_slot(thread->frame, instruction->guard.slot, thread->lane);
  for (unsigned i = instruction->written_count; i < instruction->value_count; i++)
    dependency = dependency_join(
        machine, dependency, read_slot(thread->frame, instruction->values[i].slot, thread->lane));
  if (ptx_has_flag(instruction, PTX_FLAG_CARRY_IN))
    dependency = dependency_join(machine, dependency,
                                 read_slot(thread->frame, PTX_SLOT_CARRY, thread->lane));
  return dependency;
}

Dependency dependency_of_instruction(const Thread *thread) {
  return dependency_join(thread->actor.machine, read_operands(thread), *get_control(thread));
}

Dependency dependency_of_lanes(const Lanes *lanes) {
  Dependency dependency = 0;
  FOR_EACH_LANE (lane, lanes->mask) {
    Thread thread = lanes_get_thread(lanes, lane);
    dependency =
        dependency_join(lanes->warp->machine, dependency, dependency_of_instruction(&thread));
  }
  return dependency;
}

void dependency_record_issue(const Lanes *lanes) {
  Dependency *issued = attachment_get(&lanes->warp->attachments, &ISSUED);
  FOR_EACH_LANE (lane, lanes->mask) {
    Thread thread = lanes_get_thread(lanes, lane);
    issued[lane] = dependency_of_instruction(&thread);
  }
}

Dependency dependency_of_issue(const Actor *agent) {
  Warp *warp = machine_get_warp(agent->machine, agent->origin.thread);
  const Dependency *issued = attachment_get(&warp->attachments, &ISSUED);
  return issued[agent->origin.thread % WARP_SIZE];
}

void dependency_add_control(Warp *warp, LaneMask lanes, Dependency dependency) {
  FOR_EACH_LANE (lane, dependency ? lanes : 0) {
    Dependency *control = (Dependency *)attachment_get(&warp->attachments, &CONTROL) + lane;
    *control = dependency_join(warp->machine, *control, dependency);
    warp->tracks_dependencies = true;
  }
}

bool dependency_is_unknown_value(const Thread *thread, const PtxValue *value) {
  return dependency_is_unknown(thread->actor.machine,
                               read_slot(thread->frame, value->slot, thread->lane));
}

void dependency_set_results(const Thread *thread, Dependency dependency) {
  const PtxInstruction *instruction = thread->actor.origin.instruction;
  for (unsigned i = 0; i < instruction->written_count; i++)
    write_slot(thread, thread->frame, instruction->values[i].slot, dependency);
  if (ptx_has_flag(instruction, PTX_FLAG_CARRY_OUT))
    write_slot(thread, thread->frame, PTX_SLOT_CARRY, dependency);
}

// Local memory can move, so its words have keys that no host address has.
static uint64_t get_local_key(const Thread *thread, uint64_t offset) {
  return UINT64_C(1) << 63 | (uint64_t)thread->actor.origin.thread << 24 | offset;
}

static Dependency read_words(Machine *machine, uint64_t key, uint64_t size) {
  GHashTable *words = get_graph(machine)->words;
  Dependency dependency = 0;
  for (uint64_t word = key / WORD_BYTES; word * WORD_BYTES < key + size; word++)
    dependency = dependency_join(
        machine, dependency, GPOINTER_TO_UINT(g_hash_table_lookup(words, GSIZE_TO_POINTER(word))));
  return dependency;
}

static void write_words(Machine *machine, uint64_t key, uint64_t size, Dependency dependency) {
  GHashTable *words = get_graph(machine)->words;
  if (size < WORD_BYTES)
    dependency = dependency_join(machine, dependency, read_words(machine, key, size));
  for (uint64_t word = key / WORD_BYTES; word * WORD_BYTES < key + size; word++) {
    if (dependency)
      g_hash_table_insert(words, GSIZE_TO_POINTER(word), GUINT_TO_POINTER(dependency));
    else
      g_hash_table_remove(words, GSIZE_TO_POINTER(word));
  }
}

static void propagate_through_memory(const Thread *thread, const PtxInstruction *instruction) {
  Machine *machine = thread->actor.machine;
  unsigned size = ptx_get_access_size(instruction);
  Location location;
  if (!memory_find(&thread->actor, instruction->modifiers.space,
                   thread_read_operand(thread, ptx_get_address_position(instruction)), size,
                   &location))
    return;
  uint64_t key =
      location.region ? (uintptr_t)location.bytes : get_local_key(thread, location.offset);
  if (instruction->opcode == PTX_OP_LD)
    dependency_set_results(
        thread, dependency_join(machine, read_operands(thread), read_words(machine, key, size)));
  else
    write_words(machine, key, size,
                location.region ? dependency_of_instruction(thread) : read_operands(thread));
}

static uint64_t get_passed_key(const Thread *thread, const Frame *frame, const PtxPassed *passed) {
  uint64_t address = register_read_lane(frame->registers, &passed->value, thread->lane);
  return get_local_key(thread, local_strip_tags(address) - LOCAL_FIRST_ADDRESS);
}

static void pass_value(const Thread *thread, Frame *to_frame, const PtxPassed *to,
                       const Frame *from_frame, const PtxPassed *from) {
  Machine *machine = thread->actor.machine;
  unsigned part = to->in_memory && from->in_memory ? WORD_BYTES : to->size;
  for (unsigned offset = 0; offset < MIN(to->size, from->size); offset += part) {
    Dependency dependency =
        from->in_memory
            ? read_words(machine, get_passed_key(thread, from_frame, from) + offset, part)
            : read_slot(from_frame, from->value.slot, thread->lane);
    if (to->in_memory)
      write_words(machine, get_passed_key(thread, to_frame, to) + offset, part, dependency);
    else
      write_slot(thread, to_frame, to->value.slot, dependency);
  }
}

void dependencies_pass_arguments(const Lanes *lanes) {
  FOR_EACH_LANE (lane, lanes->warp->tracks_dependencies ? lanes->mask & lanes->warp->ready : 0) {
    Thread thread = lanes_get_thread(lanes, lane);
    Frame *callee = warp_find_group(lanes->warp, lane)->frame;
    const PtxFunction *function = callee->code->function;
    for (unsigned i = 0; callee != lanes->frame && i < function->parameter_count; i++)
      pass_value(&thread, callee, &function->parameters[i], lanes->frame,
                 &lanes->instruction->call->arguments[i]);
  }
}

static void propagate_control(const Thread *thread, const PtxInstruction *instruction,
                              bool is_guarded) {
  Frame *frame = thread->frame;
  Dependency condition = read_slot(frame, instruction->guard.slot, thread->lane);
  if (instruction->opcode == PTX_OP_BRX ||
      (instruction->opcode == PTX_OP_CALL && !instruction->call->callee))
    condition = read_operands(thread);
  Dependency *control = get_control(thread);
  *control = dependency_join(thread->actor.machine, *control, condition);
  if (instruction->opcode != PTX_OP_RET || !is_guarded || !frame->parent)
    return;
  for (unsigned i = 0; i < frame->call->call->result_count; i++)
    pass_value(thread, frame->parent, &frame->call->call->results[i], frame,
               &frame->code->function->results[i]);
}

// Where the guard is false, each result keeps its value because of that.
static void propagate_skipped(const Thread *thread, const PtxInstruction *instruction) {
  Dependency guard = read_slot(thread->frame, instruction->guard.slot, thread->lane);
  for (unsigned i = 0; guard && i < instruction->written_count; i++) {
    uint32_t slot = instruction->values[i].slot;
    write_slot(thread, thread->frame, slot,
               dependency_join(thread->actor.machine, guard,
                               read_slot(thread->frame, slot, thread->lane)));
  }
}

// The result of a warp collective depends on the operands of every lane.
static Dependency read_exchanged_operands(const Lanes *lanes, LaneMask guarded) {
  Dependency dependency = 0;
  FOR_EACH_LANE (lane, guarded) {
    Thread thread = lanes_get_thread(lanes, lane);
    dependency = dependency_join(lanes->warp->machine, dependency, read_operands(&thread));
  }
  return dependency;
}

void dependencies_propagate(const Lanes *lanes, LaneMask guarded) {
  const PtxInstruction *instruction = lanes->instruction;
  PtxOpcode opcode = instruction->opcode;
  bool is_access = opcode == PTX_OP_LD || opcode == PTX_OP_ST;
  if (!lanes->warp->tracks_dependencies &&
      !(is_access && g_hash_table_size(get_graph(lanes->warp->machine)->words)))
    return;
  lanes->warp->machine->steps += 1 + count_lanes(lanes->mask) / 2;
  bool exchanges = ptx_has_property(opcode, PTX_PROPERTY_EXCHANGES_DATA);
  Dependency exchanged = exchanges ? read_exchanged_operands(lanes, guarded) : 0;
  FOR_EACH_LANE (lane, lanes->mask) {
    Thread thread = lanes_get_thread(lanes, lane);
    if (ptx_has_property(opcode, PTX_PROPERTY_TRANSFERS_CONTROL))
      propagate_control(&thread, instruction, guarded >> lane & 1);
    else if (!(guarded >> lane & 1))
      propagate_skipped(&thread, instruction);
    else if (is_access)
      propagate_through_memory(&thread, instruction);
    else
      dependency_set_results(&thread, exchanges ? exchanged : read_operands(&thread));
  }
}
