#include "ptx/dataflow.h"

enum { CELL_BYTES = 4, MAX_CALL_DEPTH = 6 };

// A variable is a register, numbered by its slot, or a stack cell with a higher number.
typedef struct {
  uint32_t variable, instruction;
  uint8_t position;
  bool is_write;
} Reference;

typedef struct {
  const PtxFunction *function;
  uint32_t variable_count;
  GArray *references;    // of Reference, by instruction
  uint32_t *first_index; // in `references`, by instruction; one more entry ends the last
  GSList **by_variable;  // of Reference: the writes and then the reads, each in code order
  GHashTable *offsets;   // slot -> 1 + the frame offset that the register points to
  GHashTable *cells;     // cell index -> its current variable
  GArray *parameters;    // of Reference; `instruction` is the index of the parameter
} Graph;

struct PtxDataflow {
  GTree *functions;   // the last instruction of a PtxFunction -> that function
  GHashTable *graphs; // PtxFunction -> Graph
};

static void free_graph(void *data) {
  Graph *graph = data;
  for (uint32_t i = 0; i < graph->variable_count; i++)
    g_slist_free(graph->by_variable[i]);
  g_free((void *)graph->by_variable);
  g_free(graph->first_index);
  g_array_unref(graph->references);
  g_array_unref(graph->parameters);
  g_hash_table_unref(graph->offsets);
  g_hash_table_unref(graph->cells);
  g_free(graph);
}

