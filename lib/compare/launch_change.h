// How one launch differs between two records.
#pragma once

#include "base/json.h"
#include "compare/classification.h"

// One thing that differs in a test or a launch.
typedef struct {
  ChangeKind kind;
  Consequence consequence;
  char *cause;           // the same for every difference that belongs in one group
  bool edit_may_explain; // so it says nothing about the driver if the test was edited
  json_t *detail;        // for `details` (docs/formats.md), or nullptr
} Difference;

// An array of Difference, which owns their members.
[[nodiscard]] GArray *differences_new(void);

// A `details` element with two values. `launch_id` is nullptr for the test as a whole. It frees
// `before` and `after`.
[[nodiscard]] json_t *create_detail(const char *launch_id, const char *what, char *before,
                                    char *after);

// Why the code of two launches was not compared, or not as machine code.
typedef enum : uint8_t {
  CAVEAT_DIGEST_VERSION = 1 << 0,
  CAVEAT_ASSEMBLER = 1 << 1,
  CAVEAT_PTX_ONLY = 1 << 2,
} Caveat;

// What holds for every test of two records.
typedef struct {
  bool same_backend;
  bool same_device_library;
  bool mixed_assemblers; // the driver assembled one record's code, and the toolkit the other's
  const char *const *timing_dependent_rules;
} ChangeContext;

typedef struct {
  const ChangeContext *context;
  const char *id;
  const json_t *before, *after; // one of them may be nullptr
  bool test_stores_tensor_maps;
  bool did_reference_fail; // the test, in the record of `before`
} LaunchPair;

typedef enum : uint8_t { CODE_IS_UNKNOWN, CODE_IS_SAME, CODE_IS_DIFFERENT } CodeRelation;

// Adds to `caveats` unless it is nullptr.
CodeRelation compare_launch_code(const LaunchPair *pair, unsigned *caveats);

// Appends what differs in outcome, output, findings, messages and buffers.
void compare_launch_behaviour(const LaunchPair *pair, GArray *differences);
