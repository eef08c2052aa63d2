#include "model/explore/exhaustive/search.h"

#include "model/explore/exhaustive/controller.h"
#include "model/explore/exhaustive/fence_order.h"
#include "model/memory/assumptions.h"
#include "model/state/findings.h"

#include <string.h>

// Each completes "not a proof, because".
static const char *const GAP_DESCRIPTIONS[GAP_COUNT] = {
    [GAP_BUDGET] = "it has too many executions",
    [GAP_TIMER] = "it reads a timer",
    [GAP_ACTIVE_MASK] = "activemask depends on how lanes converge",
    [GAP_NEWER_FORM] =
        "it has a multicast mbarrier operation, a relaxed bulk copy or a one-way alias fence",
    [GAP_HEAP] = "the addresses from malloc depend on timing",
    [GAP_CLUSTER_CANCELLATION] = "it cancels clusters",
    [GAP_STATEFUL_WAIT] = "a wait loop counts its polls, or has an effect",
    [GAP_TOLERATED_RACE] = "it has a race that is suppressed or assumed to be harmless",
    [GAP_SUPPRESSED_ERROR] = "some executions end in a suppressed error",
    [GAP_ASYNC_REDUCTION] = "the order of an asynchronous reduction can be observed",
    [GAP_SHARED_RESOURCE] = "warps compete for registers or for a barrier",
    [GAP_LOAD_BUFFERING] = "it has a form of load buffering that the search does not cover",
};

constexpr double VAST_EXECUTION_COUNT = 1e9;

typedef struct {
  Workspace *workspace;
  const ProofRequest *request;
  Exploration exploration;
  const Machine *machine;
  bool weakens_sc_fences, may_weaken_sc_fences, has_counters, is_vast;
  GHashTable *location_roles;
  Proof proof;
} ProofSearch;

static void exploration_init(Exploration *exploration, const ModelOptions *options,
                             GHashTable *location_roles) {
  *exploration = (Exploration){.spinning_reads = g_hash_table_new(nullptr, nullptr),
                               .location_roles = location_roles,
                               .write_counts = g_hash_table_new(nullptr, nullptr),
                               .analyzed_instructions = g_hash_table_new(nullptr, nullptr),
                               .disables_reduction = options->disables_reduction};
  path_init(&exploration->path);
}

static void exploration_clear(Exploration *exploration) {
  path_clear(&exploration->path);
  g_hash_table_unref(exploration->spinning_reads);
  g_hash_table_unref(exploration->write_counts);
  g_hash_table_unref(exploration->analyzed_instructions);
}

static bool has_budget(const ProofSearch *search, uint64_t running_steps) {
  const ProofRequest *request = search->request;
  uint64_t steps = search->proof.steps + running_steps;
  return steps < request->step_budget &&
         (!search->exploration.gap || steps < request->step_budget_with_gap) &&
         (!search->is_vast || steps < request->step_budget_if_vast);
}

static bool poll_budget(void *data, uint64_t ended_cluster_count) {
  const ProofSearch *search = data;
  Monitor monitor = search->request->monitor;
  return has_budget(search, search->machine->steps) &&
         (!monitor.poll || monitor.poll(monitor.data, ended_cluster_count));
}

// After such a finding, the values that loads return depend on the order of the threads.
static bool is_tolerated_race(const Finding *finding) {
  return (finding->severity == SEVERITY_ERROR && finding_is_suppressed(finding)) ||
         g_strcmp0(finding->rule, assumption_get(ASSUMPTION_SWAP_GUESS)->rule) == 0 ||
         g_strcmp0(finding->rule, assumption_get(ASSUMPTION_GROUP_SCRATCH)->rule) == 0;
}

