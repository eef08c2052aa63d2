#include "ptx/flow.h"

static bool transfers_control(const PtxInstruction *instruction) {
  return ptx_has_property(instruction->opcode, PTX_PROPERTY_TRANSFERS_CONTROL);
}

bool ptx_is_final(const PtxInstruction *instruction) {
  PtxOpcode opcode = instruction->opcode;
  return transfers_control(instruction) && opcode != PTX_OP_BRA && opcode != PTX_OP_BRX &&
         opcode != PTX_OP_CALL;
}

void ptx_add_successors(GArray *pending, const PtxFunction *function, uint32_t index) {
  const PtxInstruction *at = &function->code[index];
  if (at->opcode == PTX_OP_BRA)
    g_array_append_val(pending, at->target);
  if (at->opcode == PTX_OP_BRX)
    g_array_append_vals(pending, at->targets, at->target_count);
  uint32_t next = index + 1;
  if (!transfers_control(at) || at->opcode == PTX_OP_CALL || ptx_is_register(&at->guard))
    g_array_append_val(pending, next);
}

bool *ptx_find_reachable(const PtxFunction *function, const PtxInstruction *from,
                         const bool *stops) {
  bool *seen = g_new0(bool, function->code_count);
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(uint32_t));
  ptx_add_successors(pending, function, (uint32_t)(from - function->code));
  for (unsigned i = 0; i < pending->len; i++) {
    uint32_t index = g_array_index(pending, uint32_t, i);
    if (index >= function->code_count || seen[index])
      continue;
    seen[index] = true;
    if (!stops || !stops[index])
      ptx_add_successors(pending, function, index);
  }
  return seen;
}

bool ptx_can_leave(const PtxFunction *function, const PtxInstruction *from) {
  g_autofree bool *seen = ptx_find_reachable(function, from, nullptr);
  seen[from - function->code] = true;
  for (uint32_t i = 0; i < function->code_count; i++)
    if (seen[i] && (ptx_is_final(&function->code[i]) || function->code[i].opcode == PTX_OP_CALL))
      return true;
  return false;
}

bool ptx_must_reach(const PtxFunction *function, const PtxInstruction *from,
                    const PtxInstruction *to) {
  g_autofree bool *stops = g_new0(bool, function->code_count);
  stops[to - function->code] = true;
  g_autofree bool *seen = ptx_find_reachable(function, from, stops);
  for (uint32_t i = 0; i < function->code_count; i++)
    if (seen[i] &&
        (function->code[i].opcode == PTX_OP_RET || function->code[i].opcode == PTX_OP_EXIT))
      return false;
  return seen[to - function->code];
}

constexpr uint32_t NO_INDEX = UINT32_MAX;

// An instruction in the control-flow graph.
typedef struct {
  uint32_t preorder, preorder_end; // its descendants have the numbers in between; 0 if unreachable
  uint32_t first_incoming;         // an index into `edges`, or NO_INDEX
  uint32_t header;                 // of the innermost loop that it does not head, or NO_INDEX
  uint32_t representative;         // for union-find: a header of a loop around it, or itself
  uint32_t size;                   // the instructions in the loop that it heads, or 1
  uint32_t next_rank;              // in the loop that it heads
} Node;

typedef struct {
  uint32_t source, next_incoming;
} Edge;

typedef struct {
  Node *nodes;
  GArray *edges;                // of Edge
  GArray *preorder, *postorder; // of instruction indices
} Graph;

// Marks an entry of the search stack whose successors have been pushed.
constexpr uint32_t EXPANDED = 1U << 31;

