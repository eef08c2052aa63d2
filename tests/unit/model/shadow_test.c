// The race check against a brute-force one. In random kernels, the lanes of two warps load and store
// shared memory in patterns that exercise each fast path, with CTA and warp barriers in between. In
// others, one thread makes bulk copies and waits for some of them.
#include "model/model.h"

#include <string.h>

enum { PROGRAM_COUNT = 1500, MAX_ACCESSES = 5, THREAD_COUNT = 64, MEMORY_BYTES = 1 << 14 };

typedef enum { BARRIER_NONE, BARRIER_WARP, BARRIER_CTA } Barrier;

// Thread t, if `lanes` has bit t % 32 and `warps` bit t / 32, accesses element base + ((t ^ flip) >> shift) * stride.
typedef struct {
  Barrier barrier; // before it
  bool writes;
  unsigned size, base, flip, shift, stride;
  uint32_t lanes, warps;
} Pattern;

static unsigned choose_from(GRand *random, const unsigned *options, size_t count) {
  return options[g_rand_int_range(random, 0, (int)count)];
}

#define CHOOSE(random, ...)                                                                        \
  choose_from(random, (const unsigned[]){__VA_ARGS__},                                             \
              sizeof((const unsigned[]){__VA_ARGS__}) / sizeof(unsigned))

// Most patterns vary the one before a little, so that many kernels come close to a race.
static Pattern create_pattern(GRand *random, const Pattern *previous) {
  Pattern pattern = {.size = CHOOSE(random, 1, 2, 4, 4, 8),
                     .base = CHOOSE(random, 0, 0, 1, 31, 200, 750),
                     .stride = CHOOSE(random, 1, 1, 2, 3, 8, 17),
                     .lanes = UINT32_MAX};
  if (previous && g_rand_int_range(random, 0, 4))
    pattern = *previous;
  pattern.barrier = CHOOSE(random, BARRIER_NONE, BARRIER_NONE, BARRIER_WARP, BARRIER_CTA);
  pattern.writes = g_rand_boolean(random);
  pattern.shift =
      pattern.writes ? CHOOSE(random, 0, 0, 0, 0, 0, 0, 0, 1) : CHOOSE(random, 0, 0, 0, 1, 5);
  pattern.flip = CHOOSE(random, 0, 0, 0, 0, 1, 31, 32);
  pattern.lanes =
      CHOOSE(random, UINT32_MAX, UINT32_MAX, 0x55555555, 0xffff0000, 1 << 7, g_rand_int(random));
  pattern.base += CHOOSE(random, 0, 0, 0, 1);
  pattern.warps = CHOOSE(random, 3, 3, 3, 1, 2);
  return pattern;
}

// The whole of one warp at a constant stride, as the access log takes it.
static Pattern create_affine_pattern(GRand *random, const Pattern *previous) {
  Pattern pattern = {.barrier = CHOOSE(random, BARRIER_NONE, BARRIER_NONE, BARRIER_NONE,
                                       BARRIER_WARP, BARRIER_CTA),
                     .writes = g_rand_boolean(random),
                     .size = 4,
                     .base = CHOOSE(random, 0, 750),
                     .stride = CHOOSE(random, 1, 2, 8, 32),
                     .lanes = UINT32_MAX,
                     .warps = CHOOSE(random, 1, 1, 1, 1, 2)};
  if (previous) {
    pattern.base = previous->base + CHOOSE(random, 0, 0, 1, previous->stride - 1, previous->stride);
    pattern.stride = CHOOSE(random, previous->stride, previous->stride, pattern.stride);
  }
  pattern.flip = pattern.warps == 2 ? 32 : 0;
  return pattern;
}

static bool includes_thread(const Pattern *pattern, unsigned thread) {
  return pattern->lanes >> thread % 32 & pattern->warps >> thread / 32 & 1;
}

static unsigned get_offset(const Pattern *pattern, unsigned thread) {
  return (pattern->base + ((thread ^ pattern->flip) >> pattern->shift) * pattern->stride) *
         pattern->size;
}

