#include "model/memory/lines.h"

#include <string.h>

enum { LINE_WORDS = LINE_BYTES / FLAG_WORD_BYTES };

static void *allocate_zeroed(BlockPool *pool, size_t size) {
  return memset(pool_allocate(pool, size), 0, size);
}

ShadowPage *region_add_shadow_page(Region *region, uint64_t page_index) {
  g_assert(!region->original && page_index < region_count_shadow_pages(region));
  if (!region->shadow) {
    region->shadow =
        g_malloc0(sizeof(Shadow) + region_count_shadow_pages(region) * sizeof(ShadowPage));
    region->shadow->used_pages = g_array_new(false, false, sizeof(uint32_t));
  }
  uint32_t index = (uint32_t)page_index;
  g_array_append_val(region->shadow->used_pages, index);
  region->shadow->pages[index].is_used = true;
  return &region->shadow->pages[index];
}

static void empty_log(ShadowPage *page) {
  page->log_count = 0;
  page->logged = (LineUses){};
  page->sequence = (AccessSequence){};
}

static void free_log(ShadowPage *page, BlockPool *pool) {
  if (page->log)
    pool_release(pool, g_steal_pointer(&page->log), page->log_capacity * sizeof(LoggedAccess));
  page->log_capacity = 0;
  empty_log(page);
}

typedef struct {
  Line *lines;
  Machine *machine;
} LogTarget;

static void record_logged_run(void *data, const LoggedAccess *logged, unsigned line_index,
                              const LaneRecord *record) {
  const LogTarget *target = data;
  const Cta *cta = machine_get_cta(target->machine, record->origin.thread);
  AccessClass class = {.type = logged->writes ? ACCESS_WRITE : ACCESS_READ,
                       .scope = PTX_SCOPE_NONE,
                       .element_bytes = logged->element_bytes,
                       .grid_index = (uint16_t)__builtin_ctzll(cta->grid->bit)};
  if (logged->writes)
    line_forget_bytes(&target->lines[line_index], record->bytes);
  line_add_record(&target->lines[line_index], target->machine, cta, &class, record);
}

static void record_chunk_log(const ShadowPage *page, Machine *machine) {
  const ChunkLog *log = page->chunk_log;
  for (const ChunkAccess *entry = log->entries; entry < log->entries + log->count; entry++) {
    LaneRecord record = {.origin = entry->origin, .stamp = stamp_to_lanes(entry->stamp)};
    FOR_EACH_LANE (index, entry->chunks.lines) {
      record.bytes = chunk_set_get_bytes(&entry->chunks, index);
      if (record.bytes)
        line_add_record(&page->lines[index], machine, nullptr, &entry->class, &record);
    }
  }
}

static void free_chunk_log(ShadowPage *page, BlockPool *pool) {
  if (page->chunk_log)
    pool_release(pool, page->chunk_log, chunk_log_get_bytes(page->chunk_log->capacity));
  page->chunk_log = nullptr;
  page->chunk_lines = 0;
}

void page_prepare_line(ShadowPage *page, Machine *machine, unsigned line_index) {
  if (!page->lines)
    page->lines = allocate_zeroed(machine->pool, sizeof(Line[PAGE_LINES]));
  if (page->logged.accessed >> line_index & 1) {
    page_visit_logged_runs(page, record_logged_run, &(LogTarget){page->lines, machine});
    page->recent_lines |= page->logged.accessed;
    free_log(page, machine->pool);
  } else if (page->chunk_lines >> line_index & 1) {
    record_chunk_log(page, machine);
    page->recent_lines |= page->chunk_lines;
    free_chunk_log(page, machine->pool);
  }
}

