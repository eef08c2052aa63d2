// Literals and constant expressions.
#pragma once

#include "ptx/lexer.h"
#include "ptx/modifiers.h"

typedef struct {
  PtxType type; // S64, U64, F64, or F32 for a 0f literal, whose exact bits are kept
  uint64_t bits;
} Constant;

Constant parse_constant(Lexer *lexer);

// An integer expression from 0 to `limit`.
uint64_t parse_count(Lexer *lexer, uint64_t limit);

// The same for a single literal, where an operator character may follow.
uint64_t parse_literal_count(Lexer *lexer, uint64_t limit);

// `+ expression`, `- expression` or nothing, after a name.
uint64_t parse_offset(Lexer *lexer);

// The constant as an operand of `type`. PTX_TYPE_NONE leaves it as it is.
uint64_t constant_bits(Constant constant, PtxType type);