static bool patterns_race(const Pattern *a, const Pattern *b, Barrier between) {
  for (unsigned s = 0; s < THREAD_COUNT; s++) {
    for (unsigned t = 0; t < THREAD_COUNT; t++) {
      bool is_ordered =
          s == t || between == BARRIER_CTA || (between == BARRIER_WARP && s / 32 == t / 32);
      if (!is_ordered && (a->writes || b->writes) && includes_thread(a, s) &&
          includes_thread(b, t) && get_offset(a, s) < get_offset(b, t) + b->size &&
          get_offset(b, t) < get_offset(a, s) + a->size)
        return true;
    }
  }
  return false;
}

static bool has_race(const Pattern *patterns, unsigned count) {
  for (unsigned first = 0; first < count; first++) {
    Barrier between = BARRIER_NONE;
    for (unsigned second = first; second < count; second++) {
      if (second > first)
        between = MAX(between, patterns[second].barrier);
      if (patterns_race(&patterns[first], &patterns[second], between))
        return true;
    }
  }
  return false;
}

// No two threads store the same byte value.
static char *write_kernel(const Pattern *patterns, unsigned count) {
  GString *ptx = g_string_new(
      ".version 8.6\n.target sm_90a\n.address_size 64\n.entry test() {\n"
      ".reg .pred p; .reg .b32 tid, bit, warp_bit, address, base; .reg .b64 value, loaded;\n");
  g_string_append_printf(ptx, ".shared .align 8 .b8 memory[%d];\n", MEMORY_BYTES);
  g_string_append(
      ptx,
      "mov.u32 tid, %tid.x; mov.u32 bit, %lanemask_eq; mov.u32 base, memory;\n"
      "shr.u32 warp_bit, tid, 5; add.u32 warp_bit, warp_bit, 1;\n"
      "cvt.u64.u32 value, tid; mad.lo.u64 value, value, 0x0101010101010101, 0x0101010101010101;\n");
  for (const Pattern *pattern = patterns; pattern < patterns + count; pattern++) {
    static const char *const barriers[] = {"", "bar.warp.sync -1;", "bar.sync 0;"};
    g_string_append_printf(
        ptx,
        "%s and.b32 address, bit, %u; setp.ne.u32 p, address, 0;\n"
        "and.b32 address, warp_bit, %u; setp.ne.and.u32 p, address, 0, p;\n"
        "xor.b32 address, tid, %u; shr.u32 address, address, %u;\n"
        "mad.lo.u32 address, address, %u, %u; mad.lo.u32 address, address, %u, base;\n",
        barriers[pattern->barrier], pattern->lanes, pattern->warps, pattern->flip, pattern->shift,
        pattern->stride, pattern->base, pattern->size);
    g_string_append_printf(ptx,
                           pattern->writes ? "@p st.shared.u%u [address], value;\n"
                                           : "@p ld.shared.u%u loaded, [address];\n",
                           8 * pattern->size);
  }
  g_string_append(ptx, "}\n");
  return g_string_free(ptx, false);
}

// `rule` is the only one besides a race that the kernel may break.
static bool model_finds_race(const char *ptx, const char *schedule, unsigned thread_count,
                             const char *rule) {
  static const TargetLimits limits = {1024, 48 << 10, 64 << 10, .ctas_per_cluster = 8};
  g_autoptr(LaunchPlan) plan = launch_plan_new();
  g_autoptr(LaunchResult) result = launch_result_new();
  g_autoptr(GError) error = nullptr;
  launch_plan_add_kernel(plan, "test")->block.x = thread_count;
  model_run("random.ptx", ptx, strlen(ptx), plan, &limits, &(ModelOptions){.replay = schedule},
            result, &error);
  g_assert_no_error(error);
  g_assert_true(result->outcome == OUTCOME_PASS || result->outcome == OUTCOME_RACE ||
                g_strcmp0(result->cause, rule) == 0);
  return result->outcome != OUTCOME_PASS;
}

