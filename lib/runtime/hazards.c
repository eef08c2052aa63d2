#include "runtime/hazards.h"

#include "runtime/bitmap.h"
#include "runtime/findings.h"

enum { CHUNK_WORDS = 64, CHUNK_BYTES = 64 * CHUNK_WORDS };

// The bytes of one chunk of a block that an operation has used in one way.
typedef struct ByteSet {
  struct ByteSet *next; // in its chunk's list
  Operation *operation;
  MemoryUse use;
  atomic_bool has_other_instructions;
  uint8_t first_word, end_word; // the non-zero words lie between; set when the operation has run
  size_t chunk_index;
  const PtxInstruction *instruction; // the first that added to the set
  _Atomic uint64_t words[CHUNK_WORDS];
} ByteSet;

typedef struct Chunk {
  ByteSet *_Atomic open; // of the operations in progress
  ByteSet *closed;       // of those that a later one may race with, the newest first
} Chunk;

// What an operation in progress has used of a block.
typedef struct Footprint {
  Operation *operation;
  Block *block;
  GPtrArray *sets;        // of ByteSet
  struct Footprint *next; // among the block's
  // The uninitialized read at the lowest offset, if `uninitialized_offset` is not SIZE_MAX.
  _Atomic size_t uninitialized_offset;
  const PtxInstruction *uninitialized_reader;
} Footprint;

static GMutex mutex; // for what the model's threads create
static GPtrArray *open_footprints;

bool hazards_is_any_initialized(const Block *block, size_t offset, size_t size) {
  return !block->initialized || has_bit(block->initialized, offset, size, true);
}

void hazards_copy_initialized(Block *destination, size_t destination_offset, const Block *source,
                              size_t source_offset, size_t size) {
  if (!destination->initialized)
    return;
  if (!source || !source->initialized ||
      !has_bit(source->initialized, source_offset, size, false)) {
    set_bits(destination->initialized, destination_offset, size);
    return;
  }
  for (size_t i = 0; i < size; i++)
    if (has_bit(source->initialized, source_offset + i, 1, true))
      set_bits(destination->initialized, destination_offset + i, 1);
}

static Footprint *find_open_footprint(const Operation *operation, const Block *block) {
  Footprint *footprint = block->open_footprints;
  while (footprint && footprint->operation != operation)
    footprint = footprint->next;
  return footprint;
}

static size_t count_chunks(const Block *block) {
  return block->size / CHUNK_BYTES + 1;
}

// The caller holds the mutex.
static Footprint *open_footprint(Operation *operation, Block *block) {
  Footprint *footprint = find_open_footprint(operation, block);
  if (footprint)
    return footprint;
  if (!block->chunks)
    block->chunks = g_new0(Chunk, count_chunks(block));
  footprint = g_new0(Footprint, 1);
  footprint->operation = operation;
  footprint->block = block;
  footprint->sets = g_ptr_array_new();
  footprint->uninitialized_offset = SIZE_MAX;
  footprint->next = block->open_footprints;
  block->open_footprints = footprint;
  if (!open_footprints)
    open_footprints = g_ptr_array_new();
  g_ptr_array_add(open_footprints, footprint);
  return footprint;
}

static ByteSet *find_open_set(const Operation *operation, const Block *block, size_t chunk_index,
                              MemoryUse use) {
  const Chunk *chunks = block->chunks;
  ByteSet *set = chunks ? chunks[chunk_index].open : nullptr;
  while (set && (set->operation != operation || set->use != use))
    set = set->next;
  return set;
}

static ByteSet *open_set(Operation *operation, Block *block, size_t chunk_index, MemoryUse use,
                         const PtxInstruction *instruction) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
  ByteSet *set = find_open_set(operation, block, chunk_index, use);
  if (set)
    return set;
  set = g_new0(ByteSet, 1);
  g_ptr_array_add(open_footprint(operation, block)->sets, set);
  set->operation = g_rc_box_acquire(operation);
  set->use = use;
  set->chunk_index = chunk_index;
  set->instruction = instruction;
  set->next = block->chunks[chunk_index].open;
  block->chunks[chunk_index].open = set;
  operation->writes_host_flag |= use == USE_STRONG_WRITE && block->host_address;
  return set;
}

static void record_uninitialized_read(Footprint *footprint, size_t offset,
                                      const PtxInstruction *instruction) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
  if (offset < footprint->uninitialized_offset) {
    footprint->uninitialized_offset = offset;
    footprint->uninitialized_reader = instruction;
  }
}

static bool is_write(MemoryUse use) {
  return use == USE_WRITE || use == USE_STRONG_WRITE;
}

