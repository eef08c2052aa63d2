#include "compare/compared_records.h"

#include "base/layout.h"
#include "compare/comparison.h"
#include "launch/target.h"
#include "record/record.h"
#include "suite/rules.h"
#include "suite/run_features.h"

bool compared_records_read(ComparedRecords *compared, char *const *paths,
                           const char *known_failures_path, bool is_for_page, GError **error) {
  g_autofree char *catalogue = layout_data("rules.md"), *profiles = layout_data("profiles");
  g_autoptr(GPtrArray) targets = targets_load(profiles, error);
  if (!targets)
    return false;
  g_autoptr(Features) features = create_run_features(targets, &(RunProperties){});
  g_autoptr(KnownFailures) known =
      known_failures_path ? known_failures_load(known_failures_path, features, error) : nullptr;
  if (known_failures_path && !known)
    return false;
  compared->records = records_read(paths, error);
  compared->rules = compared->records ? rules_load(catalogue, error) : nullptr;
  if (!compared->rules)
    return false;
  // A record of an earlier release may name the home directory.
  g_autoptr(Redactor) redactor = is_for_page ? redactor_new() : nullptr;
  if (redactor) {
    redact_json(redactor, compared->records);
    known_failures_redact(known, redactor);
  }
  g_auto(GStrv) timing_dependent_rules = rules_timing_dependent(compared->rules);
  const ComparisonOptions options = {.timing_dependent_rules =
                                         (const char *const *)timing_dependent_rules,
                                     .known_failures = known,
                                     .targets = targets,
                                     .ignores_other_backends = is_for_page,
                                     .adds_history = is_for_page};
  compared->comparison = comparison_new(compared->records, (const char *const *)paths, &options);
  return true;
}

void compared_records_clear(ComparedRecords *compared) {
  json_decref(compared->records);
  json_decref(compared->comparison);
  g_clear_pointer(&compared->rules, g_ptr_array_unref);
}
