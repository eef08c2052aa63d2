// Looking up a word that the user typed in a fixed list.
#pragma once

#include <glib.h>

// The index of `word` in the NULL-terminated `names`, in any letter case. Otherwise -1, with an
// error that calls it an unknown `noun` and lists the choices.
[[nodiscard]] int find_name(const char *const *names, const char *word, const char *noun,
                            GError **error);

// Whether one insertion, deletion, substitution or transposition makes the two words equal.
bool is_one_edit_apart(const char *left, const char *right);

// Orders an array of strings, for g_ptr_array_sort.
int compare_names(const void *left, const void *right);
