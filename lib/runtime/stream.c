#include "runtime/stream.h"

#include "base/huge_pages.h"
#include "runtime/queue.h"

thread_local enum cudaStreamCaptureMode thread_capture_mode;

static Stream legacy_stream;
static Timeline blocking_timeline; // of all streams that synchronize with the legacy stream
static GSList *captures;

Stream *stream_new(unsigned flags, int priority) {
  static uint64_t stream_count;
  Stream *stream = g_new(Stream, 1);
  *stream = (Stream){
      .id = ++stream_count, .flags = flags, .priority = priority, .frontier = g_ptr_array_new()};
  handle_add(stream, HANDLE_STREAM);
  return stream;
}

void stream_free(Stream *stream) {
  if (stream->capture && stream->capture->origin == stream)
    capture_end(stream, nullptr);
  else if (stream->capture)
    g_ptr_array_remove(stream->capture->streams, stream);
  handle_remove(stream);
  timeline_clear(&stream->timeline);
  g_ptr_array_unref(stream->frontier);
  g_free(stream->frontier_edges);
  g_free(stream);
}

cudaError_t stream_resolve(cudaStream_t handle, Stream **stream) {
  static thread_local Stream *thread_stream;
  if (handle == cudaStreamPerThread && !thread_stream)
    thread_stream = stream_new(cudaStreamDefault, 0);
  *stream = handle == cudaStreamLegacy      ? &legacy_stream
            : handle == cudaStreamPerThread ? thread_stream
                                            : handle;
  REQUIRE_OR(*stream == &legacy_stream || handle_is_valid(*stream, HANDLE_STREAM),
             cudaErrorInvalidResourceHandle);
  return cudaSuccess;
}

static bool is_blocking(const Stream *stream) {
  return !(stream->flags & cudaStreamNonBlocking);
}

cudaError_t capture_check_legacy_use(const Stream *stream, bool invalidates) {
  cudaError_t error = cudaSuccess;
  for (const GSList *link = captures; link && stream == &legacy_stream; link = link->next) {
    Capture *capture = link->data;
    for (unsigned i = 0; i < capture->streams->len; i++)
      if (is_blocking(capture->streams->pdata[i])) {
        capture->is_invalidated |= invalidates;
        error = cudaErrorStreamCaptureImplicit;
      }
  }
  return error;
}

cudaError_t capture_check_unsafe_call(bool is_always_illegal) {
  cudaError_t error = cudaSuccess;
  for (const GSList *link = captures; link; link = link->next) {
    Capture *capture = link->data;
    bool is_forbidden = capture->thread == g_thread_self()
                            ? capture->mode != cudaStreamCaptureModeRelaxed &&
                                  thread_capture_mode != cudaStreamCaptureModeRelaxed
                            : capture->mode == cudaStreamCaptureModeGlobal &&
                                  thread_capture_mode == cudaStreamCaptureModeGlobal;
    if (is_forbidden || is_always_illegal) {
      capture->is_invalidated = true;
      error = cudaErrorStreamCaptureUnsupported;
    }
  }
  return error;
}

// Applies the implicit synchronization with the legacy stream, before an operation.
static cudaError_t begin_operation(Stream *stream) {
  TRY(capture_check_legacy_use(stream, true));
  if (is_blocking(stream))
    timeline_join(&stream->timeline,
                  stream == &legacy_stream ? &blocking_timeline : &legacy_stream.timeline);
  return cudaSuccess;
}

static void end_operation(const Stream *stream) {
  if (is_blocking(stream))
    timeline_join(&blocking_timeline, &stream->timeline);
}

static cudaError_t invalidate_capture(Capture *capture, cudaError_t error) {
  capture->is_invalidated = true;
  return raise_error(error);
}

cudaError_t stream_submit(Stream *stream, const Work *work) {
  if (stream->capture) {
    REQUIRE_OR(!stream->capture->is_invalidated, cudaErrorStreamCaptureInvalidated);
    Node *node;
    TRY(graph_add_node(stream->capture->graph, work, (Node **)stream->frontier->pdata,
                       stream->frontier->len, &node));
    g_ptr_array_set_size(stream->frontier, 0);
    g_ptr_array_add(stream->frontier, node);
    return cudaSuccess;
  }
  TRY(begin_operation(stream));
  queue_submit(work, &stream->timeline, stream->id);
  end_operation(stream);
  return cudaSuccess;
}

