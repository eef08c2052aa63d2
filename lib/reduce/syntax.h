// The tokens and statements of PTX or CUDA text, as far as a reducer needs them. Any text has a syntax.
#pragma once

#include <glib.h>
#include <stdint.h>

// A line with this prefix holds one option of the launch, so that passes edit options as text.
#define OPTION_LINE_PREFIX "#launch "

typedef enum : uint8_t {
  LEXEME_NAME, // in PTX also a mnemonic with its modifiers, or a directive such as .reg
  LEXEME_LITERAL,
  LEXEME_PUNCTUATION, // one character
  LEXEME_LINE,        // a preprocessor line, or a PTX directive that ends with its line
  LEXEME_OPTION,      // a line with OPTION_LINE_PREFIX
} LexemeKind;

typedef struct {
  LexemeKind kind;
  size_t start, end; // in the text
  const char *text;
  unsigned partner; // the index of the matching bracket; otherwise its own
  bool opens_block; // a brace that encloses statements
} Lexeme;

// A statement, a declaration, a label, a line, or a function or block with its body.
typedef struct {
  unsigned first, last; // indices of lexemes, inclusive
  unsigned depth;       // 0 at the top level
  bool has_block;
} Unit;

typedef struct {
  const char *text;
  bool is_ptx;
  Lexeme *lexemes;
  unsigned lexeme_count;
  GArray *units;           // of Unit, in order of `first`. Options are no units
  GHashTable *occurrences; // from a name to a GArray of the indices of its lexemes
  GStringChunk *strings;
} Syntax;

// Borrows `text`.
[[nodiscard]] Syntax *syntax_parse(const char *text, bool is_ptx);
void syntax_free(Syntax *syntax);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Syntax, syntax_free)

// False if `index` is past the last lexeme.
bool syntax_is(const Syntax *syntax, unsigned index, const char *text);

// Whether the lexeme is a LEXEME_LINE that starts with `prefix`, after any '#'.
bool syntax_is_directive(const Syntax *syntax, unsigned index, const char *prefix);

unsigned syntax_count_name(const Syntax *syntax, const char *name);

// The index of the first comma outside brackets in [first, end), or `end`.
unsigned syntax_find_comma(const Syntax *syntax, unsigned first, unsigned end);

// The text without comments, blank lines and trailing spaces.
[[nodiscard]] char *syntax_remove_comments(const char *text, bool is_ptx);
