#include "generate/arithmetic.h"

#include "model/instructions/arithmetic/arithmetic.h"
#include "model/instructions/arithmetic/formats.h"

#include <inttypes.h>

constexpr unsigned TABLE_LENGTH = 1 << INPUT_TABLE_BITS;
constexpr unsigned FIRST_SOURCE = 2; // registers 0 and 1 take the results
constexpr size_t SELECTOR_BYTES = sizeof ".b3210";

// One instruction while its operands are emitted.
typedef struct {
  Builder *builder;
  const Candidate *candidate;
  Step *isolated_step; // or nullptr
  bool is_constant;    // every operand is known, so the assembler may compute the result
  GString *line;
  unsigned source_count;
  char selectors[3][SELECTOR_BYTES]; // of d, a and b of a video instruction
  unsigned negated_position;         // of vmad; 0 for none
} Instruction;

// Registers are named for their width: w32_1 is the second of 32 bits, and w1_0 a predicate.
static unsigned get_register_bits(PtxType type) {
  unsigned bits = ptx_type_bits(type);
  return bits == 1 || type == PTX_TYPE_B8 ? bits : MAX(bits, 16);
}

// The type of the two parts that a `mov` packs or unpacks.
static PtxType get_part_type(const Candidate *candidate) {
  unsigned bits = ptx_type_bits(candidate->modifiers.types[0]);
  return bits == 64 ? PTX_TYPE_B32 : bits == 32 ? PTX_TYPE_B16 : PTX_TYPE_B8;
}

InputKind get_input_kind(PtxType type) {
  switch (ptx_types[type].lane) {
  case PTX_TYPE_F16:
    return INPUT_F16;
  case PTX_TYPE_BF16:
    return INPUT_BF16;
  case PTX_TYPE_F32:
    return INPUT_F32;
  case PTX_TYPE_F64:
    return INPUT_F64;
  default:
    return INPUT_INTEGER;
  }
}

static InputKind get_operand_kind(const Candidate *candidate, unsigned position, PtxType type) {
  PtxOpcode opcode = candidate->opcode;
  if ((opcode == PTX_OP_DIV || opcode == PTX_OP_REM) && position == 2)
    return INPUT_DIVISOR;
  if ((opcode == PTX_OP_BFE && position >= 2) || (opcode == PTX_OP_BFI && position >= 3))
    return INPUT_BYTE;
  if (opcode == PTX_OP_FNS && position >= 2)
    return INPUT_BIT_INDEX;
  if ((opcode == PTX_OP_MUL24 || opcode == PTX_OP_MAD24) && position <= 2)
    return ptx_type_is_signed(type) ? INPUT_S24 : INPUT_U24;
  if (candidate->modifiers.rounding == PTX_ROUND_NEAREST_AWAY)
    return INPUT_QUIET_F32;
  return get_input_kind(type);
}

static bool takes_immediate(const Instruction *instruction, unsigned position, PtxType type) {
  const Candidate *candidate = instruction->candidate;
  PtxOpcode opcode = candidate->opcode;
  if (opcode == PTX_OP_PACK || opcode == PTX_OP_UNPACK || opcode == PTX_OP_CVT ||
      ptx_has_property(opcode, PTX_PROPERTY_VIDEO))
    return false;
  // ptxas differs from the PTX ISA: conformance/arithmetic/shift-constant-clamped.cu.
  if ((opcode == PTX_OP_SHL || opcode == PTX_OP_SHR) && position == 2)
    return instruction->isolated_step || ptx_type_bits(candidate->modifiers.types[0]) > 16;
  if (ptx_type_is_float(type))
    return type == PTX_TYPE_F32 || type == PTX_TYPE_F64;
  return type != PTX_TYPE_PRED && ptx_types[type].lane == type;
}

static const uint64_t *declare_table(Builder *builder, InputKind kind) {
  if (builder->tables[kind])
    return builder->tables[kind];
  uint64_t *table = builder->tables[kind] = g_new(uint64_t, TABLE_LENGTH);
  g_string_append_printf(builder->globals, ".global .u64 %s_inputs%u[%u] = {",
                         builder->program->name, kind, TABLE_LENGTH);
  for (unsigned i = 0; i < TABLE_LENGTH; i++) {
    table[i] = random_input(builder->random, kind);
    g_string_append_printf(builder->globals, "%s0x%" PRIx64, i ? ", " : "", table[i]);
  }
  g_string_append(builder->globals, "};\n");
  return table;
}