void hazards_record_access(Operation *operation, Block *block, size_t offset, size_t size,
                           MemoryUse use, const PtxInstruction *instruction) {
  for (size_t end = offset + size; offset < end; offset += size) {
    size = MIN(end - offset, CHUNK_BYTES - offset % CHUNK_BYTES);
    ByteSet *set = find_open_set(operation, block, offset / CHUNK_BYTES, use);
    if (!set)
      set = open_set(operation, block, offset / CHUNK_BYTES, use, instruction);
    set_bits(set->words, offset % CHUNK_BYTES, size);
    if (instruction != set->instruction && !set->has_other_instructions)
      set->has_other_instructions = true;
  }
}

void hazards_check_initialized(const Operation *operation, const Block *block, size_t offset,
                               size_t size, size_t access_size, const PtxInstruction *instruction) {
  if (!block->initialized || !has_bit(block->initialized, offset, size, false))
    return;
  Footprint *footprint = find_open_footprint(operation, block);
  for (size_t end = offset + size; offset < MIN(end, footprint->uninitialized_offset);
       offset += access_size)
    if (!has_bit(block->initialized, offset, MIN(access_size, end - offset), true))
      record_uninitialized_read(footprint, offset, instruction);
}

// The lowest byte of the block that is in both sets, which are of one chunk, or SIZE_MAX.
static size_t find_common_byte(const ByteSet *a, const ByteSet *b) {
  size_t end_word = MIN(a->end_word, b->end_word);
  for (size_t word = MAX(a->first_word, b->first_word); word < end_word; word++) {
    uint64_t common = load_word(a->words, word) & load_word(b->words, word);
    if (common)
      return a->chunk_index * CHUNK_BYTES + word * 64 + (size_t)__builtin_ctzll(common);
  }
  return SIZE_MAX;
}

// Whether whatever races with `earlier` in future races with `later` too.
static bool is_superseded(const ByteSet *earlier, const ByteSet *later) {
  if (later->use != earlier->use && later->use != USE_WRITE)
    return false;
  for (size_t word = earlier->first_word; word < earlier->end_word; word++)
    if (load_word(earlier->words, word) & ~load_word(later->words, word))
      return false;
  return timeline_covers(&later->operation->timeline, earlier->operation->epoch);
}

static bool reads_strong_write(const Footprint *reader, const Operation *writer) {
  for (unsigned i = 0; i < reader->sets->len; i++) {
    const ByteSet *read = reader->sets->pdata[i];
    for (const ByteSet *other = reader->block->chunks[read->chunk_index].closed;
         other && read->use == USE_STRONG_READ; other = other->next)
      if (other->operation == writer && other->use == USE_STRONG_WRITE &&
          find_common_byte(other, read) != SIZE_MAX)
        return true;
  }
  return false;
}

// Whether `later` has a strong read of a strong write by a kernel that has a release. They may then be
// ordered by a flag, which only the model could tell, and only if it ran them together.
static bool may_synchronize(const Operation *earlier, const Operation *later) {
  for (unsigned i = 0; operation_may_release(earlier) && i < open_footprints->len; i++) {
    const Footprint *reader = open_footprints->pdata[i];
    if (reader->operation == later && reads_strong_write(reader, earlier))
      return true;
  }
  return false;
}

static void add_site(Finding *finding, const ByteSet *set) {
  if (set->instruction)
    api_finding_append_site(finding, set->operation, set->instruction);
}

static const char *get_verb(const ByteSet *set) {
  enum cudaGraphNodeType type = set->operation->work.type;
  if (type == cudaGraphNodeTypeMemAlloc || type == cudaGraphNodeTypeMemFree)
    return type == cudaGraphNodeTypeMemAlloc ? "allocates" : "frees";
  return is_write(set->use) ? "writes" : "reads";
}

static void report_race(const Block *block, const ByteSet *earlier, const ByteSet *later) {
  g_autofree char *first = operation_describe(earlier->operation);
  g_autofree char *second = operation_describe(later->operation);
  bool is_exact = !earlier->has_other_instructions && !later->has_other_instructions;
  Finding *finding = api_finding_new(
      OUTCOME_RACE, RULE_STREAM_RACE,
      "%s %s byte %zu of %s, which %s %s, and no event or synchronization orders them%s", second,
      get_verb(later), find_common_byte(earlier, later), block->name, first, get_verb(earlier),
      is_exact ? "" : "\n  a site is one of its launch's several such accesses to the allocation");
  add_site(finding, later);
  add_site(finding, earlier);
  api_finding_report(finding);
}

