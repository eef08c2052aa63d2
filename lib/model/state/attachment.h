// State that a unit keeps on a lane, a frame, a warp, a CTA or the machine, created on first use.
#pragma once

#include <glib.h>
#include <stddef.h>

// A unit declares one `static const` for each kind of state. Either function may be nullptr.
typedef struct {
  size_t size;
  // Runs when the last thread of the owning CTA exits. It may report.
  void (*finish)(void *state, void *owner);
  void (*clear)(void *state);
} AttachmentKind;

typedef struct Attachment {
  const AttachmentKind *kind;
  struct Attachment *next;
  max_align_t state[];
} Attachment;

// The state of this kind in the list, or nullptr if nobody has asked for it yet.
static inline void *attachment_find(Attachment *list, const AttachmentKind *kind) {
  for (; list; list = list->next)
    if (list->kind == kind)
      return list->state;
  return nullptr;
}

// The slow path of attachment_get.
void *attachment_add(Attachment **list, const AttachmentKind *kind);

// The state of this kind in the list. It starts as all zero.
static inline void *attachment_get(Attachment **list, const AttachmentKind *kind) {
  void *state = attachment_find(*list, kind);
  return state ? state : attachment_add(list, kind);
}

// For a state that is one GArray *, or one GHashTable * of pointers. Either starts empty, and new elements
// of the array are zero.
GArray *attachment_get_array(Attachment **list, const AttachmentKind *kind, unsigned element_size);
GHashTable *attachment_get_table(Attachment **list, const AttachmentKind *kind);
void array_clear_attached(void *state);
void table_clear_attached(void *state);

void attachments_finish(Attachment *list, void *owner);
void attachments_free(Attachment **list);