static int compare_pointers(const void *left, const void *right) {
  return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

PtxDataflow *ptx_dataflow_new(const PtxModule *module) {
  PtxDataflow *dataflow = g_new(PtxDataflow, 1);
  *dataflow = (PtxDataflow){g_tree_new(compare_pointers),
                            g_hash_table_new_full(nullptr, nullptr, nullptr, free_graph)};
  for (unsigned i = 0; i < module->functions->len; i++) {
    PtxFunction *function = module->functions->pdata[i];
    if (function->code_count)
      g_tree_insert(dataflow->functions, (void *)(function->code + function->code_count - 1),
                    function);
  }
  return dataflow;
}

void ptx_dataflow_free(PtxDataflow *dataflow) {
  g_tree_unref(dataflow->functions);
  g_hash_table_unref(dataflow->graphs);
  g_free(dataflow);
}

const PtxFunction *ptx_dataflow_find_function(const PtxDataflow *dataflow,
                                              const PtxInstruction *instruction) {
  return g_tree_node_value(g_tree_lower_bound(dataflow->functions, instruction));
}

static bool matches_within(const PtxInstruction *instruction,
                           bool (*matches)(const PtxInstruction *), unsigned call_depth) {
  const PtxFunction *callee =
      call_depth && instruction->opcode == PTX_OP_CALL ? instruction->call->callee : nullptr;
  for (uint32_t i = 0; callee && i < callee->code_count; i++)
    if (matches_within(&callee->code[i], matches, call_depth - 1))
      return true;
  return matches(instruction);
}

bool ptx_matches_through_wrappers(const PtxInstruction *instruction,
                                  bool (*matches)(const PtxInstruction *)) {
  enum { MAX_WRAPPER_DEPTH = 3 };
  return matches_within(instruction, matches, MAX_WRAPPER_DEPTH);
}

// False unless `address` is a fixed offset in the function's frame.
static bool find_frame_offset(const Graph *graph, const PtxValue *address, uint32_t *offset) {
  uint32_t base =
      GPOINTER_TO_UINT(g_hash_table_lookup(graph->offsets, GUINT_TO_POINTER(address->slot)));
  *offset = base - 1 + (uint32_t)address->constant;
  return base && *offset < graph->function->frame_bytes;
}

static void note_frame_pointer(Graph *graph, const PtxInstruction *at) {
  bool adds_constant = at->opcode == PTX_OP_ADD && ptx_operand(at, 2)->slot == PTX_SLOT_ZERO;
  bool copies =
      at->opcode == PTX_OP_MOV || at->opcode == PTX_OP_CVTA || at->opcode == PTX_OP_CVTA_TO;
  uint32_t offset;
  if ((adds_constant || copies) && find_frame_offset(graph, ptx_operand(at, 1), &offset))
    g_hash_table_insert(graph->offsets, GUINT_TO_POINTER(at->values[0].slot),
                        GUINT_TO_POINTER(1 + offset + (copies ? 0 : ptx_operand(at, 2)->constant)));
}

static bool accesses_memory(const Graph *graph, const PtxInstruction *at) {
  uint32_t offset;
  return ptx_has_property(at->opcode, PTX_PROPERTY_ACCESS) &&
         at->modifiers.space != PTX_SPACE_LOCAL && at->modifiers.space != PTX_SPACE_PARAM &&
         !find_frame_offset(graph, ptx_get_address(at), &offset);
}

static void add_register(GArray *references, const PtxValue *value, Reference reference) {
  reference.variable = value->slot;
  if (ptx_is_register(value))
    g_array_append_val(references, reference);
}

// With `is_fresh`, the cells become new variables: compilers reuse them for the next call.
static void add_cells(Graph *graph, GArray *references, const PtxValue *address, uint32_t size,
                      Reference reference, bool is_fresh) {
  uint32_t offset;
  if (!find_frame_offset(graph, address, &offset))
    return;
  for (uint32_t cell = offset / CELL_BYTES; cell * CELL_BYTES < offset + size; cell++) {
    void *key = GUINT_TO_POINTER(cell);
    if (is_fresh || !g_hash_table_contains(graph->cells, key))
      g_hash_table_insert(graph->cells, key, GUINT_TO_POINTER(graph->variable_count++));
    reference.variable = GPOINTER_TO_UINT(g_hash_table_lookup(graph->cells, key));
    if (references)
      g_array_append_val(references, reference);
  }
}

static void add_passed(Graph *graph, GArray *references, const PtxPassed *passed,
                       Reference reference, bool is_fresh) {
  if (passed->in_memory)
    add_cells(graph, references, &passed->value, passed->size, reference, is_fresh);
  else if (references)
    add_register(references, &passed->value, reference);
}

// The `position` of an argument is its index, modulo 256.
static void add_call(Graph *graph, const PtxCall *call, uint32_t index) {
  for (unsigned i = 0; i < call->argument_count; i++) {
    add_passed(graph, graph->references, &call->arguments[i],
               (Reference){.instruction = index, .position = (uint8_t)i}, false);
    add_passed(graph, nullptr, &call->arguments[i], (Reference){}, true);
  }
  for (unsigned i = 0; i < call->result_count; i++)
    add_passed(graph, graph->references, &call->results[i],
               (Reference){.instruction = index, .is_write = true}, true);
}

static void add_instruction(Graph *graph, uint32_t index) {
  const PtxFunction *function = graph->function;
  const PtxInstruction *at = &function->code[index];
  Reference other = {.instruction = index, .position = PTX_NO_POSITION};
  note_frame_pointer(graph, at);
  if (at->opcode == PTX_OP_CALL) {
    add_call(graph, at->call, index);
    return;
  }
  add_register(graph->references, &at->guard, other);
  for (unsigned position = 0; position < PTX_MAX_OPERANDS; position++) {
    PtxOperand operand = at->operands[position];
    for (unsigned i = operand.first; i < operand.first + operand.count; i++)
      add_register(graph->references, &at->values[i],
                   (Reference){0, index, (uint8_t)position, i < at->written_count});
  }
  other.is_write = at->opcode == PTX_OP_ST;
  if (at->opcode == PTX_OP_LD || at->opcode == PTX_OP_ST)
    add_cells(graph, graph->references, ptx_get_address(at), ptx_get_access_size(at), other, false);
  for (unsigned i = 0; index + 1 == function->code_count && i < function->result_count; i++)
    add_passed(graph, graph->references, &function->results[i], other, false);
}

static void prepend_references(const Graph *graph, bool is_write) {
  for (unsigned i = graph->references->len; i--;) {
    Reference *reference = &g_array_index(graph->references, Reference, i);
    GSList **list = &graph->by_variable[reference->variable];
    if (reference->is_write == is_write)
      *list = g_slist_prepend(*list, reference);
  }
}

// Returns nullptr if `link` is nullptr or is a read.
static const PtxInstruction *get_writer(const Graph *graph, const GSList *link) {
  const Reference *reference = link ? link->data : nullptr;
  return reference && reference->is_write ? &graph->function->code[reference->instruction]
                                          : nullptr;
}

static Graph *create_graph(const PtxFunction *function) {
  Graph *graph = g_new(Graph, 1);
  *graph = (Graph){.function = function,
                   .variable_count = function->slot_count,
                   .references = g_array_new(false, false, sizeof(Reference)),
                   .first_index = g_new(uint32_t, function->code_count + 1),
                   .offsets = g_hash_table_new(nullptr, nullptr),
                   .cells = g_hash_table_new(nullptr, nullptr),
                   .parameters = g_array_new(false, false, sizeof(Reference))};
  g_hash_table_insert(graph->offsets, GUINT_TO_POINTER(PTX_SLOT_FRAME), GUINT_TO_POINTER(1));
  for (unsigned i = 0; i < function->parameter_count; i++)
    add_passed(graph, graph->parameters, &function->parameters[i], (Reference){.instruction = i},
               false);
  for (uint32_t i = 0; i < function->code_count; i++) {
    graph->first_index[i] = graph->references->len;
    add_instruction(graph, i);
  }
  graph->first_index[function->code_count] = graph->references->len;
  graph->by_variable = g_new0(GSList *, graph->variable_count);
  prepend_references(graph, false);
  prepend_references(graph, true);
  return graph;
}

static const Graph *get_graph(PtxDataflow *dataflow, const PtxFunction *function) {
  Graph *graph = g_hash_table_lookup(dataflow->graphs, function);
  if (!graph)
    g_hash_table_insert(dataflow->graphs, (void *)function, graph = create_graph(function));
  return graph;
}

bool ptx_dataflow_accesses_memory(PtxDataflow *dataflow, const PtxFunction *function,
                                  const PtxInstruction *instruction) {
  return accesses_memory(get_graph(dataflow, function), instruction);
}

// Whether all that the instruction does is compute its results from its operands.
static bool only_computes(const Graph *graph, const PtxInstruction *at) {
  PtxOpcode opcode = at->opcode;
  return ptx_has_property(opcode, PTX_PROPERTY_ARITHMETIC | PTX_PROPERTY_EXCHANGES_DATA) ||
         opcode == PTX_OP_CVTA || opcode == PTX_OP_CVTA_TO || opcode == PTX_OP_MAPA ||
         opcode == PTX_OP_MMA || opcode == PTX_OP_MOVMATRIX || opcode == PTX_OP_BARRIER_RED ||
         (ptx_has_property(opcode, PTX_PROPERTY_ACCESS) && !accesses_memory(graph, at));
}

// The variables that a traversal has reached, in the order in which it visits them.
typedef struct {
  const Graph *graph;
  bool *is_reached;
  GArray *variables;
} Worklist;

static Worklist create_worklist(const Graph *graph) {
  return (Worklist){graph, g_new0(bool, graph->variable_count),
                    g_array_new(false, false, sizeof(uint32_t))};
}

static void clear_worklist(Worklist *worklist) {
  g_free(worklist->is_reached);
  g_array_unref(worklist->variables);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Worklist, clear_worklist)

static void add_variable(Worklist *worklist, uint32_t variable) {
  if (!worklist->is_reached[variable])
    g_array_append_val(worklist->variables, variable);
  worklist->is_reached[variable] = true;
}

enum { ANY_POSITION = -1 };

// Adds what the instruction at `index` writes, or what it reads.
static void add_operands(Worklist *worklist, uint32_t index, bool written, int position) {
  const Graph *graph = worklist->graph;
  for (uint32_t i = graph->first_index[index]; i < graph->first_index[index + 1]; i++) {
    const Reference *reference = &g_array_index(graph->references, Reference, i);
    if (reference->is_write == written &&
        (position == ANY_POSITION || reference->position == position))
      add_variable(worklist, reference->variable);
  }
}

typedef struct {
  PtxDataflow *dataflow;
  GArray *uses;
  GHashTable *visited_calls; // for each site, so that recursion and shared callees cost little
} UseSearch;

static bool follow_uses(UseSearch *search, Worklist *worklist, const PtxInstruction *site,
                        unsigned depth);

// Returns whether the argument reaches a result of the callee.
static bool follow_argument(UseSearch *search, const PtxFunction *callee, unsigned argument,
                            const PtxInstruction *site, unsigned depth) {
  const Graph *graph = get_graph(search->dataflow, callee);
  g_auto(Worklist) worklist = create_worklist(graph);
  for (unsigned i = 0; i < graph->parameters->len; i++)
    if (g_array_index(graph->parameters, Reference, i).instruction == argument)
      add_variable(&worklist, g_array_index(graph->parameters, Reference, i).variable);
  return follow_uses(search, &worklist, site, depth + 1);
}

// Returns whether the read gives the instruction's results a value that depends on it.
static bool follow_read(UseSearch *search, const Graph *graph, const Reference *read,
                        const PtxInstruction *site, unsigned depth) {
  const PtxInstruction *at = &graph->function->code[read->instruction];
  PtxUse use = {at, read->position, site ? site : at};
  if (only_computes(graph, at))
    return true;
  if (at->opcode == PTX_OP_CALL) {
    const PtxFunction *callee = at->call->callee;
    if (callee && callee->defined && depth < MAX_CALL_DEPTH)
      return !g_hash_table_add(search->visited_calls, (void *)read) ||
             follow_argument(search, callee, read->position, use.site, depth);
    use.position = PTX_NO_POSITION;
  }
  g_array_append_val(search->uses, use);
  return false;
}

// `site` is the outermost call, or nullptr. Returns whether a result of the function is reached.
static bool follow_uses(UseSearch *search, Worklist *worklist, const PtxInstruction *site,
                        unsigned depth) {
  const Graph *graph = worklist->graph;
  bool is_returned = false;
  for (unsigned i = 0; i < worklist->variables->len; i++) {
    uint32_t variable = g_array_index(worklist->variables, uint32_t, i);
    for (const GSList *link = graph->by_variable[variable]; link; link = link->next) {
      const Reference *read = link->data;
      if (read->is_write)
        continue;
      if (!site)
        g_hash_table_remove_all(search->visited_calls);
      if (site && read->instruction + 1 == graph->function->code_count)
        is_returned = true;
      else if (follow_read(search, graph, read, site, depth))
        add_operands(worklist, read->instruction, true, ANY_POSITION);
    }
  }
  return is_returned;
}

GArray *ptx_dataflow_find_uses(PtxDataflow *dataflow, const PtxFunction *function,
                               const PtxInstruction *source) {
  g_autoptr(GHashTable) visited_calls = g_hash_table_new(nullptr, nullptr);
  UseSearch search = {dataflow, g_array_new(false, false, sizeof(PtxUse)), visited_calls};
  g_auto(Worklist) worklist = create_worklist(get_graph(dataflow, function));
  add_operands(&worklist, (uint32_t)(source - function->code), true, ANY_POSITION);
  follow_uses(&search, &worklist, nullptr, 0);
  return search.uses;
}

static bool continues_slice(const Graph *graph, const PtxInstruction *at) {
  return only_computes(graph, at) || at->opcode == PTX_OP_CALL;
}

void ptx_dataflow_mark_slice(PtxDataflow *dataflow, const PtxFunction *function,
                             const PtxInstruction *instruction, unsigned position, bool *slice) {
  const Graph *graph = get_graph(dataflow, function);
  g_auto(Worklist) worklist = create_worklist(graph);
  add_operands(&worklist, (uint32_t)(instruction - function->code), false, (int)position);
  for (unsigned i = 0; i < worklist.variables->len; i++) {
    uint32_t variable = g_array_index(worklist.variables, uint32_t, i);
    for (const GSList *link = graph->by_variable[variable]; link; link = link->next) {
      const Reference *write = link->data;
      const PtxInstruction *at = &function->code[write->instruction];
      if (!write->is_write)
        continue;
      slice[write->instruction] = true;
      if (continues_slice(graph, at))
        add_operands(&worklist, write->instruction, false, ANY_POSITION);
    }
  }
}

// Adds `marks` to what the instruction at `index` writes, and appends the variables that change.
static void mark_results(const Graph *graph, uint32_t index, uint8_t marks, uint8_t *by_variable,
                         GArray *changed) {
  for (uint32_t i = graph->first_index[index]; i < graph->first_index[index + 1]; i++) {
    const Reference *reference = &g_array_index(graph->references, Reference, i);
    if (reference->is_write && (marks & ~by_variable[reference->variable])) {
      by_variable[reference->variable] |= marks;
      g_array_append_val(changed, reference->variable);
    }
  }
}

uint8_t *ptx_dataflow_propagate_marks(PtxDataflow *dataflow, const PtxFunction *function,
                                      const uint8_t *marks) {
  const Graph *graph = get_graph(dataflow, function);
  uint8_t *by_variable = g_new0(uint8_t, graph->variable_count);
  g_autoptr(GArray) changed = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t i = 0; i < function->code_count; i++)
    mark_results(graph, i, marks[i], by_variable, changed);
  for (unsigned i = 0; i < changed->len; i++) {
    uint32_t variable = g_array_index(changed, uint32_t, i);
    for (const GSList *link = graph->by_variable[variable]; link; link = link->next) {
      const Reference *read = link->data;
      if (!read->is_write && continues_slice(graph, &function->code[read->instruction]))
        mark_results(graph, read->instruction, by_variable[variable], by_variable, changed);
    }
  }
  return by_variable;
}

