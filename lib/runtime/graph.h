// Graphs of works. An executable graph is a copy of the graph that it was instantiated from.
#pragma once

#include "runtime/operation.h"

typedef struct CUgraph_st Graph;
typedef struct CUgraphNode_st Node;

struct CUgraphNode_st {
  Graph *graph;
  uint64_t id, original_id; // the second is that of the node that this one is a copy of
  Work work;
  Graph *child;             // of a node of type Graph
  GPtrArray *dependencies;  // of Node
  void **argument_pointers; // into `work.bytes`, once cudaGraphKernelNodeGetParams has asked
  bool is_disabled;
};

struct CUgraph_st {
  GPtrArray *nodes;
  unsigned long long flags; // of an executable graph
  Timeline timeline;        // likewise: its launches so far, which each later one follows
};

Graph *graph_new(HandleType type);
Graph *graph_clone(const Graph *graph, HandleType type);
void graph_free(Graph *graph);

// Checks that `graph` is valid and has all of `nodes`.
cudaError_t graph_check_nodes(const Graph *graph, Node *const *nodes, size_t count);

// Ends the program if any of `edges`, which may be nullptr, is programmatic.
void require_default_edges(const cudaGraphEdgeData *edges, size_t count);

// Adds a node with a copy of `work`.
cudaError_t graph_add_node(Graph *graph, const Work *work, Node *const *dependencies,
                           size_t dependency_count, Node **node);
void graph_remove_node(Node *node);

// The node of `copy` that was cloned from `original`, or nullptr.
Node *graph_find_copy(const Graph *copy, const Node *original);

// The same for two handles of the program, which may be invalid.
Node *find_executable_node(cudaGraphExec_t executable, const Node *original);

// Gives `node` a copy of `work`.
void node_set_work(Node *node, const Work *work);

// The nodes with each after its dependencies, or nullptr if there is a cycle.
GPtrArray *graph_sort(const Graph *graph);

// Submits every node after `timeline`, which then follows them all.
cudaError_t graph_launch(const Graph *graph, Timeline *timeline, uint64_t stream_id);
