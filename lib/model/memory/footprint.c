#include "model/memory/footprint.h"

#include "model/memory/lines.h"
#include "model/memory/region.h"

typedef struct {
  ByteMask read, written;
} LineUse;

typedef struct {
  LineUse lines[PAGE_LINES];
  ByteMask *reduced; // by line, or nullptr
  unsigned reduced_element_bytes;
} PageUse;

enum { LOCK_COUNT = 256 };

struct Footprint {
  const ModelDevice *device;
  PageUse **_Atomic *tables; // by allocation index and then by page; nullptr until used
  struct {
    alignas(64) GMutex mutex;
  } locks[LOCK_COUNT]; // each guards the pages with its index modulo LOCK_COUNT
};

Footprint *footprint_new(const ModelDevice *device) {
  Footprint *footprint = g_aligned_alloc0(1, sizeof *footprint, alignof(Footprint));
  footprint->device = device;
  footprint->tables = g_new0(PageUse * *_Atomic, device->allocations->len);
  for (unsigned i = 0; i < LOCK_COUNT; i++)
    g_mutex_init(&footprint->locks[i].mutex);
  return footprint;
}

static uint64_t count_pages(const Allocation *allocation) {
  return allocation->size / SHADOW_PAGE_BYTES + 1;
}

void footprint_free(Footprint *footprint) {
  const GPtrArray *allocations = footprint->device->allocations;
  for (unsigned i = 0; i < allocations->len; i++) {
    PageUse **table = footprint->tables[i];
    for (uint64_t page = 0; table && page < count_pages(allocations->pdata[i]); page++) {
      if (table[page])
        g_free(table[page]->reduced);
      g_free(table[page]);
    }
    g_free((void *)table);
  }
  for (unsigned i = 0; i < LOCK_COUNT; i++)
    g_mutex_clear(&footprint->locks[i].mutex);
  g_free((void *)footprint->tables);
  g_aligned_free(footprint);
}

static PageUse **get_table(Footprint *footprint, const Allocation *allocation) {
  PageUse **table = footprint->tables[allocation->index];
  if (table)
    return table;
  PageUse **created = g_new0(PageUse *, count_pages(allocation));
  if (atomic_compare_exchange_strong(&footprint->tables[allocation->index], &table, created))
    return created;
  g_free((void *)created);
  return table;
}

static GMutex *get_page_mutex(Footprint *footprint, uint32_t page) {
  return &footprint->locks[page % LOCK_COUNT].mutex;
}

static PageUse *get_page(PageUse **table, uint32_t page) {
  if (!table[page])
    table[page] = g_new0(PageUse, 1);
  return table[page];
}

static void add_use(LineUse *use, bool writes, ByteMask bytes) {
  *(writes ? &use->written : &use->read) |= bytes;
}

static void add_logged_run(void *uses, const LoggedAccess *logged, unsigned line_index,
                           const LaneRecord *record) {
  add_use((LineUse *)uses + line_index, logged->writes, record->bytes);
}

// Sets the entries of `uses` for the lines that it returns, which include all that have been accessed.
static uint32_t collect_uses(const ShadowPage *page, LineUse uses[PAGE_LINES]) {
  uint32_t lines = page->recent_lines | page->logged.accessed | page->chunk_lines;
  FOR_EACH_LANE (i, lines)
    uses[i] = (LineUse){};
  FOR_EACH_LANE (i, page->recent_lines)
    for (const AccessGroup *group = page->lines[i].groups; group; group = group->next)
      add_use(&uses[i], group->class.type != ACCESS_READ, group->bytes);
  page_visit_logged_runs(page, add_logged_run, uses);
  for (uint32_t index = 0; page->chunk_log && index < page->chunk_log->count; index++) {
    const ChunkAccess *entry = &page->chunk_log->entries[index];
    FOR_EACH_LANE (i, entry->chunks.lines)
      add_use(&uses[i], entry->class.type != ACCESS_READ, chunk_set_get_bytes(&entry->chunks, i));
  }
  return lines;
}

static bool add_lines(PageUse *page, const ShadowPage *shadow) {
  LineUse uses[PAGE_LINES];
  FOR_EACH_LANE (i, collect_uses(shadow, uses)) {
    LineUse own = uses[i], *others = &page->lines[i];
    ByteMask changed = others->written | (page->reduced ? page->reduced[i] : 0);
    if (((own.read | own.written) & changed) || (own.written & others->read))
      return false;
    others->read |= own.read;
    others->written |= own.written;
  }
  return true;
}

static bool add_region(Footprint *footprint, const Region *region) {
  const GArray *used_pages = region->shadow->used_pages;
  PageUse **table = get_table(footprint, region->allocation);
  for (unsigned i = 0; i < used_pages->len; i++) {
    uint32_t page = g_array_index(used_pages, uint32_t, i);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(get_page_mutex(footprint, page));
    if (!add_lines(get_page(table, page), &region->shadow->pages[page]))
      return false;
  }
  return true;
}

// Reductions of different sizes are not atomic with respect to each other.
static bool add_reduction(PageUse *page, const DeferredReduction *reduction) {
  unsigned size = ptx_type_bytes(reduction->type);
  unsigned line = reduction->offset / LINE_BYTES % PAGE_LINES;
  if (!page->reduced) {
    page->reduced = g_new0(ByteMask, PAGE_LINES);
    page->reduced_element_bytes = ptx_type_lane_bytes(reduction->type);
  }
  ByteMask bytes = byte_mask_of_range(reduction->offset % LINE_BYTES, size);
  page->reduced[line] |= bytes;
  return page->reduced_element_bytes == ptx_type_lane_bytes(reduction->type) &&
         !(bytes & (page->lines[line].read | page->lines[line].written));
}

static bool add_reductions(Footprint *footprint, const GArray *reductions) {
  PageUse **table = nullptr;
  const Region *region = nullptr;
  for (unsigned i = 0; i < reductions->len;) {
    const DeferredReduction *first = &g_array_index(reductions, DeferredReduction, i);
    uint32_t page = first->offset / SHADOW_PAGE_BYTES;
    if (!table || region != first->region)
      table = get_table(footprint, first->region->allocation);
    region = first->region;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(get_page_mutex(footprint, page));
    for (const DeferredReduction *next = first;
         i < reductions->len && next->region == region && next->offset / SHADOW_PAGE_BYTES == page;
         i++, next++)
      if (!add_reduction(get_page(table, page), next))
        return false;
  }
  return true;
}

bool footprint_add_cluster(Footprint *footprint, const Machine *machine) {
  const GPtrArray *regions = machine->regions->regions;
  for (unsigned i = 0; i < regions->len; i++) {
    const Region *region = regions->pdata[i];
    if (region->shadow && region->shadow->used_pages->len && !add_region(footprint, region))
      return false;
  }
  return !machine->deferred_reductions || add_reductions(footprint, machine->deferred_reductions);
}
