// The state of one schedule: its grids, clusters, CTAs and warps. Types that later layers define
// appear here only as pointers.
#pragma once

#include "model/state/attachment.h"
#include "model/state/device.h"
#include "model/state/pool.h"
#include "model/state/queue.h"
#include "model/state/schedule.h"

enum { WARP_SIZE = 32, WARPGROUP_WARPS = 4, WARPGROUP_SIZE = WARPGROUP_WARPS * WARP_SIZE };

typedef struct AgentKind AgentKind;   // ordering/agent.h
typedef struct Clocks Clocks;         // ordering/clock.h
typedef struct LaneOrder LaneOrder;   // ordering/lane_order.h
typedef struct View View;             // ordering/view.h
typedef struct Mbarrier Mbarrier;     // memory/mbarrier_object.h
typedef struct RegionMap RegionMap;   // memory/region.h
typedef struct Shadow Shadow;         // memory/lines.h
typedef struct Collective Collective; // instructions/warp/collective.h

typedef struct FramePoison FramePoison; // state/poison.h
typedef uint8_t PoisonMark;             // state/poison.h

typedef struct Cluster Cluster;
typedef struct Controller Controller; // state/controller.h
typedef struct Cta Cta;
typedef struct Frame Frame;
typedef struct Grid Grid;
typedef struct Lanes Lanes;
typedef struct Machine Machine;
typedef struct Warp Warp;

// A machine's view of an allocation, or the shared memory of a CTA.
typedef struct Region {
  PtxSpace space; // global, shared, const or param
  uint8_t *bytes;
  uint64_t first, size;             // the kernel's own bytes are [first, size)
  uint64_t address;                 // the generic address of offset 0
  Cta *cta;                         // the owner of shared memory
  Allocation *allocation;           // of any other memory
  struct Region *original;          // if this is a second mapping of its bytes
  Shadow *shadow;                   // nullptr until it is accessed
  struct ImageMemory *image_memory; // memory/image.h; for global memory
  PoisonMark *marks;                // by byte, or nullptr; see memory/poison_marks.h
  uint64_t poisoned_byte_count;
  bool *is_touched;         // by byte, if its allocation is uninitialized; nullptr until an access
  bool forgets_at_barriers; // see cta_note_full_barrier in memory/region.h
} Region;

// Which thread executed which instruction. An agent has the origin of its issue.
typedef struct {
  const PtxInstruction *instruction;
  uint32_t call_line; // see Frame
  uint32_t thread;    // see thread_id_create
} Origin;

// What accesses memory: a thread, or an asynchronous agent. ordering/lane_order.h gives the stamp and
// the view of either.
typedef struct {
  Machine *machine;
  Cta *cta;
  const AgentKind *kind; // nullptr for a thread
  Origin origin;
  Warp *warp;  // of a thread
  Stamp stamp; // of an agent: that of the accesses that it makes now
  View *view;  // of an agent
} Actor;

// One call of a function. The frames of a warp form a tree, with one node for each call path that
// some of its lanes are in.
struct Frame {
  Frame *parent, *first_child, *next_sibling;
  const Code *code;
  const PtxInstruction *call; // in the parent; nullptr for the kernel
  uint32_t *registers;
  LaneMask lanes; // in this frame or in one below it
  uint32_t depth; // 1 for the kernel
  // The innermost line, in the file that defines the kernel, of the calls that led here, or 0.
  uint32_t call_line;
  uint8_t tag;        // in the addresses of its local variables; see state/frame.h
  uint64_t path_hash; // of those calls
  uint32_t caller_local_bytes[WARP_SIZE]; // by lane
  LaneMask *unknown_lanes;                // by slot; see instructions/unknown.h. May be nullptr.
  FramePoison *poison;                    // nullptr until a register is poisoned
  unsigned poisoned_slot_count;
  Attachment *attachments;
};

// The local memory of a warp's lanes.
typedef struct {
  uint8_t *bytes;    // `capacity` for each lane
  bool *unknown;     // parallel to `bytes`, or nullptr
  PoisonMark *marks; // parallel to `bytes`
  uint32_t capacity;
  uint32_t sizes[WARP_SIZE];
} LocalMemory;

// Lanes of one warp at one instruction.
struct Lanes {
  Warp *warp;
  LaneMask mask;
  const PtxInstruction *instruction;
  Frame *frame;
};

// One lane at one instruction. It is a temporary value: all lasting state is in the warp.
typedef struct {
  Actor actor; // first, so that an actor with no kind can be cast to its thread
  Warp *warp;
  Frame *frame;
  unsigned index, lane; // in the CTA and in the warp
} Thread;

// Executes an instruction for all `lanes` whose guard holds.
typedef void WarpHandler(const Lanes *lanes);
// The same for an instruction that has no warp-wide form; it is called for one lane after another.
typedef void ThreadHandler(Thread *thread, const PtxInstruction *instruction);

