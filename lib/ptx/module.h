// A PTX module, decoded for an interpreter: names are resolved, and nothing is left to look up.
#pragma once

#include "ptx/modifiers.h"
#include "ptx/opcodes.h"

#include <glib.h>

// Input past these limits is rejected.
constexpr int PTX_MAX_TEXT_BYTES = 64 << 20;
constexpr int PTX_MAX_INSTRUCTIONS = 1 << 20; // in a module
constexpr int PTX_MAX_FUNCTIONS = 1 << 16;
constexpr int PTX_MAX_KERNELS = 1 << 10;
constexpr int PTX_MAX_SHARED_VARIABLES = 1 << 14;
constexpr int PTX_MAX_MNEMONICS = 1 << 13; // distinct spellings of an opcode with its modifiers
constexpr int PTX_MAX_NESTING = 64;        // of blocks and expressions
constexpr int PTX_MAX_SLOTS = 1 << 18;     // registers that one function uses
constexpr int PTX_MAX_REGISTER_RANGE = 1 << 22;  // registers that one %r<N> declares
constexpr int PTX_MAX_SEGMENT_BYTES = 256 << 20; // the variables of one state space
constexpr int PTX_MAX_FRAME_BYTES = 512 << 10;   // one function's local variables and parameters
constexpr int PTX_MAX_VECTOR = 128;              // values in one operand
constexpr int PTX_MAX_OPERANDS = 10;

// A call of a function has `slot_count` slots. These come first; then each register that the
// function uses has one (a .b128 has two), which holds its bits zero-extended. On entry the
// interpreter sets FRAME to PARAM_BASE, each to an address in its own state space, and ZERO to 0.
enum : uint32_t {
  PTX_SLOT_ZERO,
  PTX_SLOT_SINK,  // written for `_`, never read
  PTX_SLOT_CARRY, // CC.CF
  PTX_SLOT_FRAME, // local
  PTX_SLOT_GLOBAL_BASE,
  PTX_SLOT_CONST_BASE,
  PTX_SLOT_SHARED_BASE,
  PTX_SLOT_DYNAMIC_SHARED_BASE,
  PTX_SLOT_PARAM_BASE,
  PTX_FIRST_REGISTER_SLOT
};

// Every scalar is (slot + constant) & mask. That covers a register, an immediate (already in the
// operand's type), `[register+offset]`, `variable+offset` and `!p` (p + 1) without a branch.
typedef struct {
  uint64_t constant;
  uint64_t mask; // the register's width, so 1 for a predicate
  uint32_t slot;
  uint32_t offset; // of the slot in a warp's register file, in 32-bit words
} PtxValue;

// A warp's register file is an array of rows, each with one 32-bit word per lane. A register of up
// to 32 bits has one row, and a 64-bit register has two: the low words, then the high words. A
// predicate has one word, with one bit per lane. Each slot below PTX_FIRST_REGISTER_SLOT has two rows.
constexpr uint32_t PTX_ROW_WORDS = 32;

static inline uint32_t ptx_get_fixed_slot_offset(uint32_t slot) {
  return slot * 2 * PTX_ROW_WORDS;
}

static inline bool ptx_is_register(const PtxValue *value) {
  return value->slot >= PTX_FIRST_REGISTER_SLOT;
}

// A run of an instruction's `values`: one for a scalar or an address, several for a vector, `d|p`
// or `[map, {coordinates}]`, two for a .b128 (low half first), none for an absent operand.
typedef struct {
  uint16_t first, count;
} PtxOperand;

typedef struct PtxLocation {
  const char *file; // as in `.file`
  unsigned line, column;
  const struct PtxLocation *inlined_at; // the call site, or nullptr
} PtxLocation;

typedef struct PtxFunction PtxFunction;

// A parameter or result, on either side of a call: `size` bytes at the local address that `value`
// reads as if `in_memory`, else `value` itself.
typedef struct {
  PtxValue value;
  uint32_t size;
  bool in_memory;
} PtxPassed;

// The caller's side. A call copies each argument to the callee's `parameters`, and a return copies
// the callee's `results` back. Counts and sizes are known to agree only if ptx_call_fits.
typedef struct {
  const PtxFunction *callee; // nullptr if indirect: operand 0 is then its address
  const PtxPassed *arguments, *results;
  unsigned argument_count, result_count;
} PtxCall;

// The suffix of a video instruction's operand, such as .b3 or .h10.
typedef struct {
  uint8_t part_bits;  // 8 or 16; 0 if there is no suffix
  uint8_t part_count; // the digits in the suffix
  uint16_t parts;     // one digit in each 4 bits, with the last one lowest
} PtxSelector;

typedef struct {
  PtxSelector selectors[3]; // of d, a and b
  bool negates_product, negates_addend;
} PtxVideo;

typedef struct {
  PtxOpcode opcode;
  // values[0, written_count) are written and the rest are read, as is the guard. wgmma also reads
  // what it writes. For a call they include the registers passed. Carry flags are not listed.
  uint16_t written_count, value_count;
  const PtxValue *values;
  PtxValue guard; // reads as 1 where there is none
  union {
    uint32_t target; // an index into the function's code
    struct {
      const uint32_t *targets;
      uint32_t target_count;
    };
    const PtxCall *call;
    PtxVideo video;
    struct {
      PtxSpecial special;
      unsigned component; // 0 to 2 for .x to .z
    };
    const char *unsupported; // such as "modifier .im2col of cp.async.bulk.tensor"
  };
  PtxModifiers modifiers;
  PtxOperand operands[PTX_MAX_OPERANDS];
  unsigned line;               // in the PTX text
  uint32_t offset;             // of its statement in that text, after any byte order mark
  const char *text;            // on one line, without the semicolon
  const PtxLocation *location; // nullptr without `.loc`
} PtxInstruction;