// Pushes the successors of `index` with the next instruction first, so that it is searched last and
// ranks first.
static void expand_node(Graph *graph, const PtxFunction *function, uint32_t index, GArray *stack) {
  unsigned first = stack->len;
  ptx_add_successors(stack, function, index);
  uint32_t *successors = &g_array_index(stack, uint32_t, 0) + first;
  unsigned count = stack->len - first;
  for (unsigned i = 0; i < count; i++) {
    g_assert(successors[i] < function->code_count);
    Node *successor = &graph->nodes[successors[i]];
    Edge edge = {index, successor->first_incoming};
    successor->first_incoming = graph->edges->len;
    g_array_append_val(graph->edges, edge);
  }
  if (count > 1) {
    uint32_t last = successors[count - 1];
    successors[count - 1] = successors[0];
    successors[0] = last;
  }
}

static void search_depth_first(Graph *graph, const PtxFunction *function) {
  g_autoptr(GArray) stack = g_array_new(false, true, sizeof(uint32_t));
  g_array_set_size(stack, 1);
  while (stack->len > 0) {
    uint32_t *top = &g_array_index(stack, uint32_t, stack->len - 1), index = *top & ~EXPANDED;
    Node *node = &graph->nodes[index];
    if (!node->preorder) {
      node->preorder = g_array_append_val(graph->preorder, index)->len;
      *top |= EXPANDED;
      expand_node(graph, function, index, stack);
      continue;
    }
    if (*top & EXPANDED) {
      node->preorder_end = graph->preorder->len + 1;
      g_array_append_val(graph->postorder, index);
    }
    g_array_set_size(stack, stack->len - 1);
  }
}

static uint32_t find_representative(Node *nodes, uint32_t index) {
  while (nodes[index].representative != index) {
    nodes[index].representative = nodes[nodes[index].representative].representative;
    index = nodes[index].representative;
  }
  return index;
}

// Collects the descendants of `header` that can reach it. Inner loops have been collected already.
// An edge from any other node is an entry, of which an irreducible loop has several.
static void collect_loop(const Graph *graph, uint32_t header, GArray *pending) {
  Node *nodes = graph->nodes, *loop = &nodes[header];
  g_array_set_size(pending, 0);
  g_array_append_val(pending, header);
  for (unsigned i = 0; i < pending->len; i++) {
    for (uint32_t next = nodes[g_array_index(pending, uint32_t, i)].first_incoming;
         next != NO_INDEX;) {
      const Edge *edge = &g_array_index(graph->edges, Edge, next);
      next = edge->next_incoming;
      uint32_t index = find_representative(nodes, edge->source);
      Node *member = &nodes[index];
      if (member->preorder <= loop->preorder || member->preorder >= loop->preorder_end)
        continue;
      member->header = member->representative = header;
      loop->size += member->size;
      g_array_append_val(pending, index);
    }
  }
}

uint32_t *ptx_rank_instructions(const PtxFunction *function) {
  g_autofree Node *nodes = g_new(Node, function->code_count);
  g_autoptr(GArray) edges = g_array_new(false, false, sizeof(Edge));
  g_autoptr(GArray) preorder = g_array_new(false, false, sizeof(uint32_t));
  g_autoptr(GArray) postorder = g_array_new(false, false, sizeof(uint32_t));
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t i = 0; i < function->code_count; i++)
    nodes[i] =
        (Node){.first_incoming = NO_INDEX, .header = NO_INDEX, .representative = i, .size = 1};
  Graph graph = {nodes, edges, preorder, postorder};
  search_depth_first(&graph, function);
  for (unsigned i = preorder->len; i-- > 0;)
    collect_loop(&graph, g_array_index(preorder, uint32_t, i), pending);

  uint32_t *ranks = g_new(uint32_t, function->code_count), next_outer_rank = 0;
  for (unsigned i = postorder->len; i-- > 0;) {
    uint32_t index = g_array_index(postorder, uint32_t, i);
    Node *node = &nodes[index];
    uint32_t *next_rank =
        node->header == NO_INDEX ? &next_outer_rank : &nodes[node->header].next_rank;
    ranks[index] = *next_rank;
    node->next_rank = *next_rank + 1;
    *next_rank += node->size;
  }
  for (uint32_t i = 0; i < function->code_count; i++)
    if (!nodes[i].preorder)
      ranks[i] = next_outer_rank++;
  return ranks;
}
