// Detects the host's accesses to pinned memory that an asynchronous copy is still using.
//
// The pages of such a copy are protected until the host has synchronized with it. A page that also
// holds other data is not, so a correct program never faults.
#pragma once

#include "runtime/operation.h"

// Guards the host side of `operation`, if it is a copy.
void guard_add_copy(Operation *operation);

// Stops guarding the copies that `host_timeline` covers.
void guard_remove_completed(const Timeline *host_timeline);

// Lifts and restores all protection, around the runtime's own accesses.
void guard_suspend(void);
void guard_resume(void);

// Restores the protection of the copies that have no order with the host function `function`.
void guard_resume_concurrent(const Operation *function);