unsigned ptx_dataflow_get_marks(PtxDataflow *dataflow, const PtxFunction *function,
                                const uint8_t *propagated, const PtxInstruction *instruction,
                                unsigned position) {
  const Graph *graph = get_graph(dataflow, function);
  const uint32_t *range = &graph->first_index[instruction - function->code];
  unsigned marks = 0;
  for (uint32_t i = range[0]; i < range[1]; i++) {
    const Reference *reference = &g_array_index(graph->references, Reference, i);
    if (!reference->is_write && reference->position == position)
      marks |= propagated[reference->variable];
  }
  return marks;
}

bool ptx_dataflow_is_reassignment(PtxDataflow *dataflow, const PtxFunction *function,
                                  const PtxInstruction *instruction) {
  if (!instruction->written_count || !ptx_is_register(instruction->values))
    return false;
  const Graph *graph = get_graph(dataflow, function);
  const PtxInstruction *first = get_writer(graph, graph->by_variable[instruction->values[0].slot]);
  return first && first != instruction;
}

const PtxInstruction *ptx_dataflow_find_only_writer(PtxDataflow *dataflow,
                                                    const PtxFunction *function,
                                                    const PtxValue *value) {
  const Graph *graph = get_graph(dataflow, function);
  const GSList *link = graph->by_variable[value->slot];
  return link && !get_writer(graph, link->next) ? get_writer(graph, link) : nullptr;
}
