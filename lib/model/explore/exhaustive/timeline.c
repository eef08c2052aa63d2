#include "model/explore/exhaustive/timeline.h"

#include "model/explore/exhaustive/continuation.h"
#include "model/memory/image.h"
#include "model/memory/lines.h"
#include "model/memory/poison_marks.h"

#include <string.h>

typedef struct {
  GPtrArray *timelines;
  GPtrArray *writes; // owns them, so that they outlive a restart of their timeline
} Timelines;

static void free_write(void *write) {
  store_clear(&((Write *)write)->store);
  g_free(write);
}

void read_clear(void *read) {
  g_clear_pointer(&((Read *)read)->counter.continuation, continuation_free);
}

static void free_timeline(void *data) {
  Timeline *timeline = data;
  g_ptr_array_unref(timeline->writes);
  g_array_unref(timeline->reads);
  g_clear_pointer(&timeline->releases, g_hash_table_unref);
  g_clear_pointer(&timeline->vector_readers, g_hash_table_unref);
  g_free(timeline);
}

static void clear_timelines(void *state) {
  g_ptr_array_unref(((Timelines *)state)->timelines);
  g_ptr_array_unref(((Timelines *)state)->writes);
}

static Timelines *get_timelines(const Execution *execution) {
  static const AttachmentKind kind = {sizeof(Timelines), .clear = clear_timelines};
  Timelines *all = execution_get_state(execution, &kind);
  if (!all->timelines)
    *all = (Timelines){g_ptr_array_new_with_free_func(free_timeline),
                       g_ptr_array_new_with_free_func(free_write)};
  return all;
}

static Write *create_write(const Execution *execution) {
  Write *write = g_new0(Write, 1);
  write->time = execution->admission_count;
  write->number = get_timelines(execution)->writes->len;
  g_ptr_array_add(get_timelines(execution)->writes, write);
  return write;
}

static void check_groups(Execution *execution, const Timeline *timeline) {
  if (timeline->check_groups)
    timeline->check_groups(execution, timeline);
}

// Without a race, every earlier access is ordered before the write that memory now holds.
static void restart_timeline(Execution *execution, Timeline *timeline) {
  for (unsigned i = 0; i < timeline->writes->len; i++) {
    if (timeline_get_write(timeline, i)->is_promised) {
      execution_note_gap(execution, GAP_LOAD_BUFFERING);
      execution_discard(execution, EXECUTION_INVALID);
    }
  }
  check_groups(execution, timeline);
  g_ptr_array_set_size(timeline->writes, 0);
  g_array_set_size(timeline->reads, 0);
  Write *write = create_write(execution);
  timeline_capture_write(timeline, write);
  g_ptr_array_add(timeline->writes, write);
  timeline->invalidation_count = timeline->flag->invalidation_count;
  timeline->is_order_observed = false;
  timeline->check_groups = nullptr;
}

Timeline *timeline_get(Execution *execution, Location location, unsigned size) {
  Flag *flag = location_get_flag(location, execution->machine, size);
  Timeline *timeline = flag->timeline;
  if (!timeline) {
    timeline = flag->timeline = g_new(Timeline, 1);
    *timeline = (Timeline){flag,
                           location,
                           size,
                           location.region->address + location.offset,
                           .writes = g_ptr_array_new(),
                           .reads = g_array_new(false, false, sizeof(Read))};
    g_array_set_clear_func(timeline->reads, read_clear);
    g_ptr_array_add(get_timelines(execution)->timelines, timeline);
  }
  if (!timeline->writes->len || timeline->invalidation_count != flag->invalidation_count)
    restart_timeline(execution, timeline);
  execution->machine->steps += 4 + (timeline->writes->len + timeline->reads->len) / 2;
  return timeline;
}

void timelines_check_counters(Execution *execution) {
  const GPtrArray *timelines = get_timelines(execution)->timelines;
  for (unsigned i = 0; i < timelines->len; i++)
    check_groups(execution, timelines->pdata[i]);
}

bool timelines_overlap(Execution *execution, const uint8_t *bytes, uint64_t size) {
  const GPtrArray *timelines = get_timelines(execution)->timelines;
  execution->machine->steps += timelines->len / 16;
  for (unsigned i = 0; i < timelines->len; i++)
    if (timeline_overlaps(timelines->pdata[i], bytes, size))
      return true;
  return false;
}

unsigned timeline_find_index(const Timeline *timeline, const Write *write) {
  unsigned index = timeline_get_last_index(timeline);
  while (index && timeline_get_write(timeline, index) != write)
    index--;
  return index;
}

unsigned timeline_find_chain_start(const Timeline *timeline, unsigned index) {
  while (timeline_get_write(timeline, index)->is_update)
    index--;
  return index;
}

bool timeline_is_speculative(const Timeline *timeline, unsigned index) {
  for (;; index--) {
    const Write *write = timeline_get_write(timeline, index);
    if (write->is_promised || !write->is_update)
      return write->is_promised;
  }
}

bool timeline_has_room_after(const Timeline *timeline, unsigned index) {
  return index == timeline_get_last_index(timeline) ||
         !timeline_get_write(timeline, index + 1)->is_update;
}

