#include "model/explore/search.h"

#include "base/cores.h"
#include "base/error.h"
#include "model/explore/exhaustive/verdict.h"
#include "model/explore/isolated.h"
#include "model/explore/jobs.h"
#include "model/explore/prefetch.h"
#include "model/explore/sequence.h"
#include "model/explore/summary.h"
#include "model/explore/workers.h"
#include "model/instructions/defects.h"
#include "model/memory/assumptions.h"
#include "model/memory/heap.h"
#include "model/state/findings.h"
#include "model/state/observer.h"

#include <fenv.h>

// Once there is an error, further schedules look for other findings within so many steps.
constexpr uint64_t STEPS_FOR_OTHER_FINDINGS = 2'000'000;

constexpr uint64_t STEPS_FOR_DEFAULT_PROOF = 1'000'000;
constexpr uint64_t MAX_LITMUS_TEST_STEPS = 2'000; // of one schedule

// Jobs that run at the same time. Their results are then taken in order, as if they had not.
typedef struct {
  Search *search;
  const Job *jobs;
  RunResult *results;
  unsigned count;
  atomic_uint next_index;
  atomic_uint end_index; // the jobs from here on are no longer needed
} Wave;

// Returns the primary workspace, without the writes of the first schedule. They stay in place as long as
// other schedules run only on copies.
static Workspace *reclaim_primary(Search *search) {
  if (search->holds_first_writes)
    search->first_writes = image_detach_changes(search->primary->image);
  search->holds_first_writes = false;
  return search->primary;
}

static uint64_t count_clusters(const ModelDevice *device) {
  uint64_t count = 0;
  for (unsigned i = 0; i < device->shapes->len; i++)
    count += shape_count_clusters(&g_array_index(device->shapes, GridShape, i));
  return count;
}

static bool report_progress(void *data, uint64_t ended_cluster_count) {
  const Search *search = data;
  const ModelOptions *options = search->options;
  ModelProgress progress = {search->schedule_count, ended_cluster_count,
                            count_clusters(search->device)};
  if (options->report_progress)
    options->report_progress(options->progress_data, &progress);
  return true;
}

typedef struct {
  Search *search;
  const Machine *machine;
} FirstRun;

static bool poll_first_run(void *data, uint64_t ended_cluster_count) {
  const FirstRun *run = data;
  prefetch_update(run->search->prefetch, run->machine);
  return report_progress(run->search, ended_cluster_count);
}

// Runs all clusters in one machine. What it writes stays in the workspace's image.
static RunResult run_whole(Search *search, Workspace *workspace, const ModelOptions *options,
                           Schedule schedule, Monitor monitor) {
  g_autoptr(Machine) machine = machine_new(
      workspace, options, decider_create(schedule, MAX(schedule.cluster_number, 1) - 1, nullptr));
  if (schedule.cluster_number)
    machine_isolate_cluster(machine, schedule.cluster_number - 1);
  RunResult result = {.schedule = schedule};
  machine->trace = options->trace;
  FirstRun first = {search, machine};
  if (workspace == search->primary && search->is_first_running && search->prefetch)
    monitor = (Monitor){poll_first_run, &first};
  if (!(schedule.kind == SCHEDULE_PATH ? proof_replay_witness : machine_run)(machine, monitor))
    return result;
  result.is_truncated = !search->keeps_final_errors && machine_suppress_final_error(machine);
  if (options->observer)
    search->is_canceled = !options->observer->end_schedule(options->observer->data, machine);
  run_result_add_machine(&result, machine);
  if (machine->report->outcome != OUTCOME_PASS && machine->other_election.instruction)
    result.leader_finding = assumption_create_finding(
        machine, ASSUMPTION_LOWEST_LEADER, machine->other_election, (Origin){},
        "is elected, and the kernel works only if elect.sync picks the lowest lane");
  result.report = g_steal_pointer(&machine->report);
  result.heap = machine->heap;
  machine->heap = (Heap){};
  return result;
}

static RunResult run_prefetched(void *data, Workspace *workspace, Schedule schedule,
                                Monitor monitor) {
  Search *search = data;
  ModelOptions options = *search->options;
  options.trace = nullptr;
  return run_whole(search, workspace, &options, schedule, monitor);
}

