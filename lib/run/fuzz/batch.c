#include "run/fuzz/batch.h"

#include "base/error.h"
#include "base/stop_signals.h"
#include "compile/binary_tools.h"
#include "gpu/worker.h"
#include "launch/reports.h"
#include "mutate/faults.h"
#include "run/fuzz/oracle.h"

#include <sys/time.h>

// With the sleep between polls, about 10 ms.
constexpr uint32_t POLL_LIMIT = 1 << 14;
constexpr double GPU_TIMEOUT_SECONDS = 10;
constexpr unsigned EXTERNAL_TIMEOUT_SECONDS = 600;
constexpr unsigned ASSEMBLER_SECONDS = 60;
constexpr unsigned MODEL_SECONDS = 60;
constexpr unsigned FAULTS_PER_PROGRAM = 4;

// A program as it was generated, or with a fault in it.
typedef struct {
  Sample *sample;
  const Fault *fault; // or nullptr
  char *module;
} Subject;

// Subjects that share a module.
typedef struct {
  Subject *subjects;
  unsigned count;
} Group;

typedef struct {
  const Campaign *campaign;
  const Contexts *contexts;
  const Batch *batch;
  size_t header_length; // of each module
  GError *error;
} Runner;

// What went wrong with a whole group.
typedef struct {
  char *cause, *detail;
  bool is_of_launch;
  bool is_unsupported; // by the external back end, which is no mismatch
} Failure;

static void failure_clear(Failure *failure) {
  g_free(failure->cause);
  g_free(failure->detail);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Failure, failure_clear)

// Tells the parent which program to blame if the model crashes, or if the timer ends this process.
// `sample` is nullptr once the model is done.
static void watch_model(const Batch *batch, const Sample *sample) {
  batch->state->model_position = sample ? (unsigned)(sample->index - batch->first_index) + 1 : 0;
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = sample ? MODEL_SECONDS : 0},
            nullptr);
}

static void set_fault_status(const Subject *subject, const char *status) {
  json_object_set_new(subject->sample->injections, subject->fault->id, json_string(status));
}

// The cause is the log's first error, without its location and its names.
static void set_assembler_failure(Failure *failure, const char *log) {
  g_autoptr(GRegex) pattern = g_regex_new("(?:(?:error|fatal) *:|ptxas (?=died|needs|ended)) *(.*)",
                                          G_REGEX_RAW, 0, nullptr);
  g_autoptr(GRegex) digits = g_regex_new("\\b[a-zA-Z_]*\\d\\w*\\b(?=')", G_REGEX_RAW, 0, nullptr);
  g_autoptr(GMatchInfo) match = nullptr;
  g_autofree char *message =
      g_regex_match(pattern, log, 0, &match) ? g_match_info_fetch(match, 1) : g_strdup("rejection");
  g_autofree char *general = g_regex_replace_literal(digits, message, -1, 0, "...", 0, nullptr);
  *failure =
      (Failure){.cause = g_strconcat("assembler: ", general, nullptr), .detail = g_strdup(log)};
}

static GBytes *concatenate_group(const Runner *runner, Group group) {
  GString *text = g_string_new(group.subjects[0].module);
  for (unsigned i = 1; i < group.count; i++)
    g_string_append(text, group.subjects[i].module + runner->header_length);
  return g_string_free_to_bytes(text);
}

// Returns the image to load: a cubin, or PTX for the driver.
static GBytes *assemble_group(Runner *runner, GBytes *ptx, const Variant *variant,
                              Failure *failure) {
  if (variant->build == BUILD_JIT)
    return g_bytes_ref(ptx);
  g_autoptr(GPtrArray) options = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(options,
                  g_strconcat("-arch=", runner->campaign->generator.target->name, nullptr));
  if (variant->build == BUILD_DEBUG)
    g_ptr_array_add(options, g_strdup("--device-debug"));
  g_autoptr(GError) error = nullptr;
  // The signal goes to the process group, so it ends ptxas, whose directory is then removed.
  stop_signals_defer();
  g_autoptr(CompiledModule) module =
      ptxas_assemble(variant->toolkit->ptxas, "program.ptx", g_bytes_get_data(ptx, nullptr),
                     options, &(ToolLimits){.cpu_seconds = ASSEMBLER_SECONDS}, &error);
  stop_signals_resume();
  if (module && !module->rejected)
    return g_bytes_ref(module->cubin);
  if (module)
    set_assembler_failure(failure, module->log);
  else if (error && error->code != ERROR_OF_MACHINE)
    set_assembler_failure(failure, error->message);
  else
    runner->error = g_steal_pointer(&error);
  return nullptr;
}

