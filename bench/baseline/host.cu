// What a test is without gpusem: its kernel and a main(), built by nvcc. Built with -include TEST.
// Takes the grid, block and cluster as X,Y,Z and the dynamic shared memory; exits with 0 for a pass.
#include "gpusem/report.cuh"

#include <cstdio>
#include <cstdlib>
#include <cstring>

static dim3 read_shape(const char *text) {
  dim3 shape;
  sscanf(text, "%u,%u,%u", &shape.x, &shape.y, &shape.z);
  return shape;
}

static void require(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "%s\n", cudaGetErrorName(status));
    abort();
  }
}

int main(int, char **argv) {
  constexpr size_t buffer_bytes = 64 * 1024;
  constexpr unsigned poll_limit = 1 << 16;
  void *out = nullptr;
  gpusem_mailbox *mailbox = nullptr;
  require(cudaMalloc(&out, buffer_bytes));
  require(cudaMemset(out, 0, buffer_bytes));
  require(cudaHostAlloc(&mailbox, sizeof *mailbox, cudaHostAllocMapped));
  memset(mailbox, 0, sizeof *mailbox);
  require(cudaMemcpyToSymbol(gpusem_mailbox_address, &mailbox, sizeof mailbox));
  require(cudaMemcpyToSymbol(gpusem_poll_limit, &poll_limit, sizeof poll_limit));

  dim3 cluster = read_shape(argv[3]);
  cudaLaunchAttribute clustering = {cudaLaunchAttributeClusterDimension};
  clustering.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  cudaLaunchConfig_t config = {
      read_shape(argv[1]), read_shape(argv[2]), strtoul(argv[4], nullptr, 10), nullptr,
      &clustering,         cluster.x != 0};
  const void *kernel = (const void *)test;
  require(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               (int)config.dynamicSmemBytes));
  require(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  void *arguments[] = {&out};
  bool ran = cudaLaunchKernelExC(&config, kernel, arguments) == cudaSuccess &&
             cudaDeviceSynchronize() == cudaSuccess;
  return ran && !mailbox->reported ? 0 : 1;
}
