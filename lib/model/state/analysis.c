#include "model/state/analysis.h"

#include "base/scramble.h"

typedef struct {
  Analysis *analysis;
  const PtxInstruction *instruction;
  void *result; // not part of the key
} Entry;

enum { RECENT_BITS = 10 };

struct AnalysisCache {
  GMutex mutex; // guards the two below
  PtxDataflow *dataflow;
  GHashTable *entries;
  // By a hash of the key. An entry never changes, so host threads read these without the lock.
  const Entry *_Atomic recent[1 << RECENT_BITS];
};

static void free_entry(void *entry) {
  g_free(((Entry *)entry)->result);
  g_free(entry);
}

static unsigned hash_key(const void *key) {
  const Entry *entry = key;
  return (unsigned)scramble((uintptr_t)entry->analysis + (uintptr_t)entry->instruction);
}

static gboolean is_equal_key(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  return a->analysis == b->analysis && a->instruction == b->instruction;
}

AnalysisCache *analysis_cache_new(const PtxModule *module) {
  AnalysisCache *cache = g_new0(AnalysisCache, 1);
  g_mutex_init(&cache->mutex);
  cache->dataflow = ptx_dataflow_new(module);
  cache->entries = g_hash_table_new_full(hash_key, is_equal_key, free_entry, nullptr);
  return cache;
}

void analysis_cache_free(AnalysisCache *cache) {
  g_hash_table_unref(cache->entries);
  ptx_dataflow_free(cache->dataflow);
  g_mutex_clear(&cache->mutex);
  g_free(cache);
}

// The caller holds the mutex.
static const Entry *get_entry(AnalysisCache *cache, Entry key) {
  Entry *entry = g_hash_table_lookup(cache->entries, &key);
  if (!entry) {
    const PtxFunction *function = ptx_dataflow_find_function(cache->dataflow, key.instruction);
    key.result = key.analysis(&(Subject){cache, cache->dataflow, function, key.instruction});
    g_hash_table_add(cache->entries, entry = g_memdup2(&key, sizeof key));
  }
  return entry;
}

const void *module_analyze(const ModelModule *module, Analysis *analysis,
                           const PtxInstruction *instruction) {
  AnalysisCache *cache = module->analyses;
  Entry key = {analysis, instruction, nullptr};
  size_t index = hash_key(&key) % G_N_ELEMENTS(cache->recent);
  const Entry *entry = cache->recent[index];
  if (entry && is_equal_key(entry, &key))
    return entry->result;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->mutex);
  cache->recent[index] = entry = get_entry(cache, key);
  return entry->result;
}

const void *subject_analyze_function(const Subject *subject, Analysis *analysis) {
  return get_entry(subject->cache, (Entry){analysis, subject->function->code, nullptr})->result;
}

static void *analyze_flow(const Subject *subject) {
  return ptx_flow_new(subject->function);
}

const PtxFlow *subject_get_flow(const Subject *subject) {
  return subject_analyze_function(subject, analyze_flow);
}

const PtxFlow *module_get_flow(const ModelModule *module, const PtxFunction *function) {
  return module_analyze(module, analyze_flow, function->code);
}

bool *subject_find_instructions(const Subject *subject,
                                bool (*matches)(const Subject *, const PtxInstruction *)) {
  bool *flags = subject_create_flags(subject);
  for (uint32_t i = 0; i < subject->function->code_count; i++)
    flags[i] = matches(subject, &subject->function->code[i]);
  return flags;
}