static RunResult run_job(Search *search, Workspace *workspace, const Job *job,
                         unsigned worker_count, Monitor monitor) {
  ModelOptions options = *search->options;
  options.trace = nullptr;
  if (search->step_limit)
    options.max_steps =
        MIN(options.max_steps ? options.max_steps : UINT64_MAX, STEPS_FOR_OTHER_FINDINGS * 2);
  IsolatedRun run = {&options, job->schedule, job->sample_count, worker_count, monitor};
  RunResult result;
  if (search->is_first_running && sequence_run_isolated(workspace, &run, &result))
    return result;
  if (search->prefetch && prefetch_take_result(search->prefetch, job->schedule, monitor, &result))
    return result;
  if (job->sample_count && isolated_run_clusters(workspace, &run, &result))
    return result;
  result = run_whole(search, workspace, &options, job->schedule, monitor);
  // The whole grid makes other choices than a cluster on its own, and may hide the error of one.
  bool may_hide_error = job->sample_count && job->schedule.kind != SCHEDULE_PLAIN &&
                        !result.is_truncated && result.report &&
                        result.report->outcome == OUTCOME_PASS;
  Schedule single = job->schedule;
  single.cluster_number = may_hide_error ? isolated_find_failing_cluster(workspace, &run) : 0;
  if (!single.cluster_number)
    return result;
  run_result_clear(&result);
  return run_whole(search, workspace, &options, single, monitor);
}

// Runs the reported schedule again on the device's own memory, with no observer.
static RunResult repeat_reported(Search *search, ModelOptions options) {
  options.observer = nullptr;
  return run_whole(search, reclaim_primary(search), &options, search->reported.schedule,
                   (Monitor){report_progress, search});
}

static bool is_settled(const Search *search) {
  Outcome outcome = search->merged->outcome;
  return search->is_canceled || search->depends_on_leader || outcome == OUTCOME_TIMEOUT ||
         outcome == OUTCOME_UNMODELLED || search->merged->error_count == MAX_FINDINGS;
}

static bool can_afford(const Search *search, const Job *job) {
  return search->steps + job->expected_steps <=
         (search->step_limit ? MIN(search->step_limit, job->step_budget) : job->step_budget);
}

static void merge_findings(Search *search, const RunResult *result) {
  g_autofree char *schedule = schedule_format_name(result->schedule);
  report_complete(result->report, &search->options->policy, schedule);
  report_merge(search->merged, result->report);
  // A failed check is often only the symptom of a race, so the search for that is not limited.
  Outcome outcome = search->merged->outcome;
  if (!search->step_limit && outcome != OUTCOME_PASS && outcome != OUTCOME_FAILURE)
    search->step_limit = search->steps + STEPS_FOR_OTHER_FINDINGS;
  if (search->step_limit)
    g_clear_pointer(&search->prefetch, prefetch_free);
}

static void check_leader(Search *search) {
  if (!search->reported.leader_finding || search->is_canceled)
    return;
  ModelOptions options = *search->options;
  options.lowest_leader = true;
  options.trace = nullptr;
  RunResult pinned = repeat_reported(search, options);
  search->depends_on_leader = pinned.report->outcome == OUTCOME_PASS;
  run_result_clear(&pinned);
  image_roll_back(search->primary->image);
}

static void take_result(Search *search, const Job *job, RunResult *result) {
  search->steps += result->steps;
  search->schedule_count++;
  search->truncated_count += result->is_truncated;
  search->sampled_count +=
      result->was_isolated && job->sample_count < count_clusters(search->device);
  Outcome before = search->merged->outcome;
  merge_findings(search, result);
  if (search->merged->outcome != before) {
    run_result_clear(&search->reported);
    search->reported = *result;
    *result = (RunResult){};
    check_leader(search);
  }
}

typedef struct {
  Wave *wave;
  unsigned index, worker;
} WaveJob;

static bool poll_wave(void *data, uint64_t ended_cluster_count) {
  const WaveJob *job = data;
  if (job->worker == 0)
    report_progress(job->wave->search, ended_cluster_count);
  return job->index < job->wave->end_index;
}

