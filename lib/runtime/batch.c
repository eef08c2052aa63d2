#include "runtime/batch.h"

#include "launch/verdict.h"
#include "runtime/api/errors.h"
#include "runtime/findings.h"
#include "runtime/hazards.h"

static uint64_t model_launch_count; // before the batch
static GString *pending_output;

void flush_device_output(void) {
  if (!pending_output)
    return;
  g_autoptr(GString) output = g_steal_pointer(&pending_output);
  fwrite(output->str, 1, output->len, stdout);
}

// Called by the model's threads.
static void record_global_access(void *data, const ModelAccess *access) {
  static thread_local Block *recent_blocks[4];
  static thread_local unsigned miss_count;
  Block *block = nullptr;
  for (size_t i = 0; !block && i < G_N_ELEMENTS(recent_blocks); i++)
    if (recent_blocks[i] && access->address - recent_blocks[i]->address < recent_blocks[i]->size)
      block = recent_blocks[i];
  if (!block)
    block = recent_blocks[miss_count++ % G_N_ELEMENTS(recent_blocks)] = block_find(access->address);
  if (!block) // the device heap, or a parameter
    return;
  const Batch *batch = data;
  Operation *operation = batch->launches->pdata[access->launch_number - model_launch_count - 1];
  size_t offset = access->address - block->address, size = MIN(access->size, block->size - offset);
  if (access->reads && !(access->is_blind && access->writes))
    hazards_record_access(operation, block, offset, size,
                          access->is_strong ? USE_STRONG_READ : USE_READ, access->instruction);
  if (access->writes)
    hazards_record_access(operation, block, offset, size,
                          access->is_strong ? USE_STRONG_WRITE : USE_WRITE, access->instruction);
  if (access->reads)
    hazards_check_initialized(operation, block, offset, size,
                              access->lane_bytes ? access->lane_bytes : size, access->instruction);
  if (access->writes)
    hazards_copy_initialized(block, offset, nullptr, 0, size);
}

// Returns a stream of the model in which launch `index` follows exactly its predecessors.
static uint64_t prepare_model_stream(const Batch *batch, unsigned index, const uint64_t *streams) {
  const Operation *operation = batch->launches->pdata[index];
  uint64_t stream = index;
  for (unsigned i = 0; operation->work.launch.may_start_early && i < index; i++) {
    const Operation *other = batch->launches->pdata[i];
    if (other->stream_id == operation->stream_id &&
        timeline_covers(&operation->timeline, other->epoch))
      stream = streams[i];
  }
  for (unsigned i = 0; i < index; i++)
    if (streams[i] != stream &&
        timeline_covers(&operation->timeline, ((Operation *)batch->launches->pdata[i])->epoch))
      model_device_join_stream(context.device, stream, streams[i]);
  return stream;
}

static void launch_on_model(const Operation *operation, uint64_t stream, bool may_start_early) {
  const LaunchWork *work = &operation->work.launch;
  ModelLaunch launch = {
      .module = work->kernel->model_module,
      .kernel = work->kernel->function,
      .grid = work->grid,
      .block = work->block,
      .cluster = work->cluster,
      .dynamic_shared_bytes = (uint32_t)work->dynamic_shared_bytes,
      .parameters = g_bytes_get_data(operation->work.bytes, nullptr),
      .stream = stream,
      .may_start_early = may_start_early,
      .cooperative = work->is_cooperative,
  };
  const char *cuda_error = nullptr;
  g_autoptr(GError) error = nullptr;
  if (!model_device_launch(context.device, &launch, &cuda_error, &error))
    exit_incomplete("the model can't run launch %" G_GUINT64_FORMAT ": %s",
                    operation->launch_number, error->message);
}

// Runs the batch's launches on the model, and reports the model's findings.
static ModelReport *explore_batch(Batch *batch, ModelOptions options, bool is_repetition) {
  uint64_t streams[MODEL_MAX_PENDING_LAUNCHES];
  for (unsigned i = 0; i < batch->launches->len; i++) {
    streams[i] = prepare_model_stream(batch, i, streams);
    launch_on_model(batch->launches->pdata[i], streams[i], streams[i] != i);
  }
  supervisor_watch_progress(&options,
                            ((const Operation *)batch->launches->pdata[0])->launch_number);
  options.observe_access = record_global_access;
  options.access_data = batch;
  options.discards_on_finding = true;
  g_autoptr(GError) error = nullptr;
  ModelReport *report = model_device_synchronize(context.device, &options, &error);
  if (!report)
    exit_incomplete("%s", error->message);
  if (!is_repetition && (!options.ignore_ordering || report->outcome != OUTCOME_PASS))
    report_model_findings(report, batch->launches, model_launch_count + 1);
  model_launch_count += batch->launches->len;
  return report;
}