static GBytes *stage_source(const TransferWork *transfer) {
  struct cudaExtent extent = transfer->extent;
  size_t row_count = extent.height * extent.depth;
  uint8_t *bytes = g_malloc_n(row_count, extent.width);
  advise_huge_pages(bytes, row_count * extent.width);
  for (size_t row = 0; row < row_count; row++)
    memcpy(bytes + row * extent.width, (const void *)span_get_row(&transfer->source, extent, row),
           extent.width);
  return g_bytes_new_take(bytes, row_count * extent.width);
}

static bool is_on_host(const Span *span) {
  return !span->block || block_is_host_memory(span->block);
}

// As "API synchronization behavior" in the runtime's reference has it.
static bool blocks_host(const TransferWork *transfer, bool is_asynchronous) {
  const Block *source = transfer->source.block, *destination = transfer->destination.block;
  if (transfer->fill_element_size)
    return !is_asynchronous && destination->host_address;
  if (!destination || (is_on_host(&transfer->source) && is_on_host(&transfer->destination)))
    return true;
  return !is_asynchronous && (!source || source->host_address || destination->host_address);
}

cudaError_t stream_submit_transfer(Stream *stream, const char *function, TransferWork transfer,
                                   bool is_asynchronous) {
  g_auto(Work) work = {};
  TRY(work_prepare_transfer(&work, function, transfer));
  if (work.type == cudaGraphNodeTypeEmpty)
    return cudaSuccess;
  if (stream->capture)
    return is_asynchronous ? stream_submit(stream, &work)
                           : invalidate_capture(stream->capture, cudaErrorStreamCaptureUnsupported);
  bool must_wait = blocks_host(&work.transfer, is_asynchronous);
  if (work.type == cudaGraphNodeTypeMemcpy && !work.transfer.source.block && !must_wait)
    work.bytes = stage_source(&work.transfer);
  TRY(stream_submit(stream, &work));
  return must_wait ? queue_wait(&stream->timeline) : cudaSuccess;
}

cudaError_t stream_launch_graph(Stream *stream, Graph *graph) {
  if (stream->capture)
    return invalidate_capture(stream->capture, cudaErrorStreamCaptureUnsupported);
  TRY(begin_operation(stream));
  timeline_join(&stream->timeline, &graph->timeline);
  cudaError_t error = graph_launch(graph, &stream->timeline, stream->id);
  timeline_join(&graph->timeline, &stream->timeline);
  end_operation(stream);
  return error;
}

cudaError_t stream_synchronize(Stream *stream) {
  if (stream->capture)
    return invalidate_capture(stream->capture, cudaErrorStreamCaptureUnsupported);
  TRY(begin_operation(stream));
  return queue_wait(&stream->timeline);
}

void event_record(Event *event, Timeline *timeline, uint64_t stream_id) {
  g_clear_pointer(&event->timestamp, g_rc_box_release);
  event->timestamp = g_rc_box_new0(Timestamp);
  queue_submit(&(Work){.type = cudaGraphNodeTypeEventRecord, .timestamp = event->timestamp},
               timeline, stream_id);
  timeline_clear(&event->timeline);
  timeline_join(&event->timeline, timeline);
  event->capture_id = 0;
}

cudaError_t stream_record_event(Stream *stream, Event *event, bool is_external) {
  if (is_external) {
    REQUIRE_OR(stream->capture, cudaErrorIllegalState);
    return stream_submit(stream, &(Work){.type = cudaGraphNodeTypeEventRecord, .event = event});
  }
  if (stream->capture) {
    REQUIRE_OR(!stream->capture->is_invalidated, cudaErrorStreamCaptureInvalidated);
    event->capture_id = stream->capture->id;
    g_ptr_array_set_size(event->frontier, 0);
    g_ptr_array_extend(event->frontier, stream->frontier, nullptr, nullptr);
    return cudaSuccess;
  }
  TRY(begin_operation(stream));
  event_record(event, &stream->timeline, stream->id);
  end_operation(stream);
  return cudaSuccess;
}

static Capture *find_capture(uint64_t id) {
  const GSList *link = captures;
  while (link && ((Capture *)link->data)->id != id)
    link = link->next;
  return link ? link->data : nullptr;
}

static void join_capture(Stream *stream, Capture *capture) {
  stream->capture = capture;
  g_ptr_array_set_size(stream->frontier, 0);
  g_ptr_array_add(capture->streams, stream);
}

