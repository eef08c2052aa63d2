// The exhaustive search: what it proves, what it finds, and what it declines to call a proof. No
// sampled schedule runs but `plain`, so every other error is its own.
#include "model/model.h"

#include <string.h>

typedef struct {
  const char *name;
  const char *bodies[3]; // by warp; only lane 0 runs, unless the body is given `all_lanes`
  Outcome outcome;
  bool all_lanes;
  uint64_t execution_count; // of a proof; 0 if it is not checked
  const char *gap;          // a part of the reason why it is no proof
} Case;

#define LOAD(to, word) "ld.relaxed.gpu.global.u32 " #to ", [base+" #word "*4];"
#define STORE(word, value) "st.relaxed.gpu.global.u32 [base+" #word "*4], " #value ";"
#define ACQUIRE(to, word) "ld.acquire.gpu.global.u32 " #to ", [base+" #word "*4];"
#define RELEASE(word, value) "st.release.gpu.global.u32 [base+" #word "*4], " #value ";"
#define STORE_IF_ZERO(condition, word) "setp.eq.u32 p, " #condition ", 0; @p " STORE(word, 1)
#define TRAP_IF(condition) "setp." condition "; @p trap;"
// Traps if two threads both have 1 in `a`.
#define TRAP_IF_BOTH                                                                               \
  "atom.global.add.u32 b, [base+60], a; add.u32 b, b, a;" TRAP_IF("eq.u32 p, b, 2")
#define SPIN(load) "{ L: " load " setp.eq.u32 p, a, 0; @p bra L; }"
#define WAIT(parity) "{ L: mbarrier.try_wait.parity.shared.b64 p, [full], " #parity "; @!p bra L; }"
#define RELAXED_WAIT                                                                               \
  "{ L: mbarrier.test_wait.parity.relaxed.cta.shared.b64 p, [full], 0; @!p bra L; }"
#define ARRIVE "mbarrier.arrive.shared.b64 _, [full];"
#define LOCK                                                                                       \
  "{ L: atom.acquire.gpu.global.cas.b32 a, [base], 0, 1; setp.ne.u32 p, a, 0; @p bra L; }"
#define INCREMENT "ld.global.u32 b, [base+4]; add.u32 b, b, 1; st.global.u32 [base+4], b;"
#define UNUSED_ATOM "atom.global.add.u32 _, [base], 1;"
#define RED "red.global.add.u32 [base], 1;"
#define SWAP_IF_ZERO "atom.global.cas.b32 a, [base], 0, 5;"
#define WEAK_LOAD "ld.global.u32 b, [base];"
#define TICKET "atom.global.add.u32 a, [base], 1;"
#define TEST_IF_ONE(word) "atom.global.cas.b32 a, [base+" #word "*4], 1, 1; setp.eq.u32 p, a, 1;"
#define SWAP_AFTER_RED                                                                             \
  RED "atom.global.cas.b32 a, [base], 9, 9; setp.ne.u32 p, a, 1; @p ret;" LOAD(                    \
      a, 0) "setp.eq.u32 p, a, 9; @p " WEAK_LOAD
#define RELAY_SWAP TEST_IF_ONE(0) "@p red.global.add.u32 [base+4], 1;"
#define SWAP_AND_OVERWRITE TEST_IF_ONE(1) RED "@p st.global.u32 [base], 7;"
#define STORED_TICKET TICKET "st.global.u32 [base+4], a;"
#define ANY_TICKET TICKET TRAP_IF("eq.u32 p, a, 9") "bar.sync 1, 64;"
#define SECOND_TICKET TICKET "bar.sync 1, 64;" TRAP_IF("eq.u32 p, a, 0")
#define ARRIVE_AND_AWAIT(goal)                                                                     \
  "red.release.gpu.global.add.u32 [base], 1; { L: " ACQUIRE(a, 0) "setp.lt.u32 p, a, " #goal       \
                                                                  "; @p bra L; }"
#define STORE_BUFFERING(own, other, fence)                                                         \
  STORE(own, 1) fence LOAD(a, other) "xor.b32 a, a, 1;" TRAP_IF_BOTH
#define MANY_FENCES                                                                                \
  "mov.u32 b, 0; { L: fence.sc.gpu; add.u32 b, b, 1; setp.lt.u32 p, b, 7; @p bra L; }"
