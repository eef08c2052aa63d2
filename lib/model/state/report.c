#include "model/state/report.h"

#include "base/demangle.h"
#include "model/state/kernel_line.h"
#include "model/state/warp.h"

#include <string.h>

static const GridShape *get_shape(const Machine *machine, Origin origin) {
  return machine_get_cta(machine, origin.thread)->grid->shape;
}

static uint32_t find_kernel_line(const GridShape *shape, Origin origin) {
  uint32_t line = instruction_find_kernel_line(origin.instruction, shape->kernel);
  return line ? line : origin.call_line;
}

uint32_t origin_get_kernel_line(const Machine *machine, Origin origin) {
  return find_kernel_line(get_shape(machine, origin), origin);
}

static bool has_any_part(const char *path, const char *const *parts) {
  for (; *parts; parts++)
    if (strstr(path, *parts))
      return true;
  return false;
}

static bool is_library_file(const char *path) {
  static const char *const directories[] = {"/cutlass/", "/cute/", "/cub/", "/thrust/",
                                            "/cuda/",    "/crt/",  nullptr};
  const char *include = g_strrstr(path, "include/");
  return include && has_any_part(include, directories);
}

// A library's kernel only calls into other files. Its heading is the innermost line of the user's, or
// else the innermost that is more than a wrapper of an instruction.
static const PtxLocation *find_heading_in_library(const PtxLocation *innermost) {
  static const char *const wrappers[] = {"/arch/",       "/cute/", "/pipeline/", "/cuda/", "/crt/",
                                         "_intrinsics.", "/cuda_", "/device_",   "/sm_",   nullptr};
  const PtxLocation *heading = nullptr;
  for (const PtxLocation *at = innermost; at; at = at->inlined_at) {
    const char *include = g_strrstr(at->file, "include/");
    bool is_wrapper = include && has_any_part(include, wrappers);
    if (at->line && !is_wrapper && !is_library_file(at->file))
      return at;
    if (at->line && !is_wrapper && !heading)
      heading = at;
  }
  return heading;
}

// Whether `line` of a large kernel accounts for all of a sample of its instructions.
static bool is_whole_kernel(const PtxFunction *kernel, uint32_t line) {
  enum { MIN_INSTRUCTIONS = 500, SAMPLE_COUNT = 16 };
  for (uint64_t i = 1; i <= SAMPLE_COUNT && kernel->code_count >= MIN_INSTRUCTIONS; i++) {
    const PtxInstruction *sample = &kernel->code[i * kernel->code_count / (SAMPLE_COUNT + 1)];
    uint32_t sample_line = instruction_find_kernel_line(sample, kernel);
    if (sample_line && sample_line != line)
      return false;
  }
  return kernel->code_count >= MIN_INSTRUCTIONS;
}

// A kernel that is one call into another file of the user's is headed by the innermost line of that file.
static const PtxLocation *find_heading_in_callee(const PtxFunction *kernel,
                                                 const PtxLocation *innermost) {
  const PtxLocation *callee = nullptr, *call = innermost;
  for (; call && call->file != kernel->location->file; call = call->inlined_at)
    callee = call;
  if (!callee || !call || !is_whole_kernel(kernel, call->line) || is_library_file(callee->file))
    return nullptr;
  while (innermost->file != callee->file)
    innermost = innermost->inlined_at;
  return innermost->line ? innermost : nullptr;
}

static const char *find_source(const GridShape *shape, Origin origin, unsigned *line) {
  const PtxLocation *own = origin.instruction->location;
  const PtxLocation *kernel = shape->kernel->location;
  const PtxLocation *heading = !kernel ? nullptr
                               : is_library_file(kernel->file)
                                   ? find_heading_in_library(own)
                                   : find_heading_in_callee(shape->kernel, own);
  if (heading) {
    *line = heading->line;
    return heading->file;
  }
  *line = find_kernel_line(shape, origin);
  if (*line && kernel)
    return kernel->file;
  *line = own && own->line ? own->line : origin.instruction->line;
  return own && own->line ? own->file : shape->module->ptx->name;
}

const char *origin_get_source(const Machine *machine, Origin origin, unsigned *line) {
  return find_source(get_shape(machine, origin), origin, line);
}

void describe_thread(GString *text, const Machine *machine, uint32_t thread) {
  const Cta *cta = machine_get_cta(machine, thread);
  Dim3 id = dim3_at(cta->grid->shape->block, thread_id_get_index(thread));
  g_string_append_printf(text, "CTA (%u,%u,%u) thread (%u,%u,%u)", cta->id.x, cta->id.y, cta->id.z,
                         id.x, id.y, id.z);
  if (machine->grid_count > 1 || machine->device->is_stage) {
    g_autofree char *kernel = demangle_for_message(cta->grid->shape->kernel->name);
    g_string_append_printf(text, " of %s", kernel);
  }
}

