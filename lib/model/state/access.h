// What describes an access to memory.
#pragma once

#include "model/state/machine.h"

typedef struct {
  Region *region; // nullptr for local memory
  // In the region (for shared memory, the address without the rank), or on the stack.
  uint64_t offset;
  uint8_t *bytes;
} Location;

// What the model stores where the PTX ISA leaves a byte's value indeterminate.
constexpr uint8_t INDETERMINATE_BYTE = 0xd1;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_UPDATE } AccessType;

typedef enum : uint8_t {
  VOLATILE_OTHER,
  VOLATILE_TEST_LOAD, // its value decides a branch once, and no fence comes before or after it
  VOLATILE_DATA_LOAD,
  VOLATILE_STORE,
  VOLATILE_DATA_STORE,
} VolatileKind;

// Whether two concurrent accesses of these kinds race, though both are strong.
static inline bool volatile_kinds_conflict(VolatileKind a, VolatileKind b) {
  VolatileKind lower = MIN(a, b), higher = MAX(a, b);
  return higher == VOLATILE_DATA_STORE ? lower != VOLATILE_OTHER
                                       : higher == VOLATILE_STORE && lower == VOLATILE_DATA_LOAD;
}

typedef struct {
  AccessType type;
  uint64_t size;
  unsigned element_bytes; // of one scalar; may be 0 for an agent's weak access
  PtxScope scope;         // PTX_SCOPE_NONE for a weak access

  // The rest is for ordinary loads and stores.
  bool noncoherent;    // ld.global.nc
  bool is_blind;       // an update whose result nothing reads
  const void *written; // the bytes that it is about to write
  VolatileKind volatile_kind;
  Stamp observed; // a strong write's position in the order of its location
} Access;

// The addresses of one instruction's lanes, all in one region.
typedef struct {
  Region *region;
  uint32_t offsets[WARP_SIZE]; // a lane outside the mask has the offset of one inside it
  uint32_t begin, end;         // the range that holds all of the accesses
  bool is_affine; // if set, each offset is `begin + lane * stride`, and `stride` is at most a line
  uint32_t stride;
} LaneLocations;

static inline Location location_plus(Location location, uint64_t bytes) {
  return (Location){location.region, location.offset + bytes, location.bytes + bytes};
}

// Whether the `size` bytes at `location` include one of the `other_size` bytes at `other`.
static inline bool location_overlaps(Location location, uint64_t size, const uint8_t *other,
                                     uint64_t other_size) {
  uintptr_t start = (uintptr_t)location.bytes;
  return start < (uintptr_t)other + other_size && (uintptr_t)other < start + size;
}

// The CTA whose shared memory holds it, or nullptr.
static inline Cta *location_cta(Location location) {
  return location.region ? location.region->cta : nullptr;
}

// Whether it is in the shared memory that is kept for NVIDIA's own code.
static inline bool location_is_reserved(Location location) {
  return location_cta(location) && location.offset < SHARED_FIRST_OFFSET;
}

// Whether it is in global or shared memory, where another thread can change it.
static inline bool location_is_writable(Location location) {
  return location_cta(location) || (location.region && location.region->space == PTX_SPACE_GLOBAL);
}

// The same offset in the shared memory of another CTA of the cluster. The rank must exist.
static inline Location location_in_rank(Location location, unsigned rank) {
  Region *shared = &location.region->cta->cluster->ctas[rank].shared;
  return (Location){shared, location.offset, shared->bytes + location.offset};
}
