// Ranges of a bitmap with a bit for each byte, which several threads may set at a time.
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdint.h>

// The bits of `word` that stand for bytes of the range, which must overlap it.
static inline uint64_t get_word_mask(size_t word, size_t offset, size_t size) {
  size_t first = MAX(offset, word * 64) - word * 64, end = MIN(offset + size - word * 64, 64);
  return (UINT64_MAX >> (64 - (end - first))) << first;
}

static inline uint64_t load_word(const _Atomic uint64_t *words, size_t word) {
  return atomic_load_explicit(&words[word], memory_order_relaxed);
}

static inline void set_bits(_Atomic uint64_t *words, size_t offset, size_t size) {
  for (size_t word = offset / 64; word * 64 < offset + size; word++) {
    uint64_t mask = get_word_mask(word, offset, size);
    if (mask == UINT64_MAX)
      atomic_store_explicit(&words[word], mask, memory_order_relaxed);
    else if (~load_word(words, word) & mask)
      atomic_fetch_or_explicit(&words[word], mask, memory_order_relaxed);
  }
}

// Whether any bit of the range has `value`.
static inline bool has_bit(const _Atomic uint64_t *words, size_t offset, size_t size, bool value) {
  for (size_t word = offset / 64; word * 64 < offset + size; word++)
    if ((value ? load_word(words, word) : ~load_word(words, word)) &
        get_word_mask(word, offset, size))
      return true;
  return false;
}
