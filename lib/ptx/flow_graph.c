#include "ptx/flow_graph.h"

#include "ptx/flow.h"

#include <string.h>

constexpr uint32_t NO_NODE = UINT32_MAX;

typedef struct {
  uint32_t component; // no edge leads to a lower one
  uint32_t join;      // an index; the function's code_count if there is none
  uint32_t depth;     // the number of its post-dominators
} Node;

// Adjacency lists. The nodes are the instructions and the end, which follows each return, exit and trap.
typedef struct {
  uint32_t node_count;
  uint32_t *starts; // in `neighbors`, by node; one more entry ends the last
  uint32_t *neighbors;
} Edges;

struct PtxFlow {
  const PtxFunction *function;
  Edges successors; // its arrays follow `nodes`
  Node nodes[];     // by instruction, and one for the end
};

// ---- Edges

static void clear_edges(Edges *edges) {
  g_free(edges->starts);
  g_free(edges->neighbors);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Edges, clear_edges)

static Edges list_successors(const PtxFunction *function) {
  uint32_t end = function->code_count, *starts = g_new0(uint32_t, end + 2);
  GArray *neighbors = g_array_new(true, false, sizeof(uint32_t));
  for (uint32_t i = 0; i < end; i++) {
    ptx_add_successors(neighbors, function, i);
    if (ptx_is_final(&function->code[i]))
      g_array_append_val(neighbors, end);
    starts[i + 1] = neighbors->len;
  }
  starts[end + 1] = neighbors->len;
  return (Edges){end + 1, starts, (uint32_t *)g_array_free(neighbors, false)};
}

static Edges reverse_edges(const Edges *edges) {
  uint32_t count = edges->node_count, edge_count = edges->starts[count];
  Edges reversed = {count, g_new0(uint32_t, count + 1), g_new0(uint32_t, edge_count + 1)};
  for (uint32_t i = 0; i < edge_count; i++)
    reversed.starts[edges->neighbors[i]]++;
  for (uint32_t node = 0; node < count; node++)
    reversed.starts[node + 1] += reversed.starts[node];
  for (uint32_t node = 0; node < count; node++)
    for (uint32_t i = edges->starts[node]; i < edges->starts[node + 1]; i++)
      reversed.neighbors[--reversed.starts[edges->neighbors[i]]] = node;
  return reversed;
}

// ---- Depth-first search

typedef struct {
  const Edges *edges;
  uint32_t *numbers;            // by node: 1 + its index in `preorder`, or 0 until it is visited
  uint32_t *parents;            // by node
  uint32_t *followed;           // by node: how many of its edges the search has followed
  GArray *preorder, *postorder; // of nodes
} Search;

static Search create_search(const Edges *edges) {
  uint32_t count = edges->node_count;
  return (Search){edges,
                  g_new0(uint32_t, count),
                  g_new0(uint32_t, count),
                  g_new0(uint32_t, count),
                  g_array_new(false, false, sizeof(uint32_t)),
                  g_array_new(false, false, sizeof(uint32_t))};
}