static void count_checked_launch(const Operation *operation, bool is_search_reduced) {
  const LaunchDecision *decision = &operation->decision;
  if (decision->is_checked && decision->counters) {
    decision->counters->checked_count++;
    decision->counters->reduced_search_count += is_search_reduced;
  } else if (decision->is_checked) {
    supervisor_notify("checked", json_pack("{s:o, s:b}", "kernel",
                                           json_text(operation->work.launch.kernel->name),
                                           "is_search_reduced", is_search_reduced));
  }
}

static void finish_batch(const Batch *batch, const ModelReport *report, bool has_finding,
                         bool is_search_reduced) {
  if (!pending_output)
    pending_output = g_string_new(nullptr);
  g_string_append_len(pending_output, report->output->str, (gssize)report->output->len);
  fwrite(report->messages->str, 1, report->messages->len, stderr);
  const Operation *first = batch->launches->pdata[0];
  if (!has_finding &&
      (report->outcome == OUTCOME_TIMEOUT || report->outcome == OUTCOME_UNMODELLED)) {
    flush_device_output();
    exit_incomplete("the model could not finish launch %" G_GUINT64_FORMAT " (%s)",
                    first->launch_number, outcome_name(report->outcome));
  }
  for (unsigned i = 0; i < batch->launches->len; i++)
    count_checked_launch(batch->launches->pdata[i], is_search_reduced);
  if (report->outcome == OUTCOME_FAILURE) {
    context.sticky_error = find_driver_error(report->cause);
  } else if (report->outcome != OUTCOME_PASS) {
    flush_device_output();
    supervisor_notify("note", json_pack("{s:o}", "message",
                                        json_sprintf("launch %" G_GUINT64_FORMAT
                                                     " has no result, so its process is ended",
                                                     first->launch_number)));
    exit_program(EXIT_UNEXPECTED);
  }
}

void batch_run(Batch *batch) {
  if (!batch->launches->len)
    return;
  ModelOptions options = context.settings.model, unchecked = options;
  unchecked.ignore_ordering = unchecked.lowest_leader = true;
  unchecked.replay = "plain";
  bool is_selected = false, has_failed_before = true;
  for (unsigned i = 0; i < batch->launches->len; i++) {
    const Operation *operation = batch->launches->pdata[i];
    is_selected |= operation->decision.is_checked;
    has_failed_before &= operation->work.launch.kernel->has_error;
  }
  // A timing loop would otherwise search for the same findings hundreds of times.
  if (has_failed_before && !options.replay)
    options.replay = "plain";
  g_autoptr(ModelReport) report = explore_batch(batch, is_selected ? options : unchecked, false);
  // The model stops at a finding, and the program needs a whole result to continue with.
  bool has_finding = outcome_is_violation(report->outcome) || report->outcome == OUTCOME_DEADLOCK;
  for (unsigned i = 0; has_finding && i < batch->launches->len; i++)
    ((Operation *)batch->launches->pdata[i])->work.launch.kernel->has_error = true;
  if (has_finding && is_selected) {
    model_report_free(report);
    report = explore_batch(batch, unchecked, true);
  }
  hazards_check(batch->host_timeline);
  finish_batch(batch, report, has_finding, has_failed_before || report->skipped_schedule_count > 0);
  g_ptr_array_set_size(batch->launches, 0);
  for (unsigned i = 0; i < batch->events->len; i++)
    *((Operation *)batch->events->pdata[i])->work.timestamp = g_get_monotonic_time();
  g_ptr_array_set_size(batch->events, 0);
}

unsigned batch_count_predecessors(const Batch *batch, const Operation *operation) {
  unsigned count = 0;
  for (unsigned i = 0; i < batch->launches->len; i++)
    count += timeline_covers(&operation->timeline, ((Operation *)batch->launches->pdata[i])->epoch);
  return count;
}
