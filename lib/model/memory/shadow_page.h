// The shadow state of one page of a region, in the three forms that an access can have there.
#pragma once

#include "model/ordering/history.h"
#include "model/ordering/records.h"
#include "model/state/access.h"

enum { PAGE_LINES = 32, SHADOW_PAGE_BYTES = PAGE_LINES * LINE_BYTES, FLAG_WORD_BYTES = 4 };

typedef enum : uint8_t {
  TAG_NONE,
  TAG_OVERWRITTEN, // a weak store that a racing one has replaced
  TAG_DISCARDED,   // a load whose value a selection drops
} AccessTag;

// What a set of recorded accesses have in common.
typedef struct {
  const AgentKind *kind;
  uint8_t type;  // an AccessType
  uint8_t scope; // a PtxScope
  uint8_t element_bytes;
  bool through_alias;
  VolatileKind volatile_kind;
  AccessTag tag;
  uint16_t grid_index;
} AccessClass;

// The accesses of one class to one line. A weak write replaces all that went before in its bytes, so
// two weak writes to a byte remain only if they stored the same value.
typedef struct AccessGroup {
  ByteMask bytes; // includes those of every record
  struct AccessGroup *next;
  AccessClass class;
  RecordList list;
  union {
    uint64_t covered_by; // weak: the id of a clock that covers every record, or 0
    struct {
      uint32_t first_thread; // strong: one of the accessors,
      PtxScope spread;       // and the narrowest scope around it that holds them all
    };
  };
} AccessGroup;

typedef struct {
  AccessGroup *groups;
  Flag **flags; // by word, or nullptr
} Line;

// Adjacent lanes of one instruction, at a constant stride in one page; see access_log.h.
typedef struct {
  Origin origin; // of the first lane
  LaneStamp stamp;
  unsigned offset : 12; // of the first lane, in the page
  // The bit fields fill their word, so that a new entry is stored with no load.
  unsigned stride : 8, size_log2 : 3, element_bytes : 8;
  bool writes : 1;
} LoggedAccess;

constexpr unsigned CHUNK_BYTES = 16;

// Chunks of one page. Starts as all zero.
typedef struct {
  uint8_t by_line[PAGE_LINES]; // a bit for each chunk
  uint32_t lines;              // a bit for each line that has, or has had, any
} ChunkSet;

// Adds the `size` bytes at `offset`, which are whole chunks of one line.
static inline void chunk_set_add(ChunkSet *set, uint64_t offset, unsigned size) {
  unsigned line = offset / LINE_BYTES % PAGE_LINES;
  set->by_line[line] |=
      (uint8_t)(((1U << size / CHUNK_BYTES) - 1) << offset % LINE_BYTES / CHUNK_BYTES);
  set->lines |= 1U << line;
}

ByteMask chunk_set_get_bytes(const ChunkSet *set, unsigned line_index);

typedef struct {
  AccessClass class;
  Origin origin;
  Stamp stamp;
  ChunkSet chunks;
} ChunkAccess;

// In the order of their execution. A write removes its chunks from the earlier entries; see chunk_log.h.
typedef struct {
  uint32_t count, capacity;
  uint32_t written_lines;
  ChunkAccess entries[];
} ChunkLog;

static inline size_t chunk_log_get_bytes(uint32_t capacity) {
  return sizeof(ChunkLog) + capacity * sizeof(ChunkAccess);
}

// Each has a bit for each line of a page.
typedef struct {
  uint32_t accessed, written;
} LineUses;

// The latest entries of a log, which are by one warp and in which no two lanes share a byte: lane i
// stays in [begin, end) + i * stride, as offsets in the page.
typedef struct {
  LineUses earlier; // by the entries before them
  uint32_t first_slot;
  int16_t stride, begin, end;
} AccessSequence;

// A line has all of its accesses in one of three forms: in `log`, in `chunk_log` or in its groups.
typedef struct {
  Line *lines; // nullptr until one is needed
  LoggedAccess *log;
  ChunkLog *chunk_log;
  uint32_t chunk_lines; // those in `chunk_log`
  uint16_t log_count, log_capacity;
  LineUses logged;
  AccessSequence sequence;
  // The lines that may have records or flags: those used since region_forget_recent_accesses, and
  // those that it has not emptied.
  uint32_t recent_lines, retained_lines;
  bool is_used;
} ShadowPage;

struct Shadow {
  GArray *used_pages; // of uint32_t
  ShadowPage pages[];
};

// Receives the record of one run of `logged`, in line `line_index` of its page.
typedef void LoggedRunVisitor(void *data, const LoggedAccess *logged, unsigned line_index,
                              const LaneRecord *record);

// Visits the runs of the page's log in the order of their execution.
void page_visit_logged_runs(const ShadowPage *page, LoggedRunVisitor *visit, void *data);