static void clear_line(Line *line, BlockPool *pool) {
  for (AccessGroup *group = line->groups, *next; group; group = next) {
    next = group->next;
    record_list_clear(&group->list, pool);
    pool_release(pool, group, sizeof *group);
  }
  if (!line->flags)
    return;
  for (unsigned word = 0; word < LINE_WORDS; word++) {
    for (Flag *flag = line->flags[word], *next; flag; flag = next) {
      next = flag->next;
      flag_clear(flag);
      pool_release(pool, flag, sizeof *flag);
    }
  }
  pool_release(pool, (void *)line->flags, sizeof(Flag *[LINE_WORDS]));
}

void region_reset_shadow(Region *region, BlockPool *pool) {
  Shadow *shadow = region->shadow;
  if (!shadow)
    return;
  for (unsigned i = 0; i < shadow->used_pages->len; i++) {
    ShadowPage *page = &shadow->pages[g_array_index(shadow->used_pages, uint32_t, i)];
    for (unsigned line = 0; page->lines && line < PAGE_LINES; line++)
      clear_line(&page->lines[line], pool);
    if (page->lines)
      pool_release(pool, page->lines, sizeof(Line[PAGE_LINES]));
    free_log(page, pool);
    free_chunk_log(page, pool);
    *page = (ShadowPage){};
  }
  g_array_set_size(shadow->used_pages, 0);
}

void region_free_shadow(Region *region, BlockPool *pool) {
  region_reset_shadow(region, pool);
  if (region->shadow)
    g_array_unref(region->shadow->used_pages);
  g_clear_pointer(&region->shadow, g_free);
}

// Returns whether the line still has a record or a flag.
static bool forget_thread_accesses(Line *line) {
  bool is_retained = line->flags != nullptr;
  for (AccessGroup *group = line->groups; group; group = group->next) {
    if (!group->class.kind)
      group->bytes = group->list.count = 0;
    is_retained |= group->bytes != 0;
  }
  return is_retained;
}

void region_forget_recent_accesses(Region *region) {
  for (size_t i = 0; region->shadow && i < region_count_shadow_pages(region); i++) {
    ShadowPage *page = &region->shadow->pages[i];
    page->retained_lines &= ~page->recent_lines;
    FOR_EACH_LANE (index, page->recent_lines)
      page->retained_lines |= (uint32_t)forget_thread_accesses(&page->lines[index]) << index;
    page->recent_lines = 0;
    empty_log(page);
  }
}

Flag *location_get_flag(Location location, Machine *machine, unsigned size) {
  BlockPool *pool = machine->pool;
  Line *line = location_get_line(location, machine);
  uint8_t offset = location.offset % LINE_BYTES;
  g_assert(size <= MAX_FLAG_BYTES && offset % size == 0);
  if (!line->flags)
    line->flags = (Flag **)allocate_zeroed(pool, sizeof(Flag *[LINE_WORDS]));
  Flag **head = &line->flags[offset / FLAG_WORD_BYTES];
  for (Flag *flag = *head; flag; flag = flag->next)
    if (flag->offset == offset && flag->size == size)
      return flag;
  Flag *flag = pool_allocate(pool, sizeof *flag);
  *flag = (Flag){*head, offset, (uint8_t)size, .watchers.changes_often = true};
  return *head = flag;
}

// No thread of the grid can come to be ordered after a cluster that has ended without a release. So
// one such access to a byte races with all that the others would, and the others are dropped.
static void drop_redundant_records(AccessGroup *group, const Machine *machine) {
  RecordList *list = &group->list;
  ByteMask witnessed = 0;
  uint32_t kept_count = 0;
  for (uint32_t i = 0; i < list->count; i++) {
    const LaneRecord *record = &list->records[i];
    const Cluster *cluster = machine_get_cta(machine, record->origin.thread)->cluster;
    if (cluster->ended && !cluster->has_released && !record->observed.epoch) {
      if (!(record->bytes & ~witnessed))
        continue;
      witnessed |= record->bytes;
    }
    list->records[kept_count++] = *record;
  }
  list->count = kept_count;
}

