// Launches of kernels, host functions and graphs.
#include "runtime/api/last_error.h"
#include "runtime/api/registration.h"
#include "runtime/stream.h"

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *function,
                                void **arguments) {
  REQUIRE(config);
  ENTER_STREAM(config->stream);
  g_auto(Work) work = {};
  TRY(work_prepare_launch(&work, function, config, arguments, nullptr));
  return stream_submit(stream, &work);
}

cudaError_t cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream) {
  return cudaLaunchKernelExC(&(cudaLaunchConfig_t){grid, block, shared_bytes, stream, nullptr, 0},
                             function, arguments);
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared_bytes, cudaStream_t stream) {
  cudaError_t error = cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
  if (error != cudaSuccess)
    record_rejected_launch(kernel, error);
  return error;
}

cudaError_t cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block,
                                        void **arguments, size_t shared_bytes,
                                        cudaStream_t stream) {
  cudaLaunchAttribute attribute = {.id = cudaLaunchAttributeCooperative, .val.cooperative = true};
  return cudaLaunchKernelExC(
      &(cudaLaunchConfig_t){grid, block, shared_bytes, stream, &attribute, 1}, function, arguments);
}

cudaError_t cudaLaunchHostFunc(cudaStream_t handle, cudaHostFn_t function, void *data) {
  ENTER_STREAM(handle);
  REQUIRE(function);
  return stream_submit(
      stream, &(Work){.type = cudaGraphNodeTypeHost, .host = {.function = function, .data = data}});
}

cudaError_t cudaStreamAddCallback(cudaStream_t handle, cudaStreamCallback_t callback, void *data,
                                  unsigned flags) {
  ENTER_STREAM(handle);
  REQUIRE(callback && !flags);
  REQUIRE_OR(!stream->capture, cudaErrorStreamCaptureUnsupported);
  return stream_submit(stream,
                       &(Work){.type = cudaGraphNodeTypeHost,
                               .host = {.callback = callback, .stream = handle, .data = data}});
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t handle) {
  ENTER_STREAM(handle);
  REQUIRE(handle_is_valid(graph, HANDLE_EXECUTABLE_GRAPH));
  return stream_launch_graph(stream, (Graph *)graph);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t graph, cudaStream_t handle) {
  ENTER_STREAM(handle);
  REQUIRE(handle_is_valid(graph, HANDLE_EXECUTABLE_GRAPH));
  return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *parameters) {
  REQUIRE(parameters);
  cudaError_t error = cudaGraphInstantiate(executable, graph, parameters->flags);
  parameters->errNode_out = nullptr;
  parameters->result_out = error ? cudaGraphInstantiateError : cudaGraphInstantiateSuccess;
  return error;
}
