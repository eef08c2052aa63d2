// Each defective form is found, and the nearest correct form is not. tests/tool/defect-warnings.sh
// checks the forms of the conformance tests.
#include "parsing.h"
#include "ptx/defects/scan.h"

typedef struct {
  const char *rule; // without "defect."
  const char *defective, *correct;
} FormPair;

#define ABSOLUTE "abs.s32 r1, r0; "
#define TRUTH "setp.lt.s32 p0, r0, r1; selp.b32 r2, 1, 0, p0; "
#define RELEASE "st.release.cta.u32 [d0], 1; "

#define SUBTRACT_HALF "cvt.sat.u16.u32 h0, r1; cvt.s32.u16 r1, h0; sub.sat.s32 r2, r2, r1; "
#define ZERO "0f00000000"
#define ONE "0f3f800000"
#define TRY_WAIT(scope) "mbarrier.try_wait.parity.acquire." scope ".shared.b64 p0, [r0], 0; "
#define WGMMA(b) "wgmma.mma_async.sync.aligned.m64n8k32.s32.u8.u8 {r0, r1, r2, r3}, d0, " b ", 1; "

// clang-format off
static const FormPair PAIRS[] = {
  {"vote-above-release", RELEASE "bar.arrive 1, 32;", RELEASE "bar.sync 0;"},
  {"vote-above-release", RELEASE "@p0 bra A; bra B; A: mov.b32 r0, 0; B: vote.sync.ballot.b32 r1, p0, -1;",
   RELEASE "ld.acquire.cta.u32 r0, [d0]; vote.sync.ballot.b32 r1, p0, -1;"},
  {"shift-constant-clamped", "shl.b16 h0, h0, 0xffff0000;", "shl.b16 h0, h0, 0xffff;"},
  {"shift-product-clamped", "selp.b64 d0, 1, 0, p0; shl.b64 d1, d0, 64;", "selp.b64 d0, 1, 0, p0; shl.b64 d1, d0, 63;"},
  {"bfi-long-field", "bfi.b32 r0, r1, r2, 3, 40;", "bfi.b32 r0, r1, r2, 8, 32; bfi.b32 r0, r1, r2, 1, 31;"},
  {"bfe-beyond-sign", "bfe.s32 r0, r1, 40, 8;", "bfe.s32 r0, r1, 8, 255; bfe.s32 r0, r1, 32, 0; bfe.u32 r0, r1, 32, 4;"},
  {"lop3-repeated-source", "mov.b32 r2, r0; lop3.b32 r3, r0, r2, r1, 0x96; mov.b32 r4, r3; xor.b32 r3, r4, r1;",
   "lop3.b32 r3, r0, r2, r1, 0x96; xor.b32 r3, r3, r1; lop3.b32 r3, r0, r0, r1, 0x96; xor.b32 r3, r3, r2;"},
  {"prmt-sign-masked", "prmt.b32 r1, r0, r0, 0x1658; mov.b32 r2, 0xff; and.b32 r1, r1, r2;",
   "prmt.b32 r1, r0, r0, 0x1658; mov.b32 r2, 0xff00; and.b32 r1, r1, r2;"},
  {"prmt-sign-masked", "prmt.b32 r1, r0, r2, 0x969b; cvt.u16.u32 h0, r1;", "prmt.b32 r1, r0, r2, 0x1613; cvt.u16.u32 h0, r1;"},
  {"cvt-unsigned-shifted", "cvt.s64.u32 d0, r0; shl.b64 d0, d0, 2;",
   "cvt.u64.u32 d0, r0; shl.b64 d0, d0, 2; cvt.s64.s32 d0, r0; shl.b64 d0, d0, 2; cvt.s64.u32 d0, r0; shl.b64 d0, d0, 32;"},
  {"unpack-narrow-load", "ld.u16 h0, [d0]; cvt.u32.u16 r0, h0; mov.b32 {h1, h2}, r0; st.u16 [d0], h2;",
   "ld.u16 h0, [d0]; cvt.u32.u16 r0, h0; mov.b32 {h1, h2}, r0; st.u16 [d0], h1;"},
  {"unpack-narrow-load", "cvt.sat.u8.s32 r1, r0; mov.b32 {h1, h2}, r1; st.u16 [d0], h2;",
   "ld.u32 r1, [d0]; mov.b32 {h1, h2}, r1; st.u16 [d0], h2;"},
  {"neg-16-bit-wraps", "sub.s16 h1, 0, h0; cvt.s32.s16 r0, h1;", "sub.s16 h1, h2, h0; cvt.s32.s16 r0, h1;"},
  {"neg-before-shift", "cvt.u32.u64 r0, d0; neg.s32 r0, r0; shr.s32 r0, r0, 3; add.s32 r0, r0, r1;",
   "cvt.u32.u64 r0, d0; neg.s32 r0, r0; shr.u32 r0, r0, 3; add.s32 r0, r0, r1;"},
  {"saturate-cancelled-operand", "sub.s32 r2, r0, r1; add.sat.s32 r3, r2, r1;", "sub.s32 r2, r0, r1; add.s32 r1, r1, r4; add.sat.s32 r3, r2, r1;"},
  {"saturate-merged-constants", "add.s32 r1, r0, 5; sub.sat.s32 r1, r1, 7;", "add.sat.s32 r1, r0, 5; sub.sat.s32 r1, r1, 7;"},
  {"saturate-absolute-value", ABSOLUTE "cvt.rm.f32.u32 r2, r1;", ABSOLUTE "cvt.rm.f32.s32 r2, r1;"},
  {"saturate-negated-value", "cnot.b32 r1, r0; cvt.sat.u8.u32 r2, r1;", "neg.s32 r1, r0; cvt.sat.u32.s32 r2, r1;"},
  {"saturate-signed-field", "bfe.s32 r1, r0, 16, 8; cvt.rn.f32.u32 r2, r1;",
   "bfe.s32 r1, r0, 16, 8; cvt.rn.f32.s32 r2, r1; bfe.s32 r1, r0, 3, 9; cvt.sat.s32.u32 r2, r1;"},
  {"saturate-float-after-integer", "add.sat.s32 r1, r0, r2; max.f32 r1, r1, 0fc0000000;", "add.sat.f32 r1, r0, r2; max.f32 r1, r1, 0fc0000000;"},
  {"mad-saturation-beside-product", "mul.lo.s32 r3, r1, r0; mad.hi.sat.s32 r4, r0, r1, r2;", "mul.lo.s32 r3, r1, r0; mad.hi.sat.s32 r4, r0, r0, r2;"},
  {"abs-compared-with-zero", ABSOLUTE "setp.le.s32 p0, 0, r1;", ABSOLUTE "setp.gt.s32 p0, r1, 0; setp.lt.u32 p0, r1, 9;"},
  {"abs-compared-with-zero", ABSOLUTE "rem.s32 r2, r1, 10;", ABSOLUTE "rem.u32 r2, r1, 10;"},
  {"set-float-widened", TRUTH "cvt.rn.f32.s32 r3, r2; cvt.u64.u32 d0, r3;", TRUTH "cvt.rn.f32.s32 r3, r2; cvt.f64.f32 d0, r3; cvt.u64.u32 d0, r2;"},
  {"max-unsigned-as-signed", "min.s32 r1, r0, 0; max.u32 r1, r1, 0;", "min.s32 r1, r0, 0; max.s32 r1, r1, 0;"},
  {"min-relu-compared", "min.u16 h1, h0, 3; setp.eq.u16 p0, h1, 3;", "min.u16 h1, h0, 3; setp.lt.u16 p0, h1, 3; min.u32 r1, r0, 3; setp.eq.u32 p0, r1, 3;"},
  {"clamp-to-unit-interval", "max.f32 r1, r0, 0f80000000; min.f32 r1, r1, 0f3f800000;", "max.f32 r1, r0, 0f00000000; min.f32 r1, r1, 0f3f800000;"},
  {"clamp-to-unit-interval", "max.ftz.f32 r1, r0, 0f00000000; min.f32 r1, r1, 0f3f800000;", "max.ftz.f32 r1, r0, 0f00000000; min.ftz.f32 r1, r1, 0f3f800000;"},
  {"select-becomes-maximum", "setp.le.ftz.f32 p0, r0, 0f00000000; selp.f32 r1, 0f00000000, r0, p0;", "setp.le.f32 p0, r0, 0f00000000; selp.f32 r1, 0f00000000, r0, p0;"},
  {"packed-operand-from-branch", "setp.ne.u32 p0, r0, 0x3c00; @p0 bra A; add.f16x2 r1, r0, r2; A: ret;",
   "setp.ne.u32 p0, r0, 0x3c003c00; @p0 bra A; add.f16x2 r1, r0, r2; A: ret;"},
  {"signed-branch-after-unsigned", "setp.le.u32 p0, r0, r1; @p0 bra A; setp.gt.s32 p0, r0, r1; @p0 bra A; A: ret;",
   "setp.le.u32 p0, r0, r1; @p0 bra A; setp.gt.s32 p0, r0, r2; @p0 bra A; setp.eq.s32 p0, r0, r1; @p0 bra A; A: ret;"},
  {"packed-square-sign", "neg.f16 h1, h0; mov.b32 r0, {h1, h0}; mul.f16x2 r1, r0, r0;", "neg.f16 h1, h0; mov.b32 r0, {h1, h0}; mul.f16x2 r1, r0, r2;"},
  {"packed-square-sign", "neg.f16 h1, h0; mov.b32 r0, {h0, h1}; min.f16x2 r1, r0, r0;", "mov.b32 r0, {h0, h1}; min.f16x2 r1, r0, r0;"},
  {"packed-maximum-merged", "max.f16 h1, h0, h2; mov.b32 r0, {h1, h0}; max.f16x2 r1, r0, r2;", "max.f16 h1, h0, h2; mov.b32 r0, {h1, h0}; min.f16x2 r1, r0, r2;"},
  {"lop3-repeated-source", "lop3.b32 r1, 7, r0, r0, 0x72; cvt.u64.u32 d0, r1; and.b64 d0, d0, 7;", "lop3.b32 r1, 7, r0, r0, 0x72; cvt.u64.u32 d0, r1; and.b64 d0, d0, 3;"},
  {"prmt-sign-masked", "prmt.b32 r1, r0, r2, 0x4418; and.b32 r1, r1, 0xff00ff;", "prmt.b32 r1, r0, r2, 0x4418; and.b32 r1, r1, 0xffffff;"},
  {"prmt-sign-masked", "prmt.b32 r1, r0, r0, 0x7397; vmin2.u32.u32.u32 r1, r1, r0, r0;", "prmt.b32 r1, r0, r0, 0x7317; vmin2.u32.u32.u32 r1, r1, r0, r0;"},
  {"packed-add-constant", "mov.b32 r2, 0xff; add.s16x2 r1, r0, r2; cvt.pack.sat.s8.s32.b32 r3, r0, r0, r1;",
   "mov.b32 r2, 0xff; add.s16x2 r1, r0, r2; cvt.pack.sat.s8.s32.b32 r3, r1, r0, r0;"},
  {"mixed-limits-range", "max.u32 r1, r0, 256; min.s32 r1, r1, 0xffff; mov.b32 {h0, h1}, r1;", "max.s32 r1, r0, 256; min.s32 r1, r1, 0xffff; mov.b32 {h0, h1}, r1;"},
  {"unpack-narrow-load", "ld.s8 r0, [d0]; bfe.u32 r1, r0, 16, 16; cvt.rn.f32.s32 r1, r1;", "ld.s8 r0, [d0]; bfe.u32 r1, r0, 8, 8; cvt.rn.f32.s32 r1, r1;"},
  {"shift-product-clamped", "selp.b64 d0, 5, 9, p0; shl.b64 d1, d0, 64;", "selp.b64 d0, 5, d1, p0; shl.b64 d1, d0, 64;"},
  {"saturate-cancelled-operand", "mad.lo.s32 r2, r0, 1, r1; sub.sat.s32 r3, r1, r2;", "mad.lo.s32 r2, r0, r4, r1; sub.sat.s32 r3, r1, r2;"},
  {"saturate-signed-field", "bfe.s32 r1, r0, 16, 8; cvt.u32.s8 r1, r1; cvt.rn.f32.u32 r2, r1;", "cvt.u32.s8 r1, r0; cvt.rn.f32.u32 r2, r1;"},
  {"saturate-signed-field", "bfe.s32 r1, r0, 16, 16; mov.b64 d0, {r2, r1}; cvt.sat.s64.u64 d0, d0;", "bfe.s32 r1, r0, 16, 16; mov.b64 d0, {r1, r2}; cvt.sat.s64.u64 d0, d0;"},
  {"saturate-half-widened", "cvt.sat.s16.s32 h0, r0; selp.b16 h1, 0, h0, p0; cvt.u32.u16 r1, h1;", "cvt.sat.s16.s32 h0, r0; selp.b16 h1, 0, h0, p0; cvt.s32.s16 r1, h1;"},
  {"set-float-widened", "add.cc.u32 r1, r0, r0; addc.u32 r2, 0, 0; cvt.rmi.u32.f32 r3, r2;", "add.cc.u32 r1, r0, r0; addc.u32 r2, r0, 0; cvt.rmi.u32.f32 r3, r2;"},
  {"clamp-to-unit-interval", "setp.lt.f32 p0, r0, " ONE "; selp.f32 r1, r0, " ONE ", p0; max.f32 r1, r1, " ZERO ";",
   "setp.gt.f32 p0, r0, " ONE "; selp.f32 r1, " ONE ", r0, p0; max.f32 r1, r1, " ZERO ";"},
  {"clamp-to-unit-interval", "min.f32 r1, r0, " ONE "; setp.gt.f32 p0, r1, " ZERO "; selp.f32 r1, r1, " ZERO ", p0;",
   "min.f32 r1, r0, " ONE "; setp.lt.f32 p0, r1, " ZERO "; selp.f32 r1, r1, " ZERO ", p0;"},
  {"abs-nan-compared", "abs.f32 r1, r0; setp.ge.f32 p0, r1, " ZERO ";",
   "abs.f32 r1, r0; setp.gt.f32 p0, r1, " ZERO "; setp.geu.f32 p0, r1, " ZERO "; setp.ge.f32 p0, r1, " ONE "; setp.lt.f32 p0, r1, " ZERO ";"},
  {"abs-nan-compared", "mul.f32 r1, r0, r0; abs.f32 r2, r2; add.f32 r1, r1, r2; setp.lt.f32 p0, 0fbf800000, r1;",
   "mul.f32 r1, r0, r0; add.f32 r1, r1, r2; setp.lt.f32 p0, 0fbf800000, r1;"},
  {"vote-above-release", RELEASE "T: .branchtargets A, B; brx.idx r0, T; A: bra B; B: vote.sync.ballot.b32 r1, p0, -1;",
   RELEASE "bra B; vote.sync.ballot.b32 r1, p0, -1; B: ret;"},
  {"madc-predicate-carry", TRUTH "add.cc.u32 r2, r2, -1; madc.lo.u64 d0, d0, d1, d1;", "add.cc.u32 r2, r2, -1; madc.lo.u64 d0, d0, d1, d1;"},
  {"saturate-constant-widened", "mul.lo.u32 r1, r0, 256; and.b32 r1, r1, 255; " SUBTRACT_HALF, "mul.lo.u32 r1, r0, 128; and.b32 r1, r1, 255; " SUBTRACT_HALF},
  {"predicated-wait-stale", "@p1 " TRY_WAIT("cluster"), TRY_WAIT("cluster") "@p1 " TRY_WAIT("cta")},
  {"repeated-wgmma-dropped", WGMMA("d0") WGMMA("d0"), WGMMA("d0") WGMMA("d1")},
  // A constant reaches its use through a loop only if the loop does not change it.
  {"bfe-beyond-sign", "mov.b32 r2, 40; A: bfe.s32 r0, r0, r2, 8; @p0 bra A; add.s32 r2, r2, 1;",
   "mov.b32 r2, 40; A: bfe.s32 r0, r0, r2, 8; sub.s32 r2, r2, 1; @p0 bra A;"},
};
// clang-format on

