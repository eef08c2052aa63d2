// The storage of shadow state: for each line of a region, the accesses that a later one could still
// race with. Nothing is evicted, and all of it comes from the machine's pool.
#pragma once

#include "model/memory/shadow_page.h"

// The slow paths of region_get_page and region_get_line.
ShadowPage *region_add_shadow_page(Region *region, uint64_t page_index);
void page_prepare_line(ShadowPage *page, Machine *machine, unsigned line_index);

// `region` is not a second mapping.
static inline ShadowPage *region_get_page(Region *region, uint64_t page_index) {
  if (G_LIKELY(region->shadow && region->shadow->pages[page_index].is_used))
    return &region->shadow->pages[page_index];
  return region_add_shadow_page(region, page_index);
}

// The line has the records of all accesses so far.
static inline Line *region_get_line(Region *region, Machine *machine, uint64_t offset) {
  ShadowPage *page = region_get_page(region, offset / SHADOW_PAGE_BYTES);
  unsigned index = offset / LINE_BYTES % PAGE_LINES;
  if (G_UNLIKELY(!page->lines || (page->logged.accessed | page->chunk_lines) >> index & 1))
    page_prepare_line(page, machine, index);
  page->recent_lines |= 1U << index;
  return &page->lines[index];
}

static inline Line *location_get_line(Location location, Machine *machine) {
  Region *region = location.region->original ? location.region->original : location.region;
  return region_get_line(region, machine, location.offset);
}

// Forgets every access, in time that depends only on the pages used.
void region_reset_shadow(Region *region, BlockPool *pool);
void region_free_shadow(Region *region, BlockPool *pool);

static inline size_t region_count_shadow_pages(const Region *region) {
  return region->size / SHADOW_PAGE_BYTES + 1;
}

// Forgets the accesses of threads, though not those of agents. The caller knows that every later
// access is ordered after them. It visits only the lines used since the last call.
void region_forget_recent_accesses(Region *region);

// Creates the flag if there is none.
Flag *location_get_flag(Location location, Machine *machine, unsigned size);

// Adds `record`, an access of `cta`, to the line's group of `class`.
void line_add_record(Line *line, Machine *machine, const Cta *cta, const AccessClass *class,
                     const LaneRecord *record);

// Removes `bytes` from every record.
void line_forget_bytes(Line *line, ByteMask bytes);

// The same for a store that has a race. It is not ordered after all the earlier accesses, so a later
// one may race with those and not with it. A bounded number of them stay.
void line_forget_after_race(Line *line, Machine *machine, ByteMask bytes);
