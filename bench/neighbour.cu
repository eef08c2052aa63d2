// Another user of the GPU: keeps every multiprocessor busy with short kernels for SECONDS.
#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void churn(float *out) {
  float value = threadIdx.x;
  for (int i = 0; i < 1 << 20; i++)
    value = value * 0.999f + 1;
  *out = value;
}

int main(int argc, char **argv) {
  auto end = std::chrono::steady_clock::now() + std::chrono::seconds(argc > 1 ? atoi(argv[1]) : 60);
  float *out = nullptr;
  cudaMalloc(&out, sizeof *out);
  while (std::chrono::steady_clock::now() < end) {
    churn<<<1024, 1024>>>(out);
    if (cudaDeviceSynchronize() != cudaSuccess)
      return 1;
  }
}