cudaError_t stream_wait_for_event(Stream *stream, Event *event, bool is_external) {
  if (is_external && stream->capture)
    return stream_submit(stream, &(Work){.type = cudaGraphNodeTypeWaitEvent, .event = event});
  if (!event->capture_id && stream->capture)
    return event->timestamp ? invalidate_capture(stream->capture, cudaErrorStreamCaptureIsolation)
                            : cudaSuccess;
  if (!event->capture_id) {
    TRY(begin_operation(stream));
    timeline_join(&stream->timeline, &event->timeline);
    end_operation(stream);
    return cudaSuccess;
  }
  Capture *capture = find_capture(event->capture_id);
  REQUIRE(capture);
  if (stream == &legacy_stream)
    return invalidate_capture(capture, cudaErrorStreamCaptureImplicit);
  if (stream->capture && stream->capture != capture)
    return invalidate_capture(stream->capture, cudaErrorStreamCaptureMerge);
  if (!stream->capture)
    join_capture(stream, capture);
  for (unsigned i = 0; i < event->frontier->len; i++)
    if (!g_ptr_array_find(stream->frontier, event->frontier->pdata[i], nullptr))
      g_ptr_array_add(stream->frontier, event->frontier->pdata[i]);
  return cudaSuccess;
}

cudaError_t event_check_recorded_outside_capture(const Event *event) {
  Capture *capture = find_capture(event->capture_id);
  if (capture)
    return invalidate_capture(capture, cudaErrorCapturedEvent);
  REQUIRE(!event->capture_id);
  return cudaSuccess;
}

cudaError_t capture_begin(Stream *stream, enum cudaStreamCaptureMode mode, Graph *graph) {
  static uint64_t capture_count;
  REQUIRE((unsigned)mode <= cudaStreamCaptureModeRelaxed);
  REQUIRE_OR(stream != &legacy_stream, cudaErrorStreamCaptureUnsupported);
  REQUIRE_OR(!stream->capture, cudaErrorIllegalState);
  Capture *capture = g_new(Capture, 1);
  *capture = (Capture){.id = ++capture_count,
                       .graph = graph ? graph : graph_new(HANDLE_GRAPH),
                       .owns_graph = !graph,
                       .origin = stream,
                       .streams = g_ptr_array_new(),
                       .mode = mode,
                       .thread = g_thread_self()};
  captures = g_slist_prepend(captures, capture);
  join_capture(stream, capture);
  return cudaSuccess;
}

// Whether the origin stream depends on the last node of every other stream.
static bool are_streams_joined(const Capture *capture) {
  g_autoptr(GHashTable) reached = g_hash_table_new(nullptr, nullptr);
  g_autoptr(GPtrArray) pending = g_ptr_array_copy(capture->origin->frontier, nullptr, nullptr);
  while (pending->len) {
    Node *node = g_ptr_array_steal_index(pending, pending->len - 1);
    if (g_hash_table_add(reached, node))
      g_ptr_array_extend(pending, node->dependencies, nullptr, nullptr);
  }
  for (unsigned i = 0; i < capture->streams->len; i++) {
    const GPtrArray *frontier = ((Stream *)capture->streams->pdata[i])->frontier;
    for (unsigned k = 0; k < frontier->len; k++)
      if (!g_hash_table_contains(reached, frontier->pdata[k]))
        return false;
  }
  return true;
}

cudaError_t capture_end(Stream *stream, Graph **graph) {
  Capture *capture = stream->capture;
  REQUIRE_OR(capture, cudaErrorIllegalState);
  if (capture->origin != stream)
    return invalidate_capture(capture, cudaErrorStreamCaptureUnmatched);
  cudaError_t error = cudaSuccess;
  if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != g_thread_self())
    error = cudaErrorStreamCaptureWrongThread;
  else if (capture->is_invalidated)
    error = cudaErrorStreamCaptureInvalidated;
  else if (!are_streams_joined(capture))
    error = cudaErrorStreamCaptureUnjoined;
  for (unsigned i = 0; i < capture->streams->len; i++)
    ((Stream *)capture->streams->pdata[i])->capture = nullptr;
  if (graph)
    *graph = error ? nullptr : capture->graph;
  if ((error || !graph) && capture->owns_graph)
    graph_free(capture->graph);
  captures = g_slist_remove(captures, capture);
  g_ptr_array_unref(capture->streams);
  g_free(capture);
  return error;
}
