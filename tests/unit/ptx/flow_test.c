// The ranks of instructions, the queries of the control-flow graph, and the layout of the register file.
#include "parsing.h"
#include "ptx/flow.h"
#include "ptx/flow_graph.h"

// `expected` lists the indices of the instructions by rank. The last instruction is an implied ret.
static void assert_order(const char *body, const char *expected) {
  g_autoptr(PtxModule) module = parse_body(body);
  const PtxFunction *function = find_function(module, "test");
  g_autofree uint32_t *ranks = ptx_rank_instructions(function);
  g_autofree char *order = g_strnfill(function->code_count, '?');
  for (uint32_t i = 0; i < function->code_count; i++)
    order[ranks[i]] = (char)('0' + i);
  g_assert_cmpstr(order, ==, expected);
}

#define STEP "add.u32 r0, r0, 1; "

static void test_structured_code_keeps_its_order(void) {
  assert_order("@p0 bra A; " STEP "bra B; A: " STEP "B: " STEP, "012345");
  assert_order("A: " STEP "B: " STEP "@p0 bra B; @p1 bra A; " STEP, "012345");
}

static void test_cold_block_ranks_before_join(void) {
  assert_order("@p0 bra COLD; JOIN: " STEP "ret; COLD: " STEP "bra JOIN;", "034125");
}

static void test_loop_ranks_before_its_exit(void) {
  assert_order("A: @p0 bra B; " STEP "ret; B: " STEP "bra A;", "034125");
  assert_order("A: " STEP "B: @p0 bra C; @p1 bra A; ret; C: bra B;", "014235");
}

static void test_irreducible_loop_has_distinct_ranks(void) {
  assert_order("@p0 bra B; A: " STEP "B: " STEP "@p1 bra A;", "02314");
}

// `expected` is the index of the join of the first instruction, or -1.
static void assert_join(const char *body, ptrdiff_t expected) {
  g_autoptr(PtxModule) module = parse_body(body);
  const PtxFunction *function = find_function(module, "test");
  g_autofree PtxFlow *flow = ptx_flow_new(function);
  const PtxInstruction *join = ptx_flow_get_join(flow, function->code);
  g_assert_cmpint(join ? join - function->code : -1, ==, expected);
}

static void test_join_is_first_post_dominator(void) {
  assert_join("@p0 bra A; " STEP "bra B; A: " STEP "B: " STEP, 4);
  assert_join("@p0 bra COLD; JOIN: " STEP "ret; COLD: " STEP "bra JOIN;", 1);
  assert_join("@p0 bra A; @p1 bra B; A: " STEP "B: " STEP, 3);
  assert_join("A: @p0 bra B; " STEP "bra A; B: " STEP, 3);
}

static void test_paths_that_end_apart_have_no_join(void) {
  assert_join("@p0 bra A; trap; A: " STEP, -1);
  assert_join("A: @p0 bra A; B: bra B;", -1);
}

static PtxModule *parse_random_graph(GRand *generator) {
  g_autoptr(GString) body = g_string_new("");
  int count = g_rand_int_range(generator, 1, 24);
  for (int i = 0; i < count; i++) {
    int kind = g_rand_int_range(generator, 0, 16);
    int target = g_rand_int_range(generator, kind % 2 ? i : 0, count);
    g_string_append_printf(body, "L%d: ", i);
    if (kind < 8)
      g_string_append_printf(body, "%sbra L%d;", kind < 6 ? "@p0 " : "", target);
    else
      g_string_append(body, kind == 8 ? "@p0 ret;" : STEP);
  }
  return parse_body(body->str);
}

static bool *create_random_flags(GRand *generator, const PtxFunction *function) {
  bool *flags = g_new(bool, function->code_count);
  for (uint32_t i = 0; i < function->code_count; i++)
    flags[i] = g_rand_int_range(generator, 0, 4) == 0;
  return flags;
}

// Returns what can run after the instruction at `from` up to the one at `stop`, which may be code_count.
static bool *find_reachable_before(const PtxFunction *function, uint32_t from, uint32_t stop) {
  g_autofree bool *stops = g_new0(bool, function->code_count + 1);
  stops[stop] = true;
  return ptx_find_reachable(function, &function->code[from], stops);
}

static bool can_end_without(const PtxFunction *function, uint32_t from, uint32_t avoided) {
  g_autofree bool *reached = find_reachable_before(function, from, avoided);
  for (uint32_t i = 0; i < function->code_count; i++)
    if ((reached[i] || i == from) && i != avoided && ptx_is_final(&function->code[i]))
      return true;
  return false;
}

// The post-dominator that all others post-dominate, or code_count.
static uint32_t find_join_by_definition(const PtxFunction *function, uint32_t branch) {
  uint32_t count = function->code_count, join = count;
  for (uint32_t i = 0; i < count && can_end_without(function, branch, count); i++)
    if (i != branch && !can_end_without(function, branch, i) &&
        (join == count || !can_end_without(function, i, join)))
      join = i;
  return join;
}

