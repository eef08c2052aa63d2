// Usage: scenarios NAME [fixed]. Each scenario has one mistake, which "fixed" corrects.
#include <cuda.h>
#include <cuda_runtime.h>

#include <cassert>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int COUNT = 64;
constexpr size_t BYTES = COUNT * sizeof(int);

__managed__ int managed_total = 5;
__device__ int reset_counter = 7;

template <typename T> __global__ void fill(T *data, T value) {
  data[threadIdx.x] = value; // fill's store
}

__global__ void add(int *sum, const int *addend) {
  int value = addend[threadIdx.x]; // add's first load
  sum[threadIdx.x] += value;       // add's second load
}

__global__ void count(int *counter) {
  atomicAdd(counter, 1);
}

__global__ void reverse(int *data, bool has_barrier) {
  __shared__ int values[COUNT];
  values[threadIdx.x] = threadIdx.x;
  if (has_barrier)
    __syncthreads();
  data[threadIdx.x] = values[COUNT - 1 - threadIdx.x]; // reverse's load
}

__global__ void produce(int *data) {
  cudaTriggerProgrammaticLaunchCompletion();
  *data = 1;
}

__global__ void consume(int *data, bool waits) {
  if (waits)
    cudaGridDependencySynchronize();
  data[1] = data[0];
}

__global__ void require(bool condition) {
  assert(condition);
}

__global__ void accumulate(int *total) {
  *total += managed_total + reset_counter++;
}

__global__ void iterate(int *result, unsigned state) {
  while (state != 1)
    state = state * 5 + 2;
  *result = state;
}

__global__ void fill_and_count(int *data, int *counter) {
  data[threadIdx.x] = 1;
  __threadfence();
  atomicAdd(counter, 1);
}

__global__ void release_flag(volatile int *flag) {
  __threadfence_system();
  *flag = 1;
}

__global__ void allocate(size_t size) {
  assert(malloc(size));
}

static bool is_fixed;
static int *a, *b, *pinned, host[COUNT];
static cudaStream_t first, second;
static cudaEvent_t event;

// If the scenario is fixed, orders the second stream after the first.
static void order_streams() {
  cudaEventRecord(event, first);
  if (is_fixed)
    cudaStreamWaitEvent(second, event);
}

static void shared_race() {
  fill<<<1, COUNT>>>(a, 0);
  reverse<<<1, COUNT>>>(a, is_fixed);
  reverse<<<1, COUNT>>>(a, is_fixed);
  cudaError_t error = cudaMemcpy(host, a, BYTES, cudaMemcpyDeviceToHost);
  printf("continued with error %d\n", error);
}

static void kernel_race() {
  fill<<<1, COUNT, 0, first>>>(a, 1);
  order_streams();
  fill<<<1, COUNT, 0, second>>>(a, 2);
}

// The host waits for the wrong stream, so the two launches do not run together.
static void late_kernel_race() {
  fill<<<1, COUNT, 0, first>>>(a, 1);
  cudaMemsetAsync(b, 0, BYTES, second);
  cudaStreamSynchronize(is_fixed ? first : second);
  fill<<<1, COUNT, 0, second>>>(a, 2);
}

static void copy_race() {
  cudaMemcpyAsync(a, pinned, BYTES, cudaMemcpyHostToDevice, first);
  order_streams();
  fill<<<1, COUNT, 0, second>>>(a, 2);
}

// The two halves differ by one element.
static void overlap_race() {
  fill<<<1, COUNT / 2 + !is_fixed, 0, first>>>(a, 1);
  cudaMemsetAsync(a + COUNT / 2, 0, BYTES / 2, second);
}

// Only a blocking stream synchronizes with the default stream.
static void default_stream_race() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, is_fixed ? cudaStreamDefault : cudaStreamNonBlocking);
  cudaMemset(a, 0, BYTES);
  fill<<<1, COUNT, 0, stream>>>(a, 1);
}

static void atomic_race() {
  cudaMemset(a, 0, BYTES);
  count<<<1, 1, 0, first>>>(a);
  cudaMemsetAsync(b, 0, BYTES, second);
  cudaStreamSynchronize(second);
  if (is_fixed)
    count<<<1, 1, 0, second>>>(a);
  else
    fill<<<1, 1, 0, second>>>(a, 0);
}

// Nothing reads the counter, so it orders nothing.
static void counted_race() {
  cudaMemset(b, 0, BYTES);
  fill_and_count<<<1, COUNT, 0, first>>>(a, b);
  cudaMemsetAsync(b + 1, 0, 4, first);
  order_streams();
  fill_and_count<<<1, COUNT, 0, second>>>(a, b);
}

// The two ranges lie in several chunks, and share only the last byte of one.
static void distant_race() {
  char *bytes;
  cudaMalloc(&bytes, 1 << 16);
  cudaMemsetAsync(bytes + 100, 0, 20000 + !is_fixed, first);
  cudaMemsetAsync(bytes + 20100, 0, 30000, second);
}

