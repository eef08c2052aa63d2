// The comparison of addresses by value numbering.
#include "parsing.h"
#include "ptx/alias.h"

// `body` computes d1 and d2 from the base address d0 and the index r0.
static void assert_alias(const char *body, const char *first, PtxAlias expected) {
  g_autofree char *text = g_strdup_printf("mov.u64 d0, %%gridid; mov.u32 r0, %%tid.x; %s"
                                          "ld.global.u32 r1, [%s]; st.global.u32 [d2], r1;",
                                          body, first);
  g_autoptr(PtxModule) module = parse_body(text);
  const PtxFunction *function = find_function(module, "test");
  const PtxInstruction *store = &function->code[function->code_count - 2]; // before the implied ret
  PtxDataflow *dataflow = ptx_dataflow_new(module);
  g_assert_cmpint(ptx_compare_addresses(dataflow, function, store - 1, store), ==, expected);
  ptx_dataflow_free(dataflow);
}

static void test_literal_equals_offset(void) {
  assert_alias("add.u64 d2, d0, 4;", "d0+4", PTX_ALIAS_YES);
  assert_alias("add.u64 d2, d0, 4;", "d0+8", PTX_ALIAS_NO);
}

static void test_shift_equals_product(void) {
  const char *body = "mad.wide.u32 d1, r0, 4, d0;"
                     "cvt.u64.u32 d3, r0; shl.b64 d4, d3, 2; add.u64 d2, d0, d4;";
  assert_alias(body, "d1", PTX_ALIAS_YES);
  assert_alias(body, "d0", PTX_ALIAS_NO);
}

static void test_loaded_address_may_alias(void) {
  assert_alias("ld.global.u64 d2, [d0];", "d0", PTX_ALIAS_MAYBE);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  g_test_add_func("/alias/literal-equals-offset", test_literal_equals_offset);
  g_test_add_func("/alias/shift-equals-product", test_shift_equals_product);
  g_test_add_func("/alias/loaded-address-may-alias", test_loaded_address_may_alias);
  return g_test_run();
}