static void assert_regions(const PtxFunction *function, const PtxFlow *flow, const bool *branches) {
  uint32_t count = function->code_count;
  g_autofree bool *expected = g_new0(bool, count);
  for (uint32_t branch = 0; branch < count; branch++) {
    uint32_t join = find_join_by_definition(function, branch), controlled_count = 0;
    const PtxInstruction *at = &function->code[branch];
    g_assert_true(ptx_flow_get_join(flow, at) == (join < count ? &function->code[join] : nullptr));
    g_autofree bool *reached = find_reachable_before(function, branch, join);
    g_autoptr(GPtrArray) controlled = ptx_flow_list_controlled(flow, at);
    for (uint32_t i = 0; i < count; i++) {
      bool is_controlled = reached[i] && i != join;
      g_assert_cmpint(g_ptr_array_find(controlled, &function->code[i], nullptr), ==, is_controlled);
      expected[i] |= is_controlled && branches[branch];
      controlled_count += is_controlled;
    }
    g_assert_cmpuint(controlled->len, ==, controlled_count);
  }
  g_autofree bool *actual = ptx_flow_find_controlled(flow, branches);
  g_assert_cmpmem(actual, count, expected, count);
}

static void assert_paths(const PtxFunction *function, const PtxFlow *flow, const bool *marked,
                         const bool *stops) {
  uint32_t count = function->code_count;
  g_autofree bool *following = g_new0(bool, count), *preceding = g_new0(bool, count);
  for (uint32_t from = 0; from < count; from++) {
    g_autofree bool *reached = ptx_find_reachable(function, &function->code[from], stops);
    for (uint32_t to = 0; to < count; to++) {
      const PtxInstruction *target = &function->code[to];
      g_assert_cmpint(ptx_flow_reaches_any(flow, &function->code[from], &target, 1, stops), ==,
                      reached[to]);
      following[to] |= reached[to] && marked[from];
      preceding[from] |= reached[to] && marked[to];
    }
  }
  g_autofree bool *actual_following = ptx_find_following(function, marked, stops);
  g_autofree bool *actual_preceding = ptx_find_preceding(function, marked, stops);
  g_assert_cmpmem(actual_following, count, following, count);
  g_assert_cmpmem(actual_preceding, count, preceding, count);
}

static void test_queries_match_their_definitions(void) {
  g_autoptr(GRand) generator = g_rand_new_with_seed(1);
  for (unsigned i = 0; i < 200; i++) {
    g_autoptr(PtxModule) module = parse_random_graph(generator);
    const PtxFunction *function = find_function(module, "test");
    g_autofree PtxFlow *flow = ptx_flow_new(function);
    g_autofree bool *marked = create_random_flags(generator, function);
    g_autofree bool *stops = create_random_flags(generator, function);
    assert_regions(function, flow, marked);
    assert_paths(function, flow, marked, nullptr);
    assert_paths(function, flow, marked, stops);
  }
}

static void test_registers_do_not_overlap(void) {
  g_autoptr(PtxModule) module = parse_body(
      "mov.u32 r0, %tid.x; setp.eq.u64 p0|p1, d0, d1; mov.b128 q0, {d0, d1}; mov.b16 h0, 1;");
  const PtxFunction *function = find_function(module, "test");
  g_autofree uint32_t *owners = g_new0(uint32_t, function->register_word_count);
  for (const PtxInstruction *at = function->code; at < function->code + function->code_count;
       at++) {
    for (const PtxValue *value = at->values; value != at->values + at->value_count; value++) {
      uint32_t word_count = value->mask == 1 ? 1 : value->mask > UINT32_MAX ? 64 : 32;
      g_assert_cmpuint(value->offset + word_count, <=, function->register_word_count);
      for (uint32_t word = value->offset; word < value->offset + word_count; word++) {
        g_assert_true(!owners[word] || owners[word] == value->slot);
        owners[word] = value->slot;
      }
    }
  }
  // r0, h0 and the predicates have one row each; d0, d1 and the halves of q0 have two.
  g_assert_cmpuint(function->register_word_count, ==,
                   ptx_get_fixed_slot_offset(PTX_FIRST_REGISTER_SLOT) + 11 * PTX_ROW_WORDS);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/flow/structured-code-keeps-its-order", test_structured_code_keeps_its_order);
  g_test_add_func("/flow/cold-block-ranks-before-join", test_cold_block_ranks_before_join);
  g_test_add_func("/flow/loop-ranks-before-its-exit", test_loop_ranks_before_its_exit);
  g_test_add_func("/flow/irreducible-loop-has-distinct-ranks",
                  test_irreducible_loop_has_distinct_ranks);
  g_test_add_func("/flow/join-is-first-post-dominator", test_join_is_first_post_dominator);
  g_test_add_func("/flow/paths-that-end-apart-have-no-join",
                  test_paths_that_end_apart_have_no_join);
  g_test_add_func("/flow/queries-match-their-definitions", test_queries_match_their_definitions);
  g_test_add_func("/flow/registers-do-not-overlap", test_registers_do_not_overlap);
  return g_test_run();
}
