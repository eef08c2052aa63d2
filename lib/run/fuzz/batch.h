// One batch of programs, from their generation to the comparison. It runs in a process of its own.
#pragma once

#include "run/fuzz/contexts.h"

// The status of a fault in one program.
#define FAULT_DETECTED "detected"
#define FAULT_MISSED "missed"
#define FAULT_EQUIVALENT "equivalent" // the model finds nothing wrong, so it is not launched
#define FAULT_UNSAFE "unsafe"         // the model does not let it reach the GPU
#define FAULT_REJECTED "rejected"     // by the assembler

// What the parent must know even if the batch's process dies.
typedef struct {
  unsigned model_position; // 1 + the position of the program that the model is running, or 0
  unsigned faulted_mask;   // the programs of a GPU launch that has faulted, hung or not returned
} BatchState;

typedef struct {
  uint64_t first_index;
  unsigned count;
  unsigned crashed_mask; // the programs on which the model has crashed, which it must leave out
  volatile BatchState *state; // in shared memory
} Batch;

// Returns an object with "programs" and, if the machine has failed, "error". A program has "index",
// "evaluated", "launches", "mismatches", "injections" and, if it is to be kept, "test". It is
// "pending" if a resumed run must evaluate it again.
// `contexts` is nullptr without a GPU. `pending_faults` are those to inject, or nullptr.
[[nodiscard]] json_t *batch_run(const Campaign *campaign, const Contexts *contexts,
                                const GPtrArray *pending_faults, const Batch *batch);

// The same object for a batch whose process has died.
[[nodiscard]] json_t *batch_describe_lost(const Batch *batch);
