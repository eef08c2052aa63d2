// The CPU model: executes PTX under the rules of the PTX ISA, over several schedules, and reports
// what breaks them. This is the library's only public header.
//
// The library has no global state. A device may be used by one host thread at a time.
#pragma once

#include "launch/limits.h"
#include "launch/plan.h"
#include "launch/result.h"
#include "launch/suppressions.h"
#include "ptx/module.h"

#include <stdio.h>

// An exhaustive search may take so many steps in all, unless the options give `max_steps`.
constexpr uint64_t MODEL_EXHAUSTIVE_STEPS = 200'000'000;

// A request past these limits is rejected.
constexpr uint64_t MODEL_MAX_THREADS = 1 << 30; // of the pending launches together
constexpr uint64_t MODEL_MAX_CTAS = 1 << 22;    // of the pending launches together
constexpr unsigned MODEL_MAX_PENDING_LAUNCHES = 64;
constexpr uint64_t MODEL_MAX_FRAME_BYTES = 1
                                           << 30; // registers and local memory of resident threads
constexpr uint64_t MODEL_MAX_ALLOCATION_BYTES = UINT64_C(2) << 30;
constexpr uint64_t MODEL_MAX_DEVICE_BYTES = UINT64_C(16) << 30; // live allocations together

constexpr uint64_t MODEL_DEFAULT_HEAP_BYTES = 8 << 20; // as the driver has it

// The steps that a schedule may take with no cluster ending. One warp may take a quarter of them.
constexpr uint64_t MODEL_DEFAULT_STEPS = 400'000'000;

typedef struct ModelObserver ModelObserver; // state/observer.h

typedef struct {
  uint64_t schedule_count;                     // finished so far
  uint64_t ended_cluster_count, cluster_count; // of the schedule in progress
} ModelProgress;

// An access to global or constant memory, or adjacent ones by the lanes of a warp.
typedef struct {
  uint64_t address; // a ModelAddress
  uint64_t size;
  uint64_t launch_number;
  const PtxInstruction *instruction;
  unsigned lane_bytes; // of each of the adjacent accesses; 0 if there is only one
  bool reads, writes;
  bool is_strong; // at gpu or sys scope
  bool is_blind;  // an atomic whose result nothing reads
} ModelAccess;

// All zero is the default search.
typedef struct {
  unsigned extra_schedules; // random ones, run after the default ones whatever they cost
  uint64_t seed;            // of the random schedules
  const char *replay;       // the name of the only schedule to run, as a report gives it
  FILE *trace;              // receives every step of the reported schedule
  uint64_t max_steps;       // of one whole schedule; 0 selects MODEL_DEFAULT_STEPS
  unsigned worker_count;    // host threads; 0 is one for each core. It never changes the result.
  bool exhaustive;          // a launch that has no error must be proved, or else times out
  bool disables_reduction;  // an exhaustive search delays every operation in turn; for tests
  bool disables_sampling;   // only `plain` runs before the exhaustive search
  bool strict_proxies;      // the async proxy needs a fence after completed loads and cp.async too
  bool strict_tcgen05;      // no hardware assumption applies to tcgen05
  bool lowest_leader;       // elect.sync always picks the lowest lane, as an H100 does
  bool pins_accepted_leaders; // private: the same where elect.lowest-lane-leads is no error
  bool parity_low_bit;  // an mbarrier wait ignores the other bits of its parity, as ptxas does
  bool ignore_ordering; // races, and missing fences and waits, are not reported
  // Called often during a long search, by the thread that started the search.
  void (*report_progress)(void *data, const ModelProgress *progress);
  void *progress_data;
  const ModelObserver *observer;
  // Called before each access of every schedule, by any of the search's threads.
  void (*observe_access)(void *data, const ModelAccess *access);
  void *access_data;
  // Called at the end of each execution of an exhaustive search, while memory holds its results.
  void (*observe_final_state)(void *data);
  void *final_state_data;
  bool discards_on_finding; // a race or undefined behaviour leaves memory as it was
  FindingPolicy policy;
} ModelOptions;

// ---- Reports. They own their strings, and outlive the device.

typedef struct {
  Outcome outcome;
  const char *cause;      // of the first error
  GPtrArray *findings;    // of Finding: errors first. A pass may have others.
  unsigned error_count;   // as finding_is_error has it
  bool has_more_findings; // than the report keeps
  GHashTable *identities; // private: the set of results of finding_get_identity, or nullptr
  GString *output;        // device printf
  GString *messages;      // device asserts
  char *schedule;         // the name of the reported schedule
  char *summary;          // what was explored, or how to replay the finding
  unsigned schedule_count, skipped_schedule_count;
  uint64_t step_count;      // of all schedules
  bool is_proved;           // no execution has an error
  uint64_t execution_count; // of the exhaustive search, up to equivalence
} ModelReport;

void model_report_free(ModelReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelReport, model_report_free)

// Whether `rule` is the id of a hardware assumption.
bool model_has_assumption(const char *rule);

// Whether `rule` is the id of a warning about a known defect.
bool model_has_warning(const char *rule);

// ---- A device: memory and modules that outlive launches.

