// Runs the batches in child processes, so that a crash of the model is a result, and counts their
// programs in order, so that the output does not depend on the number of cores.
#include "run/fuzz/fuzz.h"

#include "base/error.h"
#include "launch/verdict.h"
#include "run/errors.h"
#include "run/fuzz/batch.h"
#include "run/fuzz/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Batches that may wait for an earlier one, for each job.
constexpr unsigned QUEUE_LENGTH_PER_JOB = 8;

typedef struct {
  Batch batch;
  pid_t pid;      // 0 once it has ended
  int output;     // a memory file that receives its result
  json_t *result; // nullptr until then
} Job;

typedef struct {
  const Campaign *campaign;
  Contexts *contexts;
  Summary *summary;
  GQueue jobs; // of Job, by index
  unsigned running_count;
  json_t *pending; // indices from a stopped run, which go before `next_index`
  uint64_t next_index, end_index;
  int64_t deadline;
  GError *error;
} Scheduler;

static volatile sig_atomic_t interruption_count;

static void note_interruption(int) {
  interruption_count++;
}

// Under nohup, SIGHUP stays ignored. No system call is restarted, so that waitpid returns.
static void set_stop_handler(void (*handler)(int)) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
    struct sigaction earlier;
    sigaction(signals[i], nullptr, &earlier);
    if (signals[i] != SIGHUP || earlier.sa_handler != SIG_IGN)
      sigaction(signals[i], &(struct sigaction){.sa_handler = handler}, nullptr);
  }
}

static GError **get_error_slot(Scheduler *scheduler) {
  return scheduler->error ? nullptr : &scheduler->error;
}

// After one signal the batches in progress finish, unless they wait for an external back end.
static bool is_aborted(const Scheduler *scheduler) {
  return interruption_count > (campaign_is_external(scheduler->campaign) ? 0 : 1);
}

