#include "runtime/executor.h"

#include "base/huge_pages.h"
#include "runtime/batch.h"
#include "runtime/capture.h"
#include "runtime/findings.h"
#include "runtime/guard.h"
#include "runtime/hazards.h"

// Returns false, with a finding, if an operation in another stream or a graph has freed the block.
static bool check_live(const Operation *operation, const Block *block) {
  if (!block || !block->is_released)
    return true;
  g_autofree char *description = operation_describe(operation);
  report_use_after_free(description, block);
  return false;
}

// Returns the row, which is copied to `bytes` unless it is in pageable memory already.
static const uint8_t *read_row(Operation *operation, size_t row, uint8_t *bytes) {
  const TransferWork *transfer = &operation->work.transfer;
  size_t width = transfer->extent.width;
  uint64_t address = span_get_row(&transfer->source, transfer->extent, row);
  Block *block = transfer->source.block;
  if (operation->work.bytes)
    return (const uint8_t *)g_bytes_get_data(operation->work.bytes, nullptr) + row * width;
  if (!block)
    return (const uint8_t *)address;
  size_t offset = block_get_offset(block, address);
  model_device_read(context.device, block->address + offset, bytes, width, nullptr);
  hazards_record_access(operation, block, offset, width, USE_READ, nullptr);
  return bytes;
}

// A copy to the host may include padding, so it is a finding only if nothing wrote any of its bytes.
static void check_source_initialized(const Operation *operation) {
  const TransferWork *transfer = &operation->work.transfer;
  const Block *source = transfer->source.block, *destination = transfer->destination.block;
  if (!source || (destination && !block_is_host_memory(destination)))
    return;
  for (size_t row = 0; row < transfer->extent.height * transfer->extent.depth; row++)
    if (hazards_is_any_initialized(
            source,
            block_get_offset(source, span_get_row(&transfer->source, transfer->extent, row)),
            transfer->extent.width))
      return;
  g_autofree char *description = operation_describe(operation);
  api_finding_report(api_finding_new(
      OUTCOME_UNDEFINED, RULE_UNINITIALIZED_READ,
      "%s copies %zu bytes of %s to the host, and nothing has written any of them", description,
      transfer->extent.width * transfer->extent.height * transfer->extent.depth, source->name));
}

static void run_transfer(Operation *operation) {
  const TransferWork *transfer = &operation->work.transfer;
  Block *source = transfer->source.block, *destination = transfer->destination.block;
  if (!check_live(operation, source) || !check_live(operation, destination))
    return;
  check_source_initialized(operation);
  size_t width = transfer->extent.width, element_size = transfer->fill_element_size;
  g_autofree uint8_t *buffer = destination && (source || element_size) ? g_malloc(width) : nullptr;
  if (buffer)
    advise_huge_pages(buffer, width);
  if (buffer && element_size == 1)
    memset(buffer, (uint8_t)transfer->fill_value, width);
  for (size_t offset = 0; buffer && element_size > 1 && offset < width; offset += element_size)
    memcpy(buffer + offset, &transfer->fill_value, element_size);
  for (size_t row = 0; row < transfer->extent.height * transfer->extent.depth; row++) {
    uint64_t address = span_get_row(&transfer->destination, transfer->extent, row);
    const uint8_t *bytes =
        element_size ? buffer : read_row(operation, row, buffer ? buffer : (uint8_t *)address);
    if (!destination && !source)
      memmove((void *)address, bytes, width);
    if (!destination)
      continue;
    size_t offset = block_get_offset(destination, address);
    model_device_write(context.device, destination->address + offset, bytes, width, nullptr);
    hazards_record_access(operation, destination, offset, width, USE_WRITE, nullptr);
    hazards_copy_initialized(
        destination, offset, source,
        source ? block_get_offset(source, span_get_row(&transfer->source, transfer->extent, row))
               : 0,
        width);
  }
  g_clear_pointer(&operation->work.bytes, g_bytes_unref);
}

static void run_host_function(const Operation *operation) {
  const HostWork *host = &operation->work.host;
  managed_variables_download();
  guard_resume_concurrent(operation);
  is_in_host_function = true;
  if (host->callback)
    host->callback(host->stream, context.sticky_error, host->data);
  else if (!context.sticky_error)
    host->function(host->data);
  is_in_host_function = false;
  guard_suspend();
  managed_variables_upload();
}

// The memory that a launch reads exists only once its predecessors have run.
static void capture_launch(Batch *batch, const Operation *operation) {
  if (!batch_count_predecessors(batch, operation)) {
    save_launch(operation);
    return;
  }
  g_autofree char *message =
      g_strdup_printf("launch %" G_GUINT64_FORMAT
                      " is not captured, since it may start before its predecessor ends",
                      operation->launch_number);
  supervisor_notify("note", json_pack("{s:s}", "message", message));
}

static void run_operation(Batch *batch, Operation *operation) {
  const Work *work = &operation->work;
  unsigned predecessor_count = batch_count_predecessors(batch, operation);
  if (work->type == cudaGraphNodeTypeEventRecord) {
    *work->timestamp = g_get_monotonic_time();
    if (predecessor_count)
      g_ptr_array_add(batch->events, g_rc_box_acquire(operation));
    return;
  }
  // A launch joins the batch if it can overlap a launch in it. Memory that a pending launch may use
  // is not freed under it, so that a missing dependency is reported as the race that it is.
  if (work->type == cudaGraphNodeTypeKernel
          ? batch->launches->len == MODEL_MAX_PENDING_LAUNCHES ||
                (!work->launch.may_start_early &&
                 (predecessor_count == batch->launches->len ||
                  (predecessor_count && operation->decision.capture_path)))
          : predecessor_count > 0 || work->type == cudaGraphNodeTypeMemFree)
    batch_run(batch);
  if (operation->decision.capture_path && !context.sticky_error)
    capture_launch(batch, operation);
  if (work->type == cudaGraphNodeTypeHost)
    run_host_function(operation);
  else if (context.sticky_error)
    return;
  else if (work->type == cudaGraphNodeTypeKernel)
    g_ptr_array_add(batch->launches, g_rc_box_acquire(operation));
  else if (work->type == cudaGraphNodeTypeMemcpy || work->type == cudaGraphNodeTypeMemset)
    run_transfer(operation);
  else if (!work->block->is_released || work->block->is_graph_owned)
    hazards_record_access(operation, work->block, 0, work->block->size, USE_WRITE, nullptr);
  hazards_check(batch->host_timeline);
  if (work->type == cudaGraphNodeTypeMemFree)
    block_release(work->block);
  else if (work->type == cudaGraphNodeTypeMemAlloc && work->block->is_graph_owned)
    block_reallocate(work->block);
}

void executor_run(const GPtrArray *operations, const Timeline *host_timeline) {
  g_autoptr(GPtrArray) launches = g_ptr_array_new_with_free_func((GDestroyNotify)operation_release);
  g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func((GDestroyNotify)operation_release);
  Batch batch = {.launches = launches, .events = events, .host_timeline = host_timeline};
  managed_variables_upload();
  for (unsigned i = 0; i < operations->len; i++)
    run_operation(&batch, operations->pdata[i]);
  batch_run(&batch);
  managed_variables_download();
}