typedef struct ModelDevice ModelDevice;
typedef struct ModelModule ModelModule;

// A generic address. It is stable, page-aligned for an allocation, never reused, and outside
// the ranges in which Linux places a process's heap, stacks and mappings. The first 80,000 or so
// allocations of a device lie below those ranges.
typedef uint64_t ModelAddress;

ModelDevice *model_device_new(const TargetLimits *limits);
void model_device_free(ModelDevice *device);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelDevice, model_device_free)

// Each of these three returns 0 on an error. `name` stands for the memory in messages.
// Allocates zeroed global memory.
ModelAddress model_device_allocate(ModelDevice *device, const char *name, size_t size,
                                   GError **error);
// Makes the caller's `bytes` global memory, with no copy, until they are released.
ModelAddress model_device_map(ModelDevice *device, const char *name, void *bytes, size_t size,
                              GError **error);
// Gives the allocation that starts at `address` a second address.
ModelAddress model_device_alias(ModelDevice *device, ModelAddress address, GError **error);

// Frees the allocation that starts at `address`, and its aliases. A later access is a finding.
bool model_device_release(ModelDevice *device, ModelAddress address, GError **error);

// These take effect at once, so before every pending launch. The range must lie in one allocation.
bool model_device_read(const ModelDevice *device, ModelAddress address, void *bytes, size_t size,
                       GError **error);
bool model_device_write(ModelDevice *device, ModelAddress address, const void *bytes, size_t size,
                        GError **error);
bool model_device_fill(ModelDevice *device, ModelAddress address, uint8_t value, size_t size,
                       GError **error);

// Returns whether a live allocation holds `address`, and if so its `start` and `size`.
bool model_device_find_allocation(const ModelDevice *device, ModelAddress address,
                                  ModelAddress *start, size_t *size);

// Sets the capacity of device malloc, up to half of MODEL_MAX_ALLOCATION_BYTES.
bool model_device_set_heap_size(ModelDevice *device, uint64_t size, GError **error);

// Allocates and initializes the variables of `ptx`, which must outlive the device. The device owns
// the result, which is nullptr on an error.
const ModelModule *model_device_load_module(ModelDevice *device, const PtxModule *ptx,
                                            GError **error);

// The result's `kernel_parameters` give the layout of ModelLaunch.parameters.
const PtxFunction *model_module_find_kernel(const ModelModule *module, const char *name,
                                            GError **error);

// Finds a global or a const variable.
bool model_module_find_symbol(const ModelModule *module, const char *name, ModelAddress *address,
                              size_t *size);

// What cuTensorMapEncodeTiled does for a tensor at `address`.
void model_encode_tensor_map(const TensorMap *map, ModelAddress address,
                             uint8_t bytes[TENSOR_MAP_BYTES]);

typedef struct {
  const ModelModule *module;
  const PtxFunction *kernel;
  Dim3 grid, block;
  Dim3 cluster; // all 0 leaves it to the kernel's attribute
  uint32_t dynamic_shared_bytes;
  uint32_t register_count; // of each thread, as assembled; 0 if unknown
  const void *parameters;  // `kernel->kernel_parameter_bytes` bytes, which are copied
  uint64_t stream;         // any number; launches in different streams are unordered
  bool may_start_early;    // a programmatic dependent of the previous launch in `stream`
  bool cooperative;        // it may use a grid barrier
} ModelLaunch;

// Adds a pending launch. On an error, `cuda_error` is the name of the driver's error if the driver
// would reject the launch too, and nullptr if the launch is past a limit of the model.
bool model_device_launch(ModelDevice *device, const ModelLaunch *launch, const char **cuda_error,
                         GError **error);

// Orders the later launches of `stream` after the pending launches of `other_stream`.
void model_device_join_stream(ModelDevice *device, uint64_t stream, uint64_t other_stream);

// Explores the pending launches together, and leaves in memory what the reported schedule wrote.
// Returns nullptr only if `options` are invalid.
ModelReport *model_device_synchronize(ModelDevice *device, const ModelOptions *options,
                                      GError **error);

// ---- A launch plan on a device of its own.

// Fills in `result`, and leaves in the plan's buffers what the reported schedule wrote. Returns
// false only if the plan can't be evaluated. `name` stands for the PTX text in messages.
bool model_run(const char *name, const char *ptx, size_t length, LaunchPlan *plan,
               const TargetLimits *limits, const ModelOptions *options, LaunchResult *result,
               GError **error);

// The same for a parsed module, but the plan's buffers stay as they are. Several threads may
// explore one plan at a time.
bool model_explore(const PtxModule *module, const LaunchPlan *plan, const TargetLimits *limits,
                   const ModelOptions *options, LaunchResult *result, GError **error);

// Explores every execution, and returns the distinct final states in ascending order. Each is a GBytes
// of all the plan's buffers in turn. They are all there if `result->search.is_exhaustive` is set.
GPtrArray *model_enumerate_outcomes(const PtxModule *module, const LaunchPlan *plan,
                                    const TargetLimits *limits, const ModelOptions *options,
                                    LaunchResult *result, GError **error);
