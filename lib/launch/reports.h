// The launcher's side of lib/device: gives a kernel its mailbox and reads what it left there.
#pragma once

#include "launch/plan.h"
#include "launch/result.h"

// About a tenth of a second on an H100.
enum { DEFAULT_POLL_LIMIT = 1 << 16 };

// Whether a PTX or cubin image was built with lib/device.
bool reports_supported(GBytes *image);

// Adds the mailbox to the plan. A poll limit of 0 leaves waits unbounded.
const Buffer *reports_attach(LaunchPlan *plan, uint32_t poll_limit);

// If a thread reported, the first report decides the outcome: whatever else happened came of it.
void reports_collect(const Buffer *mailbox, LaunchResult *result);
