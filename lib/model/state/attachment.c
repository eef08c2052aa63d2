#include "model/state/attachment.h"

#include <glib.h>

void *attachment_add(Attachment **list, const AttachmentKind *kind) {
  Attachment *added = g_malloc0(sizeof *added + kind->size);
  added->kind = kind;
  added->next = *list;
  *list = added;
  return added->state;
}

void attachments_finish(Attachment *list, void *owner) {
  for (; list; list = list->next)
    if (list->kind->finish)
      list->kind->finish(list->state, owner);
}

void attachments_free(Attachment **list) {
  while (*list) {
    Attachment *first = *list;
    *list = first->next;
    if (first->kind->clear)
      first->kind->clear(first->state);
    g_free(first);
  }
}

void array_clear_attached(void *state) {
  g_array_unref(*(GArray **)state);
}

GArray *attachment_get_array(Attachment **list, const AttachmentKind *kind, unsigned element_size) {
  GArray **array = (GArray **)attachment_get(list, kind);
  if (!*array)
    *array = g_array_new(false, true, element_size);
  return *array;
}

void table_clear_attached(void *state) {
  g_hash_table_unref(*(GHashTable **)state);
}

GHashTable *attachment_get_table(Attachment **list, const AttachmentKind *kind) {
  GHashTable **table = (GHashTable **)attachment_get(list, kind);
  if (!*table)
    *table = g_hash_table_new(nullptr, nullptr);
  return *table;
}
