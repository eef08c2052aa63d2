// The directives of a test file, found the way lit finds them: anywhere in a line. Only END. must
// stand alone in its comment, since lit would also take the end of "BACKEND." for it.
#pragma once

#include <glib.h>

// Matches a whole line. It is also valid for Python, in which lit.cfg.py applies it.
#define END_DIRECTIVE_PATTERN "^(?:\\W*|.*\\s(?://|#)\\s*)END\\.\\s*$"

typedef enum {
  KEYWORD_RUN,
  KEYWORD_DEFINE,
  KEYWORD_REDEFINE,
  KEYWORD_REQUIRES,
  KEYWORD_UNSUPPORTED,
  KEYWORD_XFAIL,
  KEYWORD_RULE,
  KEYWORD_ALLOW_RETRIES,
  KEYWORD_END,
  KEYWORD_COUNT,
} Keyword;

extern const char *const directive_keywords[KEYWORD_COUNT];

// Continuation lines are joined, and each item of a comma-separated list is a directive of its own.
typedef struct {
  Keyword keyword;
  unsigned line;
  char *text;
} Directive;

GPtrArray *directives_new(void);

// Appends a directive with the keyword and line of `origin`. It takes `text`.
void directives_add(GPtrArray *directives, const Directive *origin, char *text);

// An array of Directive in the file's order. An error begins with "PATH:LINE: ".
GPtrArray *directives_parse(const char *path, const char *text, GError **error);

// The offset of the END. line in `text`, or its length if it has none.
size_t find_end_directive(const char *text);

bool line_has_directive(const char *line);

// Puts "PATH:LINE: KEYWORD " before an error about a directive, and returns false.
bool prefix_directive_error(const char *path, const Directive *directive, GError **error);
