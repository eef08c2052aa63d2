// The current path through the tree of decisions that a depth-first search visits. Each execution
// replays the path and extends it, and may add options to the nodes that it has passed.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef uint32_t NodeIndex;
constexpr NodeIndex NO_NODE = UINT32_MAX;

typedef struct {
  uint32_t choice, option_count;
  uint32_t first_choice;  // the options before it were impossible
  bool is_spinning;       // of a read: its thread would repeat it until the location changes
  bool has_conflict;      // of a gate: its second option is not only for making an update the last
  bool has_speculations;  // of a stall
  bool has_one_reader;    // of a stall: only its one probed thread speculates
  GArray *probed_threads; // of a stall: of uint32_t; nullptr until it is first reached
  bool *is_on_cycle;      // of a stall that has probes: by node of its WaitGraph
  GArray *futures;        // of a stall: of Future, see probes.h; or nullptr
} Node;

typedef struct {
  GArray *nodes; // of Node
  unsigned depth;
  GArray *values;      // of PathValue: the nonzero results of this execution's decisions
  uint64_t step_index; // how many decisions this execution has made
  bool is_replay;      // `values` are given, and no node has a further option
  unsigned next_value;
} Path;

void path_init(Path *path);
void path_clear(Path *path);

// Makes `path` a replay of `text`, a result of path_format_values that schedule_parse has accepted.
void path_load_values(Path *path, const char *text);

// "INDEX.VALUE" for each nonzero result, joined by hyphens; "0.0" if there is none.
char *path_format_values(const Path *path);

// Moves to the next node. If that is new, it has `option_count` options and is at the first.
NodeIndex path_enter_node(Path *path, unsigned option_count);

static inline Node *path_get_node(const Path *path, NodeIndex index) {
  return &g_array_index(path->nodes, Node, index);
}

// Whether the choice of the node may still be advanced, because no node follows it.
static inline bool path_is_leaf(const Path *path, NodeIndex index) {
  return index + 1 == path->nodes->len;
}

// Returns `value` and records it. In a replay it returns the recorded value instead.
uint64_t path_record_value(Path *path, uint64_t value);

// Records and returns the choice of the node. The result is below `limit`, in a replay too.
unsigned path_take_choice(Path *path, NodeIndex index, unsigned limit);

// path_enter_node and path_take_choice, for a decision whose options are all known.
unsigned path_choose(Path *path, unsigned option_count);

// Prepares the next execution. Returns false if the whole tree has been visited.
bool path_backtrack(Path *path);

// The product of the option counts along the path, which estimates the size of the tree.
double path_estimate_size(const Path *path);

// Estimates which fraction of the tree lies before the path.
double path_estimate_progress(const Path *path);
