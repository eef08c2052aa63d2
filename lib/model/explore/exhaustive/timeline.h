// All strong writes to one scalar in coherence order, and the reads of them.
//
// Memory and the scalar's Flag hold the last write. To let an instruction read or follow another, that
// one is installed in its place while the ordinary handler runs.
#pragma once

#include "model/explore/exhaustive/dependencies.h"
#include "model/explore/exhaustive/execution.h"
#include "model/ordering/history.h"

// Names a write in every execution: the `ordinal`th that one instruction of a thread makes here.
typedef struct {
  uint32_t thread, instruction_offset, ordinal;
} WriteId;

typedef struct {
  Store store;
  WriteId id;
  uint8_t bytes[MAX_FLAG_BYTES];
  PoisonMark mark;
  unsigned number;       // among all writes of the execution
  uint64_t time;         // the Execution's `admission_count` when it became readable
  uint64_t release_time; // of the last release that its thread has made up to it
  Dependency dependency;
  bool is_update;   // it has read the write before it, so none may come between them
  bool is_promised; // it has been read, but has not executed yet; see promises.h
  bool is_promised_update, was_promised;
  bool has_commuted; // as an update of a counter
} Write;

// What counters.h keeps of a read.
typedef struct {
  struct Continuation *continuation; // owned; nullptr if it is not known
  uint64_t time;
  uint64_t unordered_time; // of the first earlier write that a load is not ordered after
  uint64_t conflict_time;  // of the last later write that is concurrent with it
  uint64_t operand;
  unsigned group; // the index of an earlier read in its group, or its own
  bool is_update, ignores_value, has_slept;
  bool is_like_previous; // its thread would go on alike with the value before the latest
  bool has_commuted;     // so it has joined a group, and is not its last
} CounterRead;

typedef struct {
  Origin origin;
  Stamp stamp;
  NodeIndex gate; // NO_NODE if the write was promised
  PtxScope scope;
  const Write *source;
  const Write *written; // by an update, or nullptr
  Dependency result;
  bool is_blind;     // a reduction whose result no thread uses
  bool has_commuted; // its order with a later blind reduction has been ignored
  uint64_t symmetry_key;
  CounterRead counter;
} Read;

void read_clear(void *read);

typedef struct Timeline {
  Flag *flag;
  Location location;
  unsigned size;
  uint64_t address;            // generic; the same in every execution
  uint32_t invalidation_count; // of `flag`, when the first of `writes` was made from it
  GPtrArray *writes;           // of Write
  GArray *reads;               // of Read
  GHashTable *releases;        // by thread, a Channel with its release operations here; or nullptr
  GHashTable *vector_readers;  // a set of threads, or nullptr
  bool is_order_observed;      // a read can tell the order of its blind reductions
  // Set once it has a group of updates, as a counter. Called before its reads are discarded.
  void (*check_groups)(Execution *execution, const struct Timeline *timeline);
} Timeline;

static inline bool timeline_overlaps(const Timeline *timeline, const uint8_t *bytes,
                                     uint64_t size) {
  return location_overlaps(timeline->location, timeline->size, bytes, size);
}

// Creates it if there is none, and restarts it after a write that is not in it.
Timeline *timeline_get(Execution *execution, Location location, unsigned size);

// To be called when the execution has ended.
void timelines_check_counters(Execution *execution);

// Whether a timeline overlaps the `size` bytes at `bytes`.
bool timelines_overlap(Execution *execution, const uint8_t *bytes, uint64_t size);

static inline bool timeline_has_group(const Timeline *timeline) {
  return timeline->check_groups != nullptr;
}

static inline Write *timeline_get_write(const Timeline *timeline, unsigned index) {
  return timeline->writes->pdata[index];
}

static inline unsigned timeline_get_last_index(const Timeline *timeline) {
  return timeline->writes->len - 1;
}

unsigned timeline_find_index(const Timeline *timeline, const Write *write);

// The index of the write that the chain of updates up to `index` starts from.
unsigned timeline_find_chain_start(const Timeline *timeline, unsigned index);

// Whether the write at `index` is promised, or is computed from one that is.
bool timeline_is_speculative(const Timeline *timeline, unsigned index);

// Whether a new write may directly follow the one at `index`.
bool timeline_has_room_after(const Timeline *timeline, unsigned index);

// Whether the thread's access is after the one at `stamp` in causality order. That was made in `cta`.
bool timeline_is_ordered(const Timeline *timeline, const Thread *thread, Stamp stamp,
                         const Cta *cta);

// The index of the last write that coherence keeps the thread from going back behind.
unsigned timeline_find_lower_bound(const Timeline *timeline, const Thread *thread);

// The id of the write that the thread's instruction would make.
WriteId timeline_identify_write(const Timeline *timeline, Origin origin);

bool write_id_equals(WriteId a, WriteId b);

// Whether the write has executed or is promised.
bool timeline_has_write(const Timeline *timeline, WriteId id);

// The threads that have slept at a vector read with an element here.
void timeline_add_vector_reader(Timeline *timeline, uint32_t thread);
bool timeline_has_vector_reader(const Timeline *timeline, uint32_t thread);

// Inserts a zeroed write after the one at `index`.
Write *timeline_insert_write(Execution *execution, Timeline *timeline, unsigned index);

// Puts `write` into memory and into the flag.
void timeline_install_write(const Timeline *timeline, const Write *write);

// The same for the last write that has executed, which is what a weak load sees.
void timeline_install_latest(const Timeline *timeline);

// Copies memory and the flag into `write`.
void timeline_capture_write(const Timeline *timeline, Write *write);

// The thread's release operations on the location, or nullptr if there are none and `creates` is false.
Channel *timeline_get_releases(Timeline *timeline, uint32_t thread, bool creates);

// Lets `reader` synchronize with the release patterns that precede `write` in observation order.
// Returns whether the two are morally strong.
bool timeline_read_releases(const Timeline *timeline, const Write *write,
                            const Synchronizer *reader);

// The same, and orders `reader` after `write` and the chain of updates that leads to it.
void timeline_observe_write(const Timeline *timeline, const Write *write,
                            const Synchronizer *reader);
