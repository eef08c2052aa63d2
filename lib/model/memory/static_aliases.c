#include "model/memory/static_aliases.h"

#include "base/scramble.h"
#include "ptx/alias.h"

#include <stdlib.h>

typedef struct {
  uint64_t number;
  const PtxInstruction *instruction;
} Entry;

typedef struct {
  size_t count;
  uint64_t max_size;
  Entry entries[]; // by number
} Index;

static uint64_t get_number(const Subject *subject, const PtxInstruction *at) {
  return at->opcode == PTX_OP_CALL ? scramble((uintptr_t)at->call->callee)
                                   : ptx_number_address(subject->dataflow, subject->function, at);
}

static uint64_t get_size(const PtxInstruction *at) {
  return at->opcode == PTX_OP_CALL ? 1 : ptx_get_access_size(at);
}

static int compare_entries(const void *left, const void *right) {
  const Entry *a = left, *b = right;
  return (a->number > b->number) - (a->number < b->number);
}

static void *create_index(const Subject *subject) {
  const PtxFunction *function = subject->function;
  Index *index = g_malloc0(sizeof *index + function->code_count * sizeof(Entry));
  for (const PtxInstruction *at = function->code; at < function->code + function->code_count; at++)
    if (at->opcode == PTX_OP_CALL ||
        (at->modifiers.semantics != PTX_SEM_WEAK &&
         ptx_dataflow_accesses_memory(subject->dataflow, function, at)))
      index->entries[index->count++] = (Entry){get_number(subject, at), at};
  for (size_t i = 0; i < index->count; i++)
    index->max_size = MAX(index->max_size, get_size(index->entries[i].instruction));
  qsort(index->entries, index->count, sizeof(Entry), compare_entries);
  return index;
}

GPtrArray *list_static_aliases(const Subject *subject) {
  const Index *index = subject_analyze_function(subject, create_index);
  uint64_t number = get_number(subject, subject->instruction);
  size_t end = 0; // of the entries up to `number`
  for (size_t limit = index->count; end < limit;) {
    size_t middle = (end + limit) / 2;
    if (index->entries[middle].number <= number)
      end = middle + 1;
    else
      limit = middle;
  }
  GPtrArray *aliases = g_ptr_array_new();
  for (; end && number - index->entries[end - 1].number < index->max_size; end--) {
    const Entry *entry = &index->entries[end - 1];
    if (number - entry->number < get_size(entry->instruction))
      g_ptr_array_add(aliases, (void *)entry->instruction);
  }
  return aliases;
}
