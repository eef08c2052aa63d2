#include "base/names.h"

#include "base/error.h"

int find_name(const char *const *names, const char *word, const char *noun, GError **error) {
  for (int i = 0; names[i]; i++)
    if (g_ascii_strcasecmp(names[i], word) == 0)
      return i;
  g_autofree char *choices = g_strjoinv(", ", (char **)names);
  fail(error, "unknown %s '%s'; choose from %s", noun, word, choices);
  return -1;
}

bool is_one_edit_apart(const char *left, const char *right) {
  while (*left && *left == *right) {
    left++;
    right++;
  }
  if (!*left || !*right)
    return strlen(left) + strlen(right) == 1;
  return strcmp(left + 1, right) == 0 || strcmp(left, right + 1) == 0 ||
         strcmp(left + 1, right + 1) == 0 ||
         (left[0] == right[1] && left[1] == right[0] && strcmp(left + 2, right + 2) == 0);
}

int compare_names(const void *left, const void *right) {
  return strverscmp(*(const char *const *)left, *(const char *const *)right);
}