static void clear_search(Search *search) {
  g_free(search->numbers);
  g_free(search->parents);
  g_free(search->followed);
  g_array_unref(search->preorder);
  g_array_unref(search->postorder);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

// Returns the node at which the search continues.
static uint32_t visit_node(Search *search, uint32_t node, uint32_t parent) {
  if (search->numbers[node])
    return parent;
  search->numbers[node] = g_array_append_val(search->preorder, node)->len;
  search->parents[node] = parent;
  return node;
}

static void search_from(Search *search, uint32_t root) {
  const Edges *edges = search->edges;
  for (uint32_t node = visit_node(search, root, NO_NODE); node != NO_NODE;) {
    uint32_t edge = edges->starts[node] + search->followed[node]++;
    if (edge < edges->starts[node + 1]) {
      node = visit_node(search, edges->neighbors[edge], node);
    } else {
      g_array_append_val(search->postorder, node);
      node = search->parents[node];
    }
  }
}

// Kosaraju's algorithm.
static void find_components(PtxFlow *flow, const Edges *successors, const Edges *predecessors) {
  g_auto(Search) forward = create_search(successors);
  g_auto(Search) backward = create_search(predecessors);
  uint32_t count = successors->node_count;
  for (uint32_t node = 0; node < count; node++)
    search_from(&forward, node);
  for (uint32_t component = 0, next = 0; component < count; component++) {
    search_from(&backward, g_array_index(forward.postorder, uint32_t, count - 1 - component));
    for (; next < backward.preorder->len; next++)
      flow->nodes[g_array_index(backward.preorder, uint32_t, next)].component = component;
  }
}

// ---- Post-dominators, by the algorithm of Lengauer and Tarjan

// Indexed by the numbers of a search from the end, as are its fields. Number 0 stands for none.
typedef struct {
  uint32_t semidominator, dominator;
  uint32_t ancestor, label; // in the forest: `label` has the least semidominator up to `ancestor`
  uint32_t bucket, next_in_bucket; // the list of vertices whose semidominator it is
} Vertex;

// Returns the vertex with the least semidominator on the path from `start` to its root, and halves the
// path. The root does not count, unless it is `start`.
static uint32_t find_least_label(Vertex *vertices, uint32_t start) {
  uint32_t least = vertices[start].label;
  for (Vertex *at = &vertices[start]; at->ancestor; at = &vertices[at->ancestor]) {
    const Vertex *parent = &vertices[at->ancestor];
    if (parent->ancestor) {
      if (vertices[parent->label].semidominator < vertices[at->label].semidominator)
        at->label = parent->label;
      at->ancestor = parent->ancestor;
    }
    if (vertices[at->label].semidominator < vertices[least].semidominator)
      least = at->label;
  }
  return least;
}

static void find_joins(PtxFlow *flow, const Edges *successors, const Edges *predecessors) {
  g_auto(Search) search = create_search(predecessors);
  search_from(&search, flow->function->code_count);
  const uint32_t *nodes = (const uint32_t *)search.preorder->data, count = search.preorder->len;
  g_autofree Vertex *vertices = g_new0(Vertex, count + 1);
  for (uint32_t number = 1; number <= count; number++)
    vertices[number] = (Vertex){.semidominator = number, .label = number};
  for (uint32_t number = count; number > 1; number--) {
    Vertex *vertex = &vertices[number];
    uint32_t node = nodes[number - 1], parent = search.numbers[search.parents[node]];
    for (uint32_t i = successors->starts[node]; i < successors->starts[node + 1]; i++) {
      uint32_t other = search.numbers[successors->neighbors[i]];
      uint32_t least = other ? find_least_label(vertices, other) : number;
      vertex->semidominator = MIN(vertex->semidominator, vertices[least].semidominator);
    }
    vertex->next_in_bucket = vertices[vertex->semidominator].bucket;
    vertices[vertex->semidominator].bucket = number;
    vertex->ancestor = parent;
    for (uint32_t at = vertices[parent].bucket; at; at = vertices[at].next_in_bucket) {
      uint32_t least = find_least_label(vertices, at);
      vertices[at].dominator = vertices[least].semidominator < parent ? least : parent;
    }
    vertices[parent].bucket = 0;
  }
  for (uint32_t number = 2; number <= count; number++) {
    Vertex *vertex = &vertices[number];
    if (vertex->dominator != vertex->semidominator)
      vertex->dominator = vertices[vertex->dominator].dominator;
    Node *node = &flow->nodes[nodes[number - 1]];
    node->join = nodes[vertex->dominator - 1];
    node->depth = flow->nodes[node->join].depth + 1;
  }
}

PtxFlow *ptx_flow_new(const PtxFunction *function) {
  g_auto(Edges) successors = list_successors(function);
  g_auto(Edges) predecessors = reverse_edges(&successors);
  uint32_t count = successors.node_count;
  size_t starts_size = (count + 1) * sizeof(uint32_t),
         neighbors_size = successors.starts[count] * sizeof(uint32_t);
  PtxFlow *flow = g_malloc(sizeof *flow + count * sizeof(Node) + starts_size + neighbors_size);
  uint32_t *starts = memcpy(flow->nodes + count, successors.starts, starts_size);
  *flow = (PtxFlow){
      function, {count, starts, memcpy(starts + count + 1, successors.neighbors, neighbors_size)}};
  for (uint32_t i = 0; i < count; i++)
    flow->nodes[i] = (Node){.join = function->code_count};
  find_components(flow, &successors, &predecessors);
  find_joins(flow, &successors, &predecessors);
  return flow;
}

// ---- Queries

static uint32_t get_index(const PtxFlow *flow, const PtxInstruction *instruction) {
  return (uint32_t)(instruction - flow->function->code);
}

static uint8_t *create_bit_set(const PtxFlow *flow) {
  return g_new0(uint8_t, flow->function->code_count / 8 + 1);
}

static bool has_bit(const uint8_t *set, uint32_t index) {
  return set[index / 8] >> index % 8 & 1;
}

static void add_bit(uint8_t *set, uint32_t index) {
  set[index / 8] |= (uint8_t)(1U << index % 8);
}

// The instructions that a breadth-first search has reached, in that order.
typedef struct {
  const PtxFlow *flow;
  uint8_t *is_reached;
  uint32_t *indices, count;
} Queue;

static Queue create_queue(const PtxFlow *flow) {
  Queue queue = {flow, create_bit_set(flow), g_new(uint32_t, flow->function->code_count), 0};
  add_bit(queue.is_reached, flow->function->code_count); // the end is no instruction
  return queue;
}

static void clear_queue(Queue *queue) {
  g_free(queue->is_reached);
  g_free(queue->indices);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Queue, clear_queue)

static void enqueue_successors(Queue *queue, uint32_t index, uint32_t excluded) {
  const Edges *edges = &queue->flow->successors;
  for (uint32_t edge = edges->starts[index]; edge < edges->starts[index + 1]; edge++) {
    uint32_t next = edges->neighbors[edge];
    if (next == excluded || has_bit(queue->is_reached, next))
      continue;
    add_bit(queue->is_reached, next);
    queue->indices[queue->count++] = next;
  }
}

bool ptx_flow_reaches_any(const PtxFlow *flow, const PtxInstruction *from,
                          const PtxInstruction *const *targets, unsigned target_count,
                          const bool *stops) {
  // With no stops, a path into the component of a target leads on to it.
  g_autofree uint8_t *goals = create_bit_set(flow);
  uint32_t component_limit = 0;
  for (unsigned i = 0; i < target_count; i++) {
    uint32_t index = get_index(flow, targets[i]), component = flow->nodes[index].component;
    add_bit(goals, stops ? index : component);
    component_limit = MAX(component_limit, component + 1);
  }
  g_auto(Queue) queue = create_queue(flow);
  enqueue_successors(&queue, get_index(flow, from), NO_NODE);
  for (uint32_t i = 0; i < queue.count; i++) {
    uint32_t index = queue.indices[i], component = flow->nodes[index].component;
    if (has_bit(goals, stops ? index : component))
      return true;
    if (component < component_limit && (!stops || !stops[index]))
      enqueue_successors(&queue, index, NO_NODE);
  }
  return false;
}

bool ptx_flow_shares_component(const PtxFlow *flow, const PtxInstruction *first,
                               const PtxInstruction *second) {
  return flow->nodes[get_index(flow, first)].component ==
         flow->nodes[get_index(flow, second)].component;
}

const PtxInstruction *ptx_flow_get_join(const PtxFlow *flow, const PtxInstruction *branch) {
  uint32_t join = flow->nodes[get_index(flow, branch)].join;
  return join < flow->function->code_count ? &flow->function->code[join] : nullptr;
}

// Appends the instructions that the one at `branch` controls, but enters none that the queue has already.
static void enqueue_controlled(Queue *queue, uint32_t branch) {
  uint32_t first = queue->count, join = queue->flow->nodes[branch].join;
  enqueue_successors(queue, branch, join);
  for (uint32_t i = first; i < queue->count; i++)
    enqueue_successors(queue, queue->indices[i], join);
}

GPtrArray *ptx_flow_list_controlled(const PtxFlow *flow, const PtxInstruction *branch) {
  g_auto(Queue) queue = create_queue(flow);
  enqueue_controlled(&queue, get_index(flow, branch));
  GPtrArray *controlled = g_ptr_array_sized_new(queue.count);
  for (uint32_t i = 0; i < queue.count; i++)
    g_ptr_array_add(controlled, (void *)&flow->function->code[queue.indices[i]]);
  return controlled;
}

static int compare_depths(const void *left, const void *right, void *nodes) {
  return (int)((const Node *)nodes)[*(const uint32_t *)left].depth -
         (int)((const Node *)nodes)[*(const uint32_t *)right].depth;
}

// Where two regions overlap, the join of one post-dominates that of the other. That one is visited
// first, so the other has nothing to add beyond the overlap.
bool *ptx_flow_find_controlled(const PtxFlow *flow, const bool *branches) {
  g_autoptr(GArray) indices = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t i = 0; i < flow->function->code_count; i++)
    if (branches[i])
      g_array_append_val(indices, i);
  g_array_sort_with_data(indices, compare_depths, (void *)flow->nodes);
  g_auto(Queue) queue = create_queue(flow);
  for (unsigned i = 0; i < indices->len; i++)
    enqueue_controlled(&queue, g_array_index(indices, uint32_t, i));
  bool *flags = g_new0(bool, flow->function->code_count);
  for (uint32_t i = 0; i < queue.count; i++)
    flags[queue.indices[i]] = true;
  return flags;
}

