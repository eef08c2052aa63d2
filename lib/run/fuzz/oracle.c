#include "run/fuzz/oracle.h"

#include "run/launch/faulting.h"

// A hundred times what a large program takes.
constexpr uint64_t STEP_LIMIT = 20'000'000;

typedef struct {
  LaunchPlan *plan;
  LaunchResult *result;
  const Buffer *buffer;
} ModelRun;

static void model_run_clear(ModelRun *run) {
  launch_plan_free(run->plan);
  launch_result_free(run->result);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ModelRun, model_run_clear)

// `schedule` is nullptr for the default search. Programs rely on no hardware assumption.
static ModelRun run_schedule(const Campaign *campaign, const Sample *sample, const char *module,
                             const char *schedule) {
  ModelRun run = {launch_plan_new(), launch_result_new(), nullptr};
  run.buffer = program_add_launch(sample->program, 1, run.plan);
  ModelOptions options = {
      .replay = schedule, .max_steps = STEP_LIMIT, .worker_count = 1, .policy.strict = true};
  g_autoptr(GError) error = nullptr;
  if (!model_run("program.ptx", module, strlen(module), run.plan,
                 &campaign->configuration->target->limits, &options, run.result, &error)) {
    launch_result_set(run.result, OUTCOME_REJECTED, nullptr);
    launch_result_add_finding(run.result, nullptr, 0, "%s", error->message);
  }
  return run;
}

static void add_finding(Sample *sample, const LaunchResult *result) {
  const Finding *finding = result->findings->len ? result->findings->pdata[0] : nullptr;
  const Step *step = finding ? sample_find_step(sample, finding->line) : nullptr;
  g_autofree char *cause =
      g_strdup_printf("model: %s%s%s", finding ? finding->rule : outcome_name(result->outcome),
                      step ? " in " : "", step ? step->label : "");
  sample_add_mismatch(sample, cause, false, nullptr,
                      finding ? finding->message : result->messages->str);
}

void oracle_confirm_sample(const Campaign *campaign, Sample *sample) {
  // Causality order shows a race in any schedule, and these two are each other's opposite in the
  // order of warps, in the time of asynchronous work, and in the elected lane. Where the model is
  // itself under test, it also does its whole search.
  bool tests_model = campaign->configuration->backend == BACKEND_MODEL && !campaign->faults;
  const char *schedules[] = {"plain", "reverse", "random-1", nullptr};
  for (unsigned i = 0; i < (tests_model ? G_N_ELEMENTS(schedules) : 2); i++) {
    g_auto(ModelRun) run = run_schedule(campaign, sample, sample->module, schedules[i]);
    if (run.result->outcome != OUTCOME_PASS) {
      add_finding(sample, run.result);
    } else if (sample->expected) {
      sample_compare(sample, run.buffer, "model: by schedule, ", nullptr);
    } else {
      sample->expected = g_bytes_new(run.buffer->bytes, run.buffer->size);
      // The known defects of a toolkit or a GPU excuse no other back end.
      if (!campaign_is_external(campaign)) {
        g_ptr_array_extend_and_steal(sample->warnings, run.result->findings);
        run.result->findings = finding_array_new();
      }
    }
    if (json_array_size(sample->mismatches) > 0) {
      g_clear_pointer(&sample->expected, g_bytes_unref);
      return;
    }
  }
}

static bool detects_in_schedule(const Campaign *campaign, const Sample *sample, const char *module,
                                const char *schedule) {
  g_auto(ModelRun) run = run_schedule(campaign, sample, module, schedule);
  Outcome outcome = run.result->outcome;
  if (outcome == OUTCOME_PASS)
    return sample_differs(sample, run.buffer);
  return outcome == OUTCOME_DEADLOCK || outcome == OUTCOME_FAILURE || outcome_is_violation(outcome);
}