typedef enum : uint8_t {
  LANES_READY,
  LANES_BLOCKED,   // until a unit wakes them
  LANES_SPINNING,  // could go on, but poll something that has not changed
  LANES_PREEMPTED, // could go on, but have run for long
  LANES_TRAPPED,
  LANES_EXITED,
} LaneState;

// Appends what a thread waits for, to follow "CTA (x,y,z) thread (x,y,z) " in a deadlock report.
// Threads with the same line and text are reported together.
typedef void DescribeWait(const Thread *thread, const void *object, GString *text);

typedef struct {
  DescribeWait *describe;
  const void *object;
} Wait;

// Lanes of a warp that have the same position and state. A converged warp has one group.
typedef struct {
  LaneMask lanes;
  LaneState state;
  Frame *frame;
  const PtxInstruction *instruction; // the one that it is executing or has last executed
  const PtxInstruction *next;
  uint64_t round; // the scheduler's, when it last ran
  Wait wait;
  const Collective *collective; // that it is gathered in, as are the next two
  LaneMask member_mask;
  uint32_t collective_key;
} LaneGroup;

// An instruction for each lane, stored once while the same lanes keep replacing it.
typedef struct {
  const PtxInstruction *latest;
  LaneMask latest_lanes, spilled_lanes;
  const PtxInstruction *spilled[WARP_SIZE];
} LaneSites;

struct Warp {
  Machine *machine;
  Cta *cta;
  unsigned index;        // in the CTA
  uint32_t first_thread; // the id of lane 0
  uint32_t first_slot;   // the clock slot of lane 0
  uint32_t epoch;        // of all lanes

  LaneMask existing;
  LaneMask live;     // exist and have not exited
  LaneMask ready;    // in LANES_READY
  LaneMask gathered; // wait in a collective
  LaneMask querying; // wait in activemask

  uint64_t steps, preemption_step, sleep_time;
  uint64_t changes; // how often it has changed what others can see
  bool is_starved, is_queued, is_listed_as_suspended;
  bool must_regroup;         // a group has been split, moved or stopped during this instruction
  bool tracks_unknowns;      // instructions/unknown.h
  bool tracks_dependencies;  // explore/exhaustive/dependencies.h
  LaneMask coinciding_lanes; // instructions/provenance.h
  LaneMask recording_lanes;  // execute/exchanges.h
  uint32_t split_steps;      // how long its lanes may still run apart when they need not
  LaneMask leading_lane;     // the lane that then goes on, or 0
  unsigned retry_limit;      // polls that may still fail before it counts as spinning

  // If set, sees each instruction before it is executed.
  WarpHandler *inspector;
  Attachment *attachments;
  Attachment **lane_attachments; // by lane, or nullptr
  Frame *root;
  LaneOrder *orders[WARP_SIZE]; // by lane; lanes share them
  LaneMask unmerged_lanes;      // their orders may have changed since warp_merge_orders
  LocalMemory local;
  uint32_t escaped_frame_count;         // returns that have left a pointer into their frame
  LaneSites last_stores, last_branches; // instructions/barrier/divergence.h
  unsigned group_count;
  LaneGroup groups[WARP_SIZE]; // last, since only the first `group_count` are initialized
};

// The structure outlives its warps and its memory, for messages.
struct Cta {
  Grid *grid;
  Cluster *cluster;
  Dim3 id;
  unsigned number; // in the machine
  unsigned rank;
  unsigned thread_count, warp_count, live_threads;
  Warp *warps; // nullptr once its cluster has ended
  Region shared;
  Mbarrier **mbarriers;                  // by shared offset / 8; nullptr until the first use
  uint32_t mbarrier_begin, mbarrier_end; // the shared offsets between which they all lie
  bool launched_dependents;
  Attachment *attachments;
};

struct Cluster {
  Cta *ctas;      // by rank
  unsigned index; // in its grid
  unsigned cta_count, live_threads;
  uint64_t shared_window; // the generic address of its shared memory
  unsigned pending_agents;
  bool ended;
  bool has_released; // a thread of another cluster may come to be ordered after one of its own
  Attachment *attachments;
};

struct Grid {
  const GridShape *shape;
  GridMask bit;
  Region *parameters;
  unsigned next_cluster, end_cluster; // the indices that this machine has yet to start
  unsigned running_clusters;
  unsigned ctas_holding_dependents; // have neither ended nor executed launch_dependents
  View *start;                      // what its threads begin with
  GArray *waiters;                  // of LaneSet: its own lanes in griddepcontrol.wait
};

// Lanes, named in a way that stays valid after their cluster has ended.
typedef struct {
  uint32_t first_thread;
  LaneMask lanes;
} LaneSet;

