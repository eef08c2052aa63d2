#include "runtime/api/last_error.h"

#include "base/demangle.h"
#include "runtime/findings.h"

static Finding *unread_rejection;

void record_rejected_launch(const void *handle, cudaError_t error) {
  context_lock();
  const Kernel *kernel = context_is_active() ? kernel_find(handle) : nullptr;
  if (kernel && !unread_rejection && !context.sticky_error) {
    g_autofree char *name = demangle_for_message(kernel->name);
    unread_rejection = api_finding_new(
        OUTCOME_FAILURE, cudaGetErrorName(error),
        "a launch of %s was rejected with %s and did not run, and the program never called "
        "cudaGetLastError after it",
        name, cudaGetErrorName(error));
  }
  context_unlock();
}

cudaError_t cudaPeekAtLastError(void) {
  if (last_error != cudaSuccess) {
    context_lock();
    g_clear_pointer(&unread_rejection, finding_free);
    context_unlock();
  }
  return last_error;
}

cudaError_t cudaGetLastError(void) {
  cudaError_t error = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return error;
}

// The program may have checked the status that any other call returned, so that gets only a note.
[[gnu::destructor]] static void report_unread_errors(void) {
  context_lock();
  if (context_is_active() && unread_rejection)
    api_finding_report(g_steal_pointer(&unread_rejection));
  else if (context_is_active() && last_error != cudaSuccess && !context.sticky_error)
    supervisor_notify("note", json_pack("{s:o}", "message",
                                        json_sprintf("a CUDA call of the program returned %s",
                                                     cudaGetErrorName(last_error))));
  context_unlock();
}