bool oracle_detects_fault(const Campaign *campaign, const Sample *sample, const char *module) {
  if (!campaign->configuration->gpu)
    return detects_in_schedule(campaign, sample, module, nullptr);
  return detects_in_schedule(campaign, sample, module, "plain") ||
         detects_in_schedule(campaign, sample, module, "reverse");
}

// Such a fault changes only data, on which no address, count or barrier of a program depends.
static bool only_weakens_order(const Fault *fault) {
  Weakening weakening = operators[fault->operator_id].weakening;
  return weakening == WEAKEN_ORDER || weakening == WEAKEN_SCOPE ||
         ptx_has_property(fault->form.opcodes[0], PTX_PROPERTY_FENCE | PTX_PROPERTY_GROUP);
}

static bool changes_named_barrier(const Fault *fault) {
  PtxOpcode opcode = fault->form.opcodes[0];
  return opcode == PTX_OP_BARRIER_SYNC || opcode == PTX_OP_BARRIER_ARRIVE ||
         opcode == PTX_OP_BARRIER_RED;
}

// Such a fault may make a wait end early or time out. The others change only data.
static bool affects_waits(const Fault *fault) {
  PtxOpcode opcode = fault->form.opcodes[0];
  return !only_weakens_order(fault) || opcode == PTX_OP_CLUSTER_ARRIVE ||
         fault->operator_id == OPERATOR_TO_WEAK ||
         (opcode == PTX_OP_LD && fault->operator_id == OPERATOR_TO_CTA);
}

static bool adds_arrivals(const Fault *fault) {
  PtxOpcode opcode = fault->form.opcodes[0];
  return (opcode == PTX_OP_MBARRIER_ARRIVE && fault->operator_id == OPERATOR_ONE_MORE) ||
         (opcode == PTX_OP_MBARRIER_INIT && fault->operator_id == OPERATOR_ONE_FEWER) ||
         opcode == PTX_OP_ELECT;
}

// A GPU traps at an arrival beyond an mbarrier's count, at a use of a dead mbarrier, and at an access
// to a CTA that has exited. The model can't exclude these, since its timeouts are not the GPU's.
static bool may_trap(const Program *program, const Fault *fault) {
  const char *text = program->text;
  if (!affects_waits(fault))
    return false;
  bool drops_barrier = fault->operator_id == OPERATOR_DROP_WITH_WAIT ||
                       fault->form.opcodes[0] == PTX_OP_BARRIER_SYNC;
  if ((drops_barrier || adds_arrivals(fault)) && strstr(text, "mbarrier.init"))
    return true;
  if (drops_barrier && strstr(text, "shared::cluster"))
    return true;
  // An omitted CTA only times out, and then waits for the copies in flight.
  bool leaves_remote_copy = program->cta_count > 1 && strstr(text, "complete_tx::bytes") &&
                            fault->operator_id != OPERATOR_OMIT_CTA;
  return program->reuses_mbarrier || leaves_remote_copy || strstr(text, "mbarrier.inval");
}

bool oracle_excludes_launch(const Sample *sample, const Fault *fault, const char *module) {
  if (may_trap(sample->program, fault))
    return true;
  // Every thread reaches each of its barriers whatever its bounded waits return, unless the fault
  // changes the barriers themselves.
  if (!changes_named_barrier(fault))
    return false;
  g_autoptr(PtxModule) parsed = ptx_parse("program.ptx", module, strlen(module), nullptr);
  return !parsed || has_counted_barrier(parsed);
}

bool oracle_permits_launch(const Campaign *campaign, const Sample *sample, const Fault *fault,
                           const char *module) {
  g_autoptr(LaunchPlan) plan = launch_plan_new();
  program_add_launch(sample->program, 1, plan);
  ModelOptions options = {.replay = only_weakens_order(fault) ? "reverse" : nullptr,
                          .worker_count = 1,
                          .ignore_ordering = true};
  g_autoptr(PtxModule) parsed = ptx_parse("program.ptx", module, strlen(module), nullptr);
  return parsed && ends_safely_on_model(parsed, module, plan,
                                        &campaign->configuration->target->limits, options);
}