TableOperand emit_table_operand(Builder *builder, InputKind kind, unsigned bits) {
  const uint64_t *table = declare_table(builder, kind);
  TableOperand operand = {.multiplier = g_rand_int(builder->random) | 1};
  for (unsigned i = 0; i < TABLE_LENGTH; i++)
    operand.values[i] = low_bits(table[i], bits);
  emit(builder,
       "mul.lo.u32 t0, thread, 0x%x;\nshr.u32 t0, t0, %u;\nmov.u64 d0, %s_inputs%u;\n"
       "mad.wide.u32 d0, t0, 8, d0;\nld.global.u64 d0, [d0];",
       operand.multiplier, 32 - INPUT_TABLE_BITS, builder->program->name, kind);
  return operand;
}

TableOperand emit_constant_operand(Builder *builder, InputKind kind, unsigned bits) {
  TableOperand operand = {.values = {low_bits(random_input(builder->random, kind), bits)}};
  emit(builder, "mov.b64 d0, 0x%" PRIx64 ";", operand.values[0]);
  return operand;
}

// Leaves the operand in t0.
static void emit_value_load(Builder *builder, InputKind kind) {
  static const char *const restrictions[INPUT_KINDS] = {
      [INPUT_DIVISOR] = "lop3.b32 t0, $v, 2, 1, 0x54;",
      [INPUT_BYTE] = "and.b32 t0, $v, $(31|63|255);",
      [INPUT_BIT_INDEX] = "and.b32 t0, $v, 31;",
      [INPUT_U24] = "shr.u32 t0, $v, 8;",
      [INPUT_S24] = "shr.s32 t0, $v, 8;",
      [INPUT_QUIET_F32] = "or.b32 t0, $v, 0x400000;",
  };
  emit(builder, "%s", restrictions[kind] ? restrictions[kind] : "mov.b32 t0, $v;");
}

static void emit_source_register(const Instruction *instruction, InputKind kind, unsigned bits,
                                 unsigned number) {
  Builder *builder = instruction->builder;
  if (instruction->isolated_step || draw_chance(builder, kind >= INPUT_DIVISOR ? 5
                                                         : kind                ? 40
                                                                               : 8)) {
    TableOperand operand = instruction->is_constant || draw_chance(builder, 10)
                               ? emit_constant_operand(builder, kind, bits)
                               : emit_table_operand(builder, kind, bits);
    if (instruction->isolated_step)
      g_array_append_val(instruction->isolated_step->operands, operand);
    if (bits == 1)
      emit(builder, "and.b64 d0, d0, 1;\nsetp.ne.b64 w1_%u, d0, 0;", number);
    else
      emit(builder, "cvt.u%u.u64 w%u_%u, d0;", bits, bits, number);
  } else if (bits == 1) {
    g_autofree char *predicate = g_strdup_printf("w1_%u", number);
    emit_condition(builder, predicate);
  } else if (bits == 32 && kind < INPUT_DIVISOR) {
    emit(builder, "mov.b32 w32_%u, $v;", number);
  } else {
    emit_value_load(builder, kind);
    if (bits == 64 && draw_chance(builder, 70))
      emit(builder, "mov.b64 w64_%u, {t0, $v};", number);
    else
      emit(builder, "cvt.u%u.$(u|s)32 w%u_%u, t0;", bits, bits, number);
  }
}

static void append_source(Instruction *instruction, PtxType type, unsigned position) {
  Builder *builder = instruction->builder;
  InputKind kind = get_operand_kind(instruction->candidate, position, type);
  unsigned bits = get_register_bits(type), number = FIRST_SOURCE + instruction->source_count++;
  if (instruction->negated_position == position)
    g_string_append_c(instruction->line, '-');
  if (instruction->candidate->opcode == PTX_OP_LOP3 && position == 4) {
    g_string_append_printf(instruction->line, "0x%x", draw_below(builder, 256));
  } else if (takes_immediate(instruction, position, type) &&
             draw_chance(builder, position == 1 ? 8 : 30)) {
    uint64_t value = low_bits(random_input(builder->random, kind), ptx_type_bits(type));
    if (ptx_type_is_float(type))
      g_string_append_printf(instruction->line, "0%c%0*" PRIX64, bits == 32 ? 'f' : 'd',
                             (int)bits / 4, value);
    else
      g_string_append_printf(instruction->line, "0x%" PRIx64, value);
  } else {
    emit_source_register(instruction, kind, bits, number);
    g_string_append_printf(instruction->line, "w%u_%u%s", bits, number,
                           position < 3 ? instruction->selectors[position] : "");
  }
}

// A mask lists distinct elements in descending order.
static void draw_selector(Builder *builder, unsigned vector, bool is_source, char *text) {
  unsigned part_count = vector > 1 ? vector : 2 + 2 * draw_below(builder, 2);
  unsigned mask = vector > 1 ? 1 + draw_below(builder, (1U << vector) - 1)
                             : 1U << draw_below(builder, part_count);
  *text++ = '.';
  *text++ = part_count == 4 ? 'b' : 'h';
  for (unsigned i = part_count; i-- > 0;) {
    if (vector > 1 && is_source)
      *text++ = (char)('0' + draw_below(builder, 2 * vector));
    else if (mask >> i & 1)
      *text++ = (char)('0' + i);
  }
}

