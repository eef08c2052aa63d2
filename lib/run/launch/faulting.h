// Which launches --skip-faulting leaves out, and which may run with rewritten code.
#pragma once

#include "launch/limits.h"
#include "launch/plan.h"
#include "launch/verdict.h"
#include "model/model.h"

// Whether the model finds no way for the launch to fault or to block for ever on a GPU. `module` is
// parsed from `ptx`. `plan` is left as it was.
bool ends_safely_on_model(const PtxModule *module, const char *ptx, LaunchPlan *plan,
                          const TargetLimits *limits, ModelOptions options);

// The same for the first steps of one schedule, of a launch that may be too large to finish.
bool starts_safely_on_model(const PtxModule *module, const char *ptx, LaunchPlan *plan,
                            const TargetLimits *limits, ModelOptions options);

// Whether the module has a barrier with a thread count, or `setmaxnreg`. Such a wait has no bound,
// and never ends once a thread that it counts on has exited.
bool has_counted_barrier(const PtxModule *module);

// True if the launch expects undefined behaviour, or a failure that is not known to end without a
// device exception. A failure with no stated cause is first tried on the model, which tells a failed
// CHECK or a rejected launch from a fault. `plan` is left as it was.
bool launch_may_fault(const Expectation *expected, const char *ptx, LaunchPlan *plan,
                      const TargetLimits *limits);
