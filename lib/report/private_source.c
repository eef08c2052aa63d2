#include "report/private_source.h"

#include "base/files.h"
#include "record/test_result.h"
#include "suite/patterns.h"

// A compiler indents the source lines that it quotes.
static bool is_excerpt(const char *line) {
  return g_ascii_isspace(*line);
}

static void remove_excerpts_from_launch(json_t *launch) {
  g_auto(GStrv) lines = g_strsplit(json_text_at(launch, "messages"), "\n", -1);
  g_autoptr(GString) kept = g_string_new(nullptr);
  for (char **line = lines; *line; line++)
    if (**line && !is_excerpt(*line))
      g_string_append_printf(kept, "%s\n", *line);
  json_object_set_new(launch, "messages", json_string(kept->str));
}

static void remove_excerpts_from_lines(json_t *lines) {
  g_autoptr(json_t) all = json_copy(lines);
  json_array_clear(lines);
  for (size_t i = 0; i < json_array_size(all); i++)
    if (!is_excerpt(json_string_value(json_array_get(all, i))))
      json_array_append(lines, json_array_get(all, i));
}

// The text of the shipped test of this name as a JSON string, or null. `texts` caches the answers.
static const json_t *get_shipped_text(json_t *texts, const char *name,
                                      const char *suite_directory) {
  if (!json_object_get(texts, name)) {
    g_autofree char *suite = get_test_suite(name);
    g_autofree char *path = g_build_filename(suite_directory, get_test_path(name), nullptr);
    bool may_be_shipped = strcmp(suite, "conformance") == 0 && !strstr(name, "..");
    g_autofree char *text = may_be_shipped ? read_text_file(path, nullptr) : nullptr;
    json_object_set_new(texts, name, json_text(text));
  }
  return json_object_get(texts, name);
}

// The reason of a failure quotes a RUN line after "PATH:LINE: CAUSE".
static void remove_command_from_reason(json_t *test) {
  const char *reason = json_text_at(test, "reason");
  g_autoptr(GMatchInfo) match = nullptr;
  int end = 0;
  if (g_regex_match(get_pattern_regex(":\\d+: [^:]*(?=: )"), reason, 0, &match) &&
      g_match_info_fetch_pos(match, 0, nullptr, &end))
    json_object_set_new(test, "reason", json_stringn(reason, (size_t)end));
}

static void remove_from_test(json_t *test, const json_t *shipped_text) {
  if (json_is_string(shipped_text) && json_equal(shipped_text, json_object_get(test, "source")))
    return;
  json_object_del(test, "source");
  json_object_set_new(test, "source_withheld", json_true());
  if (json_is_string(shipped_text))
    return;
  json_object_del(test, "summary");
  json_object_del(test, "output");
  remove_command_from_reason(test);
  const json_t *launches = json_object_get(test, "launches");
  for (size_t i = 0; i < json_array_size(launches); i++)
    remove_excerpts_from_launch(json_array_get(launches, i));
}

static void remove_from_changes(const json_t *changes, const json_t *shipped_texts) {
  for (size_t i = 0; i < json_array_size(changes); i++) {
    const json_t *change = json_array_get(changes, i),
                 *details = json_object_get(change, "details");
    if (json_is_string(json_object_get(shipped_texts, json_text_at(change, "test"))))
      continue;
    for (size_t j = 0; j < json_array_size(details); j++) {
      const json_t *detail = json_array_get(details, j);
      if (!json_has_text(detail, "what", "messages"))
        continue;
      remove_excerpts_from_lines(json_object_get(detail, "removed"));
      remove_excerpts_from_lines(json_object_get(detail, "added"));
    }
  }
}

void remove_private_source(const ComparedRecords *compared, const char *suite_directory) {
  g_autoptr(json_t) shipped_texts = json_object();
  for (size_t i = 0; i < json_array_size(compared->records); i++) {
    const json_t *tests = json_object_get(json_array_get(compared->records, i), "tests");
    for (size_t j = 0; j < json_array_size(tests); j++) {
      json_t *test = json_array_get(tests, j);
      remove_from_test(
          test, get_shipped_text(shipped_texts, json_text_at(test, "name"), suite_directory));
    }
  }
  const json_t *pairs = json_object_get(compared->comparison, "comparisons");
  for (size_t i = 0; i < json_array_size(pairs); i++) {
    const char *kind;
    json_t *changes;
    json_object_foreach (json_object_get(json_array_get(pairs, i), "changes"), kind, changes)
      remove_from_changes(changes, shipped_texts);
  }
}
