#include "run/launch/faulting.h"

#include "launch/reports.h"

// The driver returns these before the kernel starts.
static bool is_launch_rejection(const char *cause) {
  static const char *const names[] = {"CUDA_ERROR_INVALID_VALUE", "CUDA_ERROR_INVALID_CLUSTER_SIZE",
                                      "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
                                      "CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE", nullptr};
  return cause && g_strv_contains(names, cause);
}

// With a nonzero poll limit, as on a GPU, a failed CHECK exits its thread and does not trap.
static bool is_safe_on_model(const PtxModule *module, const char *ptx, LaunchPlan *plan,
                             const TargetLimits *limits, const ModelOptions *options,
                             bool accepts_timeout) {
  constexpr uint32_t POLL_LIMIT = 256;
  unsigned buffer_count = plan->buffers->len, binding_count = plan->bindings->len;
  g_autoptr(GBytes) image = g_bytes_new_static(ptx, strlen(ptx));
  if (reports_supported(image))
    reports_attach(plan, POLL_LIMIT);
  g_autoptr(LaunchResult) result = launch_result_new();
  g_autoptr(GError) error = nullptr;
  bool evaluated = model_explore(module, plan, limits, options, result, &error);
  g_ptr_array_set_size(plan->buffers, (int)buffer_count);
  g_array_set_size(plan->bindings, binding_count);
  return evaluated && (result->outcome == OUTCOME_PASS || is_launch_rejection(result->cause) ||
                       (accepts_timeout && result->outcome == OUTCOME_TIMEOUT));
}

bool ends_safely_on_model(const PtxModule *module, const char *ptx, LaunchPlan *plan,
                          const TargetLimits *limits, ModelOptions options) {
  options.max_steps = 20000000;
  return is_safe_on_model(module, ptx, plan, limits, &options, false);
}

bool starts_safely_on_model(const PtxModule *module, const char *ptx, LaunchPlan *plan,
                            const TargetLimits *limits, ModelOptions options) {
  options.max_steps = 1000000;
  options.replay = "plain";
  return is_safe_on_model(module, ptx, plan, limits, &options, true);
}

static bool counts_threads(const PtxInstruction *instruction) {
  switch (instruction->opcode) {
  case PTX_OP_BARRIER_SYNC:
  case PTX_OP_BARRIER_ARRIVE:
    return ptx_has_operand(instruction, 1);
  case PTX_OP_BARRIER_RED:
    return ptx_has_operand(instruction, 2);
  default:
    return instruction->opcode == PTX_OP_SETMAXNREG;
  }
}

bool has_counted_barrier(const PtxModule *module) {
  for (unsigned i = 0; i < module->functions->len; i++) {
    const PtxFunction *function = module->functions->pdata[i];
    for (uint32_t j = 0; j < function->code_count; j++)
      if (counts_threads(&function->code[j]))
        return true;
  }
  return false;
}

bool launch_may_fault(const Expectation *expected, const char *ptx, LaunchPlan *plan,
                      const TargetLimits *limits) {
  if (expected->outcome != OUTCOME_FAILURE)
    return expected->outcome == OUTCOME_UNDEFINED;
  if (expected->cause)
    return !is_launch_rejection(expected->cause);
  g_autoptr(PtxModule) module = ptx_parse("kernel.ptx", ptx, strlen(ptx), nullptr);
  return !module || !ends_safely_on_model(module, ptx, plan, limits, (ModelOptions){});
}
