#include "capture/known_maps.h"

#include "base/scramble.h"

typedef struct {
  uint64_t words[TENSOR_MAP_BYTES / sizeof(uint64_t)]; // the key
  TensorMap map;
  uint64_t address;
} KnownMap;

static GHashTable *maps; // a set of KnownMap

static unsigned hash_map(const void *key) {
  const uint64_t *words = key;
  return (unsigned)scramble(scramble(words[0]) + words[1] + words[4] * 31);
}

static int are_maps_equal(const void *left, const void *right) {
  return memcmp(left, right, TENSOR_MAP_BYTES) == 0;
}

// CUTLASS and Triton clear one bit after encoding, to work around a defect of some drivers.
static void make_key(const void *encoded, KnownMap *key) {
  constexpr uint64_t CLEARED_BIT = 1 << 21;
  memcpy(key->words, encoded, sizeof key->words);
  key->words[1] &= ~CLEARED_BIT;
}

void known_maps_add(const void *encoded, const TensorMap *map, uint64_t address) {
  if (!maps)
    maps = g_hash_table_new_full(hash_map, are_maps_equal, g_free, nullptr);
  KnownMap known = {.map = *map, .address = address};
  make_key(encoded, &known);
  g_hash_table_add(maps, g_memdup2(&known, sizeof known));
}

bool known_maps_find(const void *encoded, TensorMap *map, uint64_t *address) {
  if (!maps)
    return false;
  KnownMap key;
  make_key(encoded, &key);
  const KnownMap *known = g_hash_table_lookup(maps, &key);
  if (known) {
    *map = known->map;
    *address = known->address;
  }
  return known != nullptr;
}
