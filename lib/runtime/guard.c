#include "runtime/guard.h"

#include "runtime/findings.h"
#include "runtime/queue.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  Operation *operation;
  const Block *block;
  uint64_t start, end; // whole pages
  bool is_destination;
} Guard;

// Each change of protection visits all guards, so copies beyond this many are not guarded.
constexpr unsigned MAX_GUARDS = 256;

static Guard guards[MAX_GUARDS];
static unsigned guard_count;
static const Operation *host_function; // of the last guard_resume_concurrent
static struct sigaction program_action;

static void protect(const Guard *guard, int protection) {
  mprotect((void *)guard->start, guard->end - guard->start, protection);
}

void guard_suspend(void) {
  for (unsigned i = 0; i < guard_count; i++)
    protect(&guards[i], PROT_READ | PROT_WRITE);
}

// Whether the guard holds for the host function `function`, or for nullptr the rest of the program.
static bool is_active(const Guard *guard, const Operation *function) {
  return !function || (!timeline_covers(&function->timeline, guard->operation->epoch) &&
                       !timeline_covers(&guard->operation->timeline, function->epoch));
}

void guard_resume_concurrent(const Operation *function) {
  host_function = function;
  for (unsigned i = 0; i < guard_count; i++)
    if (!guards[i].is_destination && is_active(&guards[i], function))
      protect(&guards[i], PROT_READ);
  for (unsigned i = 0; i < guard_count; i++)
    if (guards[i].is_destination && is_active(&guards[i], function))
      protect(&guards[i], PROT_NONE);
}

void guard_resume(void) {
  guard_resume_concurrent(nullptr);
}

static const Guard *find_guard(uint64_t address) {
  const Guard *found = nullptr;
  for (unsigned i = 0; i < guard_count; i++)
    if (address >= guards[i].start && address < guards[i].end &&
        is_active(&guards[i], host_function) && (!found || guards[i].is_destination))
      found = &guards[i];
  return found;
}

static void report_access(const Guard *guard, uint64_t address) {
  g_autofree char *copy = operation_describe(guard->operation);
  api_finding_report(api_finding_new(
      OUTCOME_RACE, RULE_COPY_IN_FLIGHT,
      "the host %s byte %zu of %s, which %s %s, before it has synchronized with that copy",
      guard->is_destination ? "accesses" : "writes", block_get_offset(guard->block, address),
      guard->block->name, copy, guard->is_destination ? "writes" : "reads"));
}

// The fault is synchronous and in the program's access to its data, so this may allocate and lock.
static void handle_fault(int, siginfo_t *information, void *) {
  int saved_errno = errno;
  uint64_t address = (uint64_t)information->si_addr;
  context_lock();
  const Guard *guard = information->si_code == SEGV_ACCERR ? find_guard(address) : nullptr;
  if (!context_is_active()) { // in a child process
    guard_suspend();
    guard_count = 0;
    sigaction(SIGSEGV, &program_action, nullptr);
  } else if (guard && is_in_host_function) {
    report_access(guard, address);
    guard_suspend();
  } else if (guard) {
    report_access(guard, address);
    g_auto(Timeline) timeline = {};
    timeline_join(&timeline, &guard->operation->timeline);
    queue_wait(&timeline);
  } else if (!block_find(address) || !block_find(address)->host_address ||
             block_find(address)->is_released) {
    // The instruction runs again, and faults into the program's own action.
    sigaction(SIGSEGV, &program_action, nullptr);
    if (information->si_code <= 0) // sent by a process
      raise(SIGSEGV);
  } // else another thread has just removed the guard
  context_unlock();
  errno = saved_errno;
}

static bool is_handler_installed(void) {
  struct sigaction action;
  return sigaction(SIGSEGV, nullptr, &action) == 0 && action.sa_sigaction == handle_fault;
}

static void add_guard(Operation *operation, const Span *span, bool is_destination) {
  const Block *block = span->block;
  struct cudaExtent extent = operation->work.transfer.extent;
  size_t size = extent.width * extent.height * extent.depth, page_size = (size_t)getpagesize();
  // A registered block may be read-only, so only a destination is known to be writable.
  if (!block || guard_count == MAX_GUARDS ||
      !(block->kind == BLOCK_PINNED || (block->kind == BLOCK_REGISTERED && is_destination)) ||
      span_get_row(span, extent, extent.height * extent.depth - 1) + extent.width !=
          span->address + size)
    return;
  size_t offset = block_get_offset(block, span->address);
  uint64_t start = (uint64_t)block->host_address + offset, end = start + size;
  if (block->kind == BLOCK_PINNED && offset + size == block->size)
    end += page_size - 1; // the rest of its last page is unused
  Guard guard = {operation, block, (start + page_size - 1) / page_size * page_size,
                 end / page_size * page_size, is_destination};
  if (guard.start >= guard.end)
    return;
  if (!is_handler_installed())
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO},
              &program_action);
  (void)g_rc_box_acquire(operation);
  guards[guard_count++] = guard;
  if (is_destination)
    protect(&guard, PROT_NONE);
  else
    guard_resume(); // it may overlap a destination
}

void guard_add_copy(Operation *operation) {
  if (operation->work.type != cudaGraphNodeTypeMemcpy)
    return;
  add_guard(operation, &operation->work.transfer.source, false);
  add_guard(operation, &operation->work.transfer.destination, true);
}

void guard_remove_completed(const Timeline *host_timeline) {
  unsigned kept_count = 0;
  for (unsigned i = 0; i < guard_count; i++) {
    if (timeline_covers(host_timeline, guards[i].operation->epoch)) {
      protect(&guards[i], PROT_READ | PROT_WRITE);
      operation_release(guards[i].operation);
    } else {
      guards[kept_count++] = guards[i];
    }
  }
  if (kept_count == guard_count)
    return;
  guard_count = kept_count;
  guard_resume();
  if (!guard_count && is_handler_installed())
    sigaction(SIGSEGV, &program_action, nullptr);
}
