#include "model/explore/prefetch.h"

#include "model/explore/workers.h"
#include "model/state/shape.h"

typedef struct {
  Prefetch *prefetch;
  Schedule schedule;
  Workers *workers;
  atomic_bool is_canceled;
  bool has_ended; // guarded by the mutex of `prefetch`, as is `result`
  RunResult result;
} Entry;

struct Prefetch {
  const Workspace *primary;
  const ModelOptions *options;
  unsigned max_entry_count;
  PrefetchFunction *function;
  void *data;
  GPtrArray *entries; // only prefetch_update changes it
  GMutex mutex;
  GCond ended;
};

static void free_entry(void *data) {
  Entry *entry = data;
  workers_join(entry->workers);
  run_result_clear(&entry->result);
  g_free(entry);
}

Prefetch *prefetch_new(const Workspace *primary, const ModelOptions *options, unsigned worker_count,
                       PrefetchFunction *function, void *data) {
  Prefetch *prefetch = g_new0(Prefetch, 1);
  uint64_t max_copy_count = MAX_COPIED_BYTES / (primary->device->allocated_bytes + 1);
  *prefetch = (Prefetch){primary,  options, (unsigned)MIN(worker_count - 1, max_copy_count),
                         function, data,    .entries = g_ptr_array_new_with_free_func(free_entry)};
  g_mutex_init(&prefetch->mutex);
  g_cond_init(&prefetch->ended);
  return prefetch;
}

void prefetch_free(Prefetch *prefetch) {
  for (unsigned i = 0; i < prefetch->entries->len; i++)
    ((Entry *)prefetch->entries->pdata[i])->is_canceled = true;
  g_ptr_array_unref(prefetch->entries);
  g_cond_clear(&prefetch->ended);
  g_mutex_clear(&prefetch->mutex);
  g_free(prefetch);
}

static Entry *find_entry(const Prefetch *prefetch, Schedule schedule) {
  for (unsigned i = 0; i < prefetch->entries->len; i++) {
    Entry *entry = prefetch->entries->pdata[i];
    if (entry->schedule.kind == schedule.kind && entry->schedule.number == schedule.number)
      return entry;
  }
  return nullptr;
}

static bool poll_entry(void *data, uint64_t) {
  return !((Entry *)data)->is_canceled;
}

static void run_entry(void *data, unsigned) {
  Entry *entry = data;
  Prefetch *prefetch = entry->prefetch;
  g_autoptr(Image) image = image_new(prefetch->primary->image);
  g_autoptr(Workspace) workspace = workspace_new(prefetch->primary->device, image);
  RunResult result =
      prefetch->function(prefetch->data, workspace, entry->schedule, (Monitor){poll_entry, entry});
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&prefetch->mutex);
  entry->result = result;
  entry->has_ended = true;
  g_cond_broadcast(&prefetch->ended);
}

static void start_entry(Prefetch *prefetch, Schedule schedule) {
  Entry *entry = g_new(Entry, 1);
  *entry = (Entry){.prefetch = prefetch, .schedule = schedule};
  entry->workers = workers_start(2, run_entry, entry);
  if (!workers_count_threads(entry->workers))
    entry->is_canceled = true;
  g_ptr_array_add(prefetch->entries, entry);
}

// What the first schedule will probably have shown at its end.
static RunResult predict_result(const Machine *first) {
  RunResult result = {.report = first->report};
  run_result_add_machine(&result, first);
  uint64_t started_cta_count = result.cta_count;
  result.cta_count = 0;
  for (unsigned i = 0; i < first->grid_count; i++)
    result.cta_count += shape_count_ctas(first->grids[i].shape);
  result.steps = result.steps / MAX(started_cta_count, 1) * result.cta_count + 1;
  return result;
}

void prefetch_update(Prefetch *prefetch, const Machine *first) {
  const ModelDevice *device = first->device;
  if (!prefetch->max_entry_count || first->report->outcome != OUTCOME_PASS ||
      first->steps < STEPS_TO_START_THREAD)
    return;
  RunResult predicted = predict_result(first);
  // Early on, the prediction is only good enough for the required schedules of a long launch.
  uint64_t worker_cost = jobs_get_worker_cost(device);
  bool is_early = first->steps < worker_cost;
  if (is_early && predicted.steps < 4 * worker_cost)
    return;
  g_autoptr(GArray) jobs = jobs_select(device, prefetch->options, &predicted);
  uint64_t steps = predicted.steps;
  unsigned running_count = 0;
  for (unsigned i = 0; i < prefetch->entries->len; i++)
    running_count += !((Entry *)prefetch->entries->pdata[i])->is_canceled;
  for (unsigned i = 0; i < jobs->len; i++) {
    const Job *job = &g_array_index(jobs, Job, i);
    Entry *entry = find_entry(prefetch, job->schedule);
    bool is_affordable = steps + job->expected_steps <= job->step_budget;
    // An observer of accesses sees only schedules that the search is sure to run.
    bool may_start =
        job->step_budget == UINT64_MAX || (!is_early && !prefetch->options->observe_access);
    steps += is_affordable ? job->expected_steps : 0;
    if (entry && !is_affordable)
      entry->is_canceled = true;
    if (!entry && is_affordable && may_start && running_count < prefetch->max_entry_count) {
      start_entry(prefetch, job->schedule);
      running_count++;
    }
  }
}

bool prefetch_take_result(Prefetch *prefetch, Schedule schedule, Monitor monitor,
                          RunResult *result) {
  constexpr int64_t poll_interval = 20 * G_TIME_SPAN_MILLISECOND;
  Entry *entry = find_entry(prefetch, schedule);
  if (!entry || entry->is_canceled)
    return false;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&prefetch->mutex);
  *result = (RunResult){.schedule = schedule};
  while (!entry->has_ended) {
    g_cond_wait_until(&prefetch->ended, &prefetch->mutex, g_get_monotonic_time() + poll_interval);
    if (monitor.poll && !monitor.poll(monitor.data, 0))
      return true;
  }
  *result = entry->result;
  entry->result = (RunResult){};
  entry->is_canceled = true;
  return true;
}