bool timeline_is_ordered(const Timeline *timeline, const Thread *thread, Stamp stamp,
                         const Cta *cta) {
  const View *view = actor_get_view(&thread->actor);
  const Cta *owner = location_cta(timeline->location);
  return actor_is_after(&thread->actor, stamp) || (cta->grid->bit & view->ended_grids) ||
         (owner && clock_covers(view->clocks[ORDER_SHARED], stamp)) ||
         (owner == cta && clock_covers(view->clocks[ORDER_OWN_SHARED], stamp));
}

unsigned timeline_find_lower_bound(const Timeline *timeline, const Thread *thread) {
  unsigned index = timeline_get_last_index(timeline);
  for (; index; index--) {
    const Write *write = timeline_get_write(timeline, index);
    const Cta *cta = machine_get_cta(thread->actor.machine, write->store.thread);
    if (timeline_is_ordered(timeline, thread, write->store.position, cta) ||
        (!write->is_promised && timeline_is_ordered(timeline, thread, write->store.stamp, cta)))
      break;
  }
  return index;
}

WriteId timeline_identify_write(const Timeline *timeline, Origin origin) {
  WriteId id = {origin.thread, origin.instruction->offset, 0};
  for (unsigned i = 1; i < timeline->writes->len; i++) {
    const Write *write = timeline_get_write(timeline, i);
    id.ordinal += !write->is_promised && write->id.thread == id.thread &&
                  write->id.instruction_offset == id.instruction_offset;
  }
  return id;
}

bool write_id_equals(WriteId a, WriteId b) {
  return a.thread == b.thread && a.instruction_offset == b.instruction_offset &&
         a.ordinal == b.ordinal;
}

bool timeline_has_write(const Timeline *timeline, WriteId id) {
  for (unsigned i = 1; i < timeline->writes->len; i++)
    if (write_id_equals(timeline_get_write(timeline, i)->id, id))
      return true;
  return false;
}

void timeline_add_vector_reader(Timeline *timeline, uint32_t thread) {
  if (!timeline->vector_readers)
    timeline->vector_readers = g_hash_table_new(nullptr, nullptr);
  g_hash_table_add(timeline->vector_readers, GUINT_TO_POINTER(thread));
}

bool timeline_has_vector_reader(const Timeline *timeline, uint32_t thread) {
  return timeline->vector_readers &&
         g_hash_table_contains(timeline->vector_readers, GUINT_TO_POINTER(thread));
}

Write *timeline_insert_write(Execution *execution, Timeline *timeline, unsigned index) {
  Write *write = create_write(execution);
  g_ptr_array_insert(timeline->writes, (int)index + 1, write);
  return write;
}

static PoisonMark read_mark(const Timeline *timeline) {
  const PoisonMark *marks = region_get_marks(timeline->location.region);
  PoisonMark mark = 0;
  for (unsigned i = 0; marks && i < timeline->size; i++)
    mark = MAX(mark, marks[timeline->location.offset + i]);
  return mark;
}

void timeline_install_write(const Timeline *timeline, const Write *write) {
  Location location = timeline->location;
  if (memcmp(location.bytes, write->bytes, timeline->size) != 0) {
    if (!location_cta(location))
      image_prepare_write(location.region->image_memory, location.offset, timeline->size);
    memcpy(location.bytes, write->bytes, timeline->size);
  }
  if (read_mark(timeline) != write->mark)
    region_fill_marks(location.region, location.offset, timeline->size, write->mark);
  store_copy(&timeline->flag->latest, &write->store);
}

void timeline_install_latest(const Timeline *timeline) {
  unsigned index = timeline_get_last_index(timeline);
  while (timeline_get_write(timeline, index)->is_promised)
    index--;
  timeline_install_write(timeline, timeline_get_write(timeline, index));
}

void timeline_capture_write(const Timeline *timeline, Write *write) {
  memcpy(write->bytes, timeline->location.bytes, timeline->size);
  write->mark = read_mark(timeline);
  store_copy(&write->store, &timeline->flag->latest);
}

static void free_channel(void *channel) {
  channel_clear(channel);
  g_free(channel);
}

Channel *timeline_get_releases(Timeline *timeline, uint32_t thread, bool creates) {
  void *key = GUINT_TO_POINTER(thread);
  Channel *channel = timeline->releases ? g_hash_table_lookup(timeline->releases, key) : nullptr;
  if (channel || !creates)
    return channel;
  if (!timeline->releases)
    timeline->releases = g_hash_table_new_full(nullptr, nullptr, nullptr, free_channel);
  channel = g_new0(Channel, 1);
  g_hash_table_insert(timeline->releases, key, channel);
  return channel;
}

bool timeline_read_releases(const Timeline *timeline, const Write *write,
                            const Synchronizer *reader) {
  if (!store_is_morally_strong(&write->store, reader))
    return false;
  channel_read(write->store.channel, 0, timeline->flag, reader);
  return true;
}

void timeline_observe_write(const Timeline *timeline, const Write *write,
                            const Synchronizer *reader) {
  if (!timeline_read_releases(timeline, write, reader))
    return;
  unsigned last = timeline_find_index(timeline, write);
  for (unsigned i = MAX(timeline_find_chain_start(timeline, last), 1); i <= last; i++)
    warp_join_stamp(reader->warp, reader->mask, timeline_get_write(timeline, i)->store.position);
}
