// Splits PTX text into tokens and reports errors with a caret. After the first error every token is
// the end of the text, so a parser unwinds without checking each step.
#pragma once

#include <glib.h>

typedef enum {
  TOKEN_END,
  TOKEN_NAME,   // ld, %r1, $L__BB0_2
  TOKEN_DOTTED, // .reg, .shared::cta
  TOKEN_NUMBER,
  TOKEN_STRING, // with its quotes
  TOKEN_PUNCTUATION,
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *start;
  int length;
  unsigned line;
} Token;

typedef struct {
  const char *name;
  const char *begin, *end, *cursor;
  unsigned line;
  Token token;         // the next one, not yet consumed
  GString *transcript; // if set, consumed tokens are appended, with blanks and comments as a space
  // The next token lies between the comments that LLVM puts round inline assembly.
  bool in_inline_asm;
  unsigned depth;
  GError *error;
} Lexer;

void lexer_start(Lexer *lexer, const char *name, const char *text, size_t length);

// Consumes the next token and returns it.
Token lexer_take(Lexer *lexer);

// Returns the token after the next one, and consumes nothing.
Token lexer_peek(const Lexer *lexer);

bool token_is(Token token, const char *text);
bool lexer_at(const Lexer *lexer, const char *text);
bool lexer_accept(Lexer *lexer, const char *text);
void lexer_expect(Lexer *lexer, const char *text);
Token lexer_expect_kind(Lexer *lexer, TokenKind kind, const char *description);

// Consumes tokens up to and including `text`.
void lexer_skip_past(Lexer *lexer, const char *text);

// Bracket each recursive step. Entering fails past the nesting limit, and is then not to be left.
bool lexer_enter(Lexer *lexer);
void lexer_leave(Lexer *lexer);

// Keeps the first error only.
void lexer_fail(Lexer *lexer, Token at, const char *format, ...) G_GNUC_PRINTF(3, 4);
void lexer_fail_expected(Lexer *lexer, const char *description);