static void add_execution(ProofSearch *search, Execution *execution) {
  const ModelOptions *options = search->request->options;
  ModelReport *report = execution->machine->report;
  search->proof.execution_count++;
  if (options->observe_final_state)
    options->observe_final_state(options->final_state_data);
  if (!report->findings->len)
    return;
  for (unsigned i = 0; i < report->findings->len; i++)
    if (is_tolerated_race(report->findings->pdata[i]))
      execution_note_gap(execution, GAP_TOLERATED_RACE);
  g_autofree char *path = path_format_values(execution->path);
  g_autofree char *name = schedule_format_name((Schedule){SCHEDULE_PATH, .path = path});
  report_complete(report, &options->policy, name);
  report_merge(search->proof.notices, report);
}

// For an execution that has left out the Fence-SC order. That order may also hide a race or a misuse.
static FenceOrderResult check_weakened_execution(Execution *execution) {
  Outcome outcome = execution->machine->report->outcome;
  FenceOrderResult result = fence_order_find(execution);
  bool depends_on_values =
      outcome == OUTCOME_PASS || outcome == OUTCOME_FAILURE || outcome == OUTCOME_DEADLOCK;
  return result == FENCE_ORDER_EXISTS && !depends_on_values ? FENCE_ORDER_UNKNOWN : result;
}

// Makes the execution invalid if it shows something only because the search approximates.
static void confirm_execution(ProofSearch *search, Execution *execution) {
  bool is_observed =
      execution->machine->report->outcome != OUTCOME_PASS ||
      (search->request->options->observe_final_state && execution->status == EXECUTION_ACTIVE);
  if (!search->weakens_sc_fences || !is_observed || execution->status == EXECUTION_INVALID)
    return;
  FenceOrderResult result = check_weakened_execution(execution);
  if (result != FENCE_ORDER_EXISTS)
    execution->status = EXECUTION_INVALID;
  if (result == FENCE_ORDER_UNKNOWN) {
    search->weakens_sc_fences = false;
    search->exploration.needs_restart = true;
  }
}

static void select_fence_mode(ProofSearch *search) {
  enum { MAX_ORDERED_FENCES = 1 };
  // That gap may come from a race which the order of the fences prevents.
  if (search->weakens_sc_fences && search->exploration.gap == GAP_LOAD_BUFFERING) {
    search->weakens_sc_fences = false;
    search->exploration.needs_restart = true;
  }
  if (!search->may_weaken_sc_fences || search->exploration.max_sc_fence_count <= MAX_ORDERED_FENCES)
    return;
  g_hash_table_remove_all(search->location_roles);
  search->may_weaken_sc_fences = false;
  search->weakens_sc_fences = search->exploration.needs_restart = true;
}

// A replay gives each update of a counter all that it acquires.
static bool confirm_witness(ProofSearch *search, const ModelOptions *options) {
  Schedule schedule = {SCHEDULE_PATH, .path = search->proof.witness};
  g_autoptr(Machine) machine =
      machine_new(search->workspace, options, decider_create(schedule, 0, nullptr));
  proof_replay_witness(machine, (Monitor){});
  search->proof.steps += machine->steps;
  return machine->report->outcome != OUTCOME_PASS;
}

