// The least that a process must do to use a GPU. With an argument, it keeps its context until its
// standard input ends.
#include <cstdio>
#include <cuda.h>

int main(int argc, char **) {
  CUcontext context;
  if (cuInit(0) != CUDA_SUCCESS || cuDevicePrimaryCtxRetain(&context, 0) != CUDA_SUCCESS)
    return 1;
  while (argc > 1 && getchar() != EOF)
    continue;
}
