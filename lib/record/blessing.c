#include "record/blessing.h"

#include "record/baseline.h"
#include "record/fields.h"
#include "record/nondeterminism.h"

// One sample can't show whether a result varies.
constexpr size_t MIN_SAMPLE_COUNT = 2;

// From the coarsest to the finest: an entry gets only the conditions that it needs.
static const char *const partitions[][3] = {
    {nullptr}, {"build", nullptr}, {"build", "driver", nullptr}};

static char *create_key(const json_t *entry) {
  return g_strdup_printf("%s: %s (%s)", json_text_at(entry, "test"), json_text_at(entry, "launch"),
                         json_text_at(entry, "target"));
}

void blessing_add_record(json_t *samples, const json_t *record, const char *record_name,
                         const char *const *timing_dependent_rules) {
  const json_t *driver = json_object_get(json_object_get(record, "environment"), "driver");
  const json_t *tests = json_object_get(record, "tests");
  for (size_t i = 0; i < json_array_size(tests); i++) {
    const json_t *test = json_array_get(tests, i), *launches = json_object_get(test, "launches");
    for (size_t j = 0; j < json_array_size(launches); j++) {
      const json_t *launch = json_array_get(launches, j);
      g_autoptr(json_t) behaviour = baseline_extract_behaviour(launch);
      if (!behaviour || is_timing_dependent(launch, timing_dependent_rules))
        continue;
      g_autoptr(json_t) sample =
          json_pack("{s:s, s:s, s:s, s:s, s:s, s:s, s:o}", "test", json_text_at(test, "name"),
                    "launch", json_text_at(launch, "id"), "source_sha256",
                    json_text_at(json_object_get(launch, "sha256"), "source"), "target",
                    json_text_at(launch, "arch"), "build", json_text_at(launch, "build"), "driver",
                    json_text_at(driver, "version"), "observed", json_text(record_name));
      json_object_update(sample, behaviour);
      g_autofree char *key = create_key(sample);
      append_under_key(samples, key, sample);
    }
  }
}

static bool are_all_equal(const json_t *seen) {
  const json_t *first = json_array_get(seen, 0);
  for (size_t i = 1; i < json_array_size(seen); i++)
    if (!baseline_agrees(first, json_array_get(seen, i)) ||
        strcmp(json_text_at(first, "source_sha256"),
               json_text_at(json_array_get(seen, i), "source_sha256")) != 0)
      return false;
  return true;
}

// Whether one of `entries` equals `entry`, apart from the record in which it was observed.
static bool contains_entry(const json_t *entries, const json_t *entry) {
  g_autoptr(json_t) renamed = json_deep_copy(entry);
  for (size_t i = 0; i < json_array_size(entries); i++) {
    json_object_set(renamed, "observed", json_object_get(json_array_get(entries, i), "observed"));
    if (json_equal(renamed, json_array_get(entries, i)))
      return true;
  }
  return false;
}

// An entry for each class of samples that agree on `conditions`. nullptr if any class varies. One
// sample is enough to keep one of `old_entries`.
static json_t *derive_entries(const json_t *seen, const char *const *conditions,
                              const json_t *old_entries) {
  g_autoptr(json_t) classes = json_object(), entries = json_array();
  for (size_t i = 0; i < json_array_size(seen); i++) {
    g_autoptr(GString) values = g_string_new(nullptr);
    for (const char *const *condition = conditions; *condition; condition++)
      g_string_append_printf(values, "%s ", json_text_at(json_array_get(seen, i), *condition));
    append_under_key(classes, values->str, json_array_get(seen, i));
  }
  const char *key;
  json_t *members;
  json_object_foreach (classes, key, members) {
    if (!are_all_equal(members))
      return nullptr;
    g_autoptr(json_t) entry = json_deep_copy(json_array_get(members, 0));
    for (const char *const *condition = partitions[G_N_ELEMENTS(partitions) - 1]; *condition;
         condition++)
      if (!g_strv_contains(conditions, *condition))
        json_object_del(entry, *condition);
    if (json_array_size(members) >= MIN_SAMPLE_COUNT || contains_entry(old_entries, entry))
      json_array_append(entries, entry);
  }
  return g_steal_pointer(&entries);
}

// Logs each of `entries` that `others` lacks.
static void log_missing(GString *log, const char *sign, const json_t *entries,
                        const json_t *others) {
  for (size_t i = 0; i < json_array_size(entries); i++) {
    const json_t *entry = json_array_get(entries, i);
    if (contains_entry(others, entry))
      continue;
    g_autofree char *key = create_key(entry), *behaviour = baseline_describe(entry);
    g_autofree char *where =
        g_strjoin(" ", json_text_at(entry, "build"), json_text_at(entry, "driver"), nullptr);
    g_strstrip(where);
    g_string_append_printf(log, "%s %s: %s%s%s\n", sign, key, behaviour, *where ? " in " : "",
                           where);
  }
}

json_t *blessing_apply(json_t *samples, const json_t *old_entries, GString *log) {
  json_t *entries = json_array();
  g_autoptr(json_t) replaced = json_object();
  for (size_t i = 0; i < json_array_size(old_entries); i++) {
    json_t *entry = json_array_get(old_entries, i);
    g_autofree char *key = create_key(entry);
    if (json_object_get(samples, key) && json_object_get(entry, "observed"))
      append_under_key(replaced, key, entry);
    else
      json_array_append(entries, entry);
  }
  const char *key;
  json_t *seen;
  json_object_foreach (samples, key, seen) {
    const json_t *before = json_object_get(replaced, key);
    g_autoptr(json_t) derived = nullptr;
    for (size_t i = 0; !derived && i < G_N_ELEMENTS(partitions); i++)
      derived = derive_entries(seen, partitions[i], before);
    if (json_array_size(derived) == 0)
      g_string_append_printf(log, "left out, as it %s: %s\n",
                             are_all_equal(seen) ? "ran only once" : "varied", key);
    // A single run is no ground for dropping what several have shown.
    if (json_array_size(seen) < MIN_SAMPLE_COUNT) {
      json_array_extend(entries, (json_t *)before);
      continue;
    }
    log_missing(log, "-", before, derived);
    log_missing(log, "+", derived, before);
    json_array_extend(entries, derived);
  }
  return entries;
}
