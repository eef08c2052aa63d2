#include "generate/ordering.h"

// Later polls sleep, which would also give a late write the time to arrive. They use test_wait,
// since try_wait may suspend the thread for any time.
constexpr unsigned EAGER_POLL_COUNT = 1024;
constexpr unsigned SUSPENDING_POLL_COUNT = 32;

static unsigned begin_polling(Builder *builder, unsigned eager_count) {
  unsigned label = ++builder->next_id;
  emit(builder, "mov.u32 t7, 0;\nL%u:\nsetp.lt.u32 p1, t7, %u;", label, eager_count);
  return label;
}

// p0 is true if the poll succeeded. After one timeout, the thread's later waits poll only once.
static void end_polling(Builder *builder, unsigned label) {
  emit(builder,
       "@p0 bra L%u_end;\n@unbounded bra L%u;\n@!p1 nanosleep.u32 500;\nadd.u32 t7, t7, 1;\n"
       "setp.lt.u32 p2, t7, limit;\n@p2 bra L%u;\nmov.u32 limit, 1;\n"
       "max.u32 status, status, " STATUS_PLACEHOLDER ";\nL%u_end:",
       label, label, label, label);
}

// `half` is "acquire" or "release": the least that the fence must do.
static void emit_fence(Builder *builder, const char *half, const char *scope) {
  emit(builder, "fence.%s.%s;", draw_sm90_chance(builder, 33) ? half : "$(acq_rel|acq_rel|sc)",
       scope);
}

const char *emit_release(Builder *builder, const char *scope) {
  if (draw_chance(builder, 70))
    return ".release";
  emit_fence(builder, "release", scope);
  return ".relaxed";
}

void emit_mbarrier_wait(Builder *builder, const char *form, const char *scope,
                        const char *operands) {
  bool has_fence = draw_sm90_chance(builder, 15), suspends = draw_sm90_chance(builder, 60);
  g_autofree char *qualifiers =
      g_strdup_printf("%s.%s.%s.shared.b64", form, has_fence ? "relaxed" : "acquire", scope);
  // The assembler has a known fault in a predicated try_wait that invalidates L1, which would hide
  // any other fault of the transfer. So that one polls once, before the loop.
  if (suspends && !has_fence && strcmp(scope, "cta") != 0) {
    emit(builder, "mbarrier.try_wait%s p0, %s$(||, 200);\n@p0 bra L%u_end;", qualifiers, operands,
         builder->next_id + 1);
    suspends = false;
  }
  unsigned label = begin_polling(builder, suspends ? SUSPENDING_POLL_COUNT : EAGER_POLL_COUNT);
  if (suspends)
    emit(builder, "@p1 mbarrier.try_wait%s p0, %s$(||, 200);", qualifiers, operands);
  emit(builder, "%smbarrier.test_wait%s p0, %s;", suspends ? "@!p1 " : "", qualifiers, operands);
  end_polling(builder, label);
  if (has_fence)
    emit_fence(builder, "acquire", scope);
}

void emit_flag_wait(Builder *builder, const Flag *flag, const char *value) {
  bool has_fence = draw_chance(builder, 30);
  const char *ordering = has_fence ? "relaxed" : "acquire";
  unsigned label = begin_polling(builder, EAGER_POLL_COUNT);
  if (draw_stress_chance(builder, 85, 55))
    emit(builder, "ld.%s.%s.%s.u32 t6, [%s];", ordering, flag->scope, flag->space, flag->address);
  else
    emit(builder, "atom.%s.%s.%s.or.b32 t6, [%s], 0;",
         !has_fence && draw_chance(builder, 40) ? "acq_rel" : ordering, flag->scope, flag->space,
         flag->address);
  emit(builder, "setp.ge.u32 p0, t6, %s;", value);
  end_polling(builder, label);
  if (has_fence)
    emit_fence(builder, "acquire", flag->scope);
}

void emit_flag_release(Builder *builder, const Flag *flag, const char *next_value) {
  const char *ordering = emit_release(builder, flag->scope);
  if (next_value && draw_chance(builder, 70))
    emit(builder, "st%s.%s.%s.u32 [%s], %s;", ordering, flag->scope, flag->space, flag->address,
         next_value);
  else if (draw_chance(builder, 50))
    emit(builder, "red%s.%s.%s.add.u32 [%s], 1;", ordering, flag->scope, flag->space,
         flag->address);
  else
    emit(builder, "atom%s.%s.%s.add.u32 t6, [%s], 1;",
         strcmp(ordering, ".release") == 0 ? draw_word(builder, ".release|.acq_rel") : ordering,
         flag->scope, flag->space, flag->address);
}

void add_store_buffering_step(Builder *builder) {
  // Each lane of each CTA has a word to store, and each pair a result in its first CTA's part.
  constexpr unsigned PART_BYTES = sizeof(uint32_t) * 2 * WARP_SIZE;
  size_t offset = allocate_scratch(builder, (size_t)PART_BYTES * builder->program->cta_count);
  const char *scope = draw_word(builder, "cluster|gpu|gpu|sys");
  begin_step(builder, draw_warps(builder, 1), "store buffering");
  emit(builder,
       "mad.wide.u32 d0, lane, 4, base;\nmad.wide.u32 d1, rank, %u, d0;\nxor.b32 t0, rank, 1;\n"
       "mad.wide.u32 d2, t0, %u, d0;\nand.b32 t0, rank, -2;\nmad.wide.u32 d3, t0, %u, d0;",
       PART_BYTES, PART_BYTES, PART_BYTES);
  emit(builder,
       "st.relaxed.%s.global.u32 [d1+%zu], 1;\nfence.sc.%s;\nld.relaxed.%s.global.u32 t1, "
       "[d2+%zu];\n"
       "red.relaxed.gpu.global.or.b32 [d3+%zu], t1;",
       scope, offset, scope, scope, offset, offset + PART_BYTES / 2);
}
