#include "compare/known_failures.h"

#include "base/entry_file.h"
#include "base/error.h"
#include "suite/expression.h"

typedef struct {
  unsigned line_number;
  char *suite_pattern; // nullptr matches any suite
  char *path_pattern;
  char *expression; // nullptr always holds
  char *reason;
  bool used;
} Entry;

struct KnownFailures {
  char *file_name;
  GArray *entries; // of Entry
};

static void clear_entry(void *data) {
  Entry *entry = data;
  g_free(entry->suite_pattern);
  g_free(entry->path_pattern);
  g_free(entry->expression);
  g_free(entry->reason);
}

void known_failures_free(KnownFailures *known) {
  g_free(known->file_name);
  g_array_unref(known->entries);
  g_free(known);
}

// Ends `text` at the first match of `separator`, and returns a trimmed copy of what follows it.
// Returns nullptr if nothing matches.
static char *split_at(char *text, const char *separator) {
  g_autoptr(GRegex) regex = g_regex_new(separator, G_REGEX_RAW | G_REGEX_CASELESS, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  int start = 0, end = 0;
  if (!g_regex_match(regex, text, 0, &match) || !g_match_info_fetch_pos(match, 0, &start, &end))
    return nullptr;
  char *rest = g_strstrip(g_strdup(text + end));
  text[start] = '\0';
  return rest;
}

static bool parse_entry(char *line, Entry *entry, const Features *features, GError **error) {
  // A '#' in a test's name follows no space.
  entry->reason = split_at(line, "\\s#|^(?!.*\\s#)[^#]*\\K#");
  if (!entry->reason || !*entry->reason)
    return fail(error, "the entry has no reason; write 'TEST [if EXPRESSION] # REASON'");
  entry->expression = split_at(line, "(^|\\s)if(?=[\\s(!]|$)");
  entry->path_pattern = split_at(line, "::");
  if (entry->path_pattern)
    entry->suite_pattern = g_strstrip(g_strdup(line));
  else
    entry->path_pattern = g_strstrip(g_strdup(line));
  if (!*entry->path_pattern)
    return fail(error, "the entry names no test");
  return !entry->expression || expression_check_features(entry->expression, features, error);
}

typedef struct {
  GArray *entries;
  const Features *features;
} Loader;

static bool add_entry(char *line, unsigned line_number, void *data, GError **error) {
  const Loader *loader = data;
  Entry entry = {.line_number = line_number};
  bool parsed = parse_entry(line, &entry, loader->features, error);
  g_array_append_val(loader->entries, entry);
  return parsed;
}

KnownFailures *known_failures_load(const char *path, const Features *features, GError **error) {
  g_autoptr(KnownFailures) known = g_new0(KnownFailures, 1);
  known->file_name = g_path_get_basename(path);
  known->entries = g_array_new(false, true, sizeof(Entry));
  g_array_set_clear_func(known->entries, clear_entry);
  return entry_file_read(path, add_entry, &(Loader){known->entries, features}, error)
             ? g_steal_pointer(&known)
             : nullptr;
}

void known_failures_redact(KnownFailures *known, const Redactor *redactor) {
  for (unsigned i = 0; known && i < known->entries->len; i++) {
    Entry *entry = &g_array_index(known->entries, Entry, i);
    g_autoptr(json_t) object = json_pack("{s:o}", "reason", json_text(entry->reason));
    redact_json(redactor, object);
    g_free(entry->reason);
    entry->reason = g_strdup(json_text_at(object, "reason"));
  }
}

const char *known_failures_match(KnownFailures *known, const char *test_name,
                                 const Features *features) {
  g_autofree char *suite = get_test_suite(test_name);
  const char *reason = nullptr;
  for (unsigned i = 0; known && i < known->entries->len; i++) {
    Entry *entry = &g_array_index(known->entries, Entry, i);
    if (!matches_glob(entry->path_pattern, get_test_path(test_name), 0) ||
        (entry->suite_pattern && !matches_glob(entry->suite_pattern, suite, 0)) ||
        (entry->expression && !expression_holds(entry->expression, features)))
      continue;
    entry->used = true;
    reason = reason ? reason : entry->reason;
  }
  return reason;
}

void known_failures_apply(KnownFailures *known, TestResult *result, const Features *features) {
  const ResultCodeInfo *code = &result_codes[result->code];
  if (!result_code_means_failed(result->code) ||
      test_result_find_launch(result, "at_fault", "machine"))
    return;
  const char *reason = known_failures_match(known, result->name, features);
  if (!reason || !code->is_failure)
    return;
  json_object_set_new(result->details, "known_failure",
                      json_pack("{s:s, s:o}", "code", code->name, "reason", json_text(reason)));
  test_result_set(result, CODE_XFAIL, "known failure (%s): %s", code->name, reason);
}

GStrv known_failures_list_unused(const KnownFailures *known) {
  g_autoptr(GStrvBuilder) unused = g_strv_builder_new();
  for (unsigned i = 0; known && i < known->entries->len; i++) {
    const Entry *entry = &g_array_index(known->entries, Entry, i);
    if (entry->used)
      continue;
    g_autofree char *text =
        g_strdup_printf("%s:%u: %s", known->file_name, entry->line_number, entry->path_pattern);
    g_strv_builder_add(unused, text);
  }
  return g_strv_builder_end(unused);
}
