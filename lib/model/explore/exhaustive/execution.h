// One execution of an exhaustive search.
//
// Threads run in one fixed order. A synchronizing operation passes a gate, which is a node of the path
// whose first option is to execute at once. Its second option is to sleep until a conflicting operation
// has executed. That one is added only if an execution shows such an operation that is not ordered
// after it, which is the dynamic partial-order reduction.
#pragma once

#include "model/explore/exhaustive/path.h"
#include "model/state/controller.h"
#include "model/state/warp.h"

// What keeps a search from being a proof.
typedef enum {
  GAP_NONE,
  GAP_BUDGET,
  GAP_TIMER,
  GAP_ACTIVE_MASK,
  GAP_HEAP,
  GAP_NEWER_FORM,
  GAP_CLUSTER_CANCELLATION,
  GAP_STATEFUL_WAIT,
  GAP_TOLERATED_RACE,
  GAP_SUPPRESSED_ERROR,
  GAP_ASYNC_REDUCTION,
  GAP_SHARED_RESOURCE,
  GAP_LOAD_BUFFERING,
  GAP_COUNT,
} Gap;

// What the executions of one search share.
typedef struct {
  Path path;
  GHashTable *spinning_reads;        // a set of hashes; see loops.h
  GHashTable *location_roles;        // see wait_graph_is_sink; it outlives a restart
  GHashTable *write_counts;          // see wait_graph_add_writer
  GHashTable *analyzed_instructions; // a set of those whose static analyses have counted as steps
  uint64_t step_limit;               // at which those end the current execution; 0 in a replay
  bool may_lack_writes;              // in `write_counts`
  bool needs_restart;                // something that it has relied on has turned out to be false
  bool has_counters;                 // see counters.h
  bool disables_reduction, has_election;
  unsigned max_sc_fence_count; // in one execution
  Gap gap;                     // the first
} Exploration;

static inline void exploration_disable_counters(Exploration *exploration) {
  exploration->needs_restart |= exploration->has_counters;
  exploration->has_counters = false;
}

typedef enum {
  EXECUTION_ACTIVE,
  EXECUTION_REDUNDANT, // it is consistent so far, but others cover all that could follow
  EXECUTION_INVALID,   // the memory model forbids it, so its findings are void
} ExecutionStatus;

typedef enum : uint8_t {
  SLEEP_OTHER,
  SLEEP_READ,    // for a write to its timeline
  SLEEP_VECTOR,  // for a write to any element
  SLEEP_FENCE,   // for another fence.sc
  SLEEP_ACQUIRE, // until a promise is kept
  SLEEP_WAIT,    // for the end of an mbarrier's phase
  SLEEP_UNKNOWN, // for good, at a branch on a value that a probe does not know
} SleepKind;

// Lanes that are blocked before an instruction, or an agent that has been taken off its queue.
typedef struct {
  const void *object; // they are woken when this changes
  LaneSet lanes;
  Actor *agent;
  SleepKind kind;
  bool is_spinning; // they would not go on by themselves either
} Sleeper;

static inline bool sleeper_is_at_read(const Sleeper *sleeper) {
  return sleeper->kind == SLEEP_READ || sleeper->kind == SLEEP_VECTOR;
}

// An operation that a later one may turn out to conflict with.
typedef struct {
  LaneStamp stamp; // has no lanes for an agent
  NodeIndex gate;
} Event;

typedef struct Execution {
  Controller controller; // first, so that the controller can be cast to its execution
  Exploration *exploration;
  Path *path;
  Machine *machine;
  ExecutionStatus status;
  GArray *sleepers; // of Sleeper
  // The admitted instruction or agent. `warp` is nullptr for an agent.
  Lanes lanes;
  uint32_t epoch; // of the warp, before the instruction
  NodeIndex gate;
  uint64_t admission_count;
  void (*finish)(struct Execution *execution); // or nullptr
  // Called by execution_skip_instruction, and by execution_wake unless it is nullptr.
  void (*record_skip)(struct Execution *execution, const Lanes *lanes);
  void (*record_wake)(struct Execution *execution, const void *object);
  unsigned unsettled_count;       // of reads and waits that have seen a promise; see promises.h
  unsigned promised_signal_count; // see promised_signals.h
  bool has_counter_group;         // see counters.h
  bool is_probe;                  // see probes.h
} Execution;

static inline bool execution_has_promises(const Execution *execution) {
  return execution->unsettled_count || execution->promised_signal_count;
}

// Whether it would be invalid if it ended now.
static inline bool execution_is_speculative(const Execution *execution) {
  return execution_has_promises(execution) || execution->is_probe;
}

// The state of a unit for the whole execution.
static inline void *execution_get_state(const Execution *execution, const AttachmentKind *kind) {
  return attachment_get(&execution->machine->attachments, kind);
}

void execution_note_gap(Execution *execution, Gap gap);

// Wakes all sleepers, and leaves the rest of the execution to the ordinary scheduler.
void execution_detach(Execution *execution);

// Ends the execution. A replay instead goes on, detached, if it is known to be consistent.
void execution_discard(Execution *execution, ExecutionStatus status);

// Whether an execution_detach or an execution_discard has been made.
static inline bool execution_is_over(const Execution *execution) {
  return !execution->machine->controller || execution->machine->stopped;
}

// Enters a gate, and makes it the execution's. Its second option is not taken yet.
NodeIndex execution_enter_gate(Execution *execution);

// execution_enter_gate, and then whether the gate is at its first option.
bool execution_pass_gate(Execution *execution);

// Adds the second option to `gate`.
void execution_add_delay(Execution *execution, NodeIndex gate);

// Blocks `lanes` before their instruction. Returns 0, for Controller.admit_lanes.
LaneMask execution_sleep(Execution *execution, const Lanes *lanes, SleepKind kind,
                         const void *object, bool is_spinning);

// Moves ready lanes past their instruction without executing it. Each of its results becomes `result`.
void execution_skip_instruction(Execution *execution, const Lanes *lanes, uint64_t result);

// Whether the group is blocked by execution_sleep.
bool group_is_asleep(const LaneGroup *group);

// The first of the sleeper's lanes.
static inline Thread sleeper_get_thread(const Execution *execution, const Sleeper *sleeper) {
  return warp_get_thread(machine_get_warp(execution->machine, sleeper->lanes.first_thread),
                         get_first_lane(sleeper->lanes.lanes));
}

// Wakes the sleepers on `object`, or all if that is nullptr.
void execution_wake(Execution *execution, const void *object);
void execution_wake_thread(Execution *execution, uint32_t thread);

static inline Event execution_create_event(const Execution *execution, const Lanes *lanes) {
  return (Event){{lanes->warp->first_slot, execution->epoch, lanes->mask}, execution->gate};
}

// The lanes of `lanes` that are known to come after every lane of `stamp`, by any order.
LaneMask lanes_find_after(const Lanes *lanes, LaneStamp stamp);