#define COUNTER_BARRIER                                                                            \
  "fence.acq_rel.gpu; atom.global.add.u32 b, [base+8], 1;" SPIN(LOAD(a, 2) "shr.u32 a, a, 1;")

static const Case CASES[] = {
    {"barrier-only",
     {"barrier.sync 0;", "barrier.sync 0;"},
     .execution_count = 1,
     .all_lanes = true},
    {"load-buffering",
     {LOAD(a, 0) STORE(1, 1) TRAP_IF_BOTH, LOAD(a, 1) STORE(0, 1) TRAP_IF_BOTH},
     .outcome = OUTCOME_FAILURE},
    {"load-buffering-with-acquires",
     {ACQUIRE(a, 0) STORE(1, 1) TRAP_IF_BOTH, ACQUIRE(a, 1) STORE(0, 1) TRAP_IF_BOTH},
     .outcome = OUTCOME_FAILURE},
    {"load-buffering-synchronized",
     {ACQUIRE(a, 0) RELEASE(1, 1) TRAP_IF_BOTH, ACQUIRE(a, 1) RELEASE(0, 1) TRAP_IF_BOTH},
     .outcome = OUTCOME_PASS},
    {"load-buffering-with-dependencies",
     {LOAD(a, 0) "or.b32 b, a, 1;" STORE(1, b) TRAP_IF_BOTH,
      LOAD(a, 1) "or.b32 b, a, 1;" STORE(0, b) TRAP_IF_BOTH},
     .outcome = OUTCOME_PASS},
    // A fence has waited for a promise, and its thread then sleeps for another reason.
    {"load-buffering-before-a-barrier",
     {LOAD(a, 0) STORE(1, 1) COUNTER_BARRIER, LOAD(a, 1) STORE(0, 1) COUNTER_BARRIER},
     .outcome = OUTCOME_PASS},
    // The weak load precedes the store that the other thread has read early.
    {"promise-is-not-in-memory",
     {LOAD(a, 0) STORE(1, 1),
      LOAD(a, 1) "ld.global.u32 b, [base];" STORE(0, 1) TRAP_IF("ne.u32 p, b, 0")},
     .outcome = OUTCOME_PASS},
    // The second warp's store can't be read early by an acquire, so the swap's result must be.
    {"load-buffering-through-an-acquire",
     {"atom.global.exch.b32 a, [base], 1; mbarrier.arrive.relaxed.cta.shared.b64 _, "
      "[full];" TRAP_IF("eq.u32 p, a, 3"),
      WAIT(0) RELEASE(0, 2),
      ACQUIRE(a, 0) "setp.ne.u32 p, a, 2; @p ret; atom.global.cas.b32 b, [base], 2, 3;"},
     .outcome = OUTCOME_FAILURE},
    // The value 5 arises only if the exchange that reads it has not executed first.
    {"load-buffering-through-a-sum",
     {ACQUIRE(a, 0) "add.u32 a, a, 1;" STORE(0, a),
      "atom.global.exch.b32 a, [base], 8; atom.global.exch.b32 b, [base+4], 1;" TRAP_IF(
          "eq.u32 p, a, 5"),
      "atom.global.exch.b32 a, [base+4], 2; setp.eq.u32 p, a, 1; @p red.release.gpu.global.add.u32 "
      "[base], 4;"},
     .outcome = OUTCOME_FAILURE},
    {"stale-by-three-stores",
     {STORE(0, 1) STORE(0, 2) STORE(0, 3) STORE(1, 1),
      SPIN(LOAD(a, 1)) LOAD(b, 0) TRAP_IF("eq.u32 p, b, 0")},
     .outcome = OUTCOME_FAILURE},
    {"two-plus-two-writes",
     {STORE(0, 1) STORE(1, 2) RELEASE(2, 1),
      STORE(1, 1) STORE(0, 2) SPIN(ACQUIRE(a, 2)) LOAD(a, 0)
          LOAD(b, 1) "add.u32 a, a, b;" TRAP_IF("eq.u32 p, a, 2")},
     .outcome = OUTCOME_FAILURE},
    {"store-buffering",
     {STORE_BUFFERING(0, 1, "fence.acq_rel.gpu;"), STORE_BUFFERING(1, 0, "fence.acq_rel.gpu;")},
     .outcome = OUTCOME_FAILURE},
    {"store-buffering-with-sc-fences",
     {STORE_BUFFERING(0, 1, "fence.sc.gpu;"), STORE_BUFFERING(1, 0, "fence.sc.gpu;")},
     .outcome = OUTCOME_PASS},
    {"unneeded-sc-fences",
     {"fence.sc.gpu;", "fence.sc.gpu;"},
     .execution_count = 1,
     .all_lanes = true},
    {"many-needed-sc-fences",
     {STORE_BUFFERING(0, 1, MANY_FENCES), STORE_BUFFERING(1, 0, MANY_FENCES)},
     .outcome = OUTCOME_PASS},
    {"many-sc-fences-in-one-thread",
     {STORE_BUFFERING(0, 1, MANY_FENCES), STORE_BUFFERING(1, 0, "") MANY_FENCES},
     .outcome = OUTCOME_FAILURE},
    // Both threads enter, and race, only in executions that have no Fence-SC order.
    {"sc-fences-order-weak-accesses",
     {STORE(0, 1) "fence.sc.gpu;" LOAD(a, 2) "setp.ne.u32 p, a, 0; @p ret; fence.sc.gpu;" INCREMENT,
      STORE(2, 1) "fence.sc.gpu;" LOAD(a,
                                       0) "setp.ne.u32 p, a, 0; @p ret; fence.sc.gpu;" INCREMENT},
     .outcome = OUTCOME_PASS},
    {"spin-is-one-wait",
     {SPIN(ACQUIRE(a, 0)) INCREMENT, INCREMENT RELEASE(0, 1)},
     .execution_count = 1},
    {"peeled-spin-is-one-wait",
     {ACQUIRE(a, 0) "setp.ne.u32 p, a, 0; @p bra DONE;" SPIN(ACQUIRE(a, 0)) "DONE:" INCREMENT,
      INCREMENT RELEASE(0, 1)},
     .execution_count = 1},
    {"missed-pulse", {STORE(0, 1) STORE(0, 0), SPIN(LOAD(a, 0))}, .outcome = OUTCOME_DEADLOCK},
    {"lock",
     {LOCK INCREMENT RELEASE(0, 0), LOCK INCREMENT RELEASE(0, 0), LOCK INCREMENT RELEASE(0, 0)},
     .execution_count = 6},
    {"lock-of-symmetric-lanes",
     {"setp.ge.u32 p, tid, 8; @p ret;" LOCK INCREMENT RELEASE(0, 0)},
     .execution_count = 1,
     .all_lanes = true},
    {"tickets-of-symmetric-lanes",
     {TICKET "mad.wide.u32 base, a, 1, base; st.global.u8 [base+8], 1;"},
     .execution_count = 1,
     .all_lanes = true},
    {"ticket-of-one-lane",
     {"setp.ge.u32 p, tid, 4; @p ret;" TICKET "mad.lo.u32 a, a, 4, tid;" TRAP_IF("eq.u32 p, a, 6")},
     .outcome = OUTCOME_FAILURE,
     .all_lanes = true},
    {"ticket-of-a-lane-that-reads-its-id-later",
     {"setp.ge.u32 p, tid, 3; @p ret;" TICKET
      "mov.u32 b, %laneid; mad.lo.u32 a, a, 4, b;" TRAP_IF("eq.u32 p, a, 2")},
     .outcome = OUTCOME_FAILURE,
     .all_lanes = true},
    // The first ticket's read is ordered after the store only in the lane that has made it.
    {"ticket-after-a-write",
     {"setp.ge.u32 p, tid, 3; @p ret; setp.eq.u32 p, tid, 0; @p st.global.u32 [base+4], 1;" TICKET
      "setp.eq.u32 p, a, 0; @p ld.global.u32 b, [base+4];"},
     .outcome = OUTCOME_RACE,
     .all_lanes = true},
    {"each-lane-is-last",
     {"setp.ge.u32 p, tid, 8; @p ret;" TICKET "setp.ne.u32 p, a, 7; @p ret;" STORE(1, tid)},
     .execution_count = 8,
     .all_lanes = true},
    {"one-lane-must-not-be-last",
     {"setp.ge.u32 p, tid, 8; @p ret;" TICKET
      "setp.ne.u32 p, a, 7; @p ret;" TRAP_IF("eq.u32 p, tid, 3")},
     .outcome = OUTCOME_FAILURE,
     .all_lanes = true},
    {"one-lane-must-not-be-third",
     {"setp.ge.u32 p, tid, 5; @p ret;" TICKET
      "setp.ne.u32 p, a, 2; @p ret;" TRAP_IF("eq.u32 p, tid, 4")},
     .outcome = OUTCOME_FAILURE,
     .all_lanes = true},
    {"counter-barrier",
     {ARRIVE_AND_AWAIT(3), ARRIVE_AND_AWAIT(3), ARRIVE_AND_AWAIT(3)},
     .execution_count = 1},
    {"counter-barrier-that-opens-early",
     {INCREMENT ARRIVE_AND_AWAIT(2), ARRIVE_AND_AWAIT(2), ARRIVE_AND_AWAIT(2) INCREMENT},
     .outcome = OUTCOME_RACE},
    {"unused-atom-acquires-in-one-order",
     {INCREMENT "red.release.gpu.global.add.u32 [base], 1;",
      "atom.global.add.u32 _, [base], 1; fence.acq_rel.gpu;" INCREMENT},
     .outcome = OUTCOME_RACE},
    // Only the middle thread's store is independent of its read.
    {"load-buffering-through-three-threads",
     {LOAD(a, 0) "setp.eq.u32 p, a, 1; @p " RELEASE(1, 1),
      ACQUIRE(a, 1) STORE(2, 1) TRAP_IF("eq.u32 p, a, 1"),
      LOAD(a, 2) "setp.eq.u32 p, a, 1; @p " RELEASE(0, 1)},
     .outcome = OUTCOME_FAILURE},
    // The relaxed wait orders only execution, so the addition may precede both writes in coherence order.
    {"atomic-precedes-an-executed-weak-store",
     {RELAXED_WAIT "atom.acq_rel.cta.global.add.u32 a, [base], 1;",
      "st.global.u32 [base], 3; atom.acq_rel.cta.global.exch.b32 a, [base], 4;" ARRIVE},
     .outcome = OUTCOME_RACE},
    {"atomic-follows-an-acquired-weak-store",
     {WAIT(0) "atom.acq_rel.cta.global.add.u32 a, [base], 1;",
      "st.global.u32 [base], 3; atom.acq_rel.cta.global.exch.b32 a, [base], 4;" ARRIVE},
     .outcome = OUTCOME_PASS},
    // The compare-and-swap writes only if it is first, and then the addition observes it.
    {"atom-orders-a-later-weak-load",
     {"atom.global.cas.b32 a, [base], 0, 1;",
      "atom.global.add.u32 a, [base], 2; ld.global.u32 b, [base];" STORE(1, a)},
     .outcome = OUTCOME_PASS},
    {"unused-atom-observes-in-one-order",
     {UNUSED_ATOM, UNUSED_ATOM "ld.global.u32 b, [base];"},
     .outcome = OUTCOME_RACE},
    {"unused-atom-observes-in-the-other-order",
     {UNUSED_ATOM "ld.global.u32 b, [base];", UNUSED_ATOM},
     .outcome = OUTCOME_RACE},
    // A compare-and-swap that followed the reduction would fail, and so write nothing.
    {"red-observes-swap", {SWAP_IF_ZERO, RED WEAK_LOAD}, .outcome = OUTCOME_PASS},
    {"unused-atom-observes-swap", {UNUSED_ATOM WEAK_LOAD, SWAP_IF_ZERO}, .outcome = OUTCOME_PASS},
    {"red-passes-on-what-it-observes",
     {SWAP_IF_ZERO, RED RELEASE(1, 1), SPIN(ACQUIRE(a, 1)) WEAK_LOAD},
     .outcome = OUTCOME_PASS},
    // The flag depends on a load that has seen the first reduction, so the second can't precede that.
    {"red-observes-what-a-load-has-seen",
     {RED, SPIN(LOAD(a, 0)) STORE(1, a), SPIN(LOAD(a, 1)) RED WEAK_LOAD},
     .outcome = OUTCOME_PASS},
    {"red-may-precede-what-no-load-has-seen",
     {RED STORE(1, 1), SPIN(LOAD(a, 1)) RED WEAK_LOAD},
     .outcome = OUTCOME_RACE},
    {"red-may-precede-what-a-load-has-seen",
     {RED, LOAD(a, 0) STORE(1, a), RED WEAK_LOAD},
     .outcome = OUTCOME_RACE},
    {"red-may-precede-ticket",
     {TICKET TRAP_IF("eq.u32 p, a, 9"), RED WEAK_LOAD},
     .outcome = OUTCOME_RACE},
    // The ticket does not commute with the other update, which must also be tried after it.
    {"ticket-before-red", {RED, STORED_TICKET WEAK_LOAD}, .outcome = OUTCOME_RACE},
    {"ticket-before-red-of-a-later-warp", {STORED_TICKET WEAK_LOAD, RED}, .outcome = OUTCOME_RACE},
    {"first-ticket-fails", {ANY_TICKET, SECOND_TICKET}, .outcome = OUTCOME_FAILURE},
    {"first-ticket-fails-in-an-earlier-warp",
     {SECOND_TICKET, ANY_TICKET},
     .outcome = OUTCOME_FAILURE},
    // The weak store runs only on a cycle, and hides the write that the cycle needs from the other thread.
    {"load-buffering-before-a-weak-store",
     {RELAY_SWAP, SWAP_AND_OVERWRITE},
     .outcome = OUTCOME_TIMEOUT,
     .gap = "load buffering"},
    {"load-buffering-before-a-weak-store-of-an-earlier-warp",
     {SWAP_AND_OVERWRITE, RELAY_SWAP},
     .outcome = OUTCOME_TIMEOUT,
     .gap = "load buffering"},
    // The ticket is 1 only if the compare-and-swap fails, because it reads the weak store.
    {"weak-store-enables-itself",
     {SWAP_IF_ZERO RED,
      "atom.global.add.u32 a, [base], 2; setp.eq.u32 p, a, 1; @p st.global.u32 [base], 7;"},
     .outcome = OUTCOME_TIMEOUT,
     .gap = "load buffering"},
    {"observed-store-orders-no-earlier-one",
     {STORE(0, 2) STORE(0, 1), LOAD(a, 0) "setp.eq.u32 p, a, 1; @p " WEAK_LOAD},
     .outcome = OUTCOME_RACE},
    // A store lies between the two reductions at first, so they form no group that covers this order.
    {"red-makes-way-for-another-red", {RED STORE(0, 9), SWAP_AFTER_RED}, .outcome = OUTCOME_RACE},
    {"red-makes-way-for-the-red-of-an-earlier-warp",
     {SWAP_AFTER_RED, RED STORE(0, 9)},
     .outcome = OUTCOME_RACE},
    // The sum is 2, and independent of the load, only if the guarded store does not execute.
    {"load-buffering-past-a-guarded-store",
     {LOAD(a, 0) STORE_IF_ZERO(a, 1) "red.global.add.u32 [base+4], 2;" TRAP_IF("eq.u32 p, a, 3"),
      LOAD(a, 1) "setp.eq.u32 p, a, 2; @p " STORE(0, 3)},
     .outcome = OUTCOME_FAILURE},
    {"load-buffering-past-an-indexed-store",
     {LOAD(a, 0) "{ .reg .b64 slot; mad.wide.u32 slot, a, 4, base; st.relaxed.gpu.global.u32 "
                 "[slot+4], 1; }"
                 "red.global.add.u32 [base+4], 2;" TRAP_IF("eq.u32 p, a, 3"),
      LOAD(a, 1) "setp.eq.u32 p, a, 2; @p " STORE(0, 3)},
     .outcome = OUTCOME_FAILURE},
    // The third warp stores to the counter only if the second reads that store instead of acquiring.
    {"load-buffering-through-a-store-to-a-counter",
     {STORE(1, 1) "atom.release.gpu.global.add.u32 a, [base], 1;" STORE_IF_ZERO(a, 2),
      "red.global.add.u32 [base], 1;" ACQUIRE(a, 0) LOAD(b, 1) STORE_IF_ZERO(b, 3)
          TRAP_IF("eq.u32 p, a, 5"),
      LOAD(a, 2) LOAD(b, 3) "and.b32 a, a, b; setp.eq.u32 p, a, 0; @p ret;"
                            "mad.wide.u32 base, a, 4, base;"
                            "st.relaxed.gpu.global.u32 [base+-4], 5;"},
     .outcome = OUTCOME_FAILURE},
    {"lock-kept-by-last-thread", {LOCK RELEASE(0, 0), LOCK}, .outcome = OUTCOME_DEADLOCK},
    {"sums-commute",
     {"red.global.add.u32 [base], 1; fence.acq_rel.gpu;", "red.global.add.u32 [base], 2;"},
     .execution_count = 1,
     .all_lanes = true},
    {"partial-sum",
     {"red.global.add.u32 [base], 1;",
      "red.global.add.u32 [base], 2;" LOAD(a, 0) TRAP_IF("eq.u32 p, a, 2")},
     .outcome = OUTCOME_FAILURE},
    {"mbarrier-hand-off", {WAIT(0) INCREMENT, INCREMENT ARRIVE}, .execution_count = 1},
    {"single-try-wait",
     {ARRIVE, "mbarrier.try_wait.parity.shared.b64 p, [full], 0; @!p trap;"},
     .outcome = OUTCOME_FAILURE},
    {"missed-phase", {WAIT(1), ARRIVE}, .outcome = OUTCOME_DEADLOCK},
    {"late-expectation",
     {"mbarrier.expect_tx.relaxed.cta.shared.b64 [full], 16;"
      "mbarrier.complete_tx.relaxed.cta.shared.b64 [full], 16;",
      ARRIVE "mbarrier.test_wait.parity.shared.b64 p, [full], 0; @!p trap;"},
     .outcome = OUTCOME_FAILURE},
    {"three-warps-at-a-barrier-for-two",
     {"bar.sync 1, 64;", "bar.arrive 1, 64;", "bar.sync 1, 64; bar.sync 1, 32;"},
     .outcome = OUTCOME_DEADLOCK,
     .all_lanes = true},
    {"any-leader",
     {"elect.sync a|p, -1; @p st.global.u32 [base], a;"},
     .execution_count = 32,
     .all_lanes = true},
    {"one-bad-leader",
     {"elect.sync a|p, -1;" TRAP_IF("eq.u32 p, a, 13")},
     .outcome = OUTCOME_FAILURE,
     .all_lanes = true},
    {"timer", {"mov.u32 a, %clock;"}, .outcome = OUTCOME_TIMEOUT, .gap = "reads a timer"},
    {"counted-polls",
     {"mov.u32 b, 0;" SPIN("add.u32 b, b, 1;" LOAD(a, 0)) STORE(1, b), STORE(0, 1)},
     .outcome = OUTCOME_TIMEOUT,
     .gap = "counts its polls"},
};

