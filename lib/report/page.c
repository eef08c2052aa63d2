#include "report/page.h"

#include "base/files.h"
#include "compare/change.h"
#include "compare/launch_status.h"
#include "record/record.h"

static const char *const script_files[] = {"data.js",     "elements.js", "verdict.js", "history.js",
                                           "overview.js", "test.js",     "main.js",    nullptr};

// JSON on one line. With no '<' in it, nothing can end the element that holds it.
static void append_data(GString *page, const json_t *value) {
  g_autofree char *text = json_dumps(value, JSON_COMPACT);
  for (const char *cursor = text; *cursor; cursor++)
    if (*cursor == '<')
      g_string_append(page, "\\u003c");
    else
      g_string_append_c(page, *cursor);
  g_string_append_c(page, '\n');
}

// The members of `object` that are among `keys` and hold something.
static json_t *select_members(const json_t *object, const char *const *keys) {
  json_t *chosen = json_object();
  for (; *keys; keys++) {
    json_t *value = json_object_get(object, *keys);
    if (json_string_length(value) > 0 || json_array_size(value) > 0)
      json_object_set(chosen, *keys, value);
  }
  return chosen;
}

// What an opened test shows of one record. Records mostly share a source, so it is kept once.
static json_t *describe_test(const json_t *test, const json_t *earlier_test,
                             const json_t *launches) {
  static const char *const launch_keys[] = {"expected", "outcome",  "cause", "verdict",
                                            "evidence", "output",   "error", "messages",
                                            "note",     "findings", nullptr};
  json_t *details =
      select_members(test, (const char *const[]){"reason", "source", "output", nullptr});
  json_object_set(details, "source_withheld", json_object_get(test, "source_withheld"));
  if (json_same_text(test, earlier_test, "source"))
    json_object_del(details, "source");
  ResultCode code = result_code_named(json_text_at(test, "code"));
  if (!result_codes[code].is_failure && code != CODE_XFAIL)
    json_object_del(details, "output");
  json_t *kept = json_array();
  const char *id;
  json_t *launch;
  json_object_foreach ((json_t *)launches, id, launch)
    json_array_append_new(kept, json_pack("[s, o]", id, select_members(launch, launch_keys)));
  json_object_set_new(details, "launches", kept);
  return details;
}

// For each record, the launches of the test `name` by id, paired with the reference's as in `diff`.
static json_t *index_paired_launches(const char *name, const json_t *indexes) {
  json_t *launches = json_array();
  for (size_t i = 0; i < json_array_size(indexes); i++) {
    const json_t *test = json_object_get(json_array_get(indexes, i), name);
    json_array_append_new(launches, record_index_launches(test));
    match_launch_ids(json_array_get(launches, 0), json_array_get(launches, i));
  }
  for (size_t i = 1; i < json_array_size(launches); i++)
    match_launch_ids(json_array_get(launches, i), json_array_get(launches, 0));
  return launches;
}

// Returns the test's row of the list, and appends its line of details.
static json_t *add_test(GString *lines, const char *name, const json_t *latest,
                        const json_t *indexes) {
  json_t *results = json_array();
  g_autoptr(json_t) details = json_array(), launches = index_paired_launches(name, indexes);
  const json_t *earlier = nullptr;
  for (size_t i = 0; i < json_array_size(indexes); i++) {
    const json_t *test = json_object_get(json_array_get(indexes, i), name);
    json_array_append_new(results,
                          test ? json_pack("{s:s, s:s}", "code", json_text_at(test, "code"),
                                           "evidence", evidence_name(get_test_evidence(test)))
                               : json_null());
    json_array_append_new(details, test ? describe_test(test, earlier, json_array_get(launches, i))
                                        : json_null());
    earlier = test ? test : earlier;
  }
  append_data(lines, details);
  g_autofree char *feature = get_test_feature(name);
  json_t *row = select_members(latest, (const char *const[]){"name", "summary", "rules", nullptr});
  json_object_update_new(row, json_pack("{s:s, s:o}", "feature", feature, "results", results));
  return row;
}

