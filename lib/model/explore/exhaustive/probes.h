// Finds what can be promised at a stall; see promises.h.
//
// A probe continues from the stall with one sleeper's instruction left out. Its result is unknown, each
// instruction that uses an unknown value is left out too, and a thread stops at a branch on one. The
// search explores all of those executions, only to see which writes and signals they have.
//
// Other strong loads are first left out too, and execute only if an effect turns out to depend on them.
//
// Why that finds enough. Let G be a consistent execution that extends the stalled one.
// 1. Leaving a read and its dependents out of G only removes constraints. What remains is consistent and
//    has fewer operations, so by induction a probe of that read reaches it.
// 2. By No Thin Air that includes the write which the read has in G. A relaxed read can always be
//    promised its write. So if one may be on a cycle, it alone is probed, and it alone speculates.
// 3. Otherwise, in G each sleeper waits for another's operation, or for one that follows that in its thread
//    or past a barrier. So some form a cycle. Causality order is acyclic, so one of them acquires nothing
//    that is yet to execute, or waits for a signal (promised_signals.h). Among such readers, let r be the
//    one whose write w is first in the order of reads-from and dependencies.
// 4. What w depends on includes no such reader, and so not the whole cycle. One of those operations thus
//    follows a sleeper that it does not depend on, and the probe of that sleeper has w.
#pragma once

#include "model/explore/exhaustive/element.h"
#include "model/explore/exhaustive/future.h"

// To be called for each gate of a read of `timeline`, or of a fence.sc if that is nullptr.
void probes_record_gate(Execution *execution, const Thread *thread, const Timeline *timeline);

// Sets `probed_threads` and `has_one_reader` of the stall, for the probes that could find something.
void probes_select_threads(Execution *execution, Node *stall);

// In a probe: whether no thread can still make a write that it looks for.
bool probes_is_finished(const Execution *execution);

// Whether nothing that could follow the stall is part of a whole execution, or is of use to a probe.
bool probes_is_dead_end(Execution *execution);

// Starts the probe of the sleeping thread. It adds what it finds to the `futures` of `stall`.
void probes_begin(Execution *execution, NodeIndex stall, uint32_t thread);

// In a probe: leaves out the instruction, or stops, in lanes where it uses an unknown value. Returns
// whether there were any.
bool probes_skip_unknown(Execution *execution, const Lanes *lanes, LaneMask guarded);

// In a probe: leaves out a scalar update that no effect can depend on. Returns whether it has.
bool probes_skip_update(Execution *execution, const Element *element);

// Whether the gate lies before the probe, whose executions are no evidence of a conflict with it.
bool probes_is_earlier_gate(const Execution *execution, NodeIndex gate);

// In a probe, before a weak store. No such store can be promised, so there is no proof if a read that
// the probe looks for could take its value.
void probes_record_weak_store(Execution *execution, const Lanes *lanes);

// These are to be called in a probe: after a strong access, with `write` as nullptr if it has only read;
// before a synchronizing instruction; and for each change and each end of an mbarrier's phase, on which
// waits sleep as `object`.
void probes_record_access(Execution *execution, const Element *element, const Write *write);
void probes_record_synchronization(Execution *execution, const Lanes *lanes);
void probes_record_signal(Execution *execution, const Actor *actor, const void *object);
void probes_record_phase_end(Execution *execution, const void *object);
