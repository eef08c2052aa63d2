// The phases of each mbarrier in one execution, and the other orders of their changes that the search must
// try. Those of one phase commute, so they are reordered only if one could fall into another phase, or a
// wait could see another.
#pragma once

#include "model/explore/exhaustive/dependencies.h"
#include "model/explore/exhaustive/execution.h"
#include "model/memory/mbarrier_object.h"

typedef enum : uint8_t {
  CHANGE_ARRIVAL,
  CHANGE_COUNTED_ARRIVAL, // one that shows the pending count, or must not end the phase
  CHANGE_MATCHED_ARRIVAL, // of a cp.async.mbarrier.arrive that has raised the pending count
  CHANGE_INCREASE,        // of the pending count or the tx-count, with no arrival
  CHANGE_COMPLETION,
} ChangeKind;

typedef struct {
  Event event;
  ChangeKind kind;
  uint64_t admission;
} Change;

typedef struct {
  GArray *changes;  // of Change
  GArray *failures; // of uint32_t: the waits that have failed while it was open
  GArray *waits;    // of Event: those that have seen it end
  View arrived;     // what its arrivals come after
  View changed;     // what its other changes come after
  uint64_t increased_bytes;
} Phase;

// One mbarrier, from an init on.
typedef struct PhaseHistory {
  GPtrArray *phases; // of Phase; the last one is open
  uint32_t slot;     // whoever has seen phase n end covers epoch n + 1
  int64_t tx;
  uint32_t pending;
  Dependency open_dependency, closed_dependency; // of all changes, and of those in ended phases
} PhaseHistory;

// A wait that has been made to fail, for some lanes.
typedef struct {
  NodeIndex node;
  LaneMask unconfirmed; // have not come back to it unchanged
  PhaseHistory *history;
  unsigned phase;
  LaneStamp stamp;
  bool is_impossible; // in this order of the arrivals
} Failure;

enum { OUTCOME_FAILS, OUTCOME_SUCCEEDS, OUTCOME_BY_LANE, WAIT_OUTCOME_COUNT };

static inline Phase *history_get_phase(const PhaseHistory *history, unsigned index) {
  return history->phases->pdata[index];
}

static inline const Change *phase_get_change(const Phase *phase, unsigned index) {
  return &g_array_index(phase->changes, Change, index);
}

static inline Stamp history_get_end_stamp(const PhaseHistory *history, unsigned index) {
  return (Stamp){history->slot, index + 1};
}

static inline unsigned count_wait_outcomes(LaneMask lanes) {
  return has_several_lanes(lanes) ? WAIT_OUTCOME_COUNT : OUTCOME_BY_LANE;
}

// Creates it if there is none.
PhaseHistory *phases_get_history(const Execution *execution, Mbarrier *barrier);

// Of Failure, for all barriers.
GArray *phases_get_failures(const Execution *execution);

// The lanes that are after the end of a phase in every execution.
LaneMask find_lanes_after_phase(const Lanes *lanes, const PhaseHistory *history, unsigned index);

// Makes the search also try each change of the phase later.
void delay_phase(Execution *execution, const Phase *phase);

void wake_delayed_operations(Execution *execution, const PhaseHistory *history, const Cta *cta);

// Controller.record_count_change.
void phases_record_change(Execution *execution, const Actor *actor, Mbarrier *barrier);

// To be called when the execution has ended.
void phases_check_open(Execution *execution);