static void test_matches_brute_force(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  unsigned race_count = 0;
  for (unsigned program = 0; program < PROGRAM_COUNT; program++) {
    Pattern patterns[MAX_ACCESSES];
    unsigned count = (unsigned)g_rand_int_range(random, 2, MAX_ACCESSES + 1);
    for (unsigned i = 0; i < count; i++)
      patterns[i] = (program % 3 ? create_pattern
                                 : create_affine_pattern)(random, i ? &patterns[i - 1] : nullptr);
    g_autofree char *ptx = write_kernel(patterns, count);
    bool expected = has_race(patterns, count);
    if (model_finds_race(ptx, program % 2 ? "plain" : "reverse", THREAD_COUNT,
                         "memory.mixed-size-race") != expected)
      g_error("expected %s in program %u:\n%s", expected ? "a race" : "no race", program, ptx);
    race_count += expected;
  }
  g_assert_cmpuint(race_count, >, PROGRAM_COUNT / 4);
  g_assert_cmpuint(race_count, <, PROGRAM_COUNT * 3 / 4);
}

enum { COPY_PROGRAM_COUNT = 300, MAX_COPIES = 64, CHUNK_BYTES = 16, CHUNK_COUNT = 512 };

// A bulk copy to or from shared memory, or an ordinary load from it.
typedef enum { COPY_LOAD, COPY_STORE, COPY_THREAD_READ } CopyKind;

typedef struct {
  CopyKind kind;
  unsigned first_chunk, chunk_count;
  bool is_awaited; // at once; a store's wait also covers the earlier stores
} Copy;

// Most copies start at or next to an end of the one before.
static Copy create_copy(GRand *random, const Copy *previous) {
  Copy copy = {CHOOSE(random, COPY_LOAD, COPY_LOAD, COPY_STORE, COPY_STORE, COPY_THREAD_READ),
               .is_awaited = g_rand_boolean(random)};
  copy.first_chunk = (previous->first_chunk +
                      CHOOSE(random, 0, previous->chunk_count - 1, previous->chunk_count, 190)) %
                     CHUNK_COUNT;
  unsigned chunk_count = copy.kind == COPY_THREAD_READ ? 1 : CHOOSE(random, 1, 3, 8, 9, 300);
  copy.chunk_count = MIN(chunk_count, CHUNK_COUNT - copy.first_chunk);
  return copy;
}

static bool copies_race(const Copy *copies, unsigned count) {
  for (const Copy *a = copies; a < copies + count; a++) {
    bool is_pending = a->kind != COPY_THREAD_READ && !a->is_awaited;
    for (const Copy *b = a + 1; is_pending && b < copies + count; b++) {
      if ((a->kind == COPY_LOAD || b->kind == COPY_LOAD) &&
          a->first_chunk < b->first_chunk + b->chunk_count &&
          b->first_chunk < a->first_chunk + a->chunk_count)
        return true;
      is_pending = !(a->kind == COPY_STORE && b->kind == COPY_STORE && b->is_awaited);
    }
  }
  return false;
}

static void append_wait(GString *ptx, const Copy *copy, unsigned index) {
  if (copy->kind == COPY_LOAD)
    g_string_append_printf(
        ptx, "{ poll: mbarrier.try_wait.parity.shared.b64 p, [barriers + %u], 0; @!p bra poll; }\n",
        8 * index);
  else if (copy->kind == COPY_STORE)
    g_string_append(ptx, "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;\n");
}

static char *write_copy_kernel(const Copy *copies, unsigned count) {
  enum { BYTES = CHUNK_COUNT * CHUNK_BYTES };
  GString *ptx = g_string_new(".version 8.6\n.target sm_90a\n.address_size 64\n");
  g_string_append_printf(ptx,
                         ".global .align 16 .b8 source[%d]; .global .align 16 .b8 target[%u];\n"
                         ".entry test() {\n.reg .pred p; .reg .b32 loaded;\n"
                         ".shared .align 128 .b8 memory[%d]; .shared .align 8 .b64 barriers[%u];\n",
                         BYTES, count * BYTES, BYTES, count);
  for (unsigned i = 0; i < count; i++) {
    unsigned offset = copies[i].first_chunk * CHUNK_BYTES,
             size = copies[i].chunk_count * CHUNK_BYTES;
    if (copies[i].kind == COPY_LOAD)
      g_string_append_printf(ptx,
                             "mbarrier.init.shared.b64 [barriers + %u], 1; fence.proxy.async;\n"
                             "mbarrier.arrive.expect_tx.shared.b64 _, [barriers + %u], %u;\n"
                             "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes "
                             "[memory + %u], [source], %u, [barriers + %u];\n",
                             8 * i, 8 * i, size, offset, size, 8 * i);
    else if (copies[i].kind == COPY_STORE)
      g_string_append_printf(
          ptx, "cp.async.bulk.global.shared::cta.bulk_group [target + %u], [memory + %u], %u;\n",
          i * BYTES, offset, size);
    else
      g_string_append_printf(ptx, "ld.shared.u32 loaded, [memory + %u]; fence.proxy.async;\n",
                             offset);
    if (copies[i].is_awaited)
      append_wait(ptx, &copies[i], i);
  }
  for (unsigned i = 0; i < count; i++)
    append_wait(ptx, &copies[i], i);
  g_string_append(ptx, "}\n");
  return g_string_free(ptx, false);
}

