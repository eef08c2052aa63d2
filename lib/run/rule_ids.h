// Validates the id of a rule that an option names.
#pragma once

#include <glib.h>

// Accepts a rule of the catalogue, a hardware assumption, or that of a data race.
[[nodiscard]] bool check_violation_rule(const char *id, GError **error);

// Accepts every rule that a finding of the model can have.
[[nodiscard]] bool check_finding_rule(const char *id, GError **error);
