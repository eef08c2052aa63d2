// Matrix products whose operand B is the tile of a transfer.
#include "generate/transfers.h"

#include <inttypes.h>

// K-major with no swizzle: core matrices are 128 bytes apart along K, and 256 along N.
constexpr uint64_t DESCRIPTOR_STRIDES = UINT64_C(256 / 16) << 32 | 128 / 16 << 16;
constexpr uint64_t TCGEN05_DESCRIPTOR_VERSION = UINT64_C(1) << 46;
constexpr size_t OPERAND_A_BYTES = 2048; // 64 rows of 32 bytes

// Sets d2 to the tile's matrix descriptor.
static void emit_descriptor(Builder *builder, const Transfer *transfer, uint64_t constant_bits) {
  emit_tile_address(builder, transfer, transfer->tile, 0);
  emit(builder, "bfe.u32 t4, t4, 4, 14;\ncvt.u64.u32 d2, t4;\nor.b64 d2, d2, 0x%" PRIx64 ";",
       constant_bits);
}

// Declares `count` registers, and returns them as an operand. Their names are "r", `id` and an index.
static char *declare_vector(Builder *builder, unsigned id, unsigned count) {
  GString *list = g_string_new(nullptr);
  emit_to(builder, builder->declarations, ".reg .b32 r%u_<%u>;", id, count);
  for (unsigned i = 0; i < count; i++)
    g_string_append_printf(list, "%sr%u_%u", i ? ", " : "{", id, i);
  return g_string_free(g_string_append_c(list, '}'), false);
}

static void emit_operand_words(Builder *builder, const Transfer *transfer, unsigned id,
                               unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    emit(builder, "add.u32 r%u_%u, sum, $v;", id, i);
    if (transfer->or_mask)
      emit(builder, "lop3.b32 r%u_%u, r%u_%u, 0x%x, 0x%x, 0xea;", id, i, id, i, transfer->and_mask,
           transfer->or_mask);
  }
}

// Multiples of 0.25 are exact as integers, which also removes the sign of a zero.
static void emit_accumulator_mix(Builder *builder, const Transfer *transfer, unsigned id,
                                 unsigned count) {
  for (unsigned i = 0; i < count; i++) {
    emit(builder,
         transfer->or_mask ? "mul.rn.f32 t0, r%u_%u, 0f40800000;\ncvt.rni.s32.f32 t0, t0;"
                           : "mov.b32 t0, r%u_%u;",
         id, i);
    emit_mix(builder, "t0");
  }
}

// The consumers overwrite the tile as soon as the batch has read it, and read the results only after
// a further, empty batch.
static void emit_early_overwrite(Builder *builder, const Transfer *transfer, unsigned barrier) {
  emit(builder, "wgmma.wait_group.sync.aligned 0;\nbar.sync %u, %u;", barrier,
       WARP_SIZE * count_bits(transfer->consumers));
  emit_word_address(builder, transfer, transfer->tile, 0, transfer->consumers, false);
  emit(builder, "st.shared.u32 [t4], 0;\nwgmma.commit_group.sync.aligned;");
}

// No operation repeats the previous one, which a known fault of the assembler would remove.
static void emit_products(Builder *builder, const char *format, unsigned count) {
  g_autofree char *previous = nullptr;
  while (count > 0) {
    g_autofree char *operation = expand_placeholders(builder, format);
    if (g_strcmp0(operation, previous) == 0)
      continue;
    emit(builder, "wgmma.mma_async.sync.aligned.%s;", operation);
    g_free(previous);
    previous = g_steal_pointer(&operation);
    count--;
  }
}

void add_wgmma_steps(Builder *builder, const Transfer *transfer) {
  unsigned column_count = draw_chance(builder, 50) ? 8 : 16, result_count = column_count / 2;
  unsigned result_id = ++builder->next_id, operand_id = ++builder->next_id;
  g_autofree char *results = declare_vector(builder, result_id, result_count);
  g_autofree char *operand = declare_vector(builder, operand_id, 4);
  for (unsigned i = 0; i < result_count; i++)
    emit_to(builder, builder->prologue, "mov.b32 r%u_%u, 0;", result_id, i);
  bool is_a_shared = transfer->tile_bytes >= OPERAND_A_BYTES && draw_chance(builder, 60);
  begin_step(builder, transfer->consumers, "wgmma");
  emit_descriptor(builder, transfer, DESCRIPTOR_STRIDES);
  if (!is_a_shared)
    emit_operand_words(builder, transfer, operand_id, 4);
  emit(builder, "bar.warp.sync -1;\nwgmma.fence.sync.aligned;");
  unsigned barrier = draw_chance(builder, 40) ? allocate_named_barriers(builder, 1) : 0;
  const char *a = is_a_shared ? "d2" : operand;
  g_autofree char *format =
      transfer->or_mask
          ? g_strdup_printf("m64n%uk16.f32.f16.f16 %s, %s, d2, $(0|1|1|1), $(1|-1), $(1|-1), 0%s",
                            column_count, results, a, is_a_shared ? ", 0" : "")
          : g_strdup_printf("m64n%uk32.s32.$(s8.s8|u8.u8) %s, %s, d2, $(0|1|1|1)", column_count,
                            results, a);
  emit_products(builder, format, barrier ? 8 : 1 + draw_below(builder, 2));
  emit(builder, "wgmma.commit_group.sync.aligned;");
  if (barrier)
    emit_early_overwrite(builder, transfer, barrier);
  Step *step = begin_step(builder, transfer->consumers, "wgmma after %s", transfer->route->str);
  emit(builder, "wgmma.wait_group.sync.aligned 0;");
  emit_accumulator_mix(builder, transfer, result_id, result_count);
  if (barrier && builder->is_in_loop)
    emit(builder, "fence.proxy.async;");
  observe_register(step, "sum");
}