static void run_wave_jobs(void *data, unsigned worker) {
  Wave *wave = data;
  Search *search = wave->search;
  Workspace **workspace = &search->copies[worker];
  if (!*workspace)
    *workspace = workspace_new(search->device, image_new(search->primary->image));
  for (unsigned index; (index = wave->next_index++) < wave->end_index;) {
    const Job *job = &wave->jobs[index];
    if (!can_afford(search, job))
      continue;
    RunResult *result = &wave->results[index];
    *result =
        run_job(search, *workspace, job, 1, (Monitor){poll_wave, &(WaveJob){wave, index, worker}});
    image_roll_back((*workspace)->image);
    // Only a job that the budget can't leave out is sure to end the wave.
    if (!search->step_limit && result->report && outcome_is_violation(result->report->outcome) &&
        job->step_budget == UINT64_MAX)
      for (unsigned end = wave->end_index; end > index + 1;)
        atomic_compare_exchange_weak(&wave->end_index, &end, index + 1);
  }
}

// How many workers may each have a copy of the device's memory, for jobs like `job`.
static unsigned count_wave_workers(const Search *search, const Job *job, unsigned job_count) {
  uint64_t bytes = search->device->allocated_bytes + 1;
  uint64_t worthwhile = job->expected_steps * job_count / jobs_get_worker_cost(search->device);
  if (search->options->observer || job->sample_count >= 2 * search->worker_count)
    return 1;
  return (unsigned)CLAMP(MIN(worthwhile, MAX_COPIED_BYTES / bytes), 1,
                         MIN(search->worker_count, job_count));
}

// Runs some of `jobs` from the first on, and returns how many it has dealt with.
static unsigned run_wave(Search *search, const Job *jobs, unsigned job_count) {
  enum { MAX_JOBS_PER_WORKER = 64 };
  unsigned count = 1;
  for (uint64_t steps = search->steps + jobs->expected_steps;
       count < MIN(job_count, search->worker_count * MAX_JOBS_PER_WORKER); count++) {
    if (jobs[count].sample_count != jobs->sample_count)
      break;
    // The jobs after one that will probably be left out wait for the next wave, unless required.
    steps += jobs[count].expected_steps;
    if (steps > jobs[count].step_budget && can_afford(search, &jobs[count]))
      break;
  }
  unsigned worker_count = count_wave_workers(search, jobs, count);
  if (worker_count == 1)
    count = 1;
  g_autofree RunResult *results = g_new0(RunResult, count);
  if (worker_count == 1) {
    results[0] = run_job(search, reclaim_primary(search), jobs, search->worker_count,
                         (Monitor){report_progress, search});
    image_roll_back(search->primary->image);
  } else {
    Wave wave = {search, jobs, results, count, 0, count};
    Workers *workers = workers_start(worker_count, run_wave_jobs, &wave);
    run_wave_jobs(&wave, 0);
    workers_join(workers);
  }
  // The jobs after the first error run again, under the step limit.
  uint64_t step_limit = search->step_limit;
  unsigned taken_count = 0;
  for (unsigned i = 0; i < count; i++) {
    bool is_taken = i == 0 || (!is_settled(search) && search->step_limit == step_limit);
    if (i == 0 || (is_taken && can_afford(search, &jobs[i])))
      take_result(search, &jobs[i], &results[i]);
    else if (is_taken)
      search->skipped_count += !jobs[i].is_supplementary;
    taken_count += is_taken;
    run_result_clear(&results[i]);
  }
  return taken_count;
}

static void run_jobs(Search *search, const GArray *jobs) {
  for (unsigned index = 0; index < jobs->len && !is_settled(search);) {
    const Job *job = &g_array_index(jobs, Job, index);
    if (can_afford(search, job)) {
      index += run_wave(search, job, jobs->len - index);
    } else {
      search->skipped_count += !job->is_supplementary;
      index++;
    }
  }
}

// The default search tries a proof if that costs about as much as its random schedules.
static uint64_t get_proof_budget(const Search *search) {
  const ModelOptions *options = search->options;
  if (options->exhaustive)
    return options->max_steps ? options->max_steps : MODEL_EXHAUSTIVE_STEPS;
  uint64_t steps = search->reported.steps;
  if (steps > STEPS_FOR_DEFAULT_PROOF / 8 || options->observer || options->ignore_ordering)
    return 0;
  bool is_litmus_test = search->reported.wrote_flag && steps <= MAX_LITMUS_TEST_STEPS;
  return STEPS_FOR_DEFAULT_PROOF * (is_litmus_test ? 4 : 1);
}

