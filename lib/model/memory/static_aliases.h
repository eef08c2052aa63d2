// An index of a function's strong accesses by the value numbers of their addresses.
#pragma once

#include "model/state/analysis.h"

// For a load, returns the strong accesses to memory within whose bytes it starts, as far as
// ptx_compare_addresses can tell. For a call, returns the calls with the same callee.
[[nodiscard]] GPtrArray *list_static_aliases(const Subject *subject);