constexpr uint64_t MAX_STEPS = 300'000;

static unsigned count_warps(const Case *test) {
  unsigned count = 0;
  while (count < G_N_ELEMENTS(test->bodies) && test->bodies[count])
    count++;
  return count;
}

static char *write_kernel(const Case *test) {
  GString *ptx = g_string_new(
      ".version 8.6\n.target sm_90a\n.address_size 64\n.entry test(.param .u64 buffer) {\n"
      ".reg .pred p; .reg .b32 tid, a, b; .reg .b64 base; .shared .b64 full;\n"
      "ld.param.u64 base, [buffer]; mov.u32 tid, %tid.x;\n");
  if (!test->all_lanes)
    g_string_append(ptx,
                    "setp.eq.u32 p, tid, 0; @p mbarrier.init.shared.b64 [full], 1; bar.sync 0;\n"
                    "and.b32 a, tid, 31; setp.ne.u32 p, a, 0; @p ret;\n");
  for (unsigned warp = 0; warp < count_warps(test); warp++)
    g_string_append_printf(ptx, "setp.ge.u32 p, tid, %u; @p bra SKIP%u;\n%s\nret;\nSKIP%u:\n",
                           32 * (warp + 1), warp, test->bodies[warp], warp);
  g_string_append(ptx, "ret;\n}\n");
  return g_string_free(ptx, false);
}