static void test_copies_match_brute_force(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  unsigned race_count = 0;
  for (unsigned program = 0; program < COPY_PROGRAM_COUNT; program++) {
    Copy copies[MAX_COPIES] = {{COPY_LOAD, 0, CHUNK_COUNT, true}};
    unsigned count = 1;
    // Some kernels start with more pending stores than the log of a page holds.
    for (; program % 16 == 0 && count < MAX_COPIES - MAX_ACCESSES; count++)
      copies[count] = (Copy){COPY_STORE, 2 * (MAX_COPIES - count), 1, false};
    for (unsigned end = count + (unsigned)g_rand_int_range(random, 2, MAX_ACCESSES + 1);
         count < end; count++)
      copies[count] = create_copy(random, &copies[count - 1]);
    g_autofree char *ptx = write_copy_kernel(copies, count);
    bool expected = copies_race(copies, count);
    if (model_finds_race(ptx, program % 3 ? "plain" : "late", 1, "tma.no-touch-in-flight") !=
        expected)
      g_error("expected %s in program %u:\n%s", expected ? "a race" : "no race", program, ptx);
    race_count += expected;
  }
  g_assert_cmpuint(race_count, >, COPY_PROGRAM_COUNT / 4);
  g_assert_cmpuint(race_count, <, COPY_PROGRAM_COUNT * 3 / 4);
}

// The first accesses to a line of global memory, which no record yet stands for.
static void test_first_global_accesses(void) {
  static const char *const bodies[] = {
      "mov.u32 word, %tid.x; mov.u64 address, data; mad.wide.u32 address, word, 4, address;"
      "st.global.u32 [address], word; ld.global.nc.u32 word, [address];",
      "mov.u32 word, %tid.x; setp.ne.u32 p, word, 0; @p exit;"
      "st.shared.v4.u32 [source], {1, 2, 3, 4}; mbarrier.init.shared.b64 [barrier], 1;"
      "fence.proxy.async; mbarrier.arrive.expect_tx.shared.b64 _, [barrier], 16;"
      "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [target], [data], 16, "
      "[barrier];"
      "cp.async.bulk.global.shared::cta.bulk_group [data], [source], 16;"
      "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"
      "poll: mbarrier.try_wait.parity.shared.b64 p, [barrier], 0; @!p bra poll;"};
  for (size_t i = 0; i < G_N_ELEMENTS(bodies); i++) {
    g_autofree char *ptx = g_strconcat(
        ".version 8.6\n.target sm_90a\n.address_size 64\n.global .align 16 .b8 data[128];\n"
        ".entry test() {\n.reg .pred p; .reg .b32 word; .reg .b64 address;\n"
        ".shared .align 16 .b8 source[16], target[16]; .shared .align 8 .b64 barrier;\n",
        bodies[i], "\n}\n", nullptr);
    g_assert_true(model_finds_race(ptx, "plain", 32, "tma.no-touch-in-flight"));
  }
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/shadow/matches-brute-force", test_matches_brute_force);
  g_test_add_func("/shadow/copies-match-brute-force", test_copies_match_brute_force);
  g_test_add_func("/shadow/first-global-accesses", test_first_global_accesses);
  return g_test_run();
}
