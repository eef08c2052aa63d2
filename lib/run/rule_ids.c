#include "run/rule_ids.h"

#include "base/layout.h"
#include "model/model.h"
#include "suite/rules.h"

bool check_violation_rule(const char *id, GError **error) {
  if (model_has_assumption(id) || strcmp(id, RULE_DATA_RACE) == 0)
    return true;
  g_autofree char *catalogue = layout_data("rules.md");
  g_autoptr(GPtrArray) rules = rules_load(catalogue, error);
  return rules && rules_find(rules, id, error);
}

bool check_finding_rule(const char *id, GError **error) {
  static const char *const generic_rules[] = {RULE_DEADLOCK,   RULE_TRAP,   RULE_ASSERT,
                                              RULE_CHECK,      RULE_LAUNCH, RULE_TIMEOUT,
                                              RULE_UNMODELLED, nullptr};
  return g_strv_contains(generic_rules, id) || model_has_warning(id) ||
         check_violation_rule(id, error);
}