static void make_room(AccessGroup *group, Machine *machine) {
  enum { MIN_CAPACITY_TO_COMPACT = 8 };
  RecordList *list = &group->list;
  if (machine->ended_cluster_count && list->capacity >= MIN_CAPACITY_TO_COMPACT)
    drop_redundant_records(group, machine);
  if (!list->capacity || list->count > list->capacity / 2)
    record_list_make_room(list, machine->pool);
}

void line_add_record(Line *line, Machine *machine, const Cta *cta, const AccessClass *class,
                     const LaneRecord *record) {
  static_assert(sizeof *class == 16, "it has no padding, so memcmp compares it");
  AccessGroup *group = line->groups;
  while (group && memcmp(&group->class, class, sizeof *class) != 0)
    group = group->next;
  if (!group) {
    group = pool_allocate(machine->pool, sizeof *group);
    *group = (AccessGroup){.next = line->groups, .class = *class};
    line->groups = group;
  }
  if (class->scope == PTX_SCOPE_NONE) {
    group->covered_by = 0;
  } else if (!group->list.count) {
    group->first_thread = record->origin.thread;
    group->spread = PTX_SCOPE_CTA;
  } else {
    while (!scope_includes(group->spread, cta, machine_get_cta(machine, group->first_thread)))
      group->spread++;
  }
  group->bytes |= record->bytes;
  if (group->list.count == group->list.capacity)
    make_room(group, machine);
  record_list_add(&group->list, machine->pool, record);
}

static inline void forget_group_bytes(AccessGroup *group, ByteMask bytes) {
  if (!(group->bytes & bytes))
    return;
  group->bytes &= ~bytes;
  RecordList *list = &group->list;
  if (!group->bytes)
    list->count = 0;
  for (uint32_t i = list->count; i--;)
    if (!(list->records[i].bytes &= ~bytes))
      list->records[i] = list->records[--list->count];
}

void line_forget_bytes(Line *line, ByteMask bytes) {
  for (AccessGroup *group = line->groups; group; group = group->next)
    forget_group_bytes(group, bytes);
}

// Keeps in `group` the latest few records of each instruction that have any of `bytes`.
static void thin_group(AccessGroup *group, ByteMask bytes) {
  enum { MAX_RECORDS = 32, RECORDS_PER_INSTRUCTION = 4 };
  RecordList *list = &group->list;
  if (list->count <= MAX_RECORDS)
    return;
  g_autoptr(GHashTable) counts = g_hash_table_new(nullptr, nullptr);
  for (uint32_t i = list->count; i--;) {
    LaneRecord *record = &list->records[i];
    void *instruction = (void *)record->origin.instruction;
    if (!(record->bytes & bytes))
      continue;
    size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, instruction)) + 1;
    g_hash_table_insert(counts, instruction, GSIZE_TO_POINTER(count));
    if (count > RECORDS_PER_INSTRUCTION && !(record->bytes &= ~bytes))
      *record = list->records[--list->count];
  }
}

// Moves `bytes` of the weak stores in `group` to a group in which they stand for no value.
static void retire_stores(Line *line, Machine *machine, AccessGroup *group, ByteMask bytes) {
  AccessClass class = group->class;
  class.tag = TAG_OVERWRITTEN;
  for (uint32_t i = 0; i < group->list.count; i++) {
    LaneRecord record = group->list.records[i];
    record.bytes &= bytes;
    if (record.bytes)
      line_add_record(line, machine, nullptr, &class, &record);
  }
  forget_group_bytes(group, bytes);
}

void line_forget_after_race(Line *line, Machine *machine, ByteMask bytes) {
  for (AccessGroup *group = line->groups; group; group = group->next) {
    const AccessClass *class = &group->class;
    if (!(group->bytes & bytes))
      continue;
    if (class->type == ACCESS_WRITE && class->scope == PTX_SCOPE_NONE && !class->kind &&
        class->tag == TAG_NONE)
      retire_stores(line, machine, group, bytes);
    else
      thin_group(group, bytes);
  }
}
