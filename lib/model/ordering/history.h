// The store history of a location that strong accesses use: the writes that a load may still read.
#pragma once

#include "model/ordering/channel.h"
#include "model/state/spin.h"

// How many writes a load may miss in a sampled schedule. An exhaustive search has no such limit.
enum { MAX_MISSED_STORES = 1 };

enum { MAX_FLAG_BYTES = 16 };

typedef struct {
  Channel *channel; // of its release sequence: reference-counted, and nullptr while it is empty
  uint32_t version; // of `channel`, after this write
  Stamp stamp;
  Stamp position; // in the location's own order; epoch 0 before the first write
  uint32_t thread;
  PtxScope scope; // PTX_SCOPE_NONE if there has been no strong write since the last weak one
} Store;

typedef struct {
  Store store;
  uint8_t bytes[MAX_FLAG_BYTES];
} OldStore;

// A scalar that strong accesses have used.
typedef struct Flag {
  struct Flag *next;        // that starts in the same word
  uint8_t offset, size;     // in its line
  uint8_t old_count;        // 0 unless the machine has stale loads
  bool has_several_writers; // in the release sequence of `latest`
  Store latest;
  // The position of the latest write that has gone into the result of a load or an atom.
  Stamp exposed;
  struct KeptRelease *last_release; // of the latest atomic with release semantics, or nullptr
  OldStore *old_stores;             // newest first; nullptr until there is one
  Watchers watchers;
  uint32_t invalidation_count;
  struct Timeline *timeline; // of an exhaustive search, which owns it; or nullptr
} Flag;

void store_clear(Store *store);

// The copy shares the channel.
void store_copy(Store *store, const Store *other);

// Adds `releases`, which may be nullptr, to what the store passes on.
void store_add_releases(Store *store, Clocks *clocks, const Channel *releases);

bool store_is_morally_strong(const Store *store, const Synchronizer *reader);

void flag_clear(Flag *flag);

// Appends a strong write by one lane. `bytes` is the value that it replaces. An update continues the
// release sequence. A store passes on only what its own thread has released there.
void flag_append_store(Flag *flag, const Synchronizer *writer, Stamp position, bool is_update,
                       const uint8_t *bytes);

// For a write that is not in the history: no load may read an older value afterwards. A weak one also
// ends the release sequence.
void flag_invalidate_history(Flag *flag, bool is_weak);