// Returns false if the budget has ended it.
static bool run_execution(ProofSearch *search) {
  ModelOptions options = *search->request->options;
  options.trace = nullptr;
  options.observer = nullptr;
  options.max_steps = 0; // the search's own work counts as steps, and its budget bounds them
  g_autoptr(Machine) machine = machine_new(
      search->workspace, &options, decider_create((Schedule){.kind = SCHEDULE_PATH}, 0, nullptr));
  Execution execution;
  search->machine = machine;
  search->exploration.step_limit = search->request->step_budget - search->proof.steps;
  execution_begin(&execution, &search->exploration, machine, search->weakens_sc_fences);
  bool has_ended = machine_run(machine, (Monitor){poll_budget, search});
  execution_end(&execution);
  confirm_execution(search, &execution);
  select_fence_mode(search);
  search->proof.steps += machine->steps;
  // The options of symmetric threads are many, but all end at once in redundant executions.
  search->is_vast = path_estimate_size(execution.path) > VAST_EXECUTION_COUNT &&
                    (search->proof.execution_count > 1 ||
                     machine->steps > search->request->step_budget_if_vast / 4);
  bool is_valid = execution.status != EXECUTION_INVALID;
  if (is_valid && machine_suppress_final_error(machine))
    execution_note_gap(&execution, GAP_SUPPRESSED_ERROR);
  if (is_valid && machine->report->outcome != OUTCOME_PASS)
    search->proof.witness = path_format_values(execution.path);
  else if (has_ended && execution.status == EXECUTION_ACTIVE)
    add_execution(search, &execution);
  search->machine = nullptr;
  g_clear_pointer(&machine, machine_free);
  image_roll_back(search->workspace->image);
  if (!search->proof.witness || !execution.has_counter_group)
    return has_ended;
  if (!confirm_witness(search, &options)) {
    g_clear_pointer(&search->proof.witness, g_free);
    exploration_disable_counters(&search->exploration);
  }
  image_roll_back(search->workspace->image);
  return has_ended;
}

static void explore_tree(ProofSearch *search) {
  Exploration *exploration = &search->exploration;
  Proof *proof = &search->proof;
  exploration_init(exploration, search->request->options, search->location_roles);
  if (search->request->options->ignore_ordering)
    exploration->gap = GAP_TOLERATED_RACE;
  bool is_complete = false;
  proof->execution_count = 0;
  exploration->has_counters = search->has_counters;
  search->is_vast = false;
  while (!is_complete && has_budget(search, 0) && run_execution(search) && !proof->witness &&
         !exploration->needs_restart)
    is_complete = !path_backtrack(&exploration->path);
  proof->is_out_of_budget = exploration->gap ? exploration->gap == GAP_BUDGET : !is_complete;
  proof->is_complete = is_complete && !exploration->gap;
  proof->has_election = exploration->has_election;
  proof->progress =
      is_complete && !proof->is_out_of_budget ? 1 : path_estimate_progress(&exploration->path);
  proof->gap = GAP_DESCRIPTIONS[proof->is_out_of_budget ? GAP_BUDGET : exploration->gap];
  if (proof->witness)
    proof->gap = nullptr;
  search->has_counters = exploration->has_counters;
  exploration_clear(exploration);
}

Proof proof_search(Workspace *workspace, const ProofRequest *request) {
  g_autoptr(GHashTable) location_roles = g_hash_table_new(nullptr, nullptr);
  ProofSearch search = {workspace,
                        request,
                        .location_roles = location_roles,
                        .proof.notices = report_new(),
                        .may_weaken_sc_fences = !request->options->disables_reduction,
                        .has_counters = !request->options->disables_reduction &&
                                        !request->options->observe_final_state};
  do
    explore_tree(&search);
  while (search.exploration.needs_restart && !search.proof.witness);
  return search.proof;
}

void proof_clear(Proof *proof) {
  g_clear_pointer(&proof->notices, model_report_free);
  g_clear_pointer(&proof->witness, g_free);
}

bool proof_replay_witness(Machine *machine, Monitor monitor) {
  Exploration exploration;
  Execution execution;
  g_autoptr(GHashTable) location_roles = g_hash_table_new(nullptr, nullptr);
  exploration_init(&exploration, &machine->options, location_roles);
  path_load_values(&exploration.path, machine->decider.schedule.path);
  execution_begin(&execution, &exploration, machine, false);
  bool has_ended = machine_run(machine, monitor);
  execution_end(&execution);
  bool is_valid = execution.status != EXECUTION_INVALID &&
                  (!execution.controller.weakens_sc_fences ||
                   check_weakened_execution(&execution) == FENCE_ORDER_EXISTS);
  exploration_clear(&exploration);
  if (!is_valid) {
    model_report_free(machine->report);
    machine->report = report_new();
  }
  return has_ended;
}
