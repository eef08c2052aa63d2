// The comments of a test that are no directives.
#pragma once

#include <glib.h>

typedef struct {
  const char *text;          // after the comment's opening, up to the end of its line
  bool follows_continuation; // the line before it is a directive that ends in a backslash
} Comment;

typedef bool CommentCheck(const Comment *comment, const void *data, GError **error);

// Calls `check` for each line that has a comment, until it fails. The error then begins with
// "PATH:LINE: ". In a .test file, a line needs no comment marker.
bool check_comments(const char *path, const char *text, CommentCheck *check, const void *data,
                    GError **error);
