// What becomes of mutants. The fixture also holds that no reason is found for a killed one.
#include "fixture.h"

#define ASSERT_RESULT(pattern, nth, expected)                                                      \
  g_assert_cmpstr(mutation_result(mutation, pattern, nth), ==, expected)

#define WRITE "@%first st.shared.u32 [tile], 7;"
#define READ "ld.shared.u32 %r0, [tile];"
#define AWAIT(qualifiers)                                                                          \
  "{ again: mbarrier.test_wait.parity" qualifiers ".shared.b64 %p0, [bar], 0; @!%p0 bra again; }"

static void test_barriers(void) {
  g_autoptr(Mutation) mutation = mutation_run(
      (Kernel){WRITE "bar.sync 0;" READ "bar.sync 0; bar.sync 0;" WRITE "bar.warp.sync -1;",
               .threads = 64, .workers = 3});
  ASSERT_RESULT("bar.sync dropped", 0, "race");
  ASSERT_RESULT("bar.sync dropped", 1, "order-kept");
  ASSERT_RESULT("bar.sync dropped", 2, "order-kept");
  ASSERT_RESULT("bar.warp.sync dropped", 0, "order-kept");
  ASSERT_RESULT("bar.warp.sync mask*", 0, "undefined");
}

// To drop one of two sites of a round is more than to lose an order.
static void test_barrier_of_two_sites(void) {
  g_autoptr(Mutation) mutation = mutation_run(
      (Kernel){"setp.lt.u32 %p0, %tid0, 32; @%p0 bar.sync 1; @!%p0 bar.sync 1;", .threads = 64});
  ASSERT_RESULT("bar.sync dropped", 0, "survived");
}

#define MESSAGE(store, load)                                                                       \
  "add.u32 %r1, %tid0, %cta0; setp.eq.u32 %p1, %r1, 0; @!%p1 bra reader;" store                    \
  ".global.u32 [%out + 4], 7; st.release.sys.global.u32 [%out], 1; exit;"                          \
  "reader: ld.acquire.gpu.global.u32 %r0, [%out]; setp.eq.u32 %p0, %r0, 0; @%p0 bra reader;" load  \
  ".global.u32 %r0, [%out + 4];"

static void test_scopes(void) {
  g_autoptr(Mutation) mutation = mutation_run((Kernel){MESSAGE("st", "ld"), .ctas = 2});
  ASSERT_RESULT("st.release* narrowed to .gpu", 0, "no-host");
  ASSERT_RESULT("st.release* narrowed to .cta", 0, "race");
  ASSERT_RESULT("ld.acquire* relaxed*", 0, "race");
  mutation_free(mutation);
  mutation = mutation_run((Kernel){MESSAGE("st", "ld"), .ctas = 2, .clustered = true});
  ASSERT_RESULT("st.release* narrowed to .cluster", 0, "scope-holds-all");
  ASSERT_RESULT("st.release* narrowed to .cta", 0, "race");
  mutation_free(mutation);
  mutation = mutation_run((Kernel){"atom.shared.add.u32 %r0, [tile], 1;", .ctas = 2, .threads = 2});
  ASSERT_RESULT("atom* narrowed to .cta", 0, "scope-suffices");
}

// Nothing checks the data, so nothing notices. That does not make the release needless.
static void test_silence_is_no_reason(void) {
  g_autoptr(Mutation) mutation =
      mutation_run((Kernel){MESSAGE("st.relaxed.gpu", "ld.relaxed.gpu"), .ctas = 2});
  ASSERT_RESULT("st.release* relaxed*", 0, "strong-order");
  g_assert_cmpint(mutation_find(mutation, "st.release* relaxed*", 0)->status, ==, MUTANT_SURVIVED);
}

// The first load never finds the flag set, so no trace shows what it would then have to order.
static void test_poll_that_always_fails(void) {
  g_autoptr(Mutation) mutation = mutation_run((Kernel){
      .body = "ld.acquire.gpu.global.u32 %r0, [%out]; ld.acquire.gpu.global.u32 %r0, [%out];"});
  ASSERT_RESULT("ld.acquire* relaxed*", 0, "survived");
  ASSERT_RESULT("ld.acquire* relaxed*", 1, "order-kept");
}

#define LOAD_TILE                                                                                  \
  "mbarrier.init.shared.b64 [bar], 1; fence.proxy.async;"                                          \
  "mbarrier.arrive.expect_tx.shared.b64 _, [bar], 32;"                                             \
  "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%out], 32, "         \
  "[bar];" AWAIT("") READ "mbarrier.inval.shared.b64 [bar];"

static void test_bulk_load(void) {
  g_autoptr(Mutation) mutation = mutation_run((Kernel){.body = WRITE LOAD_TILE LOAD_TILE});
  ASSERT_RESULT("fence.proxy.async dropped", 0, "undefined");
  ASSERT_RESULT("fence.proxy.async narrowed to .shared::cta", 0, "scope-suffices");
  ASSERT_RESULT("mbarrier.arrive* relaxed*", 0, "order-kept");
  ASSERT_RESULT("mbarrier.arrive* bytes +16", 0, "deadlock");
  ASSERT_RESULT("mbarrier.test_wait* dropped", 0, "undefined");
  ASSERT_RESULT("mbarrier.inval* dropped", 0, "undefined");
  ASSERT_RESULT("mbarrier.inval* dropped", 1, "never-reused");
  // The model lets a refill follow ordinary reads with no fence. The PTX ISA does not.
  ASSERT_RESULT("fence.proxy.async dropped", 1, "proxy-fence");
}