// The rules of the defects in `body`, each followed by a space.
static char *list_rules(const char *body) {
  g_autoptr(PtxModule) module = parse_body(body);
  g_autoptr(GArray) defects = ptx_find_defects(find_function(module, "test"));
  GString *rules = g_string_new(nullptr);
  for (unsigned i = 0; i < defects->len; i++)
    g_string_append_printf(rules, "%s ", g_array_index(defects, PtxDefect, i).rule);
  return g_string_free(rules, false);
}

static void test_form_pair(const void *data) {
  const FormPair *pair = data;
  g_autofree char *expected = g_strdup_printf("defect.%s ", pair->rule);
  g_autofree char *defective_rules = list_rules(pair->defective);
  g_assert_cmpstr(defective_rules, ==, expected);
  g_autofree char *correct_rules = list_rules(pair->correct);
  g_assert_cmpstr(correct_rules, ==, "");
}

static void test_overwritten_result_is_not_followed(void) {
  g_autofree char *rules =
      list_rules(ABSOLUTE "add.s32 r1, r1, r2; cvt.sat.s8.s32 r3, r1; "
                          "neg.s16 h0, h1; mov.b16 h0, h2; cvt.s32.s16 r0, h0;");
  g_assert_cmpstr(rules, ==, "");
}

static void test_distant_definition_is_followed(void) {
  g_autoptr(GString) body = g_string_new(ABSOLUTE);
  for (unsigned i = 0; i < 1000; i++)
    g_string_append(body, "add.s32 r2, r2, r3; ");
  g_string_append(body, "cvt.sat.s8.s32 r3, r1;");
  g_autofree char *rules = list_rules(body->str);
  g_assert_cmpstr(rules, ==, "defect.saturate-absolute-value ");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, nullptr);
  for (size_t i = 0; i < G_N_ELEMENTS(PAIRS); i++) {
    g_autofree char *path = g_strdup_printf("/ptx/defects/%zu-%s", i, PAIRS[i].rule);
    g_test_add_data_func(path, &PAIRS[i], test_form_pair);
  }
  g_test_add_func("/ptx/defects/overwritten-result", test_overwritten_result_is_not_followed);
  g_test_add_func("/ptx/defects/distant-definition", test_distant_definition_is_followed);
  return g_test_run();
}