static void unmeasured_race() {
  cudaEvent_t start;
  cudaEventCreate(&start);
  cudaEventRecord(start, first);
  fill<<<1, COUNT, 0, first>>>(a, 1);
  cudaEventRecord(event, first);
  if (is_fixed)
    cudaEventSynchronize(event);
  float milliseconds;
  cudaEventElapsedTime(&milliseconds, start, event);
  cudaMemsetAsync(a, 0, BYTES, second);
}

// Launches of one executable graph are ordered, and those of two are not.
static void executables_race() {
  cudaGraph_t graph;
  cudaGraphExec_t executables[2];
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(a, 0, BYTES, first);
  cudaStreamEndCapture(first, &graph);
  for (auto &executable : executables)
    cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executables[0], first);
  cudaGraphLaunch(executables[!is_fixed], second);
}

static void graph_race() {
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaGraphNode_t clear, copy;
  cudaMemsetParams parameters = {a, 0, 1, 4, COUNT, 1};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddMemsetNode(&clear, graph, nullptr, 0, &parameters);
  cudaGraphAddMemcpyNode1D(&copy, graph, &clear, is_fixed, b, a, BYTES, cudaMemcpyDefault);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, first);
}

static void dependent_race() {
  cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {1, 1, 0, first, &early, 1};
  cudaMemsetAsync(a, 0, BYTES, first);
  produce<<<1, 1, 0, first>>>(a);
  cudaStreamSynchronize(second);
  cudaLaunchKernelEx(&config, consume, a, is_fixed);
}

static void early_host_read() {
  fill<<<1, COUNT, 0, first>>>(a, 9);
  cudaMemcpyAsync(pinned, a, BYTES, cudaMemcpyDeviceToHost, first);
  cudaStreamSynchronize(is_fixed ? first : second);
  printf("host read %d\n", pinned[3]);
}

static void read_after_host_function() {
  fill<<<1, COUNT, 0, first>>>(a, 9);
  cudaMemcpyAsync(pinned, a, BYTES, cudaMemcpyDeviceToHost, first);
  cudaLaunchHostFunc(first, [](void *) {}, nullptr);
  fill<<<1, COUNT, 0, second>>>(b, 9);
  cudaStreamSynchronize(is_fixed ? first : second);
  printf("host read %d\n", pinned[3]);
}

// The host is idle, so another thread runs the function.
static void read_in_host_function() {
  static sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  fill<<<1, COUNT, 0, first>>>(a, 9);
  cudaMemcpyAsync(pinned, a, BYTES, cudaMemcpyDeviceToHost, first);
  order_streams();
  auto read = [](void *) {
    printf("host read %d\n", pinned[3]);
    sem_post(&semaphore);
  };
  cudaLaunchHostFunc(second, read, nullptr);
  sem_wait(&semaphore);
}

static void read_before_flag() {
  int *flag;
  cudaMallocHost(&flag, sizeof(int));
  *flag = 0;
  cudaMemset(a, 0, BYTES);
  cudaMemcpyAsync(pinned, a, BYTES, cudaMemcpyDeviceToHost, first);
  release_flag<<<1, 1, 0, first>>>(flag);
  while (is_fixed && !__atomic_load_n(flag, __ATOMIC_ACQUIRE))
    usleep(1000);
  printf("host read %d\n", pinned[3]);
}

static void early_host_write() {
  cudaMemcpyAsync(a, pinned, BYTES, cudaMemcpyHostToDevice, first);
  printf("host read %d\n", pinned[3]); // which is allowed
  if (is_fixed)
    cudaStreamSynchronize(first);
  pinned[5] = 1;
}

static void kernel_after_free() {
  cudaFree(is_fixed ? b : a);
  fill<<<1, COUNT>>>(a, 1);
}

static void copy_after_free() {
  cudaFree(is_fixed ? b : a);
  cudaMemcpy(a, host, BYTES, cudaMemcpyHostToDevice);
}

static void early_free() {
  int *ordered;
  cudaMallocAsync(&ordered, BYTES, first);
  fill<<<1, COUNT, 0, first>>>(ordered, 1);
  order_streams();
  cudaFreeAsync(ordered, second);
}

// The state of `a` goes through a copy to `b`.
static void uninitialized_input() {
  cudaMemset(a, 0, is_fixed ? BYTES : BYTES - sizeof(int));
  cudaMemcpy(b, a, BYTES, cudaMemcpyDeviceToDevice);
  add<<<1, COUNT>>>(pinned, b);
}

static void uninitialized_sum() {
  fill<<<1, COUNT>>>(is_fixed ? a : b, 1);
  add<<<1, COUNT>>>(a, pinned);
}

static void uninitialized_result() {
  fill<<<1, 1>>>(is_fixed ? a : b, 1);
  cudaMemcpy(host, a, BYTES, cudaMemcpyDeviceToHost);
}

static void failed_assertion() {
  require<<<1, 1>>>(is_fixed);
  printf("%s", cudaGetErrorName(cudaDeviceSynchronize()));
  printf(", then %s", cudaGetErrorName(cudaMalloc(&a, 4)));
  cudaDeviceReset();
  printf(", then %s\n", cudaGetErrorName(cudaMalloc(&a, 4)));
}