static void set_launch_failure(Failure *failure, const char *cause, const char *detail) {
  *failure = (Failure){.cause = g_strconcat("launch: ", cause, nullptr),
                       .detail = g_strdup(detail),
                       .is_of_launch = true};
}

// Both return whether `result` is set.
static bool execute_on_gpu(Runner *runner, Group group, const Variant *variant, GBytes *image,
                           LaunchPlan *plan, LaunchResult *result, Failure *failure) {
  GpuState state = GPU_IDLE;
  volatile unsigned *faulted_mask = &runner->batch->state->faulted_mask;
  unsigned earlier_mask = *faulted_mask, group_mask = 0;
  for (unsigned i = 0; i < group.count; i++)
    group_mask |= 1U << (group.subjects[i].sample->index - runner->batch->first_index);
  *faulted_mask |= group_mask;
  contexts_select(runner->contexts, variant->driver_index, runner->batch->first_index / BATCH_SIZE);
  bool has_result =
      worker_execute(image, plan, GPU_TIMEOUT_SECONDS, result, &state, &runner->error);
  if (state == GPU_IDLE)
    *faulted_mask = has_result ? earlier_mask & ~group_mask : earlier_mask;
  if (!has_result)
    return false;
  if (result->outcome == OUTCOME_NOT_RUN)
    set_error(&runner->error, "with %s, the driver is too old for the programs' PTX version",
              variant->options);
  else if (result->outcome == OUTCOME_REJECTED)
    set_assembler_failure(failure, result->messages->str);
  else if (result->outcome != OUTCOME_PASS)
    set_launch_failure(failure, result->cause ? result->cause : "hang", result->messages->str);
  return true;
}

static bool execute_on_external(Runner *runner, GBytes *ptx, GBytes *cubin, const LaunchPlan *plan,
                                LaunchResult *result, Failure *failure) {
  const Configuration *configuration = runner->campaign->configuration;
  DescribedLaunch launch = {configuration->target->name, g_bytes_get_data(ptx, nullptr), plan,
                            &(Expectation){}};
  g_autoptr(GError) error = nullptr;
  if (!external_execute(&configuration->external, &launch, cubin, EXTERNAL_TIMEOUT_SECONDS, result,
                        &error)) {
    if (error && error->code != ERROR_OF_MACHINE)
      set_launch_failure(failure, "the external back end failed", error->message);
    else
      runner->error = g_steal_pointer(&error);
    return false;
  }
  if (result->outcome != OUTCOME_PASS)
    set_launch_failure(failure, result->cause ? result->cause : outcome_name(result->outcome),
                       result->note ? result->note : result->messages->str);
  failure->is_unsupported =
      result->outcome == OUTCOME_NOT_RUN || result->outcome == OUTCOME_UNMODELLED;
  return true;
}

static void launch_group(Runner *runner, Group group, const Variant *variant, GBytes *ptx,
                         GBytes *image, Failure *failure) {
  g_autoptr(LaunchPlan) plan = launch_plan_new();
  for (unsigned i = 0; i < group.count; i++)
    program_add_launch(group.subjects[i].sample->program, runner->campaign->copy_count, plan);
  uint32_t poll_limit = runner->contexts ? POLL_LIMIT : DEFAULT_POLL_LIMIT;
  Binding limit = {"gpusem_poll_limit", scalar_argument(poll_limit, sizeof poll_limit), false};
  g_array_append_val(plan->bindings, limit);
  g_autoptr(LaunchResult) result = launch_result_new();
  if (!(runner->contexts ? execute_on_gpu(runner, group, variant, image, plan, result, failure)
                         : execute_on_external(runner, ptx, image, plan, result, failure)))
    return;
  for (unsigned i = 0; result->outcome == OUTCOME_PASS && i < group.count; i++) {
    const Subject *subject = &group.subjects[i];
    const Buffer *actual = plan->buffers->pdata[i];
    subject->sample->launch_count++;
    if (subject->fault)
      set_fault_status(subject,
                       sample_differs(subject->sample, actual) ? FAULT_DETECTED : FAULT_MISSED);
    else
      sample_compare(subject->sample, actual, "", variant->options);
  }
}

