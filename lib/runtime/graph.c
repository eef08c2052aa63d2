#include "runtime/graph.h"

#include "runtime/api/memory.h"
#include "runtime/queue.h"
#include "runtime/stream.h"

static void free_node(void *data) {
  Node *node = data;
  handle_remove(node);
  work_clear(&node->work);
  if (node->child)
    graph_free(node->child);
  g_ptr_array_unref(node->dependencies);
  g_free(node->argument_pointers);
  g_free(node);
}

Graph *graph_new(HandleType type) {
  Graph *graph = g_new0(Graph, 1);
  graph->nodes = g_ptr_array_new_with_free_func(free_node);
  handle_add(graph, type);
  return graph;
}

void graph_free(Graph *graph) {
  handle_remove(graph);
  g_ptr_array_unref(graph->nodes);
  timeline_clear(&graph->timeline);
  g_free(graph);
}

static Node *append_node(Graph *graph, const Work *work) {
  static uint64_t node_count;
  Node *node = g_new(Node, 1);
  *node = (Node){.graph = graph,
                 .id = ++node_count,
                 .work = work_copy(work),
                 .dependencies = g_ptr_array_new()};
  g_ptr_array_add(graph->nodes, node);
  handle_add(node, HANDLE_NODE);
  return node;
}

cudaError_t graph_check_nodes(const Graph *graph, Node *const *nodes, size_t count) {
  REQUIRE(handle_is_valid(graph, HANDLE_GRAPH) && (nodes || !count));
  for (size_t i = 0; i < count; i++)
    REQUIRE(handle_is_valid(nodes[i], HANDLE_NODE) && nodes[i]->graph == graph);
  return cudaSuccess;
}

void require_default_edges(const cudaGraphEdgeData *edges, size_t count) {
  for (size_t i = 0; edges && i < count; i++)
    if (edges[i].type || edges[i].from_port || edges[i].to_port)
      exit_unimplemented("a graph edge with cudaGraphEdgeData other than the default");
}

cudaError_t graph_add_node(Graph *graph, const Work *work, Node *const *dependencies,
                           size_t dependency_count, Node **node) {
  REQUIRE(node);
  TRY(graph_check_nodes(graph, dependencies, dependency_count));
  Node *added = append_node(graph, work);
  for (size_t i = 0; i < dependency_count; i++)
    g_ptr_array_add(added->dependencies, dependencies[i]);
  *node = added; // only now, since `node` may point into `dependencies`
  return cudaSuccess;
}

void graph_remove_node(Node *node) {
  GPtrArray *nodes = node->graph->nodes;
  for (unsigned i = 0; i < nodes->len; i++)
    g_ptr_array_remove(((Node *)nodes->pdata[i])->dependencies, node);
  g_ptr_array_remove(nodes, node);
}

Graph *graph_clone(const Graph *graph, HandleType type) {
  Graph *clone = graph_new(type);
  g_autoptr(GHashTable) copies = g_hash_table_new(nullptr, nullptr);
  for (unsigned i = 0; i < graph->nodes->len; i++) {
    Node *node = graph->nodes->pdata[i], *copy = append_node(clone, &node->work);
    copy->original_id = node->id;
    copy->child = node->child ? graph_clone(node->child, HANDLE_GRAPH) : nullptr;
    g_hash_table_insert(copies, node, copy);
  }
  for (unsigned i = 0; i < graph->nodes->len; i++) {
    const Node *node = graph->nodes->pdata[i], *copy = clone->nodes->pdata[i];
    for (unsigned k = 0; k < node->dependencies->len; k++)
      g_ptr_array_add(copy->dependencies,
                      g_hash_table_lookup(copies, node->dependencies->pdata[k]));
  }
  return clone;
}

Node *graph_find_copy(const Graph *copy, const Node *original) {
  for (unsigned i = 0; i < copy->nodes->len; i++) {
    Node *node = copy->nodes->pdata[i];
    if (node->original_id != original->id && node->child)
      node = graph_find_copy(node->child, original);
    if (node && node->original_id == original->id)
      return node;
  }
  return nullptr;
}