[[noreturn]] static void run_job(const Scheduler *scheduler, const Job *job) {
  // An interruption from the terminal must not reach ptxas, where it would look like a crash.
  setpgid(0, 0);
  set_stop_handler(SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (is_aborted(scheduler))
    raise(SIGTERM);
  if (scheduler->contexts)
    contexts_close_listeners(scheduler->contexts);
  const GPtrArray *faults = summary_list_undetected_faults(scheduler->summary);
  const json_t *result = batch_run(scheduler->campaign, scheduler->contexts, faults, &job->batch);
  _exit(json_dumpfd(result, job->output, JSON_COMPACT) == 0 ? EXIT_AS_EXPECTED : EXIT_UNJUDGED);
}

static void start_job(Scheduler *scheduler, Job *job) {
  bool has_memory = job->output >= 0 && job->batch.state != MAP_FAILED;
  fflush(nullptr);
  pid_t pid = has_memory ? fork() : -1;
  if (pid == 0)
    run_job(scheduler, job);
  if (pid < 0) {
    set_error(get_error_slot(scheduler), "cannot start a process: %s", g_strerror(errno));
    return;
  }
  setpgid(pid, pid);
  job->pid = pid;
  scheduler->running_count++;
}

static void job_free(void *data) {
  Job *job = data;
  if (job->output >= 0)
    close(job->output);
  munmap((void *)job->batch.state, sizeof(BatchState));
  json_decref(job->result);
  g_free(job);
}

static bool has_work(const Scheduler *scheduler) {
  g_autoptr(GPtrArray) faults = summary_list_undetected_faults(scheduler->summary);
  return !scheduler->error && !interruption_count &&
         (json_array_size(scheduler->pending) > 0 ||
          scheduler->next_index < scheduler->end_index) &&
         g_get_monotonic_time() < scheduler->deadline && (!faults || faults->len > 0);
}

// Takes consecutive pending programs, or else the next new ones.
static void take_programs(Scheduler *scheduler, Batch *batch) {
  for (const json_t *element;
       batch->count < BATCH_SIZE && (element = json_array_get(scheduler->pending, 0));
       batch->count++) {
    uint64_t index = (uint64_t)json_integer_value(element);
    if (batch->count == 0)
      batch->first_index = index;
    if (index != batch->first_index + batch->count)
      break;
    json_array_remove(scheduler->pending, 0);
  }
  if (batch->count > 0)
    return;
  batch->first_index = scheduler->next_index;
  batch->count = (unsigned)MIN(BATCH_SIZE, scheduler->end_index - scheduler->next_index);
  scheduler->next_index += batch->count;
}

static void start_jobs(Scheduler *scheduler) {
  unsigned job_count = scheduler->campaign->job_count;
  while (scheduler->running_count < job_count &&
         scheduler->jobs.length < job_count * QUEUE_LENGTH_PER_JOB && has_work(scheduler)) {
    Job *job = g_new0(Job, 1);
    take_programs(scheduler, &job->batch);
    job->batch.state = mmap(nullptr, sizeof(BatchState), PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    job->output = memfd_create("batch", MFD_CLOEXEC);
    g_queue_push_tail(&scheduler->jobs, job);
    start_job(scheduler, job);
  }
}

static void finish_job(Scheduler *scheduler, Job *job, int status) {
  job->pid = 0;
  scheduler->running_count--;
  unsigned position = job->batch.state->model_position;
  bool was_killed =
      WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM);
  if (status != 0 && position && !was_killed && !(job->batch.crashed_mask >> (position - 1) & 1)) {
    job->batch.crashed_mask |= 1U << (position - 1);
    start_job(scheduler, job);
    return;
  }
  g_autoptr(GMappedFile) file =
      status == 0 ? g_mapped_file_new_from_fd(job->output, false, nullptr) : nullptr;
  if (file)
    job->result =
        json_loadb(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), 0, nullptr);
  close(job->output);
  job->output = -1;
  if (!job->result && !is_aborted(scheduler))
    set_error(get_error_slot(scheduler),
              "the process for the programs from %" PRIu64 " on died: %s", job->batch.first_index,
              WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it exited");
  else if (json_object_get(job->result, "error"))
    set_error(get_error_slot(scheduler), "%s", json_text_at(job->result, "error"));
  if (!job->result)
    job->result = batch_describe_lost(&job->batch);
}

static void wait_for_child(Scheduler *scheduler) {
  int status = 0;
  pid_t pid = waitpid(-1, &status, 0);
  if (pid < 0)
    return;
  for (GList *link = scheduler->jobs.head; link; link = link->next) {
    if (((Job *)link->data)->pid == pid) {
      finish_job(scheduler, link->data, status);
      return;
    }
  }
  g_autoptr(GError) error = nullptr;
  if (scheduler->contexts && !contexts_handle_exit(scheduler->contexts, pid, &error)) {
    g_clear_error(&scheduler->error); // it follows from this one
    scheduler->error = g_steal_pointer(&error);
  }
}

static void count_finished_jobs(Scheduler *scheduler) {
  for (Job *job; (job = g_queue_peek_head(&scheduler->jobs)) && job->result;) {
    const json_t *programs = json_object_get(job->result, "programs");
    for (size_t i = 0; i < json_array_size(programs); i++)
      (void)summary_add_program(scheduler->summary, json_array_get(programs, i),
                                get_error_slot(scheduler));
    job_free(g_queue_pop_head(&scheduler->jobs));
  }
  (void)summary_report_progress(scheduler->summary, get_error_slot(scheduler));
}

static void run_jobs(Scheduler *scheduler) {
  set_stop_handler(note_interruption);
  for (start_jobs(scheduler); scheduler->running_count > 0; start_jobs(scheduler)) {
    for (GList *link = scheduler->jobs.head; link && is_aborted(scheduler); link = link->next)
      if (((Job *)link->data)->pid)
        kill(-((Job *)link->data)->pid, SIGTERM);
    wait_for_child(scheduler);
    count_finished_jobs(scheduler);
  }
  g_queue_clear_full(&scheduler->jobs, job_free);
  if (interruption_count)
    set_error(get_error_slot(scheduler), "interrupted; --resume continues the run");
}

int fuzz_execute(const FuzzOptions *options) {
  g_autoptr(GError) error = nullptr;
  g_autoptr(Campaign) campaign = campaign_new(options, &error);
  g_autoptr(Summary) summary = campaign ? summary_open(campaign, &error) : nullptr;
  g_autoptr(Contexts) contexts =
      summary && campaign->configuration->gpu ? contexts_start(campaign, &error) : nullptr;
  if (!summary || error)
    return report_error(error);
  g_autoptr(json_t) pending = summary_list_pending(summary);
  Scheduler scheduler = {.campaign = campaign,
                         .contexts = contexts,
                         .summary = summary,
                         .pending = pending,
                         .next_index = summary_get_next_index(summary),
                         .end_index = options->first_index + options->count,
                         .deadline = options->seconds
                                         ? g_get_monotonic_time() +
                                               (int64_t)options->seconds * G_USEC_PER_SEC
                                         : INT64_MAX};
  run_jobs(&scheduler);
  (void)summary_save(summary, get_error_slot(&scheduler));
  (void)summary_check_support(summary, get_error_slot(&scheduler));
  bool is_clean = summary_print(summary);
  error = scheduler.error;
  fflush(stdout);
  if (error)
    return report_error(error);
  return is_clean ? EXIT_AS_EXPECTED : EXIT_UNEXPECTED;
}