static void blame_subject(const Subject *subject, const Variant *variant, const Failure *failure) {
  if (subject->fault) {
    set_fault_status(subject, failure->is_of_launch ? FAULT_DETECTED : FAULT_REJECTED);
    // No rewrite that is launched should fault or hang.
    g_autofree char *cause = g_strconcat(failure->cause, " with ", subject->fault->id, nullptr);
    if (failure->is_of_launch)
      sample_add_mismatch(subject->sample, cause, false, variant->options, failure->detail);
    return;
  }
  if (failure->is_unsupported) {
    g_free(subject->sample->unsupported_reason);
    subject->sample->unsupported_reason = g_strdup(failure->detail);
    return;
  }
  subject->sample->differs = true;
  if (!failure->is_of_launch)
    subject->sample->rejecting_builds |= 1U << variant->build;
  subject->sample->launch_count += failure->is_of_launch;
  sample_add_mismatch(subject->sample, failure->cause, false, variant->options, failure->detail);
}

// Assembles the group once, and launches it under `driver_count` variants. Returns the one that
// failed, or nullptr.
static const Variant *try_group(Runner *runner, Group group, const Variant *variants,
                                unsigned driver_count, Failure *failure) {
  if (group.count == 0 || runner->error)
    return nullptr;
  g_autoptr(GBytes) ptx = concatenate_group(runner, group);
  g_autoptr(GBytes) image = assemble_group(runner, ptx, variants, failure);
  bool launches = image && (runner->contexts || campaign_is_external(runner->campaign));
  for (unsigned i = 0; launches && !runner->error && i < driver_count; i++) {
    launch_group(runner, group, &variants[i], ptx, image, failure);
    if (failure->cause)
      return &variants[i];
  }
  return failure->cause ? variants : nullptr;
}

// If the group fails as a whole, tries each subject alone. One whose launch fails is not
// launched again, so it leaves the group.
static void test_group(Runner *runner, Group *group, const Variant *variants,
                       unsigned driver_count) {
  g_auto(Failure) shared_failure = {};
  const Variant *failed = try_group(runner, *group, variants, driver_count, &shared_failure);
  if (!failed)
    return;
  unsigned remaining_count = (unsigned)(variants + driver_count - failed), kept_count = 0;
  bool has_culprit = false;
  for (unsigned i = 0; i < group->count; i++) {
    Subject subject = group->subjects[i];
    g_auto(Failure) failure = {};
    const Variant *culprit =
        try_group(runner, (Group){&subject, 1}, failed, remaining_count, &failure);
    if (culprit)
      blame_subject(&subject, culprit, &failure);
    has_culprit |= culprit != nullptr;
    if (!failure.is_of_launch)
      group->subjects[kept_count++] = subject;
  }
  group->count = kept_count;
  // A stopped run may not have tried the culprit. Only a GPU's fault is not tried again on --resume.
  bool is_final = !runner->error || (runner->contexts && shared_failure.is_of_launch);
  g_autofree char *cause = g_strconcat(shared_failure.cause, " in a batch", nullptr);
  for (unsigned i = 0;
       is_final && !has_culprit && !shared_failure.is_unsupported && i < group->count; i++)
    sample_add_mismatch(group->subjects[i].sample, cause, false, failed->options,
                        shared_failure.detail);
}

// Returns nullptr if the rewrite is to be launched, and else its final status.
static const char *evaluate_on_model(const Runner *runner, const Subject *subject) {
  const Campaign *campaign = runner->campaign;
  if (runner->contexts && oracle_excludes_launch(subject->sample, subject->fault, subject->module))
    return FAULT_UNSAFE;
  bool is_detected = oracle_detects_fault(campaign, subject->sample, subject->module);
  if (!runner->contexts)
    return is_detected ? FAULT_DETECTED : FAULT_MISSED;
  if (!is_detected)
    return FAULT_EQUIVALENT;
  return oracle_permits_launch(campaign, subject->sample, subject->fault, subject->module)
             ? nullptr
             : FAULT_UNSAFE;
}

// Evaluates the faults that apply to the sample, and appends to `subjects` those for the GPU.
static void rewrite_sample(const Runner *runner, Sample *sample, const GPtrArray *pending_faults,
                           GArray *subjects) {
  g_autoptr(PtxModule) parsed = ptx_parse("", sample->module, strlen(sample->module), nullptr);
  // The programs start at different faults, since each takes only a few.
  size_t start = (uint32_t)(sample->index * 0x9e3779b1) >> 8;
  watch_model(runner->batch, sample);
  for (unsigned i = 0, count = 0; i < pending_faults->len && count < FAULTS_PER_PROGRAM; i++) {
    const Fault *fault = pending_faults->pdata[(start + i) % pending_faults->len];
    Subject subject = {sample, fault, fault_rewrite_ptx(fault, parsed, sample->module)};
    if (!subject.module)
      continue;
    const char *status = evaluate_on_model(runner, &subject);
    count += !status || !runner->contexts;
    if (status) {
      set_fault_status(&subject, status);
      g_free(subject.module);
    } else {
      g_array_append_val(subjects, subject);
    }
  }
  watch_model(runner->batch, nullptr);
}

