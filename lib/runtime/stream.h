// Streams, events and stream capture.
#pragma once

#include "runtime/graph.h"

typedef struct CUstream_st Stream;
typedef struct CUevent_st Event;

// A capture sequence, from cudaStreamBeginCapture to cudaStreamEndCapture.
typedef struct {
  uint64_t id;
  Graph *graph;
  bool owns_graph;
  Stream *origin;
  GPtrArray *streams; // all that take part
  enum cudaStreamCaptureMode mode;
  GThread *thread;
  bool is_invalidated;
} Capture;

struct CUstream_st {
  uint64_t id; // 0 for the legacy default stream
  unsigned flags;
  int priority;
  cudaStreamAttrValue access_policy, synchronization_policy; // kept only to be read back
  Timeline timeline;
  Capture *capture;
  GPtrArray *frontier;               // of Node: what the next captured node depends on
  cudaGraphEdgeData *frontier_edges; // what cudaStreamGetCaptureInfo last returned
};

struct CUevent_st {
  unsigned flags;
  Timeline timeline;
  Timestamp *timestamp; // nullptr until it is recorded outside a capture
  uint64_t capture_id;  // 0 unless it was last recorded in a capture
  GPtrArray *frontier;
};

// The files of api/ordered are compiled twice: with this macro, the CUDA headers rename each entry
// point to the variant whose default stream is the thread's own.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define DEFAULT_STREAM cudaStreamPerThread
#else
#define DEFAULT_STREAM cudaStreamLegacy
#endif

// Starts an entry point that takes the stream `handle`, and declares `stream`.
#define ENTER_STREAM(handle)                                                                       \
  ENTER();                                                                                         \
  Stream *stream;                                                                                  \
  TRY(stream_resolve((handle) ? (handle) : DEFAULT_STREAM, &stream))

Stream *stream_new(unsigned flags, int priority);
void stream_free(Stream *stream);
cudaError_t stream_resolve(cudaStream_t handle, Stream **stream);

// Queues `work`, or adds it to the graph that the stream is capturing.
cudaError_t stream_submit(Stream *stream, const Work *work);

// The same for a copy or a memset, which blocks the host where CUDA documents that it does.
cudaError_t stream_submit_transfer(Stream *stream, const char *function, TransferWork transfer,
                                   bool is_asynchronous);
cudaError_t stream_launch_graph(Stream *stream, Graph *graph);
cudaError_t stream_synchronize(Stream *stream);
cudaError_t stream_record_event(Stream *stream, Event *event, bool is_external);
cudaError_t stream_wait_for_event(Stream *stream, Event *event, bool is_external);

// Records `event` after `timeline`, outside any capture.
void event_record(Event *event, Timeline *timeline, uint64_t stream_id);

// Fails if the event was last recorded in a capture, so that the host can't wait for it.
cudaError_t event_check_recorded_outside_capture(const Event *event);

// Captures into `graph`, or into a new one for nullptr.
cudaError_t capture_begin(Stream *stream, enum cudaStreamCaptureMode mode, Graph *graph);
cudaError_t capture_end(Stream *stream, Graph **graph);

// cudaErrorStreamCaptureImplicit if `stream` is the legacy stream and a blocking one is capturing.
cudaError_t capture_check_legacy_use(const Stream *stream, bool invalidates);

// Fails, and invalidates the captures, that forbid a call such as cudaMalloc from this thread.
// With `is_always_illegal`, the capture modes make no difference.
cudaError_t capture_check_unsafe_call(bool is_always_illegal);

extern thread_local enum cudaStreamCaptureMode thread_capture_mode;