static void test_groups(void) {
  g_autoptr(Mutation) mutation = mutation_run(
      (Kernel){.body = "cp.async.ca.shared.global [tile], [%out], 4; cp.async.commit_group;"
                       "cp.async.ca.shared.global [tile + 4], [%out], 4; cp.async.commit_group;"
                       "cp.async.wait_group 0;" READ "cp.async.wait_all;"});
  ASSERT_RESULT("cp.async.wait_group dropped", 0, "undefined");
  ASSERT_RESULT("cp.async.wait_group one more*", 0, "order-kept");
  ASSERT_RESULT("cp.async.wait_all dropped", 0, "order-kept");
}

static void test_peer_must_stay(void) {
  g_autoptr(Mutation) mutation = mutation_run(
      (Kernel){"barrier.cluster.arrive; barrier.cluster.wait; xor.b32 %r1, %cta0, 1;"
               "mov.u32 %r2, tile; mapa.shared::cluster.u32 %r2, %r2, %r1;"
               "st.shared::cluster.u32 [%r2], 1; barrier.cluster.arrive; barrier.cluster.wait;",
               .ctas = 2, .clustered = true});
  for (unsigned barrier = 0; barrier < 2; barrier++) {
    ASSERT_RESULT("* dropped with its wait", barrier, "undefined");
    ASSERT_RESULT("* relaxed to .relaxed", barrier, "order-kept");
  }
}

#define TMEM_STORE "tcgen05.st.sync.aligned.32x32b.x1.b32 [%r3], {%r0};"
#define TMEM_SYNC "tcgen05.fence::before_thread_sync; bar.sync 0; tcgen05.fence::after_thread_sync;"

static void test_tensor_memory(void) {
  g_autoptr(Mutation) mutation = mutation_run((Kernel){
      "setp.lt.u32 %p0, %tid0, 32; setp.ge.u32 %p1, %tid0, 128;"
      "@%p0 tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [tile], 32;" TMEM_SYNC
      "ld.shared.u32 %r3, [tile]; @%p0 " TMEM_STORE "tcgen05.wait::st.sync.aligned;" TMEM_SYNC
      "@%p1 " TMEM_STORE "@%p1 tcgen05.wait::st.sync.aligned; bar.sync 0;"
      "@%p0 tcgen05.relinquish_alloc_permit.cta_group::1.sync.aligned;"
      "@%p0 tcgen05.dealloc.cta_group::1.sync.aligned.b32 %r3, 32;",
      .threads = 160, .header = ".version 8.8\n.target sm_100a\n"});
  ASSERT_RESULT("*before_thread_sync dropped", 0, "order-kept");
  ASSERT_RESULT("*after_thread_sync dropped", 0, "order-kept");
  ASSERT_RESULT("*before_thread_sync dropped", 1, "race");
  ASSERT_RESULT("*after_thread_sync dropped", 1, "undefined");
  ASSERT_RESULT("tcgen05.wait::st* dropped", 0, "race");
  ASSERT_RESULT("tcgen05.relinquish* dropped", 0, "only-permits");
}

#define STORE_OWN                                                                                  \
  "mul.wide.u32 %state, %tid0, 4; add.u64 %state, %state, %out; st.u32 [%state], %r0;"

static void test_results(void) {
  g_autoptr(Mutation) mutation = mutation_run((Kernel){
      "shfl.sync.idx.b32 %r1, %cta0, 0, 31, -1; shfl.sync.idx.b32 %r0, %tid0, 0, 31, -1;" STORE_OWN
      "@%first elect.sync _|%p0, 1;",
      .threads = 32});
  ASSERT_RESULT("*another source lane", 0, "same-value");
  ASSERT_RESULT("*another source lane", 1, "differs");
  ASSERT_RESULT("elect.sync dropped*", 0, "lone-lane");
  // Tickets go by the schedule, so other ones are no sign of anything.
  mutation_free(mutation);
  mutation = mutation_run((Kernel){"atom.global.add.u32 %r0, [%out + 512], 1;"
                                   "shfl.sync.idx.b32 %r0, %r0, 0, 31, -1;" STORE_OWN,
                                   .threads = 32});
  ASSERT_RESULT("*another source lane", 0, "survived");
}

static void test_undecided(void) {
  g_autoptr(Mutation) mutation = mutation_run((Kernel){
      "shfl.sync.idx.b32 %r0, %tid0, 0, 31, 3; setp.ne.u32 %p0, %r0, 0; @%p0 mov.u32 %r1, %pm0;"
      "shfl.sync.idx.b32 %r0, %tid0, 0, 31, 3;"
      "setp.ne.and.u32 %p0, %r0, 0, %first; again: @%p0 red.global.add.u32 [%out], 1; @%p0 bra "
      "again;",
      .threads = 2});
  ASSERT_RESULT("*another source lane", 0, "unmodelled");
  ASSERT_RESULT("*another source lane", 1, "timeout");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/statuses/barriers", test_barriers);
  g_test_add_func("/statuses/barrier-of-two-sites", test_barrier_of_two_sites);
  g_test_add_func("/statuses/scopes", test_scopes);
  g_test_add_func("/statuses/silence-is-no-reason", test_silence_is_no_reason);
  g_test_add_func("/statuses/poll-that-always-fails", test_poll_that_always_fails);
  g_test_add_func("/statuses/bulk-load", test_bulk_load);
  g_test_add_func("/statuses/groups", test_groups);
  g_test_add_func("/statuses/peer-must-stay", test_peer_must_stay);
  g_test_add_func("/statuses/tensor-memory", test_tensor_memory);
  g_test_add_func("/statuses/results", test_results);
  g_test_add_func("/statuses/undecided", test_undecided);
  return g_test_run();
}