static void inject_faults(Runner *runner, Group clean, const GPtrArray *pending_faults) {
  // The rewrites of one program have one name, so each goes into another module.
  Subject rounds[FAULTS_PER_PROGRAM][BATCH_SIZE];
  unsigned counts[FAULTS_PER_PROGRAM] = {};
  g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
  for (unsigned i = 0; i < clean.count; i++) {
    g_autoptr(GArray) subjects = g_array_new(false, false, sizeof(Subject));
    if (!clean.subjects[i].sample->differs)
      rewrite_sample(runner, clean.subjects[i].sample, pending_faults, subjects);
    for (unsigned round = 0; round < subjects->len; round++) {
      rounds[round][counts[round]++] = g_array_index(subjects, Subject, round);
      g_ptr_array_add(modules, g_array_index(subjects, Subject, round).module);
    }
  }
  for (unsigned round = 0; round < FAULTS_PER_PROGRAM; round++)
    test_group(runner, &(Group){rounds[round], counts[round]},
               &g_array_index(runner->campaign->variants, Variant, 0), 1);
}

static bool has_faulted(const Batch *batch, uint64_t index) {
  return batch->state->faulted_mask >> (index - batch->first_index) & 1;
}

static bool has_new_mismatch(const Sample *sample) {
  for (size_t i = 0; i < json_array_size(sample->mismatches); i++)
    if (!json_is_true(json_object_get(json_array_get(sample->mismatches, i), "known")))
      return true;
  return false;
}

static json_t *describe_sample(const Runner *runner, const Sample *sample) {
  const Campaign *campaign = runner->campaign;
  bool has_mismatch = json_array_size(sample->mismatches) > 0;
  const char *reason = sample->unsupported_reason;
  g_autofree char *test =
      has_mismatch || campaign->options->keeps_all
          ? sample_format_test(sample, &campaign->generator, campaign->copy_count)
          : nullptr;
  bool is_pending =
      runner->error && !has_new_mismatch(sample) && !has_faulted(runner->batch, sample->index);
  return json_pack("{s:I, s:b, s:b, s:i, s:O, s:O, s:s*, s:o*}", "index", (json_int_t)sample->index,
                   "pending", is_pending, "evaluated", has_mismatch || (!runner->error && !reason),
                   "launches", sample->launch_count, "mismatches", sample->mismatches, "injections",
                   sample->injections, "test", test, "unsupported",
                   reason ? json_text(reason) : nullptr);
}

json_t *batch_run(const Campaign *campaign, const Contexts *contexts,
                  const GPtrArray *pending_faults, const Batch *batch) {
  Runner runner = {campaign, contexts, batch, 0, nullptr};
  g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)sample_free);
  Subject subjects[BATCH_SIZE];
  Group group = {subjects, 0};
  for (unsigned i = 0; i < batch->count; i++) {
    Sample *sample = sample_new(&campaign->generator, batch->first_index + i);
    g_ptr_array_add(samples, sample);
    runner.header_length = strlen(sample->module) - strlen(sample->program->text);
    watch_model(batch, sample);
    if (batch->crashed_mask >> i & 1)
      sample_add_mismatch(sample, "model: crash or hang", false, nullptr, "");
    else
      oracle_confirm_sample(campaign, sample);
    watch_model(batch, nullptr);
    if (sample->expected)
      subjects[group.count++] = (Subject){sample, nullptr, sample->module};
  }
  unsigned driver_count = campaign->driver_directories->len;
  for (unsigned i = 0; (contexts || !pending_faults) && i < campaign->variants->len;
       i += driver_count)
    test_group(&runner, &group, &g_array_index(campaign->variants, Variant, i), driver_count);
  if (pending_faults)
    inject_faults(&runner, group, pending_faults);

  json_t *programs = json_array();
  for (unsigned i = 0; i < samples->len; i++)
    json_array_append_new(programs, describe_sample(&runner, samples->pdata[i]));
  g_autoptr(GError) error = runner.error;
  return json_pack("{s:o, s:o*}", "programs", programs, "error",
                   error ? json_text(error->message) : nullptr);
}

json_t *batch_describe_lost(const Batch *batch) {
  json_t *programs = json_array();
  for (uint64_t index = batch->first_index; index < batch->first_index + batch->count; index++)
    json_array_append_new(programs, json_pack("{s:I, s:b}", "index", (json_int_t)index, "pending",
                                              !has_faulted(batch, index)));
  return json_pack("{s:o}", "programs", programs);
}
