#include "suite/usage.h"

#include "base/files.h"
#include "base/layout.h"
#include "suite/conditionals.h"
#include "suite/directives.h"
#include "suite/patterns.h"

// Each pattern covers PTX, CUDA's intrinsics, CCCL and the options of `launch`.
static const struct {
  const char *name, *pattern;
} feature_patterns[] = {
    {"mbarrier",
     "mbarrier(?!_init\\.release)|\\bcuda::(?:device::)?barrier|\\bcuda::pipeline_shared"},
    {"cp-async", "\\bcp[._]async(?![._]bulk)|memcpy_async(?!_tx)"},
    {"cluster", "barrier[._]cluster|%n?cluster|cluster_dims|this_cluster|--cluster\\b|"
                "reqnctapercluster|explicitcluster|__cluster"},
    {"dsmem", "\\bmapa\\b|map_shared_rank|\\b(?:st|red)[._]async|multicast::cluster"},
    {"elect", "\\belect[._]sync"},
    {"tma", "\\bcp[._](?:reduce[._])?async[._]bulk|tensormap|memcpy_async_tx"},
    {"griddep", "griddepcontrol|cudaGridDependencySync|cudaTriggerProgrammatic|--dependent\\b"},
    {"setmaxnreg", "\\bsetmaxnreg[._]"},
    {"wgmma", "\\bwgmma\\."},
    {"clc", "clusterlaunchcontrol"},
    {"tcgen05", "\\btcgen05[._]"},
    {"tmem", "\\btcgen05[._](?:alloc|dealloc|ld|st|cp|shift|mma)"},
};

// All that a file defines under one name.
typedef struct {
  FeatureSet features;
  GHashTable *identifiers; // interned
} Definition;

typedef struct {
  GHashTable *definitions; // Definition by interned name
  Definition whole;        // of the whole file
  Definition *kernels;     // of its kernels, which a test runs without naming; or nullptr
  GPtrArray *includes;     // the names after #include
} SourceIndex;

static void definition_free(void *data) {
  Definition *definition = data;
  g_hash_table_unref(definition->identifiers);
  g_free(definition);
}

static void source_index_free(SourceIndex *index) {
  g_hash_table_unref(index->definitions);
  g_hash_table_unref(index->whole.identifiers);
  g_ptr_array_unref(index->includes);
  g_free(index);
}

FeatureSet find_feature_bit(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(feature_patterns); i++)
    if (strcmp(name, feature_patterns[i].name) == 0)
      return 1U << i;
  return 0;
}

static char *remove_matches(const char *pattern, const char *text) {
  char *rest = g_regex_replace_literal(get_pattern_regex(pattern), text, -1, 0, " ", 0, nullptr);
  return rest ? rest : g_strdup(text);
}

static FeatureSet match_features(const char *code) {
  g_autofree char *without_escapes = remove_matches("\\\\[nrt]", code);
  FeatureSet features = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(feature_patterns); i++)
    features |= matches_pattern(feature_patterns[i].pattern, without_escapes) ? 1U << i : 0;
  return features;
}

