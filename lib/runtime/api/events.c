// Creating and destroying streams and events, and the other calls that no default stream affects.
#include "runtime/queue.h"
#include "runtime/stream.h"

constexpr int LEAST_PRIORITY = 0;
constexpr int GREATEST_PRIORITY = -5;

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  if (least)
    *least = LEAST_PRIORITY;
  if (greatest)
    *greatest = GREATEST_PRIORITY;
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  ENTER();
  REQUIRE(stream && flags <= cudaStreamNonBlocking);
  *stream = stream_new(flags, CLAMP(priority, GREATEST_PRIORITY, LEAST_PRIORITY));
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, LEAST_PRIORITY);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  ENTER();
  REQUIRE_HANDLE(stream, HANDLE_STREAM);
  stream_free(stream);
  return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(enum cudaStreamCaptureMode *mode) {
  REQUIRE(mode && (unsigned)*mode <= cudaStreamCaptureModeRelaxed);
  enum cudaStreamCaptureMode previous = thread_capture_mode;
  thread_capture_mode = *mode;
  *mode = previous;
  return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  ENTER();
  REQUIRE(event && (flags <= (cudaEventBlockingSync | cudaEventDisableTiming) ||
                    (flags & ~(unsigned)cudaEventBlockingSync) ==
                        (cudaEventInterprocess | cudaEventDisableTiming)));
  *event = g_new(Event, 1);
  **event = (Event){.flags = flags, .frontier = g_ptr_array_new()};
  handle_add(*event, HANDLE_EVENT);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  ENTER();
  REQUIRE_HANDLE(event, HANDLE_EVENT);
  handle_remove(event);
  timeline_clear(&event->timeline);
  g_clear_pointer(&event->timestamp, g_rc_box_release);
  g_ptr_array_unref(event->frontier);
  g_free(event);
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  ENTER();
  REQUIRE_HANDLE(event, HANDLE_EVENT);
  TRY(event_check_recorded_outside_capture(event));
  return queue_wait(&event->timeline);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return cudaEventSynchronize(event);
}

// The time is that which the model took. On a GPU the call does not wait, so it orders nothing.
cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  ENTER();
  REQUIRE(milliseconds);
  REQUIRE_HANDLE(start, HANDLE_EVENT);
  REQUIRE_HANDLE(end, HANDLE_EVENT);
  REQUIRE_OR(start->timestamp && end->timestamp &&
                 !((start->flags | end->flags) & cudaEventDisableTiming),
             cudaErrorInvalidResourceHandle);
  TRY(event_check_recorded_outside_capture(start));
  TRY(event_check_recorded_outside_capture(end));
  queue_run(&start->timeline);
  queue_run(&end->timeline);
  TRY(context.sticky_error);
  *milliseconds = (float)(*end->timestamp - *start->timestamp) / 1000;
  return cudaSuccess;
}