constexpr unsigned TMEM_COLUMN_COUNT = 32; // 16 for the result, then 8 for matrix A
// f16 operands and an f32 result of 128 by 16.
constexpr uint32_t INSTRUCTION_DESCRIPTOR = 1 << 4 | 16 / 8 << 17 | 128 / 16 << 24;

// Warp 0 holds the columns from before the first barrier until after the last. Returns the id of
// the shared word with their address.
static unsigned allocate_tensor_memory(Builder *builder) {
  unsigned id = declare_shared(builder, sizeof(uint32_t), sizeof(uint32_t));
  emit_to(builder, builder->prologue,
          "setp.eq.u32 p0, warp, 0;\n"
          "@p0 tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [s%u], %u;\n"
          "tcgen05.fence::before_thread_sync;",
          id, TMEM_COLUMN_COUNT);
  emit_to(builder, builder->teardown,
          "setp.eq.u32 p0, warp, 0;\nld.shared.u32 t0, [s%u];\ntcgen05.fence::after_thread_sync;\n"
          "@p0 tcgen05.dealloc.cta_group::1.sync.aligned.b32 t0, %u;",
          id, TMEM_COLUMN_COUNT);
  builder->setup_stores_data = true;
  return id;
}

// Sets t5 to the address of the warp's own lanes.
static void emit_tensor_memory_address(Builder *builder, unsigned id) {
  emit(builder,
       "ld.shared.u32 t5, [s%u];\nand.b32 t0, warp, 3;\nmad.lo.u32 t5, t0, 0x200000, t5;\n"
       "bar.warp.sync -1;\ntcgen05.fence::after_thread_sync;",
       id);
}

void add_tcgen05_steps(Builder *builder, const Transfer *transfer) {
  uint32_t consumers = transfer->consumers, issuer = consumers & -consumers;
  unsigned slot = allocate_tensor_memory(builder), id = ++builder->next_id;
  g_autofree char *registers = declare_vector(builder, id, 8);
  begin_step(builder, consumers, "tcgen05.st");
  emit_operand_words(builder, transfer, id, 8);
  emit_tensor_memory_address(builder, slot);
  emit(builder,
       "tcgen05.st.sync.aligned.32x32b.x8.b32 [t5+16], %s;\ntcgen05.wait::st.sync.aligned;\n"
       "tcgen05.fence::before_thread_sync;",
       registers);
  add_signal_steps(builder, (Edge){transfer->ring, consumers, issuer, 0});

  Signal done = signal_create_mbarrier(builder, (Edge){transfer->ring, issuer, consumers, 0}, 1);
  begin_step(builder, issuer, "tcgen05.mma");
  emit(builder, "bar.warp.sync -1;");
  unsigned label = begin_leader(builder, draw_leader(builder), true);
  emit_descriptor(builder, transfer, DESCRIPTOR_STRIDES | TCGEN05_DESCRIPTOR_VERSION);
  emit_stage_address(builder, "t2", done.id, transfer->ring, sizeof(uint64_t), 0);
  emit(builder, "ld.shared.u32 t5, [s%u];\ntcgen05.fence::after_thread_sync;", slot);
  for (unsigned i = 0, count = 1 + draw_below(builder, 2); i < count; i++)
    emit(builder, "tcgen05.mma.cta_group::1.kind::f16 [t5], [t5+16], d2, 0x%x, %u;",
         INSTRUCTION_DESCRIPTOR | draw_below(builder, 4) << 13, i);
  emit(builder, "tcgen05.commit.cta_group::1.mbarrier::arrive::one.shared::cluster.b64 [t2];");
  end_leader(builder, label);
  add_wait_step(builder, &done, false);

  Step *step = begin_step(builder, consumers, "tcgen05.mma after %s", transfer->route->str);
  emit_tensor_memory_address(builder, slot);
  emit(builder,
       "tcgen05.ld.sync.aligned.32x32b.x8.b32 %s, [t5+$(0|8)];\ntcgen05.wait::ld.sync.aligned;\n"
       "tcgen05.fence::before_thread_sync;",
       registers);
  emit_accumulator_mix(builder, transfer, id, 8);
  observe_register(step, "sum");
}