static void add_code(Definition *definition, const char *code) {
  if (!definition->identifiers)
    definition->identifiers = g_hash_table_new(nullptr, nullptr);
  definition->features |= match_features(code);
  for (size_t length; *code; code += MAX(length, 1)) {
    length = strspn(code, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
    g_autofree char *word = length > 0 ? g_strndup(code, length) : nullptr;
    if (word)
      g_hash_table_add(definition->identifiers, (void *)g_intern_string(word));
  }
}

static Definition *get_definition(SourceIndex *index, const char *name) {
  Definition *definition = g_hash_table_lookup(index->definitions, g_intern_string(name));
  if (!definition) {
    definition = g_new0(Definition, 1);
    g_hash_table_insert(index->definitions, (void *)g_intern_string(name), definition);
  }
  return definition;
}

// Adds a top-level macro, type or function under its name.
static void add_definition(SourceIndex *index, const char *code) {
  g_autoptr(GMatchInfo) match = nullptr;
  if (!g_regex_match(
          get_pattern_regex("(?|#\\s*define\\s+(\\w+)|"
                            "\\b(?:struct|union|class)\\s+(?:alignas\\(\\w+\\)\\s+)?(\\w+)\\s*[{:]|"
                            "\\b(?!__\\w+__|alignas|sizeof)(\\w+)\\s*\\()"),
          code, 0, &match))
    return;
  g_autofree char *name = g_match_info_fetch(match, 1);
  add_code(get_definition(index, name), code);
  if (strstr(code, "__global__"))
    add_code(index->kernels = get_definition(index, "__global__"), code);
}

// Splits code at the end of each top-level declaration or preprocessor line.
static void add_definitions(SourceIndex *index, const char *code) {
  unsigned depth = 0;
  bool in_string = false;
  for (const char *start = code, *at = code; *at; at++) {
    start += start == at && g_ascii_isspace(*at);
    if (*at == '\\' && at[1]) {
      at++;
      continue;
    }
    in_string = *at != '\n' && in_string != (*at == '"');
    bool is_directive = *start == '#';
    if (!in_string && !is_directive)
      depth = *at == '{' ? depth + 1 : *at == '}' && depth > 0 ? depth - 1 : depth;
    if (is_directive ? *at == '\n' : !in_string && depth == 0 && (*at == ';' || *at == '}')) {
      g_autofree char *declaration = g_strndup(start, (size_t)(at + 1 - start));
      add_definition(index, declaration);
      start = at + 1;
    }
  }
}

static SourceIndex *index_source(const char *text, const GPtrArray *macro_sets) {
  SourceIndex *index = g_new0(SourceIndex, 1);
  index->definitions = g_hash_table_new_full(nullptr, nullptr, nullptr, definition_free);
  index->includes = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *all_groups = remove_matches(
      "(?s)\"(?:[^\"\\\\\\n]++|\\\\.)*+\"(*SKIP)(*FAIL)|//[^\\n]*|/\\*.*?(?:\\*/|$)", text);
  g_autofree char *uncommented = remove_skipped_groups(all_groups, macro_sets);
  g_autoptr(GMatchInfo) match = nullptr;
  // A macro whose value is the name of a header is taken to be included.
  static const char include_pattern[] =
      "#\\s*(?|include\\s*[\"<]([^\">\\n]+)|"
      "define\\s+\\w+\\s+[\"<]([-\\w./]+\\.(?:cuh?|h|hpp|inc|inl)))[\">]";
  for (g_regex_match(get_pattern_regex(include_pattern), uncommented, 0, &match);
       g_match_info_matches(match); g_match_info_next(match, nullptr))
    g_ptr_array_add(index->includes, g_match_info_fetch(match, 1));
  g_autofree char *without_includes = remove_matches(include_pattern, uncommented);
  // The brace that closes such a block then ends an empty declaration.
  g_autofree char *code =
      remove_matches("\\b(?:namespace\\s*[\\w:]*|extern\\s*\"C\")\\s*\\{", without_includes);
  add_code(&index->whole, code);
  add_definitions(index, code);
  return index;
}

// The macros of `command`, which may be "". One that it sets to two values is unknown.
static GHashTable *list_macros(const char *command, unsigned capability) {
  GHashTable *macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  if (capability)
    g_hash_table_insert(macros, g_strdup("__CUDA_ARCH__"), g_strdup_printf("%u", capability * 10));
  g_autoptr(GMatchInfo) match = nullptr;
  for (g_regex_match(get_pattern_regex("\\s(?:-D\\s*|--define[ =])(\\w+)(?:=(\\S*))?(?!\\S)"),
                     command, 0, &match);
       g_match_info_matches(match); g_match_info_next(match, nullptr)) {
    char *name = g_match_info_fetch(match, 1), *value = g_match_info_get_match_count(match) > 2
                                                            ? g_match_info_fetch(match, 2)
                                                            : g_strdup("1");
    if (g_hash_table_contains(macros, name))
      *value = '\0';
    g_hash_table_replace(macros, name, value);
  }
  return macros;
}

// For remove_skipped_groups: the macros of each compilation in `commands`, an array of Directive.
static GPtrArray *list_macro_sets(const GPtrArray *commands, unsigned capability) {
  GPtrArray *sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
  for (unsigned i = 0; commands && i < commands->len; i++) {
    g_auto(GStrv) parts = g_regex_split(get_pattern_regex("%(?:launch|compile|gpusem)\\b"),
                                        ((const Directive *)commands->pdata[i])->text, 0);
    for (char **part = parts + (*parts != nullptr); *part; part++)
      g_ptr_array_add(sets, list_macros(*part, strstr(*part, "--arch") ? 0 : capability));
  }
  if (sets->len == 0)
    g_ptr_array_add(sets, list_macros("", capability));
  return sets;
}

// Returns nullptr for a missing file. Indexes last as long as the process, for all tests to share,
// so they take no macro from a test.
static const SourceIndex *get_header_index(const char *path, unsigned capability) {
  static GHashTable *indexes; // by capability and path
  g_autofree char *key = g_strdup_printf("%u %s", capability, path);
  if (!indexes)
    indexes = g_hash_table_new(g_str_hash, g_str_equal);
  void *index = nullptr;
  if (!g_hash_table_lookup_extended(indexes, key, nullptr, &index)) {
    g_autofree char *text = read_text_file(path, nullptr);
    g_autoptr(GPtrArray) macro_sets = list_macro_sets(nullptr, capability);
    index = text ? index_source(text, macro_sets) : nullptr;
    g_hash_table_insert(indexes, g_steal_pointer(&key), index);
  }
  return index;
}

typedef struct {
  unsigned capability; // for headers
  GPtrArray *include_directories;
  GPtrArray *files;    // of SourceIndex
  GHashTable *reached; // of Definition
  GQueue pending;      // those not yet followed
} Search;

static void reach_definition(Search *search, const Definition *definition) {
  if (definition && g_hash_table_add(search->reached, (void *)definition))
    g_queue_push_tail(&search->pending, (void *)definition);
}

// Of a source, everything counts; of a header, only kernels and what is called.
static bool add_file(Search *search, const char *path, const SourceIndex *index, bool is_source) {
  if (index)
    reach_definition(search, is_source ? &index->whole : index->kernels);
  if (!index || g_ptr_array_find(search->files, index, nullptr))
    return index != nullptr;
  g_ptr_array_add(search->files, (void *)index);
  g_autofree char *own_directory = g_path_get_dirname(path);
  for (unsigned i = 0; i < index->includes->len; i++) {
    bool found = false;
    for (unsigned j = 0; !found && j <= search->include_directories->len; j++) {
      g_autofree char *header = g_canonicalize_filename(
          index->includes->pdata[i], j ? search->include_directories->pdata[j - 1] : own_directory);
      found = add_file(search, header, get_header_index(header, search->capability), false);
    }
  }
  return true;
}

// Collects the directories to search, and the sources that `command` runs. `directory` is the test's.
static void add_command_paths(const char *directory, const char *command, GPtrArray *directories,
                              GPtrArray *sources) {
  g_autoptr(GMatchInfo) match = nullptr;
  for (g_regex_match(
           get_pattern_regex("(%/?[Sp]|%\\{/?[Sp]:real\\})(?:/([^\\s'\"|;&,]*)|(?=[\\s;]))|"
                             "(?<!\\S)([-\\w./]+\\.(?:cu|ptx))(?!\\S)"),
           command, 0, &match);
       g_match_info_matches(match); g_match_info_next(match, nullptr)) {
    g_autofree char *below_test = g_match_info_fetch(match, 2),
                    *bare = g_match_info_fetch(match, 3);
    // A bare name follows a `cd` to a directory that was named before it.
    bool is_bare = bare && *bare;
    for (unsigned i = 0; is_bare && i < directories->len; i++)
      g_ptr_array_add(sources, g_canonicalize_filename(bare, directories->pdata[i]));
    const char *name = below_test ? below_test : "";
    bool is_source = g_str_has_suffix(name, ".cu") || g_str_has_suffix(name, ".ptx");
    if (!is_bare)
      g_ptr_array_add(is_source ? sources : directories, g_canonicalize_filename(name, directory));
  }
}

FeatureSet find_used_features(const char *path, const char *text, const GPtrArray *commands,
                              const GPtrArray *expanded_commands, unsigned capability) {
  static GMutex mutex;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&mutex);
  g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free),
                       sources = g_ptr_array_new_with_free_func(g_free), files = g_ptr_array_new();
  g_autoptr(GHashTable) reached = g_hash_table_new(nullptr, nullptr);
  g_autofree char *directory = g_path_get_dirname(path);
  FeatureSet features = 0;
  bool has_own_target = false;
  for (unsigned i = 0; i < commands->len; i++) {
    has_own_target |= strstr(commands->pdata[i], "--arch") != nullptr;
    g_autofree char *without_paths = remove_matches("%\\S+/\\S+", commands->pdata[i]);
    features |= match_features(without_paths);
  }
  for (unsigned i = 0; expanded_commands && i < expanded_commands->len; i++)
    add_command_paths(directory, ((const Directive *)expanded_commands->pdata[i])->text,
                      directories, sources);
  static char *device_library;
  if (!device_library)
    device_library = layout_data("device");
  g_ptr_array_add(directories, g_strdup(device_library));

  Search search = {has_own_target ? 0 : capability, directories, files, reached, G_QUEUE_INIT};
  g_autoptr(GPtrArray) macro_sets = list_macro_sets(expanded_commands, capability);
  g_autoptr(GPtrArray) indexes = g_ptr_array_new_with_free_func((GDestroyNotify)source_index_free);
  for (unsigned i = g_str_has_suffix(path, ".test") ? 1 : 0; i <= sources->len; i++) {
    const char *source_path = i ? sources->pdata[i - 1] : path;
    g_autofree char *source = i ? read_text_file(source_path, nullptr) : g_strdup(text);
    if (source) {
      g_ptr_array_add(indexes, index_source(source, macro_sets));
      add_file(&search, source_path, indexes->pdata[indexes->len - 1], true);
    }
  }
  for (const Definition *definition; (definition = g_queue_pop_head(&search.pending));) {
    features |= definition->features;
    GHashTableIter identifiers;
    g_hash_table_iter_init(&identifiers, definition->identifiers);
    for (void *name; g_hash_table_iter_next(&identifiers, &name, nullptr);)
      for (unsigned i = 0; i < files->len; i++)
        reach_definition(&search, g_hash_table_lookup(
                                      ((const SourceIndex *)files->pdata[i])->definitions, name));
  }
  return features;
}
