// What outlives a schedule: allocations, modules and pending launches. A search only reads these,
// apart from the bytes of the allocations, so host threads share them.
#pragma once

#include "model/model.h"

#include <stdatomic.h>

// Each allocation lies in the middle of a window of generic addresses. So an access that is far out
// of bounds still misses every other allocation, and a message can name the nearest one.
constexpr uint64_t WINDOW_BYTES = UINT64_C(1)
                                  << 36; // of the first allocations; later ones get less
constexpr uint64_t WINDOW_GRANULE_BYTES = UINT64_C(1) << 28; // a window is a whole number of these
// The bits of a generic local or shared address from 32 up name its owner, modulo this number, so that
// a pointer that has left its thread or its cluster is invalid.
constexpr uint64_t OWNER_TAG_COUNT = 1 << 12;
constexpr uint64_t LOCAL_WINDOW = UINT64_C(0x100000000000);
constexpr uint64_t SHARED_WINDOW = UINT64_C(0x200000000000);
constexpr uint64_t FIRST_ALLOCATION_WINDOW = UINT64_C(0x300000000000);

// A shared address has the CTA's rank from bit 24 up, and the first KiB is reserved, as on an H100.
enum { SHARED_RANK_SHIFT = 24, SHARED_FIRST_OFFSET = 1024 };

// The part of that KiB where cooperative groups keep the state of tiles larger than a warp. Only an
// address far from every variable reaches it, so that an index below the first variable does not.
enum { RESERVED_SHARED_ADDRESS = 1 << 23, RESERVED_SHARED_BYTES = 512 };

typedef struct Allocation {
  PtxSpace space; // global, const or param
  char *name;     // for messages
  uint8_t *bytes;
  uint64_t size;
  ModelAddress address;
  unsigned index;                // in the device
  struct Allocation *original;   // if this is a second mapping of its bytes
  struct Allocation *next_alias; // a list that starts at the original
  const GPtrArray *variables;    // of PtxVariable, if it is a segment of a module
  bool owns_bytes, is_released;
  bool is_uninitialized;        // at the start of each schedule
  atomic_bool holds_tensor_map; // a kernel has used or acquired one in it
} Allocation;

// A block of device malloc.
typedef struct {
  uint64_t offset, size;
} HeapBlock;

typedef struct {
  GTree *blocks; // of the live HeapBlocks, each its own key
  uint64_t used_bytes, next_offset;
} Heap;

typedef struct {
  PtxValue value;                                   // reads and writes the whole register
  const PtxInstruction *first_reader, *last_reader; // nullptr if no instruction reads it
  const PtxValue *variable_base; // the variable that it holds an address in, or nullptr
} SlotInfo;

// A defined function, prepared for execution.
typedef struct {
  const PtxFunction *function;
  SlotInfo *slots;
  GArray *uninitialized_slots; // of uint32_t: those that it may read before it writes them
  struct DecodedInstruction *instructions; // execute/decode.h
} Code;

typedef struct AnalysisCache AnalysisCache; // state/analysis.h

struct ModelModule {
  const PtxModule *ptx;
  const Allocation *globals, *constants;
  GHashTable *codes; // PtxFunction -> Code
  AnalysisCache *analyses;
  bool has_tcgen05_commit, has_try_cancel;
  bool uses_other_proxies; // it may access shared memory through the async or the tensormap proxy
};

// Bit i stands for the pending launch with index i.
typedef uint64_t GridMask;
static_assert(MODEL_MAX_PENDING_LAUNCHES <= 64);

// A pending launch, checked against its kernel and the target.
typedef struct {
  const ModelModule *module;
  const PtxFunction *kernel;
  uint64_t launch_number; // on the device, from 1
  Dim3 grid, block, cluster;
  bool explicit_cluster;
  uint32_t max_resident_clusters; // on the whole GPU; UINT32_MAX if the profile does not say
  uint32_t dynamic_shared_bytes, dynamic_shared_offset, shared_end;
  // By shared offset, up to the dynamic part: the end of the variable there, or 0 in a gap.
  uint32_t *variable_ends;
  const Allocation *parameters;
  ModelAddress grid_workspace; // of a cooperative launch, or 0
  GridMask predecessors;       // all that end before it ends
  GridMask visible;            // those of them that end before it starts
  GridMask primary;            // the launch whose launch_dependents lets it start, if any
} GridShape;

struct ModelDevice {
  TargetLimits limits;
  GPtrArray *allocations; // owns them, also after their release
  GPtrArray *windows;     // by granule: an Allocation, or nullptr
  uint64_t allocated_bytes;
  GPtrArray *modules;
  const Allocation *heap_memory; // nullptr until a module that calls malloc or free is loaded
  Heap heap;
  uint64_t heap_capacity;
  uint64_t launch_count;
  GArray *shapes;      // of GridShape: the pending launches
  bool is_stage;       // `shapes` has only one of them; see explore/sequence.h
  GHashTable *streams; // of the streams with pending launches or joins
                       // By pending launch; reused after each search.
  Allocation *parameter_memory[MODEL_MAX_PENDING_LAUNCHES];
  Allocation *grid_workspaces[MODEL_MAX_PENDING_LAUNCHES];
};

// The allocation whose window holds `address`, even if that is out of bounds, or nullptr.
static inline Allocation *device_find_window(const ModelDevice *device, ModelAddress address) {
  uint64_t index = (address - FIRST_ALLOCATION_WINDOW) / WINDOW_GRANULE_BYTES;
  return index < device->windows->len ? device->windows->pdata[index] : nullptr;
}

static inline unsigned dim3_volume(Dim3 size) {
  return size.x * size.y * size.z;
}

static inline Dim3 dim3_divide(Dim3 a, Dim3 b) {
  return (Dim3){a.x / b.x, a.y / b.y, a.z / b.z};
}

// The coordinates of the `index`th element of a box, with x counting fastest.
static inline Dim3 dim3_at(Dim3 size, unsigned index) {
  return (Dim3){index % size.x, index / size.x % size.y, index / size.x / size.y};
}

static inline uint64_t shape_get_shared_window(const GridShape *shape, unsigned cluster_index) {
  enum { LAUNCH_STRIDE = 1021 };
  uint64_t owner = (shape->launch_number - 1) * LAUNCH_STRIDE + cluster_index;
  return SHARED_WINDOW + (owner % OWNER_TAG_COUNT << 32);
}

static inline unsigned shape_count_clusters(const GridShape *shape) {
  return dim3_volume(shape->grid) / dim3_volume(shape->cluster);
}