static bool *follow_edges(const Edges *edges, const bool *sources, const bool *stops) {
  uint32_t end = edges->node_count - 1;
  bool *reached = g_new0(bool, edges->node_count);
  g_autoptr(GArray) pending = g_array_new(false, false, sizeof(uint32_t));
  for (uint32_t node = 0; node < end; node++)
    if (sources[node])
      g_array_append_val(pending, node);
  for (unsigned i = 0; i < pending->len; i++) {
    uint32_t node = g_array_index(pending, uint32_t, i);
    for (uint32_t edge = edges->starts[node]; edge < edges->starts[node + 1]; edge++) {
      uint32_t next = edges->neighbors[edge];
      g_assert(next <= end);
      if (next != end && !reached[next] && (!stops || !stops[next]))
        g_array_append_val(pending, next);
      reached[next] = true;
    }
  }
  return reached;
}

bool *ptx_find_following(const PtxFunction *function, const bool *sources, const bool *stops) {
  g_auto(Edges) successors = list_successors(function);
  return follow_edges(&successors, sources, stops);
}

bool *ptx_find_preceding(const PtxFunction *function, const bool *targets, const bool *stops) {
  g_auto(Edges) successors = list_successors(function);
  g_auto(Edges) predecessors = reverse_edges(&successors);
  return follow_edges(&predecessors, targets, stops);
}