// What can run, and the bookkeeping by which execute/scheduler.c finds that nothing ever will.
typedef struct {
  Queue ready_warps, starved_warps, agents;
  Warp *running;
  GArray *suspended; // of thread ids: warps with spinning or preempted lanes, or that had them
  AgentTiming agent_timing;
  unsigned slice_limit;     // 0 if there are no time slices
  unsigned resident_limit;  // in threads
  bool has_awaited_cluster; // all resident threads have once waited for a cluster to start
  // A round begins each time that only suspended lanes are left. An idle one has changed nothing.
  uint64_t round, idle_rounds, changes_before_round, idle_time;
  uint64_t step_limit, last_exit_check;
} Scheduler;

struct Machine {
  const ModelDevice *device;
  ModelOptions options;
  Decider decider;
  Controller *controller; // nullptr unless an exhaustive search decides
  Scheduler scheduler;
  BlockPool *pool;
  Clocks *clocks;
  RegionMap *regions;
  Heap heap; // its `blocks` are nullptr until the first malloc or free

  Grid *grids;
  unsigned grid_count;
  GridMask ended_grids;
  GPtrArray *clusters, *ctas; // those started so far
  unsigned resident_threads, ended_cluster_count;
  Attachment *attachments;

  ModelReport *report;
  FILE *trace;
  bool stopped;       // by a finding, or for good without one
  bool probing;       // a copy of a lane is being run ahead: nothing is recorded or reported
  bool yielding;      // the running warp is to stop after this instruction
  bool discards_load; // a selection drops the value of the running load
  bool has_stale_loads;
  bool has_trapped; // some lanes have stopped at a failure

  // The machine runs one cluster as if there were no other; see explore/isolated.h.
  bool is_isolated;
  bool needs_other_clusters;   // so it has stopped, and its results are void
  GArray *deferred_reductions; // of DeferredReduction (memory/footprint.h), or nullptr

  uint64_t steps;   // instructions of warps, and a like amount for bulk work
  uint64_t changes; // to anything that another thread can see
  uint64_t time, skipped_time;
  unsigned agent_count;
  bool depends_on_timing; // it has done something whose effect another schedule might change
  const PtxModifiers *last_reduction; // whose result no thread uses, or nullptr
  bool repeated_store; // a thread has repeated a concurrent store of a value that is no constant
  bool wrote_flag, loaded_stale_value, polled_global_memory;
  Origin other_election; // the first that did not pick the lowest lane, or all zero
};

// Work that takes the model long counts as several steps, so that budgets bound time.
enum {
  STEPS_TO_SYNCHRONIZE = 4,
  STEPS_TO_START_AGENT = 16,
  BYTES_PER_STEP = 128,
  MULTIPLIES_PER_STEP = 512
};

// Numbers every thread of the machine.
static inline uint32_t thread_id_create(const Cta *cta, unsigned index) {
  return cta->number << 10 | index;
}

static inline unsigned thread_id_get_index(uint32_t thread) {
  return thread % 1024;
}

static inline Cta *machine_get_cta(const Machine *machine, uint32_t thread) {
  return g_ptr_array_index(machine->ctas, thread >> 10);
}

// nullptr once its cluster has ended.
static inline Warp *machine_get_warp(const Machine *machine, uint32_t thread) {
  Warp *warps = machine_get_cta(machine, thread)->warps;
  return warps ? &warps[thread_id_get_index(thread) / WARP_SIZE] : nullptr;
}

static inline unsigned machine_decide(Machine *machine, DecisionKind kind, unsigned option_count,
                                      uint64_t key) {
  return decider_choose(&machine->decider, kind, option_count, key);
}

// See state/provenance.h.
static inline bool machine_tracks_provenance(const Machine *machine) {
  return machine->decider.schedule.kind == SCHEDULE_INPUTS && !machine->probing;
}

// To be called before an effect that another cluster may depend on. False if the machine is isolated,
// and so has stopped.
static inline bool machine_require_all_clusters(Machine *machine) {
  if (machine->is_isolated)
    machine->needs_other_clusters = machine->stopped = machine->yielding = true;
  return !machine->is_isolated;
}

// The other CTA of its pair, or nullptr if the cluster has none.
static inline Cta *cta_pair_peer(const Cta *cta) {
  return (cta->rank ^ 1) < cta->cluster->cta_count ? &cta->cluster->ctas[cta->rank ^ 1] : nullptr;
}

// Takes the grid's next cluster off the list of those to start, and returns its first CTA's id.
static inline Dim3 grid_take_cluster(Grid *grid) {
  g_assert(grid->next_cluster < grid->end_cluster);
  Dim3 size = grid->shape->cluster;
  Dim3 id = dim3_at(dim3_divide(grid->shape->grid, size), grid->next_cluster++);
  return (Dim3){id.x * size.x, id.y * size.y, id.z * size.z};
}

// To be called on doing anything that may let another thread go on. A loop with none is a spin.
static inline void warp_note_change(Warp *warp) {
  warp->machine->changes++;
  warp->changes++;
}

static inline void actor_note_change(const Actor *actor) {
  if (actor->kind)
    actor->machine->changes++;
  else
    warp_note_change(actor->warp);
}
