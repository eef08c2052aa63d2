#include "model/memory/image.h"

#include "base/huge_pages.h"

#include <string.h>

typedef struct {
  ImageMemory *memory;
  uint64_t page;
  uint8_t *bytes; // nullptr stands for a page of zeros
} SavedPage;

struct Image {
  Image *source;
  GRWLock rollback_lock; // a copy reads the image under it
  GMutex mutex;          // guards the two below
  GHashTable *memories;  // Allocation -> ImageMemory
  GArray *log;           // of SavedPage
};

static void free_memory(void *data) {
  ImageMemory *memory = data;
  if (memory->image->source)
    g_free(memory->bytes);
  g_free(memory->page_states);
  g_free(memory);
}

static void clear_saved_page(void *saved) {
  g_free(((SavedPage *)saved)->bytes);
}

static GArray *create_log(void) {
  GArray *log = g_array_new(false, false, sizeof(SavedPage));
  g_array_set_clear_func(log, clear_saved_page);
  return log;
}

Image *image_new(Image *source) {
  Image *image = g_new(Image, 1);
  *image = (Image){.source = source,
                   .memories = g_hash_table_new_full(nullptr, nullptr, nullptr, free_memory),
                   .log = create_log()};
  g_mutex_init(&image->mutex);
  g_rw_lock_init(&image->rollback_lock);
  return image;
}

void image_free(Image *image) {
  g_array_unref(image->log);
  g_hash_table_unref(image->memories);
  g_mutex_clear(&image->mutex);
  g_rw_lock_clear(&image->rollback_lock);
  g_free(image);
}

static uint8_t *get_page_bytes(const SavedPage *saved, size_t *size) {
  uint64_t offset = saved->page * IMAGE_PAGE_BYTES;
  *size = MIN(saved->memory->size - offset, IMAGE_PAGE_BYTES);
  return saved->memory->bytes + offset;
}

static SavedPage save_page(ImageMemory *memory, uint64_t page) {
  static const uint8_t zeros[IMAGE_PAGE_BYTES];
  SavedPage saved = {memory, page, nullptr};
  size_t size;
  const uint8_t *bytes = get_page_bytes(&saved, &size);
  if (memcmp(bytes, zeros, size) != 0)
    saved.bytes = g_memdup2(bytes, size);
  return saved;
}

static void restore_page(const SavedPage *saved) {
  size_t size;
  uint8_t *bytes = get_page_bytes(saved, &size);
  if (saved->bytes)
    memcpy(bytes, saved->bytes, size);
  else
    memset(bytes, 0, size);
}

// Marks a clean page busy. False if it is logged.
static bool claim_page(ImageMemory *memory, uint64_t page) {
  for (;; g_thread_yield()) {
    uint8_t state = PAGE_CLEAN;
    if (atomic_compare_exchange_strong(&memory->page_states[page], &state, PAGE_BUSY))
      return true;
    if (state == PAGE_LOGGED)
      return false;
  }
}

// Fills `copy` with the bytes that `original` would have after a rollback.
static void copy_memory(ImageMemory *copy, ImageMemory *original) {
  Image *source = original->image;
  g_autoptr(GRWLockReaderLocker) reader = g_rw_lock_reader_locker_new(&source->rollback_lock);
  for (uint64_t page = 0; page * IMAGE_PAGE_BYTES < copy->size; page++) {
    // Other threads wait while a page is busy, so the page fault of the copy comes first.
    copy->bytes[page * IMAGE_PAGE_BYTES] = 0;
    if (!claim_page(original, page))
      continue;
    size_t size;
    const uint8_t *bytes = get_page_bytes(&(SavedPage){original, page, nullptr}, &size);
    memcpy(copy->bytes + page * IMAGE_PAGE_BYTES, bytes, size);
    original->page_states[page] = PAGE_CLEAN;
  }
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&source->mutex);
  for (unsigned i = 0; i < source->log->len; i++) {
    const SavedPage *saved = &g_array_index(source->log, SavedPage, i);
    if (saved->memory == original)
      restore_page(&(SavedPage){copy, saved->page, saved->bytes});
  }
}

static ImageMemory *find_or_add_memory(Image *image, const Allocation *allocation, bool *is_new) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&image->mutex);
  ImageMemory *memory = g_hash_table_lookup(image->memories, allocation);
  *is_new = !memory;
  if (memory)
    return memory;
  memory = g_new(ImageMemory, 1);
  *memory = (ImageMemory){image, image->source ? g_malloc(allocation->size) : allocation->bytes,
                          allocation->size,
                          g_new0(atomic_uchar, allocation->size / IMAGE_PAGE_BYTES + 1)};
  g_hash_table_insert(image->memories, (void *)allocation, memory);
  return memory;
}

ImageMemory *image_get_memory(Image *image, const Allocation *allocation) {
  g_assert(!allocation->original && !allocation->is_released);
  bool is_new;
  ImageMemory *memory = find_or_add_memory(image, allocation, &is_new);
  if (is_new && image->source) {
    advise_huge_pages(memory->bytes, memory->size);
    copy_memory(memory, find_or_add_memory(image->source, allocation, &is_new));
  }
  return memory;
}

// Reading a fresh page of the host would map its shared page of zeros, and the write that replaces that
// interrupts every core. So the first access is a write that changes nothing.
static void fault_in_page(ImageMemory *memory, uint64_t page) {
  size_t size;
  uint8_t *bytes = get_page_bytes(&(SavedPage){memory, page, nullptr}, &size);
  __atomic_fetch_or(bytes, 0, __ATOMIC_RELAXED);
  __atomic_fetch_or(bytes + size - 1, 0, __ATOMIC_RELAXED);
}

void image_log_page(ImageMemory *memory, uint64_t page) {
  if (!claim_page(memory, page))
    return;
  fault_in_page(memory, page);
  SavedPage saved = save_page(memory, page);
  g_mutex_lock(&memory->image->mutex);
  g_array_append_val(memory->image->log, saved);
  g_mutex_unlock(&memory->image->mutex);
  memory->page_states[page] = PAGE_LOGGED;
}

void image_roll_back(Image *image) {
  g_autoptr(GRWLockWriterLocker) writer = g_rw_lock_writer_locker_new(&image->rollback_lock);
  for (unsigned i = 0; i < image->log->len; i++) {
    const SavedPage *saved = &g_array_index(image->log, SavedPage, i);
    restore_page(saved);
    saved->memory->page_states[saved->page] = PAGE_CLEAN;
  }
  g_array_set_size(image->log, 0);
}

ImageChanges *image_detach_changes(Image *image) {
  ImageChanges *changes = create_log();
  for (unsigned i = 0; i < image->log->len; i++) {
    const SavedPage *saved = &g_array_index(image->log, SavedPage, i);
    SavedPage changed = save_page(saved->memory, saved->page);
    g_array_append_val(changes, changed);
  }
  image_roll_back(image);
  return changes;
}

void image_apply_changes(const ImageChanges *changes) {
  for (unsigned i = 0; i < changes->len; i++)
    restore_page(&g_array_index(changes, SavedPage, i));
}