void describe_line(GString *text, const Machine *machine, Origin origin) {
  unsigned line;
  g_autofree char *file = g_path_get_basename(origin_get_source(machine, origin, &line));
  g_string_append_printf(text, "%s:%u", file, line);
}

void describe_origin(GString *text, const Machine *machine, Origin origin) {
  describe_thread(text, machine, origin.thread);
  g_string_append(text, " at ");
  describe_line(text, machine, origin);
}

void describe_opcode(GString *text, const PtxInstruction *instruction) {
  const char *word = instruction->text;
  if (*word == '@') {
    word += strcspn(word, " \t");
    word += strspn(word, " \t");
  }
  g_string_append_len(text, word, (gssize)strcspn(word, " \t"));
}

void describe_inlining(GString *text, const PtxInstruction *instruction) {
  enum { MOST_FRAMES = 6 };
  const PtxLocation *outermost = instruction->location, *at = instruction->location;
  while (outermost && outermost->inlined_at)
    outermost = outermost->inlined_at;
  for (unsigned i = 0; at && at->file != outermost->file && i < MOST_FRAMES;
       i++, at = at->inlined_at) {
    g_autofree char *file = g_path_get_basename(at->file);
    g_string_append_printf(text, "%s %s:%u", i ? ", from" : " in", file, at->line);
  }
}

FindingSite *finding_add_instruction(Finding *finding, const GridShape *shape, Origin origin) {
  unsigned line;
  const char *file = find_source(shape, origin, &line);
  FindingSite *site = finding_append_site(finding, file, line);
  site->instruction = g_strdup(origin.instruction->text);
  site->kernel = g_strdup(shape->kernel->name);
  site->launch_number = shape->launch_number;
  bool includes_source = false;
  for (const PtxLocation *at = origin.instruction->location; at; at = at->inlined_at) {
    site_append_frame(site, at->file, at->line);
    includes_source |= at->line == line && strcmp(at->file, file) == 0;
  }
  // The function was called from there, and not inlined.
  if (origin.instruction->location && !includes_source && origin.call_line)
    site_append_frame(site, file, line);
  return site;
}

void finding_add_site(Finding *finding, const Machine *machine, Origin origin) {
  if (!finding)
    return;
  const GridShape *shape = get_shape(machine, origin);
  FindingSite *site = finding_add_instruction(finding, shape, origin);
  site->cta = machine_get_cta(machine, origin.thread)->id;
  site->thread = dim3_at(shape->block, thread_id_get_index(origin.thread));
}

Finding *finding_create_at(const Machine *machine, Origin origin, Origin other, Outcome outcome,
                           const char *cause, const char *description) {
  g_autoptr(GString) text = g_string_new(nullptr);
  describe_thread(text, machine, origin.thread);
  g_string_append_printf(text, " %s", description);
  Finding *finding = finding_new(outcome, cause, text->str);
  finding->ends_execution = false;
  finding_add_site(finding, machine, origin);
  if (other.instruction)
    finding_add_site(finding, machine, other);
  return finding;
}

Finding *report_add_finding(Machine *machine, Origin origin, Outcome outcome, const char *rule,
                            const char *message) {
  Finding *finding = finding_new(outcome, rule, message);
  finding_add_site(finding, machine, origin);
  return report_insert(machine->report, finding);
}

static Finding *insert_final_finding(Machine *machine, Origin origin, Outcome outcome,
                                     const char *cause, const char *description) {
  Finding *finding = finding_create_at(machine, origin, (Origin){}, outcome, cause, description);
  finding->ends_execution = true;
  return report_insert(machine->report, finding);
}

G_GNUC_PRINTF(5, 0)
static Finding *report_and_stop(Machine *machine, Origin origin, Outcome outcome, const char *rule,
                                const char *format, va_list arguments) {
  bool is_dropped = machine->stopped || machine->probing;
  machine->stopped = machine->yielding = true;
  if (is_dropped)
    return nullptr;
  machine->report->has_more_findings |=
      outcome == OUTCOME_TIMEOUT && outcome_is_violation(machine->report->outcome);
  g_autofree char *description = g_strdup_vprintf(format, arguments);
  return insert_final_finding(machine, origin, outcome, rule, description);
}