static LaunchResult *run_case(const Case *test, const char *replay, uint64_t max_steps) {
  static const TargetLimits limits = {1024, 48 << 10, 64 << 10, .ctas_per_cluster = 8};
  g_autofree char *ptx = write_kernel(test);
  g_autoptr(LaunchPlan) plan = launch_plan_new();
  launch_plan_add_kernel(plan, "test")->block.x = 32 * count_warps(test);
  Argument buffer = buffer_argument(launch_plan_add_buffer(plan, 64));
  g_array_append_val(((KernelLaunch *)plan->kernels->pdata[0])->arguments, buffer);
  ModelOptions options = {.replay = replay,
                          .max_steps = max_steps,
                          .exhaustive = true,
                          .disables_sampling = true,
                          .policy.strict = true};
  LaunchResult *result = launch_result_new();
  g_autoptr(GError) error = nullptr;
  model_run("exhaustive.ptx", ptx, strlen(ptx), plan, &limits, &options, result, &error);
  g_assert_no_error(error);
  return result;
}

static void test_case(const void *data) {
  const Case *test = data;
  g_autoptr(LaunchResult) result = run_case(test, nullptr, MAX_STEPS);
  g_test_message("%s", result->note);
  g_assert_cmpstr(outcome_name(result->outcome), ==, outcome_name(test->outcome));
  g_assert_cmpint(result->search.is_exhaustive, ==, test->outcome == OUTCOME_PASS);
  if (test->execution_count)
    g_assert_cmpuint(result->search.execution_count, ==, test->execution_count);
  if (test->outcome == OUTCOME_PASS)
    return;
  const Finding *finding = result->findings->pdata[0];
  if (test->gap) {
    g_assert_nonnull(strstr(finding->message, test->gap));
    return;
  }
  g_autoptr(LaunchResult) replayed = run_case(test, finding->schedule, MAX_STEPS);
  g_assert_cmpint(replayed->outcome, ==, test->outcome);
  g_assert_false(replayed->search.is_exhaustive);
}

