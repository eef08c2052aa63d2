#include "runtime/queue.h"

#include "runtime/batch.h"
#include "runtime/executor.h"
#include "runtime/guard.h"

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

// A host that waits with no CUDA call, for a callback or a flag, is served after this long.
constexpr int64_t IDLE_MICROSECONDS = 200'000;

// Bounds the memory of a program that never waits.
constexpr unsigned MAX_QUEUED_OPERATIONS = 4096;

static GQueue operations = G_QUEUE_INIT;
static Timeline host_timeline, latest_timeline;
static Timeline settled_timeline; // what every queued or later operation is ordered after
static uint64_t launch_count;
static int64_t last_submission_time;
static bool has_idle_thread, is_running;

static bool is_any_queued(const Timeline *timeline) {
  for (const GList *link = operations.head; link; link = link->next)
    if (timeline_covers(timeline, ((const Operation *)link->data)->epoch))
      return true;
  return false;
}

// Running a host function orders the host after its predecessors, so one stays queued, with all that
// follows it, until the host waits for those or is idle.
static GPtrArray *take_ready_operations(const Timeline *awaited) {
  GPtrArray *ready = g_ptr_array_new_with_free_func((GDestroyNotify)operation_release);
  g_autoptr(GArray) deferred = g_array_new(false, false, sizeof(Epoch));
  for (unsigned count = operations.length; count > 0; count--) {
    Operation *operation = g_queue_pop_head(&operations);
    bool is_deferred = false;
    for (unsigned i = 0; i < deferred->len && !is_deferred; i++)
      is_deferred = timeline_covers(&operation->timeline, g_array_index(deferred, Epoch, i));
    if (!is_deferred && operation->work.type == cudaGraphNodeTypeHost &&
        !timeline_covers_predecessors(awaited, &operation->timeline, operation->epoch)) {
      g_array_append_val(deferred, operation->epoch);
      is_deferred = true;
    }
    if (is_deferred)
      g_queue_push_tail(&operations, operation);
    else
      g_ptr_array_add(ready, operation);
  }
  return ready;
}

// A host function may signal any thread of the program, and so may a kernel that releases a flag.
static bool may_signal_host(const Operation *operation) {
  return operation->work.type == cudaGraphNodeTypeHost ||
         (operation->writes_host_flag && operation_may_release(operation));
}

void queue_run(const Timeline *timeline) {
  g_auto(Timeline) awaited = {};
  timeline_join(&awaited, timeline ? timeline : &latest_timeline);
  timeline_join(&awaited, &host_timeline);
  if (is_running || !is_any_queued(&awaited))
    return;
  is_running = true;
  g_autoptr(GPtrArray) ready = take_ready_operations(&awaited);
  guard_suspend();
  executor_run(ready, &settled_timeline);
  guard_resume();
  for (unsigned i = 0; i < ready->len; i++)
    if (may_signal_host(ready->pdata[i]))
      timeline_join(&host_timeline, &((const Operation *)ready->pdata[i])->timeline);
  guard_remove_completed(&host_timeline);
  is_running = false;
}

static void *run_when_idle(void *) {
  for (bool is_needed = true; is_needed;) {
    g_usleep(IDLE_MICROSECONDS / 2);
    context_lock();
    if (g_get_monotonic_time() - last_submission_time >= IDLE_MICROSECONDS) {
      queue_run(nullptr);
      is_needed = has_idle_thread = false;
    }
    context_unlock();
  }
  return nullptr;
}

// The thread blocks asynchronous signals, so that the program's own threads receive them.
static void start_idle_thread(void) {
  sigset_t blocked, previous;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV); // of a guard, in a host function
  pthread_sigmask(SIG_SETMASK, &blocked, &previous);
  pthread_t thread;
  int error = pthread_create(&thread, nullptr, run_when_idle, nullptr);
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (error)
    exit_incomplete("cannot create a thread: %s", g_strerror(error));
  pthread_detach(thread);
  has_idle_thread = true;
}

static void announce_launch(Operation *operation) {
  const LaunchWork *launch = &operation->work.launch;
  g_autofree char *module = g_strdup_printf("%d:%p", getpid(), (const void *)launch->kernel->ptx);
  KernelLaunch shape = {.name = launch->kernel->name,
                        .grid = launch->grid,
                        .block = launch->block,
                        .cluster = launch->cluster,
                        .dynamic_shared_bytes = (uint32_t)launch->dynamic_shared_bytes};
  operation->decision = supervisor_announce_launch(describe_launch_request(&shape, module));
}

void queue_submit(const Work *work, Timeline *timeline, uint64_t stream_id) {
  timeline_join(timeline, &host_timeline);
  if (work->type == cudaGraphNodeTypeEmpty)
    return;
  Operation *operation = g_rc_box_new0(Operation);
  operation->work = work_copy(work);
  operation->stream_id = stream_id;
  operation->epoch = timeline_advance(timeline, &latest_timeline);
  timeline_join(&operation->timeline, timeline);
  if (work->type == cudaGraphNodeTypeKernel) {
    operation->launch_number = ++launch_count;
    announce_launch(operation);
  }
  if (g_queue_is_empty(&operations))
    timeline_join(&settled_timeline, &host_timeline);
  g_queue_push_tail(&operations, operation);
  guard_add_copy(operation);
  if (operations.length >= MAX_QUEUED_OPERATIONS)
    queue_run(nullptr);
  last_submission_time = g_get_monotonic_time();
  if (!has_idle_thread)
    start_idle_thread();
}

cudaError_t queue_wait(const Timeline *timeline) {
  queue_run(timeline);
  timeline_join(&host_timeline, timeline);
  guard_remove_completed(&host_timeline);
  flush_device_output();
  return raise_error(context.sticky_error);
}

cudaError_t queue_wait_for_all(void) {
  return queue_wait(&latest_timeline);
}

// A launch that the program never waits for is checked too. One that was compiled by nvcc has been
// run by __cudaUnregisterFatBinary, before the program's own data was destroyed.
[[gnu::destructor]] static void run_at_exit(void) {
  context_lock();
  if (context_is_active())
    queue_wait_for_all();
  context_unlock();
}
