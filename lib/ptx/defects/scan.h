// Finds valid PTX that a GPU or the assembler is known to get wrong. docs/results.md has the evidence
// for each form.
#pragma once

#include "ptx/module.h"

typedef struct {
  const PtxInstruction *instruction;
  const char *rule, *message; // static
} PtxDefect;

// Returns an array of PtxDefect, in the order of the code. The time is linear in its length.
[[nodiscard]] GArray *ptx_find_defects(const PtxFunction *function);

bool ptx_is_defect_rule(const char *rule);