static inline bool ptx_has_flag(const PtxInstruction *instruction, PtxFlag flag) {
  return (instruction->modifiers.flags & flag) != 0;
}

static inline bool ptx_has_operand(const PtxInstruction *instruction, unsigned position) {
  return instruction->operands[position].count != 0;
}

// The operand's first value. Any others follow it.
static inline const PtxValue *ptx_operand(const PtxInstruction *instruction, unsigned position) {
  return &instruction->values[instruction->operands[position].first];
}

// Which operand of an ld, st, atom or red is its address.
static inline unsigned ptx_get_address_position(const PtxInstruction *access) {
  return access->opcode == PTX_OP_LD || access->opcode == PTX_OP_ATOM;
}

static inline const PtxValue *ptx_get_address(const PtxInstruction *access) {
  return ptx_operand(access, ptx_get_address_position(access));
}

// The bytes that it covers.
static inline unsigned ptx_get_access_size(const PtxInstruction *access) {
  return ptx_type_bytes(access->modifiers.types[0]) * access->modifiers.vector;
}

typedef struct {
  const char *name;
  PtxSpace space;
  uint64_t offset; // from the base slot of its space
  uint64_t size;
  uint32_t alignment;
  bool dynamic; // `.extern .shared`: at offset 0 of dynamic shared memory, and of size 0
} PtxVariable;

// Function pointers are small enough for `mov.u32`, and point into no memory.
constexpr uint64_t PTX_FIRST_FUNCTION_ADDRESS = 0x70000000;
constexpr uint64_t PTX_FUNCTION_ADDRESS_STEP = 16;

struct PtxFunction {
  const char *name;
  unsigned line;
  uint64_t address; // what a pointer to it holds
  bool is_kernel;
  bool defined; // false for vprintf, __assertfail and whatever else is only declared

  const PtxInstruction *code;
  uint32_t code_count;
  uint32_t slot_count;
  uint32_t register_word_count;  // the size of a warp's register file: a multiple of PTX_ROW_WORDS
  const char *const *slot_names; // "%r7", by slot
  uint32_t frame_bytes, frame_alignment;
  const PtxLocation *location; // the first `.loc` that is not inlined, or nullptr

  // Device functions, also those that are only declared.
  const PtxPassed *parameters, *results;
  unsigned parameter_count, result_count;

  // Kernels. An attribute that is not given is all 0.
  GPtrArray *kernel_parameters; // of PtxVariable
  uint32_t kernel_parameter_bytes;
  GPtrArray *shared_variables;  // of PtxVariable, by offset: the static ones that it can reach
  uint32_t static_shared_bytes; // up to the end of the last, with the gaps
  uint32_t dynamic_shared_alignment;
  uint32_t reqntid[3], maxntid[3], reqnctapercluster[3];
  uint32_t maxclusterrank, maxnreg, minnctapersm;
  bool explicitcluster;
};

// Shared, global and const variables lie this far apart, so that an index just past one is in none.
// Addresses stay the same modulo 128, the widest alignment that an instruction demands.
constexpr int PTX_GAP_BYTES = 128;

static inline uint32_t ptx_next_shared_offset(const PtxFunction *kernel) {
  return kernel->static_shared_bytes ? kernel->static_shared_bytes + PTX_GAP_BYTES : 0;
}

// An address in an initialiser: store `size` bytes of (address of target + addend) >> shift.
typedef struct {
  uint64_t offset;           // in the segment
  const PtxVariable *target; // global or const
  uint64_t addend;
  bool generic; // else the address in the target's own space
  unsigned size, shift;
} PtxRelocation;

// All the variables of the global or the const space.
typedef struct {
  GPtrArray *variables; // of PtxVariable, by offset
  uint64_t size;
  uint32_t alignment;
  GByteArray *initial; // the first bytes; the rest are 0
  GArray *relocations; // of PtxRelocation
} PtxSegment;

typedef struct {
  const char *name;
  const char *target; // "sm_90a"
  unsigned version_major, version_minor;
  GPtrArray *functions; // of PtxFunction
  PtxSegment global, constant;
  GPtrArray *allocations; // everything that the fields above point to
} PtxModule;

// `text` need not end in a NUL or outlive the module. An error shows `name`, the line and a caret.
PtxModule *ptx_parse(const char *name, const char *text, size_t length, GError **error);
PtxModule *ptx_module_new(void); // empty
void ptx_module_free(PtxModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PtxModule, ptx_module_free)

// Each returns NULL if there is none.
const PtxFunction *ptx_find_kernel(const PtxModule *module, const char *name);
const PtxFunction *ptx_function_at(const PtxModule *module, uint64_t address);
const PtxVariable *ptx_find_variable(const PtxModule *module, const char *name); // global or const

// Whether any function has an instruction with this opcode.
bool ptx_module_uses(const PtxModule *module, PtxOpcode opcode);

// Whether the call passes and takes as many values as `callee`, of the same sizes. The parser has
// checked this for a direct call.
bool ptx_call_fits(const PtxCall *call, const PtxFunction *callee);