static bool are_conflicting(const ByteSet *earlier, const ByteSet *later) {
  return (is_write(earlier->use) || is_write(later->use)) &&
         (earlier->use < USE_STRONG_READ || later->use < USE_STRONG_READ) &&
         find_common_byte(earlier, later) != SIZE_MAX &&
         !timeline_covers(&later->operation->timeline, earlier->operation->epoch);
}

// Reports the first race of the footprint, and returns whether there is one.
static bool check_races(const Footprint *footprint) {
  g_autoptr(GHashTable) synchronized = nullptr; // of Operation
  for (unsigned i = 0; i < footprint->sets->len; i++) {
    const ByteSet *later = footprint->sets->pdata[i];
    for (const ByteSet *earlier = footprint->block->chunks[later->chunk_index].closed; earlier;
         earlier = earlier->next) {
      if (!are_conflicting(earlier, later))
        continue;
      if (!synchronized)
        synchronized = g_hash_table_new(nullptr, nullptr);
      if (g_hash_table_add(synchronized, earlier->operation) &&
          !may_synchronize(earlier->operation, later->operation)) {
        report_race(footprint->block, earlier, later);
        return true;
      }
    }
  }
  return false;
}

static void check_footprint(const Footprint *footprint) {
  if (check_races(footprint))
    return;
  bool is_freed = footprint->block->is_released && footprint->operation->launch_number;
  if (!is_freed && footprint->uninitialized_offset == SIZE_MAX)
    return;
  g_autofree char *user = operation_describe(footprint->operation);
  if (is_freed) {
    report_use_after_free(user, footprint->block);
    return;
  }
  Finding *finding =
      api_finding_new(OUTCOME_UNDEFINED, RULE_UNINITIALIZED_READ,
                      "%s reads byte %zu of %s, which nothing has written", user,
                      (size_t)footprint->uninitialized_offset, footprint->block->name);
  api_finding_append_site(finding, footprint->operation, footprint->uninitialized_reader);
  api_finding_report(finding);
}

static int compare_sets(const void *left, const void *right) {
  const ByteSet *a = *(ByteSet *const *)left, *b = *(ByteSet *const *)right;
  return a->chunk_index == b->chunk_index  ? a->use - b->use
         : a->chunk_index < b->chunk_index ? -1
                                           : 1;
}

// Sorts the sets, so that findings do not depend on the model's threads, and gives them their bounds.
static void finish_sets(GPtrArray *sets) {
  g_ptr_array_sort(sets, compare_sets);
  for (unsigned i = 0; i < sets->len; i++) {
    ByteSet *set = sets->pdata[i];
    set->end_word = CHUNK_WORDS;
    while (!load_word(set->words, set->first_word))
      set->first_word++;
    while (!load_word(set->words, set->end_word - 1U))
      set->end_word--;
  }
}

static void remove_set(ByteSet **link) {
  ByteSet *set = *link;
  *link = set->next;
  operation_release(set->operation);
  g_free(set);
}

static void close_set(Chunk *chunk, ByteSet *set, const Timeline *host_timeline) {
  chunk->open = nullptr;
  for (ByteSet **link = &chunk->closed; *link;) {
    if (is_superseded(*link, set) || timeline_covers(host_timeline, (*link)->operation->epoch))
      remove_set(link);
    else
      link = &(*link)->next;
  }
  set->next = chunk->closed;
  chunk->closed = set;
}

static void close_footprint(Footprint *footprint, const Timeline *host_timeline) {
  Block *block = footprint->block;
  block->open_footprints = nullptr;
  for (unsigned i = 0; i < footprint->sets->len; i++) {
    ByteSet *set = footprint->sets->pdata[i];
    close_set(&block->chunks[set->chunk_index], set, host_timeline);
  }
  g_ptr_array_unref(footprint->sets);
  g_free(footprint);
}

void hazards_check(const Timeline *host_timeline) {
  if (!open_footprints)
    return;
  for (unsigned i = 0; i < open_footprints->len; i++)
    finish_sets(((Footprint *)open_footprints->pdata[i])->sets);
  for (unsigned i = 0; i < open_footprints->len; i++)
    check_footprint(open_footprints->pdata[i]);
  for (unsigned i = 0; i < open_footprints->len; i++)
    close_footprint(open_footprints->pdata[i], host_timeline);
  g_ptr_array_set_size(open_footprints, 0);
}

void hazards_clear_block(Block *block) {
  Chunk *chunks = block->chunks;
  for (size_t i = 0; chunks && i < count_chunks(block); i++)
    while (chunks[i].closed)
      remove_set(&chunks[i].closed);
  g_free(chunks);
  block->chunks = nullptr;
}