static void draw_video_operands(Instruction *instruction) {
  Builder *builder = instruction->builder;
  const Candidate *candidate = instruction->candidate;
  const PtxModifiers *modifiers = &candidate->modifiers;
  for (unsigned i = modifiers->vector > 1 || candidate->operands[3].optional ? 0 : 1; i < 3; i++) {
    if (draw_chance(builder, 50))
      draw_selector(builder, modifiers->vector, i > 0, instruction->selectors[i]);
    // ptxas takes this selector for a type.
    if (strcmp(instruction->selectors[i], ".b1024") == 0)
      *instruction->selectors[i] = '\0';
  }
  if (candidate->opcode == PTX_OP_VMAD && !(modifiers->flags & PTX_FLAG_PLUS_ONE))
    instruction->negated_position = draw_below(builder, 4);
}

static PtxType get_second_result(const Candidate *candidate) {
  if (candidate->opcode == PTX_OP_UNPACK)
    return get_part_type(candidate);
  PtxType type = candidate->modifiers.types[0];
  bool is_single = type == PTX_TYPE_F16 || type == PTX_TYPE_BF16;
  return candidate->operands[0].shape == SHAPE_PAIR && !is_single ? PTX_TYPE_PRED : PTX_TYPE_NONE;
}

static PtxType get_first_result(const Candidate *candidate) {
  return candidate->opcode == PTX_OP_UNPACK ? get_part_type(candidate)
                                            : candidate->operands[0].type;
}

static void append_operands(Instruction *instruction) {
  const Candidate *candidate = instruction->candidate;
  GString *line = instruction->line;
  unsigned bits = get_register_bits(get_first_result(candidate));
  if (candidate->opcode == PTX_OP_UNPACK)
    g_string_append_printf(line, " {w%u_0, w%u_1}", bits, bits);
  else
    g_string_append_printf(line, " w%u_0%s", bits,
                           get_second_result(candidate) ? "|w1_1" : instruction->selectors[0]);
  if (candidate->opcode == PTX_OP_PACK) {
    for (unsigned i = 0; i < 2; i++) {
      g_string_append(line, i ? ", " : ", {");
      append_source(instruction, get_part_type(candidate), 1);
    }
    g_string_append_c(line, '}');
    return;
  }
  for (unsigned position = 1; position < PTX_MAX_OPERANDS; position++) {
    const OperandPattern *pattern = &candidate->operands[position];
    // The optional operand of a scalar video instruction is what it merges into.
    if (pattern->shape != SHAPE_ABSENT && (!pattern->optional || *instruction->selectors[0])) {
      g_string_append(line, ", ");
      append_source(instruction, pattern->type, position);
    }
  }
}

static void emit_widening(Builder *builder, const char *destination, PtxType type,
                          unsigned number) {
  unsigned bits = get_register_bits(type);
  if (bits == 1)
    emit(builder, "selp.b64 %s, 1, 0, w1_%u;", destination, number);
  else
    emit(builder, "cvt.u64.u%u %s, w%u_%u;", bits, destination, bits, number);
}

void emit_canonical_form(Builder *builder, PtxType type) {
  PtxType lane = ptx_types[type].lane;
  unsigned bits = ptx_type_bits(lane);
  uint64_t ones = UINT64_MAX >> (64 - bits);
  uint64_t largest = float_encode(lane, float_largest(lane), PTX_ROUND_ZERO);
  uint64_t last_number = lane == PTX_TYPE_E4M3 ? largest : largest + (largest & -largest);
  if (lane == PTX_TYPE_TF32)
    emit(builder, "and.b64 d1, d1, 0xffffe000;");
  for (unsigned shift = 0; shift < ptx_type_bits(type); shift += bits)
    emit(builder,
         "and.b64 d0, d1, 0x%" PRIx64 ";\nsetp.gt.u64 p3, d0, 0x%" PRIx64 ";\n"
         "@p3 or.b64 d1, d1, 0x%" PRIx64 ";",
         ones >> 1 << shift, last_number << shift, ones << shift);
}

