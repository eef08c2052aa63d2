#include "mutate/reasons.h"

#include "model/state/report.h"
#include "mutate/equivalence/equivalence.h"
#include "mutate/steps.h"

static const Reason no_host = {"no-host", "a launch has one GPU and no host thread"};
static const Reason scope_holds_all = {"scope-holds-all", "that scope holds every thread"};
static const Reason scope_suffices = {"scope-suffices",
                                      "no conflicting accesses need the wider scope"};
static const Reason order_kept = {"order-kept", "conflicting accesses keep their order without it"};
static const Reason same_value = {"same-value", "both lanes offer the same value"};
static const Reason lone_lane = {"lone-lane", "only one lane takes part"};
static const Reason never_reused = {"never-reused", "the barrier's memory is not used again"};
static const Reason only_permits = {"only-permits", "it only lets other work start sooner"};

static const Reason *reason_from_shape(const Original *original, const Mutant *mutant) {
  PtxOpcode opcode = mutant->site->instruction->opcode;
  PtxScope scope = mutant->modifiers.scope;
  if (operators[mutant->operator_id].weakening == WEAKEN_SCOPE &&
      opcode != PTX_OP_FENCE_PROXY_ASYNC) {
    if (scope == PTX_SCOPE_GPU)
      return &no_host;
    if (original->ctas == (scope == PTX_SCOPE_CTA ? 1 : original->largest_cluster))
      return &scope_holds_all;
  }
  if (operators[mutant->operator_id].weakening == WEAKEN_LANE && !mutant->site->lanes_differ)
    return &same_value;
  if (opcode == PTX_OP_ELECT && operators[mutant->operator_id].weakening == WEAKEN_DROP &&
      !mutant->site->has_company)
    return &lone_lane;
  // After a fence, launch_dependents also releases.
  bool permits =
      opcode == PTX_OP_TMEM_RELINQUISH || (opcode == PTX_OP_GRIDDEP_LAUNCH && !original->has_fence);
  return permits ? &only_permits : nullptr;
}

// Whether a replay knows all that the mutant changes.
static bool changes_only_order(const Original *original, const Mutant *mutant) {
  bool is_free_drop =
      operators[mutant->operator_id].weakening == WEAKEN_DROP && !original->needs_convergence;
  switch (mutant->site->instruction->opcode) {
  case PTX_OP_CP_ASYNC_WAIT:
  case PTX_OP_BULK_WAIT:
  case PTX_OP_CP_ASYNC_COMMIT:
  case PTX_OP_CP_ASYNC_WAIT_ALL:
  case PTX_OP_BULK_COMMIT:
  case PTX_OP_TMEM_WAIT_LD:
  case PTX_OP_TMEM_WAIT_ST:
  case PTX_OP_TCGEN05_FENCE_BEFORE:
  case PTX_OP_TCGEN05_FENCE_AFTER:
  case PTX_OP_FENCE:
  case PTX_OP_FENCE_MBARRIER_INIT:
  case PTX_OP_FENCE_PROXY_ASYNC:
    return true;
  case PTX_OP_BAR_WARP:
    return is_free_drop && !mutant->site->meets_other_sites;
  case PTX_OP_BARRIER_SYNC:
  case PTX_OP_CLUSTER_WAIT:
    return is_free_drop;
  case PTX_OP_CLUSTER_ARRIVE:
    return operators[mutant->operator_id].weakening == WEAKEN_ORDER ||
           (is_free_drop && mutant->partner);
  case PTX_OP_MBARRIER_TEST_WAIT:
  case PTX_OP_MBARRIER_TRY_WAIT:
    return operators[mutant->operator_id].weakening != WEAKEN_PARITY;
  default:
    return operators[mutant->operator_id].weakening == WEAKEN_SCOPE ||
           operators[mutant->operator_id].weakening == WEAKEN_ORDER;
  }
}

static void describe_event(GString *text, const Event *event) {
  if (!event->instruction) {
    g_string_append(text, "the exit of its CTA");
    return;
  }
  describe_opcode(text, event->instruction);
  g_string_append_printf(text, event->line ? " at line %u" : " at PTX line %u",
                         event->line ? event->line : event->instruction->line);
}

static LostOrder describe_loss(const Loss *loss) {
  static const struct {
    const char *id, *text;
  } kinds[] = {
      [LOSS_ORDER] = {"order", "the order"},
      [LOSS_SCOPE] = {"scope", "a scope or strength that the PTX ISA asks for"},
      [LOSS_PROXY_FENCE] = {"proxy-fence", "the proxy fence"},
      [LOSS_TCGEN05_FENCE] = {"tcgen05-fence", "a tcgen05 fence"},
      [LOSS_STRONG_ORDER] = {"strong-order", "the order, with no race,"},
  };
  LossKind kind = loss->kind;
  GString *text = g_string_new(nullptr);
  g_string_printf(text, "loses %s between ", kinds[kind].text);
  if (loss->first == loss->second)
    g_string_append(text, "the start of another CTA");
  else
    describe_event(text, loss->first);
  g_string_append(text, " and ");
  describe_event(text, loss->second);
  return (LostOrder){kinds[kind].id, g_string_free(text, false)};
}

// One copy of an unrolled poll may fail in every trace, and yet succeed in some other schedule.
static bool is_endless_poll(const Original *original, const Alteration *alteration) {
  const PtxInstruction *instruction = alteration->instructions[0];
  bool endless =
      instruction->modifiers.semantics == PTX_SEM_ACQUIRE && instruction->opcode != PTX_OP_FENCE;
  for (unsigned i = 0; endless && i < original->executions->len; i++)
    endless = !execution_leaves_poll(original->executions->pdata[i], alteration);
  return endless;
}

static bool keeps_order(const Original *original, const Mutant *mutant, LostOrder *lost_order) {
  Alteration alteration = {{mutant->site->instruction, mutant->partner},
                           .dropped = operators[mutant->operator_id].weakening == WEAKEN_DROP,
                           .modifiers = mutant->modifiers,
                           .more_pending =
                               operators[mutant->operator_id].weakening == WEAKEN_COUNT};
  if (is_endless_poll(original, &alteration))
    return false;
  for (unsigned i = 0; i < original->executions->len; i++) {
    Loss loss = {0};
    if (execution_keeps_order(original->executions->pdata[i], &alteration,
                              lost_order ? &loss : nullptr))
      continue;
    if (lost_order && loss.first)
      *lost_order = describe_loss(&loss);
    return false;
  }
  return true;
}

static bool is_reused(const Original *original, const PtxInstruction *inval) {
  for (unsigned i = 0; i < original->executions->len; i++)
    if (execution_touches_again(original->executions->pdata[i], inval))
      return true;
  return false;
}

const Reason *find_equivalence_reason(const Original *original, const Mutant *mutant,
                                      LostOrder *lost_order) {
  const Reason *reason = reason_from_shape(original, mutant);
  if (reason || !mutant->site->is_traced)
    return reason;
  if (mutant->site->instruction->opcode == PTX_OP_MBARRIER_INVAL)
    return is_reused(original, mutant->site->instruction) ? nullptr : &never_reused;
  if (original->has_unreplayed_steps || !changes_only_order(original, mutant) ||
      !keeps_order(original, mutant, lost_order))
    return nullptr;
  return operators[mutant->operator_id].weakening == WEAKEN_SCOPE ? &scope_suffices : &order_kept;
}