static void rejected_launch() {
  fill<<<1, 2048>>>(a, 1);
  cudaDeviceSynchronize();
  if (is_fixed)
    cudaGetLastError();
}

static void small_heap() {
  fill<<<1, 1>>>(a, 1); // loads the module
  if (is_fixed)
    cudaDeviceSetLimit(cudaLimitMallocHeapSize, 80 << 20);
  allocate<<<1, 1>>>(65 << 20);
}

// The rest have no mistake.

static void managed_memory() {
  int *total;
  cudaMallocManaged(&total, sizeof(int));
  *total = 100;
  managed_total *= 2;
  accumulate<<<1, 1>>>(total);
  accumulate<<<1, 1>>>(&managed_total);
  cudaDeviceSynchronize();
  printf("totals %d %d\n", *total, managed_total);
}

static void CUDART_CB post(void *semaphore) {
  sem_post((sem_t *)semaphore);
}

// The host waits with no CUDA call.
static void callback() {
  sem_t semaphore;
  sem_init(&semaphore, 0, 0);
  fill<<<1, COUNT, 0, first>>>(a, 6);
  cudaMemcpyAsync(pinned, a, BYTES, cudaMemcpyDeviceToHost, first);
  cudaLaunchHostFunc(first, post, &semaphore);
  sem_wait(&semaphore);
  printf("host read %d\n", pinned[3]);
}

static void own_fault_handler() {
  signal(SIGSEGV, [](int) { _exit(42); });
  cudaMemcpyAsync(a, pinned, BYTES, cudaMemcpyHostToDevice, first);
  *(volatile int *)a = 1;
}

static void forked_child() {
  fill<<<1, COUNT>>>(a, 1);
  if (fork() == 0) {
    printf("child: %s\n", cudaGetErrorName(cudaMalloc(&b, 4)));
    exit(0);
  }
  wait(nullptr);
}

static void abrupt_exit() {
  fill<<<1, COUNT>>>(a, 1);
  _exit(0);
}

static void long_launch() {
  iterate<<<1, 1>>>(a, 2);
}

static void many_allocations() {
  for (int i = 0; i < 3000; i++)
    if (cudaMallocHost(&pinned, BYTES) || (*pinned = i, cudaFreeHost(pinned)))
      exit(1);
}

static void device_name() {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  printf("%s with %d SMs\n", properties.name, properties.multiProcessorCount);
}

static void texture() {
  cudaArray_t array;
  cudaChannelFormatDesc format = {};
  cudaMallocArray(&array, &format, 4);
  puts("continued");
}

static void driver_array() {
  void *function;
  cudaGetDriverEntryPointByVersion("cuArrayCreate", &function, 12000, cudaEnableDefault);
  ((decltype(&cuArrayCreate))function)(nullptr, nullptr);
  puts("continued");
}

#define SCENARIO(name) {#name, name}

int main(int argc, char **argv) {
  const struct {
    const char *name;
    void (*run)();
  } scenarios[] = {SCENARIO(shared_race),
                   SCENARIO(kernel_race),
                   SCENARIO(late_kernel_race),
                   SCENARIO(copy_race),
                   SCENARIO(overlap_race),
                   SCENARIO(default_stream_race),
                   SCENARIO(atomic_race),
                   SCENARIO(graph_race),
                   SCENARIO(dependent_race),
                   SCENARIO(early_host_read),
                   SCENARIO(early_host_write),
                   SCENARIO(kernel_after_free),
                   SCENARIO(copy_after_free),
                   SCENARIO(early_free),
                   SCENARIO(uninitialized_input),
                   SCENARIO(uninitialized_sum),
                   SCENARIO(uninitialized_result),
                   SCENARIO(failed_assertion),
                   SCENARIO(managed_memory),
                   SCENARIO(callback),
                   SCENARIO(own_fault_handler),
                   SCENARIO(forked_child),
                   SCENARIO(abrupt_exit),
                   SCENARIO(many_allocations),
                   SCENARIO(device_name),
                   SCENARIO(texture),
                   SCENARIO(driver_array),
                   SCENARIO(long_launch),
                   SCENARIO(counted_race),
                   SCENARIO(distant_race),
                   SCENARIO(unmeasured_race),
                   SCENARIO(executables_race),
                   SCENARIO(read_after_host_function),
                   SCENARIO(read_in_host_function),
                   SCENARIO(read_before_flag),
                   SCENARIO(rejected_launch),
                   SCENARIO(small_heap)};
  is_fixed = argc > 2;
  cudaMalloc(&a, BYTES);
  cudaMalloc(&b, BYTES);
  cudaMallocHost(&pinned, BYTES);
  memset(pinned, 0, BYTES);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&event);
  for (auto &scenario : scenarios)
    if (argc > 1 && strcmp(argv[1], scenario.name) == 0) {
      scenario.run();
      return 0;
    }
  return 3;
}