// Each strong access is analyzed by a pass over its function, which includes the code that never runs.
static void test_analyses_count_against_budget(void) {
  g_autoptr(GString) body = g_string_new("");
  for (unsigned i = 0; i < 64; i++)
    g_string_append_printf(body, "ld.relaxed.gpu.global.u32 a, [base+%u];", i % 16 * 4);
  Case test = {.bodies = {body->str}};
  g_autoptr(LaunchResult) proved = run_case(&test, nullptr, 8000);
  g_assert_true(proved->search.is_exhaustive);
  g_string_append(body, "ret;");
  for (unsigned i = 0; i < 1500; i++)
    g_string_append(body, "add.u32 a, a, 1;");
  test.bodies[0] = body->str;
  g_autoptr(LaunchResult) result = run_case(&test, nullptr, 8000);
  g_assert_cmpint(result->outcome, ==, OUTCOME_TIMEOUT);
  g_assert_nonnull(
      strstr(((const Finding *)result->findings->pdata[0])->message, "--steps raises"));
}

// A witness of another kernel, or a mistyped one, must not show an error that no execution has.
static void test_foreign_paths(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (unsigned i = 0; i < 1000; i++) {
    const Case *test = &CASES[i % G_N_ELEMENTS(CASES)];
    g_autoptr(GString) name = g_string_new("path");
    for (int index = 0; index < 40; index += g_rand_int_range(random, 1, 4))
      g_string_append_printf(name, "-%d.%d", index,
                             (int[]){0, 1, 1, 1, 2, 3, 32}[g_rand_int_range(random, 0, 7)]);
    if (test->outcome != OUTCOME_PASS)
      continue;
    g_autoptr(LaunchResult) result = run_case(test, name->str, MAX_STEPS);
    g_assert_cmpint(result->outcome, ==, OUTCOME_PASS);
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *path = g_strconcat("/exhaustive/", CASES[i].name, nullptr);
    g_test_add_data_func(path, &CASES[i], test_case);
  }
  g_test_add_func("/exhaustive/analyses-count-against-budget", test_analyses_count_against_budget);
  g_test_add_func("/exhaustive/foreign-paths", test_foreign_paths);
  return g_test_run();
}