static json_t *list_kinds(void) {
  json_t *kinds = json_array();
  for (const ChangeKindInfo *kind = change_kinds; kind < change_kinds + CHANGE_NONE; kind++)
    json_array_append_new(kinds,
                          json_pack("{s:s, s:s, s:s, s:s}", "id", kind->id, "title", kind->title,
                                    "singular", kind->singular, "plural", kind->plural));
  return kinds;
}

static json_t *list_consequences(void) {
  json_t *list = json_array();
  for (const ConsequenceInfo *info = consequences; info < consequences + CONSEQUENCE_NONE; info++)
    json_array_append_new(list, json_pack("{s:s, s:s}", "id", info->id, "title", info->title));
  return list;
}

// The first line is all that the page needs at first. Then comes a line for each test, which is
// parsed only when that test is opened.
static char *create_page_data(const json_t *records, json_t *comparison, json_t *rule_texts) {
  g_autoptr(json_t) indexes = json_array(), latest = json_object();
  for (size_t i = 0; i < json_array_size(records); i++) {
    json_t *index = record_index_tests(json_array_get(records, i));
    json_object_update(latest, index);
    json_array_append_new(indexes, index);
  }
  g_autoptr(GString) lines = g_string_new(nullptr);
  json_t *rows = json_array();
  const char *name;
  json_t *test;
  json_object_foreach (latest, name, test)
    json_array_append_new(rows, add_test(lines, name, test, indexes));
  g_autoptr(json_t) overview =
      json_pack("{s:O, s:o, s:o, s:O, s:o}", "comparison", comparison, "consequences",
                list_consequences(), "kinds", list_kinds(), "rules", rule_texts, "tests", rows);
  GString *data = g_string_new(nullptr);
  append_data(data, overview);
  return g_string_free(g_string_append(data, lines->str), false);
}

static char *read_parts(const char *directory, const char *const *names, GError **error) {
  g_autoptr(GString) whole = g_string_new(nullptr);
  for (; *names; names++) {
    g_autofree char *path = g_build_filename(directory, *names, nullptr);
    g_autofree char *text = read_text_file(path, error);
    if (!text)
      return nullptr;
    g_string_append(whole, text);
  }
  return g_strdup(whole->str);
}

// How the page's content security policy names the one script that may run.
static char *digest_script(const char *script) {
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_checksum_update(checksum, (const guchar *)script, -1);
  guint8 digest[32];
  gsize size = sizeof digest;
  g_checksum_get_digest(checksum, digest, &size);
  return g_base64_encode(digest, size);
}

char *page_new(const char *directory, const json_t *records, json_t *comparison, json_t *rule_texts,
               GError **error) {
  g_autofree char *frame =
      read_parts(directory, (const char *const[]){"page.html", nullptr}, error);
  g_autofree char *style =
      frame ? read_parts(directory, (const char *const[]){"page.css", nullptr}, error) : nullptr;
  g_autofree char *script = style ? read_parts(directory, script_files, error) : nullptr;
  if (!script)
    return nullptr;
  g_autofree char *digest = digest_script(script);
  g_autofree char *data = create_page_data(records, comparison, rule_texts);
  GString *page = g_string_new(frame);
  g_string_replace(page, "@SCRIPT_DIGEST@", digest, 1);
  g_autofree char *verdict =
      g_markup_escape_text(json_text_at(json_object_get(comparison, "verdict"), "sentence"), -1);
  g_string_replace(page, "@VERDICT@", verdict, 1);
  g_string_replace(page, "@STYLE@", style, 1);
  g_string_replace(page, "@SCRIPT@", script, 1);
  // Last, since a record may hold those words too.
  g_string_replace(page, "@DATA@", data, 1);
  return g_string_free(page, false);
}
