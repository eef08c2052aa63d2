// The last error, and the errors that a program never asks for.
#pragma once

#include "runtime/context.h"

// A launch with <<<...>>> returns no status. So its rejection is a finding, unless the program reads
// the last error before it exits.
void record_rejected_launch(const void *handle, cudaError_t error);
