// The signals that ask a run to stop: SIGINT, SIGTERM and, except under nohup, SIGHUP.
#pragma once

#include <glib.h>
#include <sys/types.h>

typedef struct {
  unsigned watches[3];
} StopSignals;

// GLib's default main loop calls `handler` for each, until stop_signals_release.
[[nodiscard]] StopSignals stop_signals_watch(GSourceFunc handler, void *data);
void stop_signals_release(StopSignals *signals);

void stop_signals_ignore(void);

// Between these calls a stop signal is only noted, so that the caller can clean up. stop_signals_resume
// then raises it. They do not nest.
void stop_signals_defer(void);
void stop_signals_resume(void);

// A deferred signal, also an earlier one, kills this process group. 0 is none.
void stop_signals_set_child_group(pid_t group);
