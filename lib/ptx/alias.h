// Whether two accesses of one thread have the same address, by value numbering.
#pragma once

#include "ptx/dataflow.h"

typedef enum { PTX_ALIAS_NO, PTX_ALIAS_MAYBE, PTX_ALIAS_YES } PtxAlias;

// Returns a hash of the address, in which a constant offset is a term.
uint64_t ptx_number_address(PtxDataflow *dataflow, const PtxFunction *function,
                            const PtxInstruction *access);

// Whether `first` starts within the bytes of `second`. Both are loads, stores or atomics of `function`.
// A register with several writers is taken to hold the same value at both.
PtxAlias ptx_compare_addresses(PtxDataflow *dataflow, const PtxFunction *function,
                               const PtxInstruction *first, const PtxInstruction *second);