static void attempt_proof(Search *search) {
  const ModelOptions *options = search->options;
  Proof *proof = &search->proof;
  if (search->merged->outcome != OUTCOME_PASS || search->is_canceled || options->replay)
    return;
  if (!search->reported.depends_on_timing && !options->ignore_ordering &&
      !options->observe_final_state) {
    *proof = (Proof){.execution_count = 1, .is_complete = true};
    return;
  }
  ProofRequest request = {options,
                          get_proof_budget(search),
                          0,
                          options->exhaustive ? UINT64_MAX : STEPS_FOR_DEFAULT_PROOF / 10,
                          {report_progress, search}};
  if (!request.step_budget)
    return;
  // Only a launch with strong writes has weak outcomes left to find.
  if (search->reported.wrote_flag)
    request.step_budget_with_gap = MIN(request.step_budget, STEPS_FOR_DEFAULT_PROOF);
  *proof = proof_search(reclaim_primary(search), &request);
  report_merge(search->merged, proof->notices);
  search->steps += proof->steps;
  if (!proof->witness)
    return;
  Job job = {.schedule = {SCHEDULE_PATH, .path = proof->witness}};
  RunResult result = run_job(search, search->primary, &job, 1, request.monitor);
  image_roll_back(search->primary->image);
  g_assert(result.report->outcome != OUTCOME_PASS);
  take_result(search, &job, &result);
  run_result_clear(&result);
}

// A suppressed error has ended the first schedule. Replaces that by one that runs to its end or to
// another error. If there is none, nothing after the error is checked, so it stays an error.
static void replace_truncated_schedule(Search *search) {
  constexpr unsigned RANDOM_SCHEDULE_COUNT = 8;
  Monitor monitor = {report_progress, search};
  RunResult first = search->reported;
  ModelOptions options = *search->options;
  options.trace = nullptr;
  g_clear_pointer(&search->prefetch, prefetch_free);
  for (unsigned i = 0; first.depends_on_timing && i < 2 + RANDOM_SCHEDULE_COUNT; i++) {
    image_roll_back(search->primary->image);
    Schedule schedule = i < 2 ? (Schedule){.kind = i ? SCHEDULE_LATE : SCHEDULE_REVERSE}
                              : (Schedule){.kind = SCHEDULE_RANDOM, .number = i - 1};
    search->reported = run_whole(search, search->primary, &options, schedule, monitor);
    if (!search->reported.is_truncated) {
      take_result(search, &(Job){.schedule = first.schedule}, &first);
      break;
    }
    run_result_clear(&search->reported);
  }
  if (!search->schedule_count) {
    image_roll_back(search->primary->image);
    search->keeps_final_errors = true;
    search->reported = run_whole(search, search->primary, &options, first.schedule, monitor);
  }
  run_result_clear(&first);
}

static void run_first_schedule(Search *search, Schedule schedule) {
  const ModelOptions *options = search->options;
  uint64_t cluster_count = count_clusters(search->device);
  // Every finding comes from a whole machine, so that is also where another schedule is replayed.
  bool may_isolate = search->device->shapes->len == 1 && cluster_count > 1 && !options->observer &&
                     schedule.kind == SCHEDULE_PLAIN && !schedule.cluster_number;
  Job job = {schedule, .sample_count = may_isolate ? (unsigned)cluster_count : 0};
  search->keeps_final_errors = options->replay || options->observer;
  if (!options->observer)
    search->prefetch =
        prefetch_new(search->primary, options, search->worker_count, run_prefetched, search);
  search->is_first_running = true;
  search->reported = run_job(search, search->primary, &job, search->worker_count,
                             (Monitor){report_progress, search});
  search->is_first_running = false;
  if (search->reported.is_truncated && search->reported.report->outcome == OUTCOME_PASS)
    replace_truncated_schedule(search);
  search->steps += search->reported.steps;
  search->schedule_count++;
  merge_findings(search, &search->reported);
}

// Returns the finding of the election if it is no error. If it is one, it joins the other errors.
static Finding *evaluate_election(Search *search) {
  if (!search->depends_on_leader)
    return nullptr;
  Finding *finding = g_steal_pointer(&search->reported.leader_finding);
  finding->schedule = schedule_format_name(search->reported.schedule);
  finding->outcome = search->merged->outcome;
  finding->cause = search->merged->cause;
  finding_policy_apply(&search->options->policy, finding);
  if (!finding_is_error(finding))
    return finding;
  g_ptr_array_insert(search->merged->findings, (int)search->merged->error_count++, finding);
  return nullptr;
}

