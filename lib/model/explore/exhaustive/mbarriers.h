// Admits the operations on mbarriers, whose order phases.h checks.
//
// A wait that may come before the end of its phase first fails. If its thread then comes back to it
// unchanged, no other outcome needs an execution of its own.
#pragma once

#include "model/explore/exhaustive/execution.h"

// Controller.admit_lanes for an instruction that changes a count, and for a wait.
LaneMask mbarriers_admit_change(Execution *execution, const Lanes *all);
LaneMask mbarriers_admit_wait(Execution *execution, const Lanes *all);

// Controller.admit_agent.
bool mbarriers_admit_agent(Execution *execution, Actor *agent);

// To be called when `lanes` do something that no iteration of a wait loop may do.
void mbarriers_end_iterations(Execution *execution, Warp *warp, LaneMask lanes);

// The same for lanes that leave out their instruction, which may be a wait that they sleep at.
void mbarriers_skip_instruction(Execution *execution, const Lanes *lanes);