// Leaves the result in d1, with any second result or carry added at bit 32.
static void emit_wide_result(Builder *builder, const Candidate *candidate) {
  PtxType first = get_first_result(candidate), second = get_second_result(candidate);
  bool has_carry = candidate->modifiers.flags & PTX_FLAG_CARRY_OUT;
  if (has_carry)
    emit(builder, "addc.u64 d2, 0, 0;");
  else if (second)
    emit_widening(builder, "d2", second, 1);
  emit_widening(builder, "d1", first, 0);
  if (ptx_type_is_float(first))
    emit_canonical_form(builder, first);
  if (has_carry || second)
    emit(builder, "shl.b64 d2, d2, 32;\nadd.u64 d1, d1, d2;");
}

// ptxas miscompiles or rejects a 64-bit madc whose carry it can trace to a predicate or a constant:
// conformance/arithmetic/madc-predicate-carry.ptx and madc-constant-carry.cu.
static void emit_carry(const Instruction *instruction) {
  const PtxModifiers *modifiers = &instruction->candidate->modifiers;
  if (instruction->is_constant) {
    emit(instruction->builder, "add.cc.u32 t0, $(0|1), -1;");
    return;
  }
  bool hides_carry =
      instruction->candidate->opcode == PTX_OP_MADC && ptx_type_bits(modifiers->types[0]) == 64;
  emit_source_register(instruction, INPUT_INTEGER, 1, 1);
  emit(instruction->builder, "selp.b32 t0, 1, 0, w1_1;\n%sadd.cc.u32 t0, t0, -1;",
       hides_carry ? "xor.b32 t0, t0, zero;\n" : "");
}

static void emit_instruction(Instruction *instruction, const Spelling *spelling) {
  const Candidate *candidate = instruction->candidate;
  g_string_assign(instruction->line, spelling->text);
  if (ptx_has_property(candidate->opcode, PTX_PROPERTY_VIDEO))
    draw_video_operands(instruction);
  append_operands(instruction);
  if (candidate->modifiers.flags & PTX_FLAG_CARRY_IN)
    emit_carry(instruction);
  emit(instruction->builder, "%s;", instruction->line->str);
}

void emit_arithmetic(Builder *builder) {
  Spelling spelling;
  do
    spelling = catalogue_draw_spelling(builder->catalogue, builder->random, false);
  while (spelling.needs_isolation);
  const Candidate *candidate = &spelling.candidate;
  g_autoptr(GString) line = g_string_new(nullptr);
  emit_instruction(&(Instruction){.builder = builder, .candidate = candidate, .line = line},
                   &spelling);
  PtxType first = get_first_result(candidate);
  if (get_register_bits(first) == 32 && !ptx_type_is_float(first) &&
      !get_second_result(candidate) && !(candidate->modifiers.flags & PTX_FLAG_CARRY_OUT)) {
    emit(builder, "mov.b32 $d, w32_0;");
    return;
  }
  emit_wide_result(builder, candidate);
  emit(builder, "mov.b64 {t0, t1}, d1;\n$(add.u32|xor.b32) $d, t0, $v;");
  if (get_register_bits(first) == 64 || get_second_result(candidate) ||
      (candidate->modifiers.flags & PTX_FLAG_CARRY_OUT))
    emit(builder, "add.u32 $d, t1, $v;");
}

// The opcode and whatever else tells the forms of a video instruction apart.
static char *describe_form(const Instruction *instruction, const Spelling *spelling) {
  const Candidate *candidate = instruction->candidate;
  if (!ptx_has_property(candidate->opcode, PTX_PROPERTY_VIDEO))
    return g_strndup(spelling->text, strcspn(spelling->text, "."));
  GString *form = g_string_new_len(spelling->text, (gssize)strcspn(spelling->text, "."));
  static const char *const words[] = {".sat", ".po", ".shr", ".add", ".min", ".max"};
  for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
    if (strstr(spelling->text, words[i]))
      g_string_append(form, words[i]);
  const char *merge = instruction->selectors[0];
  if (*merge && candidate->modifiers.vector <= 1)
    g_string_append_printf(form, " into %s", merge[1] == 'b' ? "a byte" : merge);
  return g_string_free(form, false);
}

void add_isolated_instruction(Builder *builder) {
  Spelling spelling =
      catalogue_draw_spelling(builder->catalogue, builder->random, draw_chance(builder, 25));
  Step *step = begin_step(builder, get_all_warps(builder), "%s", spelling.text);
  step->operands = g_array_new(false, false, sizeof(TableOperand));
  observe_register(step, "d1");
  Instruction instruction = {builder, &spelling.candidate, step, draw_chance(builder, 25),
                             .line = g_string_new(nullptr)};
  emit_instruction(&instruction, &spelling);
  emit_wide_result(builder, &spelling.candidate);
  g_free(step->label);
  g_autofree char *form = describe_form(&instruction, &spelling);
  step->label = g_strconcat(form, instruction.is_constant ? " of constants" : "", nullptr);
  step->instruction = g_string_free(instruction.line, false);
}
