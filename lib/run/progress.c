#include "run/progress.h"

#include "base/error.h"
#include "record/fields.h"
#include "run/fingerprint.h"
#include "run/inputs.h"
#include "run/journal_location.h"
#include "suite/patterns.h"

struct Progress {
  Recording *recording;
  Journal *journal;
  Fingerprints *fingerprints;
  double earlier_seconds;
};

typedef struct {
  Progress *progress;
  GHashTable *slots; // from a chosen test's fingerprint to its element of the results
  json_t *digest_cache;
} Replay;

static void restore_result(json_t *line, void *data) {
  Replay *replay = data;
  void *found = nullptr;
  double seconds = json_number_value(json_object_get(line, "seconds"));
  replay->progress->earlier_seconds = MAX(replay->progress->earlier_seconds, seconds);
  g_autoptr(json_t) inputs =
      decode_private_keys(replay->progress->recording->redactor, json_object_get(line, "inputs"));
  if (json_is_true(json_object_get(line, "again")) ||
      !g_hash_table_lookup_extended(replay->slots, json_text_at(line, "fingerprint"), nullptr,
                                    &found) ||
      !inputs_are_unchanged(inputs, replay->digest_cache))
    return;
  void **slot = found;
  TestResult *result =
      record_entry_parse(json_object_get(line, "test"), ((const TestResult *)*slot)->name);
  if (result) {
    test_result_free(*slot);
    *slot = result;
  }
}

// `tools` is null in a run that writes no report, and such a run may still be resumed with -o.
static bool check_same_run(const json_t *earlier, const json_t *header, const char *path,
                           GError **error) {
  static const char *const parts[] = {"configuration", "selection", "tools"};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    const json_t *before = json_object_get(earlier, parts[i]);
    const json_t *now = json_object_get(header, parts[i]);
    if (strcmp(parts[i], "tools") == 0 && (json_is_null(before) || json_is_null(now)))
      continue;
    g_autofree char *mismatch = fields_describe_mismatch(before, now, (const char *[]){nullptr});
    if (mismatch)
      return fail(error,
                  "cannot resume the run in %s under another configuration: %s. Repeat its "
                  "options, or start again without --resume",
                  path, mismatch);
  }
  return true;
}

static bool resume(Progress *progress, const json_t *header, const GPtrArray *results,
                   GError **error) {
  const Selection *selection = &progress->recording->options->selection;
  g_autoptr(GHashTable) slots = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
  for (unsigned i = 0; i < results->len; i++)
    if (g_hash_table_contains(selection->chosen, selection->tests->pdata[i]))
      g_hash_table_insert(slots,
                          fingerprint_compute(progress->fingerprints, selection->tests->pdata[i]),
                          (void *)&results->pdata[i]);
  g_autoptr(json_t) digest_cache = json_object();
  Replay replay = {progress, slots, digest_cache};
  g_autoptr(json_t) earlier = nullptr;
  if (!journal_replay(progress->journal, &earlier, restore_result, &replay, error))
    return false;
  if (!earlier)
    return journal_begin(progress->journal, header, error);
  if (*json_text_at(earlier, "date"))
    json_object_set(progress->recording->environment, "date", json_object_get(earlier, "date"));
  return check_same_run(earlier, header, journal_path(progress->journal), error);
}

static json_t *describe_run(const Recording *recording) {
  json_t *environment = recording->environment;
  json_t *configuration = json_deep_copy(environment);
  json_object_del(configuration, "date");
  json_object_del(json_object_get(configuration, "driver"), "sha256");
  json_object_set_new(configuration, "toolkit",
                      json_pack("{s:s}", "version",
                                json_text_at(json_object_get(environment, "toolkit"), "version")));
  json_object_update(configuration, recording->settings);
  json_t *tools = recording->has_digests
                      ? json_pack("{s:O, s:O}", "toolkit", json_object_get(environment, "toolkit"),
                                  "driver", json_object_get(environment, "driver"))
                      : nullptr;
  return json_pack("{s:s, s:o, s:o, s:o?}", "date", json_text_at(environment, "date"),
                   "configuration", configuration, "selection",
                   selection_describe(&recording->options->selection), "tools", tools);
}

Progress *progress_open(Recording *recording, const GPtrArray *results, GError **error) {
  g_autoptr(json_t) header = describe_run(recording);
  g_autoptr(GError) problem = nullptr;
  Progress *progress = g_new0(Progress, 1);
  progress->recording = recording;
  progress->fingerprints = fingerprints_new();
  progress->journal = journal_for_run(recording->options, json_object_get(header, "selection"),
                                      json_object_get(header, "configuration"), &problem);
  redact_json(recording->redactor, header);
  // Before any test runs, so that an edit during the run is seen as one.
  const Selection *selection = &recording->options->selection;
  for (unsigned i = 0; progress->journal && i < selection->filtered->len; i++)
    fingerprints_prepare(progress->fingerprints, selection->filtered->pdata[i]);
  if (progress->journal && recording->options->resume)
    resume(progress, header, results, &problem);
  else if (progress->journal)
    journal_begin(progress->journal, header, &problem);
  if (!problem)
    return progress;
  g_propagate_error(error, g_steal_pointer(&problem));
  progress_close(progress, false);
  return nullptr;
}

void progress_close(Progress *progress, bool complete) {
  // A cell or a shard is part of something larger, which may yet have to be resumed.
  const RunOptions *options = progress->recording->options;
  if (complete && !options->is_cell && !options->selection.shards)
    g_clear_pointer(&progress->journal, journal_discard);
  g_clear_pointer(&progress->journal, journal_close);
  fingerprints_free(progress->fingerprints);
  g_free(progress);
}

double progress_earlier_seconds(const Progress *progress) {
  return progress->earlier_seconds;
}

const char *progress_path(const Progress *progress) {
  return progress->journal ? journal_path(progress->journal) : nullptr;
}

// Only `launch` and `compile` log the files that they read.
static bool has_unlogged_inputs(const Test *test) {
  return test->text && matches_pattern("%gpusem\\s+(?!launch\\b|compile\\b)\\w", test->text);
}

bool progress_save(Progress *progress, const Test *test, const TestResult *result, double elapsed,
                   GError **error) {
  if (!progress->journal)
    return true;
  g_autofree char *fingerprint = fingerprint_compute(progress->fingerprints, test);
  // What could not be evaluated gets another chance: the cause may be the one that ends the run.
  bool again =
      result->code == CODE_UNRESOLVED || result->ended_from_outside || has_unlogged_inputs(test);
  g_autoptr(json_t) inputs =
      inputs_describe(result->inputs, progress->recording->scratch_directory);
  g_autoptr(json_t) line =
      json_pack("{s:s, s:f, s:b, s:o, s:o}", "fingerprint", fingerprint, "seconds", elapsed,
                "again", again, "test", record_entry(result, progress->recording->redactor),
                "inputs", encode_private_keys(progress->recording->redactor, inputs));
  return journal_append(progress->journal, line, error);
}
