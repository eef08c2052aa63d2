// The code between a conditional branch and the instruction at which its paths join.
#pragma once

#include "model/state/machine.h"

typedef struct {
  const PtxInstruction *join; // nullptr if the paths end apart, and then the rest is 0
  bool only_computes;         // its only effect is on registers
  uint32_t slot_count;
  uint32_t slots[]; // the registers that it writes and that other code reads
} BranchRegion;

// The region of the `bra` that `lanes` execute. The module owns it.
const BranchRegion *lanes_get_branch_region(const Lanes *lanes);

// The `join` of that region, which takes constant time.
const PtxInstruction *lanes_get_branch_join(const Lanes *lanes);