Node *find_executable_node(cudaGraphExec_t executable, const Node *original) {
  return handle_is_valid(executable, HANDLE_EXECUTABLE_GRAPH) &&
                 handle_is_valid(original, HANDLE_NODE)
             ? graph_find_copy((Graph *)executable, original)
             : nullptr;
}

void node_set_work(Node *node, const Work *work) {
  Work copy = work_copy(work);
  work_clear(&node->work);
  g_clear_pointer(&node->argument_pointers, g_free);
  node->work = copy;
}

GPtrArray *graph_sort(const Graph *graph) {
  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  g_autoptr(GHashTable) done = g_hash_table_new(nullptr, nullptr);
  // Nodes are usually added after their dependencies, and then one pass is enough.
  while (sorted->len < graph->nodes->len) {
    unsigned count_before = sorted->len;
    for (unsigned i = 0; i < graph->nodes->len; i++) {
      Node *node = graph->nodes->pdata[i];
      bool is_ready = !g_hash_table_contains(done, node);
      for (unsigned k = 0; is_ready && k < node->dependencies->len; k++)
        is_ready = g_hash_table_contains(done, node->dependencies->pdata[k]);
      if (is_ready) {
        g_hash_table_add(done, node);
        g_ptr_array_add(sorted, node);
      }
    }
    if (sorted->len == count_before)
      return nullptr;
  }
  return g_steal_pointer(&sorted);
}

static cudaError_t submit_node(const Node *node, Timeline *timeline, uint64_t stream_id) {
  const Work *work = &node->work;
  switch (node->is_disabled ? cudaGraphNodeTypeEmpty : work->type) {
  case cudaGraphNodeTypeEmpty:
    return cudaSuccess;
  case cudaGraphNodeTypeGraph:
    return graph_launch(node->child, timeline, stream_id);
  case cudaGraphNodeTypeEventRecord:
    REQUIRE_HANDLE(work->event, HANDLE_EVENT);
    event_record(work->event, timeline, stream_id);
    return cudaSuccess;
  case cudaGraphNodeTypeWaitEvent:
    REQUIRE_HANDLE(work->event, HANDLE_EVENT);
    timeline_join(timeline, &work->event->timeline);
    return cudaSuccess;
  case cudaGraphNodeTypeMemAlloc:
  case cudaGraphNodeTypeMemFree:
    work->block->is_freed = work->type == cudaGraphNodeTypeMemFree;
    if (work->block->is_freed)
      pool_remove_block(work->block);
    else
      pool_add_block(nullptr, work->block);
    [[fallthrough]];
  default:
    queue_submit(work, timeline, stream_id);
    return cudaSuccess;
  }
}

static void free_timeline(void *timeline) {
  timeline_clear(timeline);
  g_free(timeline);
}

cudaError_t graph_launch(const Graph *graph, Timeline *timeline, uint64_t stream_id) {
  g_autoptr(GPtrArray) sorted = graph_sort(graph);
  REQUIRE(sorted);
  for (unsigned i = 0; i < sorted->len; i++) {
    const Work *work = &((Node *)sorted->pdata[i])->work;
    REQUIRE(work->type != cudaGraphNodeTypeMemAlloc || work->block->is_freed ||
            graph->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch);
  }
  g_autoptr(GHashTable) ends = g_hash_table_new_full(nullptr, nullptr, nullptr, free_timeline);
  g_auto(Timeline) start = {};
  timeline_join(&start, timeline);
  for (unsigned i = 0; i < sorted->len; i++) {
    Node *node = sorted->pdata[i];
    Timeline *end = g_new0(Timeline, 1);
    g_hash_table_insert(ends, node, end);
    timeline_join(end, &start);
    for (unsigned k = 0; k < node->dependencies->len; k++)
      timeline_join(end, g_hash_table_lookup(ends, node->dependencies->pdata[k]));
    TRY(submit_node(node, end, stream_id));
    timeline_join(timeline, end);
  }
  return cudaSuccess;
}
