#include "base/stop_signals.h"

#include <glib-unix.h>

static const int signal_numbers[] = {SIGINT, SIGTERM, SIGHUP};
static_assert(G_N_ELEMENTS(signal_numbers) == G_N_ELEMENTS((StopSignals){}.watches));

StopSignals stop_signals_watch(GSourceFunc handler, void *data) {
  StopSignals signals = {0};
  struct sigaction sighup_action;
  sigaction(SIGHUP, nullptr, &sighup_action);
  for (size_t i = 0; i < G_N_ELEMENTS(signal_numbers); i++)
    if (signal_numbers[i] != SIGHUP || sighup_action.sa_handler != SIG_IGN)
      signals.watches[i] = g_unix_signal_add(signal_numbers[i], handler, data);
  return signals;
}

void stop_signals_release(StopSignals *signals) {
  for (size_t i = 0; i < G_N_ELEMENTS(signal_numbers); i++)
    g_clear_handle_id(&signals->watches[i], g_source_remove);
}

void stop_signals_ignore(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(signal_numbers); i++)
    signal(signal_numbers[i], SIG_IGN);
}

static struct sigaction saved_actions[G_N_ELEMENTS(signal_numbers)];
static volatile sig_atomic_t deferred_signal, child_group;

static void kill_child_group(void) {
  if (deferred_signal && child_group)
    kill(-child_group, SIGKILL);
}

static void defer_signal(int number) {
  deferred_signal = number;
  kill_child_group();
}

void stop_signals_defer(void) {
  deferred_signal = 0;
  for (size_t i = 0; i < G_N_ELEMENTS(signal_numbers); i++) {
    sigaction(signal_numbers[i], nullptr, &saved_actions[i]);
    if (saved_actions[i].sa_handler != SIG_IGN)
      sigaction(signal_numbers[i],
                &(struct sigaction){.sa_handler = defer_signal, .sa_flags = SA_RESTART}, nullptr);
  }
}

void stop_signals_resume(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(signal_numbers); i++)
    sigaction(signal_numbers[i], &saved_actions[i], nullptr);
  if (deferred_signal)
    raise(deferred_signal);
}

void stop_signals_set_child_group(pid_t group) {
  child_group = group;
  kill_child_group();
}