// Leaves the result in `search->reported`. What that schedule wrote is in memory if `keeps_writes`.
// If the kernel may assume that the lowest lane is elected, and needs to, this instead leaves memory
// as it was and returns that finding.
static Finding *run_search(Search *search, Schedule first_schedule, bool keeps_writes) {
  const ModelOptions *options = search->options;
  Image *image = search->primary->image;
  run_first_schedule(search, first_schedule);
  first_schedule = search->reported.schedule;
  g_autoptr(GArray) jobs = jobs_select(search->device, options, &search->reported);
  if (options->disables_sampling)
    g_array_set_size(jobs, 0);
  search->holds_first_writes = true;
  check_leader(search);
  run_jobs(search, jobs);
  g_clear_pointer(&search->prefetch, prefetch_free);
  attempt_proof(search);
  Finding *election = evaluate_election(search);
  if (election)
    return election;
  ModelReport *report = search->reported.report;
  keeps_writes &= !(options->discards_on_finding && outcome_is_violation(search->merged->outcome));
  report->schedule = schedule_format_name(search->reported.schedule);
  report->schedule_count = search->schedule_count;
  report->skipped_schedule_count = search->skipped_count;
  report->step_count = search->steps;
  report->is_proved = search->proof.is_complete;
  report->execution_count = search->proof.execution_count;
  if (!search->is_canceled)
    report->summary = search_summarize(search);
  if (options->exhaustive && search->merged->outcome == OUTCOME_PASS && search->proof.gap)
    report_insert(search->merged, proof_create_timeout(&search->proof));
  for (unsigned i = 0; i < search->device->shapes->len; i++)
    defects_scan_kernel(&g_array_index(search->device->shapes, GridShape, i), &options->policy,
                        search->merged);
  report_replace_findings(report, search->merged);
  bool is_first = search->reported.schedule.kind == first_schedule.kind &&
                  search->reported.schedule.number == first_schedule.number;
  if (options->trace || (keeps_writes && !is_first)) {
    RunResult repeated = repeat_reported(search, *options);
    run_result_clear(&repeated);
    if (is_first || !keeps_writes)
      image_roll_back(image);
  }
  if (!keeps_writes)
    reclaim_primary(search);
  else if (is_first && search->first_writes)
    image_apply_changes(search->first_writes);
  return nullptr;
}

ModelReport *search_pending_launches(ModelDevice *device, const ModelOptions *options,
                                     bool keeps_writes, GError **error) {
  Schedule first_schedule = {};
  if (options->replay && !schedule_parse(options->replay, &first_schedule, error))
    return nullptr;
  if (first_schedule.cluster_number &&
      (device->shapes->len > 1 || first_schedule.cluster_number > count_clusters(device))) {
    fail(error, "schedule '%s' needs one kernel that has that cluster", options->replay);
    return nullptr;
  }
  fenv_t environment;
  fegetenv(&environment);
  fesetenv(FE_DFL_ENV);
  g_autoptr(Image) image = image_new(nullptr);
  g_autoptr(Workspace) primary = workspace_new(device, image);
  unsigned worker_count = options->worker_count ? options->worker_count : count_usable_cores();
  g_autofree Workspace **copies = g_new0(Workspace *, worker_count);
  g_autoptr(ModelReport) merged = report_new();
  Search search = {device, options, worker_count, primary, .copies = copies, .merged = merged};
  ModelOptions pinned = *options;
  pinned.pins_accepted_leaders = true;
  Finding *election = run_search(&search, first_schedule, keeps_writes);
  g_clear_pointer(&search.first_writes, g_array_unref);
  if (election) {
    run_result_clear(&search.reported);
    proof_clear(&search.proof);
    g_autoptr(ModelReport) restarted = report_new();
    report_insert(restarted, election);
    search =
        (Search){device, &pinned, worker_count, primary, .copies = copies, .merged = restarted};
    run_search(&search, first_schedule, keeps_writes);
    g_clear_pointer(&search.first_writes, g_array_unref);
  }
  proof_clear(&search.proof);
  g_clear_pointer(&search.reported.leader_finding, finding_free);
  for (unsigned i = 0; i < worker_count; i++) {
    Image *copy = copies[i] ? copies[i]->image : nullptr;
    g_clear_pointer(&copies[i], workspace_free);
    g_clear_pointer(&copy, image_free);
  }
  if (keeps_writes && search.reported.heap.blocks) {
    heap_clear(&device->heap);
    device->heap = search.reported.heap;
  } else {
    heap_clear(&search.reported.heap);
  }
  fesetenv(&environment);
  return search.reported.report;
}