// What a machine has reported, by instructions. The report compares source lines, which costs more.
typedef struct {
  const char *rule;
  const PtxInstruction *instruction, *other_instruction;
  uint32_t call_line, other_call_line;
} ReportKey;

static ReportKey create_key(const char *rule, Origin origin, Origin other) {
  return (ReportKey){rule, origin.instruction, other.instruction, origin.call_line,
                     other.call_line};
}

static unsigned hash_key(const void *data) {
  const ReportKey *key = data;
  return (unsigned)((uintptr_t)key->instruction * 31 + (uintptr_t)key->other_instruction) +
         key->call_line;
}

static gboolean are_keys_equal(const void *left, const void *right) {
  return memcmp(left, right, sizeof(ReportKey)) == 0;
}

static GHashTable *get_reported_keys(Machine *machine) {
  static const AttachmentKind kind = {sizeof(GHashTable *), .clear = table_clear_attached};
  GHashTable **keys = (GHashTable **)attachment_get(&machine->attachments, &kind);
  if (!*keys)
    *keys = g_hash_table_new_full(hash_key, are_keys_equal, g_free, nullptr);
  return *keys;
}

bool report_is_repeated(Machine *machine, const char *rule, Origin origin, Origin other) {
  ReportKey key = create_key(rule, origin, other);
  return machine->stopped || machine->probing ||
         g_hash_table_contains(get_reported_keys(machine), &key);
}

static void note_reported(Machine *machine, const char *rule, Origin origin, Origin other) {
  ReportKey key = create_key(rule, origin, other);
  g_hash_table_add(get_reported_keys(machine), g_memdup2(&key, sizeof key));
}

void report_continuing(Machine *machine, Origin origin, Origin other, Finding *finding) {
  enum { STEPS_PER_FINDING = 64 };
  note_reported(machine, finding->rule, origin, other);
  machine->steps += STEPS_PER_FINDING;
  // One schedule stands for all only in a race-free launch, so a suppressed race needs the others.
  machine->depends_on_timing |= finding->severity == SEVERITY_ERROR;
  finding_policy_apply(&machine->options.policy, finding);
  bool is_error = finding_is_error(finding);
  report_insert(machine->report, finding);
  machine->report->has_more_findings |= machine->report->error_count == MAX_FINDINGS;
  // An observer needs only the first error.
  if (is_error && (machine->report->error_count == MAX_FINDINGS || machine->options.observer))
    machine->stopped = machine->yielding = true;
}

void report_and_continue(Machine *machine, Origin origin, Origin other, Outcome outcome,
                         const char *rule, const char *format, ...) {
  if (report_is_repeated(machine, rule, origin, other))
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *description = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (!rule)
    note_reported(machine, nullptr, origin, other);
  report_continuing(machine, origin, other,
                    finding_create_at(machine, origin, other, outcome, rule, description));
}

void report_warning(const Actor *actor, const char *rule, const char *format, ...) {
  if (report_is_repeated(actor->machine, rule, actor->origin, (Origin){}))
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *description = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  Finding *finding =
      finding_create_at(actor->machine, actor->origin, (Origin){}, OUTCOME_PASS, rule, description);
  finding->severity = SEVERITY_WARNING;
  report_continuing(actor->machine, actor->origin, (Origin){}, finding);
}

Finding *report_at(Machine *machine, Origin origin, Outcome outcome, const char *rule,
                   const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Finding *finding = report_and_stop(machine, origin, outcome, rule, format, arguments);
  va_end(arguments);
  return finding;
}

Finding *report_undefined(const Actor *actor, const char *rule, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Finding *finding =
      report_and_stop(actor->machine, actor->origin, OUTCOME_UNDEFINED, rule, format, arguments);
  va_end(arguments);
  return finding;
}

Finding *report_unmodelled(const Actor *actor, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  Finding *finding = report_and_stop(actor->machine, actor->origin, OUTCOME_UNMODELLED, nullptr,
                                     format, arguments);
  va_end(arguments);
  return finding;
}

void report_failure(const Lanes *lanes, const char *cuda_error, const char *description) {
  Machine *machine = lanes->warp->machine;
  if (machine->probing || machine->stopped) {
    machine->stopped = true;
    return;
  }
  machine->has_trapped = true;
  if (machine->report->outcome == OUTCOME_PASS)
    insert_final_finding(machine, lanes_get_first_thread(lanes).actor.origin, OUTCOME_FAILURE,
                         cuda_error, description);
  warp_stop_lanes(lanes->warp, lanes->mask, LANES_TRAPPED);
}
