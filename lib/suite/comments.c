#include "suite/comments.h"

#include "suite/directives.h"

// Returns the opening of the line's first C++ comment, or nullptr. Updates `*is_in_block`.
static const char *scan_line(const char *line, bool *is_in_block) {
  const char *first = *is_in_block ? line : nullptr;
  bool is_in_string = false;
  for (const char *at = line; *at; at++) {
    bool opens = !*is_in_block && !is_in_string && at[0] == '/' && (at[1] == '/' || at[1] == '*');
    first = opens && !first ? at : first;
    if (opens && at[1] == '/')
      break;
    if (opens || (*is_in_block && at[0] == '*' && at[1] == '/')) {
      *is_in_block = opens;
      at++;
    } else if (!*is_in_block) {
      is_in_string ^= *at == '"';
      at += at[0] == '\\' && at[1];
    }
  }
  return first;
}

// Returns nullptr if the line has no comment.
static const char *find_comment_text(const char *line, bool is_source, bool *is_in_block) {
  const char *start = line + strspn(line, " \t"), *opening = scan_line(line, is_in_block);
  // In C++, '#' followed at once by a word is code.
  bool has_other_marker = *start == ';' || (*start == '#' && !g_ascii_islower(start[1]));
  if (is_source && !has_other_marker)
    start = opening;
  return start ? start + strspn(start, "/#;*! \t") : nullptr;
}

bool check_comments(const char *path, const char *text, CommentCheck *check, const void *data,
                    GError **error) {
  // No-break spaces come from word processors and web pages.
  g_auto(GStrv) pieces = g_strsplit(text, "\u00A0", -1);
  g_autofree char *copy = g_strjoinv(" ", pieces);
  char *rest = copy;
  bool is_source = !g_str_has_suffix(path, ".test"), is_in_block = false;
  Comment comment = {};
  for (unsigned line_number = 1; rest; line_number++) {
    const char *line = g_strchomp(strsep(&rest, "\n"));
    bool is_directive = line_has_directive(line);
    comment.text = find_comment_text(line, is_source, &is_in_block);
    if (comment.text && !is_directive && !check(&comment, data, error)) {
      g_prefix_error(error, "%s:%u: ", path, line_number);
      return false;
    }
    comment.follows_continuation = is_directive && g_str_has_suffix(line, "\\");
  }
  return true;
}
