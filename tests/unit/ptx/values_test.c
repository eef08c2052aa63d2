// The value table finds the constants and the copies that the assembler folds, and no others.
#include "parsing.h"
#include "ptx/defects/values.h"

// What the table knows of r4 after `body`.
typedef struct {
  const char *body;
  enum { UNKNOWN, CONSTANT, COPY_OF_R0 } kind;
  uint32_t constant;
} FoldingCase;

// clang-format off
static const FoldingCase CASES[] = {
  {"mov.b32 r1, 5; add.s32 r2, r1, 3; mul.lo.s32 r2, r2, r1; sub.s32 r2, r2, 1; neg.s32 r4, r2;", CONSTANT, (uint32_t)-39},
  {"mov.b32 r1, 0x7fffffff; add.sat.s32 r4, r1, 1;", UNKNOWN, 0},
  {"mov.b32 r1, 0xffff; add.u16x2 r4, r1, r1;", UNKNOWN, 0},
  {"mov.b32 r1, 3; mul.hi.u32 r4, r1, r1;", UNKNOWN, 0},
  {"mov.b32 r4, 1; @p0 mov.b32 r4, 2;", UNKNOWN, 0},
  {"shl.b32 r4, r0, 32;", CONSTANT, 0},
  {"shr.u32 r4, r0, 63;", CONSTANT, 0},
  {"shr.s32 r4, r0, 63;", UNKNOWN, 0},
  {"or.b32 r1, r0, 0x80000000; shr.s32 r4, r1, 63;", CONSTANT, UINT32_MAX},
  {"shl.b32 r1, r0, 4; not.b32 r1, r1; xor.b32 r1, r1, 1; and.b32 r4, r1, 15;", CONSTANT, 14},
  {"shl.b32 r1, r0, 4; and.b32 r4, r1, 31;", UNKNOWN, 0},
  {"cnot.b32 r1, r0; shr.u32 r4, r1, 1;", CONSTANT, 0},
  {"xor.b32 r1, r0, r0; sub.s32 r2, r0, r0; or.b32 r1, r1, r2; cnot.b32 r4, r1;", CONSTANT, 1},
  {"bfe.s32 r1, r0, 3, 0; mul.hi.s32 r4, r1, r2;", CONSTANT, 0},
  {"mov.b32 r1, 0x180; cvt.s32.s8 r4, r1;", CONSTANT, 0xffffff80},
  {"cvt.u32.u16 r1, h0; shr.u32 r4, r1, 16;", CONSTANT, 0},
  {"cvt.s32.s16 r1, h0; shr.u32 r4, r1, 16;", UNKNOWN, 0},
  {"selp.b32 r1, -1, 0x7fffffff, p0; and.b32 r4, r1, 63;", CONSTANT, 63},
  {"mov.b32 r1, -1; min.s32 r4, r1, 0xff00;", CONSTANT, UINT32_MAX},
  {"mov.b32 r1, -1; min.u32 r4, r1, 0xff00;", CONSTANT, 0xff00},
  {"mov.b32 r1, -1; max.s32 r4, 7, r1;", CONSTANT, 7},
  {"min.u32 r4, r0, 7;", UNKNOWN, 0},
  {"mov.b16 h0, 0x8001; mov.b16 h1, 2; mov.b32 r4, {h0, h1};", CONSTANT, 0x28001},
  {"mov.b16 h1, 2; mov.b32 r4, {h0, h1};", UNKNOWN, 0},
  {"mov.b64 d1, {r0, 0x7fff}; cvt.sat.u32.u64 r4, d1;", CONSTANT, UINT32_MAX},
  {"mov.b64 d1, {r0, 0x7fff}; cvt.sat.s32.u64 r4, d1;", CONSTANT, INT32_MAX},
  {"mov.b64 d1, {0x7fff, r0}; cvt.sat.u32.u64 r4, d1;", UNKNOWN, 0},
  {"or.b64 d1, d0, 0x100000000; cvt.sat.u32.s64 r4, d1;", UNKNOWN, 0},
  {"set.eq.u32.s32 r4, r0, r0;", CONSTANT, UINT32_MAX},
  {"set.eq.u32.f32 r4, r0, r0;", UNKNOWN, 0},
  {"set.eq.f32.s32 r4, r0, r0;", UNKNOWN, 0},
  {"mov.b32 r1, -1; setp.lt.s32 p0, r1, 0; selp.b32 r4, 1, 2, p0;", CONSTANT, 1},
  {"mov.b32 r1, -1; setp.lt.u32 p0, r1, 0; selp.b32 r4, 1, 2, p0;", CONSTANT, 2},
  {"setp.eq.and.u32 p0, r0, r0, p1; selp.b32 r4, 1, 2, p0;", UNKNOWN, 0},
  {"mov.b32 r1, 0; mul.f32 r4, r1, 0f40000000;", CONSTANT, 0},
  {"mul.f32 r4, r0, 0f00000000;", UNKNOWN, 0},
  {"add.s32 r1, 0, r0; xor.b32 r1, r1, 0; sub.s32 r1, r1, 0; shr.s32 r1, r1, 0; mul.lo.s32 r4, r1, 1;", COPY_OF_R0, 0},
  {"and.b32 r1, r0, -1; or.b32 r1, 0, r1; max.u32 r1, r1, r0; mad.lo.s32 r4, r2, 0, r1;", COPY_OF_R0, 0},
  {"max.relu.s32 r4, r0, r0;", UNKNOWN, 0},
  {"sub.s32 r4, 0, r0;", UNKNOWN, 0},
  {"selp.b32 r1, r0, r0, p0; slct.b32.s32 r1, r2, r1, -1; slct.b32.f32 r4, r1, r2, 0f3f000000;", COPY_OF_R0, 0},
  {"shf.l.clamp.b32 r1, r0, r2, 48; shf.l.wrap.b32 r1, r2, r1, 32; shf.r.wrap.b32 r1, r1, r2, 0; shf.r.clamp.b32 r4, r2, r1, 32;", COPY_OF_R0, 0},
  {"shf.l.wrap.b32 r4, r0, r0, 48;", UNKNOWN, 0},
  {"szext.clamp.s32 r1, r0, 33; cvt.u32.s32 r4, r1;", COPY_OF_R0, 0},
  {"szext.wrap.s32 r4, r0, 33;", UNKNOWN, 0},
  {"mov.b32 r1, 0; A: mov.b32 r4, r1; add.s32 r1, r1, 1; @p0 bra A;", UNKNOWN, 0},
};
// clang-format on

static void test_folding(const void *data) {
  const FoldingCase *expected = data;
  g_autofree char *body = g_strconcat(expected->body, " st.v2.b32 [d0], {r4, r0};", nullptr);
  g_autoptr(PtxModule) module = parse_body(body);
  const PtxFunction *function = find_function(module, "test");
  g_autoptr(ValueTable) table = value_table_new(function);
  const PtxInstruction *store = function->code;
  while (store->opcode != PTX_OP_ST)
    store++;
  ValueInfo result = value_table_get(table, store, ptx_operand(store, 1));
  ValueInfo input = value_table_get(table, store, ptx_operand(store, 1) + 1);
  g_assert_cmpint(bits_are_constant(result.bits), ==, expected->kind == CONSTANT);
  g_assert_cmpint(values_are_equal(result, input), ==, expected->kind == COPY_OF_R0);
  if (expected->kind == CONSTANT)
    g_assert_cmphex(result.bits.ones, ==, expected->constant);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *path = g_strdup_printf("/ptx/values/%zu", i);
    g_test_add_data_func(path, &CASES[i], test_folding);
  }
  return g_test_run();
}
