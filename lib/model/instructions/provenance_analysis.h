// The static analyses that provenance depends on.
#pragma once

#include "model/state/machine.h"

// Whether `slot` of the lanes' function is a term of a store's address. Two stores to one address agree
// on those, wherever they came from, as in `cache[key] = f(key)`.
bool lanes_is_index_slot(const Lanes *lanes, uint32_t slot);

// Whether only `st` writes shared memory in the lanes' kernel, and no loaded value decides the address
// of such a store or a guard at or before it. The same store then defines a shared byte for any input.
bool lanes_has_input_independent_staging(const Lanes *lanes);
