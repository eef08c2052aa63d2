#include "runtime/timeline.h"

void timeline_clear(Timeline *timeline) {
  g_free(timeline->indices);
  *timeline = (Timeline){};
}

static void widen(Timeline *timeline, unsigned chain_count) {
  if (timeline->chain_count < chain_count)
    timeline->indices = g_renew(uint64_t, timeline->indices, chain_count);
  while (timeline->chain_count < chain_count)
    timeline->indices[timeline->chain_count++] = 0;
}

void timeline_join(Timeline *timeline, const Timeline *other) {
  widen(timeline, other->chain_count);
  for (unsigned i = 0; i < other->chain_count; i++)
    timeline->indices[i] = MAX(timeline->indices[i], other->indices[i]);
}

bool timeline_covers_predecessors(const Timeline *timeline, const Timeline *own, Epoch epoch) {
  for (unsigned chain = 0; chain < own->chain_count; chain++) {
    Epoch last = {chain, own->indices[chain] - (chain == epoch.chain)};
    if (last.index && !timeline_covers(timeline, last))
      return false;
  }
  return true;
}

Epoch timeline_advance(Timeline *timeline, Timeline *latest) {
  unsigned chain = 0;
  while (chain < latest->chain_count &&
         !timeline_covers(timeline, (Epoch){chain, latest->indices[chain]}))
    chain++;
  widen(timeline, chain + 1);
  widen(latest, chain + 1);
  timeline->indices[chain] = ++latest->indices[chain];
  return (Epoch){chain, latest->indices[chain]};
}
