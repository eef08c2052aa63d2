#include "run/launch/launch.h"

#include "base/error.h"
#include "base/files.h"
#include "base/layout.h"
#include "gpu/health.h"
#include "gpu/worker.h"
#include "launch/reports.h"
#include "record/baseline.h"
#include "record/launch_report.h"
#include "record/redaction.h"
#include "record/sarif.h"
#include "run/errors.h"
#include "run/export/stage.h"
#include "run/launch/faulting.h"
#include "run/launch/litmus_outcomes.h"
#include "run/launch/model_progress.h"
#include "run/launch/reference.h"
#include "run/launch/register_counts.h"
#include "run/launch/scratch_copy.h"
#include "run/launch/symbols.h"

#include <stdio.h>
#include <unistd.h>

typedef struct {
  LaunchOptions *options;
  LaunchResult *result;
  Evidence evidence;
  GpuState gpu_state;
  bool gpu_unhealthy;
  bool has_device_buffers; // a GPU or the external back end has returned the plan's buffers
} Launch;

static bool mark_not_run(Launch *launch, const char *reason) {
  launch_result_set(launch->result, OUTCOME_NOT_RUN,
                    launch->options->file.ptx_too_new ? PTX_TOO_NEW_CAUSE : nullptr);
  launch->result->note = g_strdup(reason);
  launch->evidence = EVIDENCE_NONE;
  return true;
}

static bool run_on_gpu(Launch *launch, GError **error) {
  LaunchOptions *options = launch->options;
  const Configuration *configuration = options->file.configuration;
  const CompiledModule *module = options->file.module;
  g_autoptr(GError) mismatch = nullptr;
  if (!configuration_check_gpu_fits(configuration, &mismatch))
    return mark_not_run(launch, mismatch->message);
  g_autoptr(GBytes) image = configuration->build == BUILD_JIT
                                ? g_bytes_new_static(module->ptx, strlen(module->ptx))
                                : g_bytes_ref(module->cubin);
  bool bounded = reports_supported(image);
  if (expectation_update_unbounded(&options->expected, bounded) && !configuration->allow_hangs)
    return mark_not_run(launch,
                        "no bounded wait would end it; on a dedicated GPU, pass --allow-hangs");

  unsigned timeout_seconds =
      options->timeout_seconds ? options->timeout_seconds : DEFAULT_LAUNCH_TIMEOUT_SECONDS;
  const Buffer *mailbox = bounded ? reports_attach(options->plan, options->poll_limit) : nullptr;
  bool ran = configuration->gpu->in_worker
                 ? worker_execute(image, options->plan, timeout_seconds, launch->result,
                                  &launch->gpu_state, error)
                 : gpu_execute(configuration->gpu, g_bytes_get_data(image, nullptr), options->plan,
                               timeout_seconds, launch->result, &launch->gpu_state, error);
  options->file.ptx_too_new = ran && launch->result->outcome == OUTCOME_NOT_RUN;
  if (options->file.ptx_too_new)
    return mark_not_run(launch, PTX_TOO_NEW_NOTE);
  if (ran && launch->result->outcome != OUTCOME_REJECTED)
    launch->evidence = EVIDENCE_GPU;
  if (ran && mailbox)
    reports_collect(mailbox, launch->result);
  // In exclusive mode this process's dead context keeps any other out, so the runner checks later.
  if (launch->gpu_state == GPU_FAULTED && !configuration->gpu->exclusive) {
    g_autofree char *program = layout_program();
    launch->gpu_unhealthy = !gpu_check_health_in_subprocess(
        program, configuration->driver_directory, nullptr, ran ? error : nullptr);
  }
  return ran && !launch->gpu_unhealthy;
}

static bool run_on_external(Launch *launch, GError **error) {
  LaunchOptions *options = launch->options;
  const Configuration *configuration = options->file.configuration;
  const CompiledModule *module = options->file.module;
  g_autoptr(GBytes) image = *module->ptx ? g_bytes_new_static(module->ptx, strlen(module->ptx))
                                         : g_bytes_ref(module->cubin);
  bool bounded = reports_supported(image);
  if (expectation_update_unbounded(&options->expected, bounded) && !configuration->allow_hangs)
    return mark_not_run(launch, "no bounded wait would end it; pass --allow-hangs");
  const Buffer *mailbox = bounded ? reports_attach(options->plan, options->poll_limit) : nullptr;
  // A simulator may take any time, so only a launch that expects to hang has a default timeout.
  unsigned timeout_seconds = options->timeout_seconds || !options->expected.unbounded
                                 ? options->timeout_seconds
                                 : DEFAULT_LAUNCH_TIMEOUT_SECONDS;
  DescribedLaunch described = {configuration->target->name, module->ptx, options->plan,
                               &options->expected};
  if (!external_execute(&configuration->external, &described, module->cubin, timeout_seconds,
                        launch->result, error))
    return false;
  if (launch->result->outcome == OUTCOME_NOT_RUN || launch->result->outcome == OUTCOME_UNMODELLED) {
    g_autofree char *message = g_steal_pointer(&launch->result->note);
    return mark_not_run(launch, message ? message : "the external back end does not support it");
  }
  launch->evidence = EVIDENCE_EXTERNAL;
  if (mailbox)
    reports_collect(mailbox, launch->result);
  return true;
}

// Runs the launch on a GPU or on the external back end.
static bool run_on_device(Launch *launch, GError **error) {
  LaunchOptions *options = launch->options;
  const Configuration *configuration = options->file.configuration;
  g_autoptr(Reference) reference = nullptr;
  if (options->compares_with_model && options->expected.outcome == OUTCOME_PASS &&
      (!(reference =
             reference_compute(&options->file, options->plan, configuration->model, error)) ||
       !reference_check_usable(reference, error)))
    return false;
  g_auto(AllowedOutcomes) allowed = {};
  if (options->expected.outcome == OUTCOME_PASS)
    allowed = allowed_outcomes_compute(&options->file, options->plan);
  bool ran = configuration->gpu ? run_on_gpu(launch, error) : run_on_external(launch, error);
  launch->has_device_buffers = launch->evidence == EVIDENCE_GPU
                                   ? launch->gpu_state == GPU_IDLE
                                   : launch->result->outcome == OUTCOME_PASS;
  if (ran)
    allowed_outcomes_check(&allowed, launch->result);
  if (ran && reference)
    reference_compare(reference, options->plan, launch->result);
  return ran;
}

static bool run_on_model(Launch *launch, GError **error) {
  LaunchOptions *options = launch->options;
  const KernelFile *file = &options->file;
  if (!*file->module->ptx)
    return fail(error, "%s: the model runs PTX, so it needs a .cu or .ptx file", file->path);
  g_autoptr(GBytes) image = g_bytes_new_static(file->model_ptx, strlen(file->model_ptx));
  const Buffer *mailbox = reports_supported(image) ? reports_attach(options->plan, 0) : nullptr;
  ModelOptions model = file->configuration->model;
  model.replay = options->replay;
  model.policy.expected_rule = options->expected.cause;
  // That finding has the outcome of the error that it explains, so expecting an error names it.
  if (!options->expected.cause && options->expected.outcome != OUTCOME_PASS)
    model.policy.expected_rule = "elect.lowest-lane-leads";
  model.trace = options->trace ? stderr : nullptr;
  g_autofree char *name =
      g_strconcat(file->path, g_str_has_suffix(file->path, ".ptx") ? "" : ".ptx", nullptr);
  launch_plan_set_register_counts(options->plan, file);
  ModelProgressLine progress;
  model_progress_attach(&progress, &model);
  bool ran = model_run(name, file->model_ptx, g_bytes_get_size(image), options->plan,
                       &file->configuration->target->limits, &model, launch->result, error);
  model_progress_erase(&progress);
  if (!ran)
    return false;
  launch->evidence = EVIDENCE_MODEL;
  // Any other outcome is the model's account of why a check failed, which says more than the check.
  if (mailbox && launch->result->outcome == OUTCOME_FAILURE)
    reports_collect(mailbox, launch->result);
  return true;
}

static bool only_compile(Launch *launch) {
  // An expected rejection can be evaluated without a GPU.
  return launch->options->expected.outcome == OUTCOME_REJECTED ||
         mark_not_run(launch, COMPILE_ONLY_NOTE);
}

static bool buffers_are_results(const Launch *launch) {
  if (launch->evidence == EVIDENCE_MODEL)
    return launch->result->outcome == OUTCOME_PASS;
  return launch->has_device_buffers;
}

static bool run_on_backend(Launch *launch, GError **error) {
  const LaunchOptions *options = launch->options;
  const Configuration *configuration = options->file.configuration;
  Backend backend = configuration->backend;
  if (options->export_directory)
    return mark_not_run(launch, "it is only exported");
  if (configuration->skip_faulting && backend != BACKEND_COMPILE &&
      launch_may_fault(&options->expected, options->file.module->ptx, options->plan,
                       &configuration->target->limits))
    return mark_not_run(launch, "it may fault, and --skip-faulting was given");
  if (backend == BACKEND_MODEL)
    return run_on_model(launch, error);
  if (launch->options->replay || launch->options->trace)
    return fail(error, "--replay and --trace need --backend model");
  return backend == BACKEND_COMPILE ? only_compile(launch) : run_on_device(launch, error);
}

static bool save_buffers(const LaunchPlan *plan, GError **error) {
  for (unsigned i = 0; i < plan->buffers->len; i++) {
    const Buffer *buffer = plan->buffers->pdata[i];
    if (buffer->save_path && !write_file(buffer->save_path, buffer->bytes, buffer->size, error))
      return false;
  }
  return true;
}

static bool run_module(Launch *launch, GError **error) {
  KernelFile *file = &launch->options->file;
  launch->evidence = EVIDENCE_COMPILER;
  g_string_append(launch->result->messages, file->module->log);
  if (file->module->rejected) {
    launch_result_set(launch->result, OUTCOME_REJECTED, nullptr);
    return true;
  }
  bool ran =
      resolve_symbols(launch->options->plan, file->module, error) && run_on_backend(launch, error);
  // A device assertion prints __FILE__.
  file_view_restore_paths(file->module->view, launch->result->messages, false);
  return ran && (!buffers_are_results(launch) || save_buffers(launch->options->plan, error));
}

// Where the PTX ISA promises nothing, a GPU should still do what its architecture was seen to do.
static bool compare_with_baseline(const Launch *launch, LaunchReport *report, json_t *record,
                                  GError **error) {
  g_autoptr(json_t) behaviour = baseline_extract_behaviour(record);
  if (!behaviour)
    return true;
  const Configuration *configuration = launch->options->file.configuration;
  g_autofree char *path = configuration_baseline_path(configuration);
  g_autoptr(json_t) entries = baseline_read(path, error);
  g_autofree char *driver =
      json_array_size(entries) ? gpu_driver_version(configuration->gpu) : nullptr;
  const json_t *entry = baseline_find(entries, record, driver);
  if (!entry)
    return entries != nullptr;
  bool agrees = baseline_agrees(entry, behaviour), binds = json_object_get(entry, "observed");
  g_autofree char *stated = baseline_describe(entry);
  launch->result->note = g_strdup_printf("%s %s %s", agrees ? "as" : "but",
                                         binds ? "the baseline has" : "others report", stated);
  report->verdict = !binds ? report->verdict : agrees ? VERDICT_AS_EXPECTED : VERDICT_UNEXPECTED;
  report->has_baseline_verdict = binds;
  launch_report_record(report, record);
  json_object_set_new(record, "baseline", json_deep_copy(entry));
  return true;
}

static int evaluate_launch(const Launch *launch, json_t *record, GError **error) {
  const LaunchOptions *options = launch->options;
  g_autofree char *description = configuration_describe(options->file.configuration);
  LaunchReport report = {
      .result = launch->result,
      .expected = &options->expected,
      .evidence = launch->evidence,
      .verdict = evaluate_result(&options->expected, launch->result, launch->evidence),
      .backend_description = description,
      .plan =
          buffers_are_results(launch) && !options->omits_buffer_digest ? options->plan : nullptr,
      .suppressions = launch->evidence == EVIDENCE_MODEL
                          ? options->file.configuration->model.policy.suppressions
                          : nullptr,
  };
  launch_report_record(&report, record);
  if (!compare_with_baseline(launch, &report, record, error))
    return EXIT_UNJUDGED;
  launch_report_print(&report, record);
  return verdict_exit_status(report.verdict);
}

void launch_options_init(LaunchOptions *options) {
  *options = (LaunchOptions){.plan = launch_plan_new(), .poll_limit = DEFAULT_POLL_LIMIT};
  launch_plan_add_kernel(options->plan, nullptr)->block = (Dim3){0};
}

void launch_options_clear(LaunchOptions *options) {
  kernel_file_clear(&options->file);
  g_clear_pointer(&options->plan, launch_plan_free);
}

static bool check_outputs(const LaunchOptions *options, GError **error) {
  g_autoptr(OutputGuard) guard = kernel_file_make_guard(&options->file);
  for (unsigned i = 0; i < options->plan->buffers->len; i++) {
    const Buffer *buffer = options->plan->buffers->pdata[i];
    if (!output_guard_check_buffer(guard, buffer->save_path, buffer->size, error))
      return false;
  }
  return output_guard_check(guard, options->json_path, OUTPUT_LAUNCH_JSON, error) &&
         output_guard_check(guard, options->sarif_path, OUTPUT_SARIF, error);
}

static bool write_outputs(const LaunchOptions *options, json_t *record, int status,
                          GError **error) {
  g_autoptr(json_t) launches = json_pack("[O]", record);
  bool is_complete = status != EXIT_UNJUDGED && !json_has_text(record, "outcome", "rejected");
  return (!options->json_path || write_redacted_json(record, options->json_path, error)) &&
         (!options->sarif_path ||
          sarif_write(launches, GPUSEM_VERSION, is_complete, options->sarif_path, error));
}

static void suggest_check(const Source *source) {
  if (source && source->kind == SOURCE_CUDA &&
      g_regex_match_simple("^\\s*int\\s+main\\s*\\(", g_bytes_get_data(source->content, nullptr),
                           G_REGEX_MULTILINE | G_REGEX_RAW, 0))
    fputs("gpusem: note: the file has a host 'main', so run it with 'gpusem check'\n", stderr);
}

int launch_execute(LaunchOptions *options, json_t *record) {
  int64_t started = g_get_monotonic_time();
  g_autoptr(LaunchResult) result = launch_result_new();
  g_autoptr(GError) error = nullptr, writing = nullptr;
  Launch launch = {.options = options, .result = result};

  bool built = scratch_copy_create(record, &error) && kernel_file_build(&options->file, &error);
  bool may_write = check_outputs(options, built ? &error : nullptr);
  bool executed = built && may_write && inject_into_launch(options, record, &error) &&
                  (!options->export_directory || export_describe_launch(options, record, &error)) &&
                  run_module(&launch, &error);
  kernel_file_describe(&options->file, record);
  int status = executed ? evaluate_launch(&launch, record, &error) : EXIT_UNJUDGED;
  if (error)
    launch_record_error(record, error);
  if (status != EXIT_AS_EXPECTED)
    suggest_check(options->file.source);
  if (launch.gpu_state != GPU_IDLE) {
    bool checked = launch.gpu_state == GPU_FAULTED && !options->file.configuration->gpu->exclusive;
    json_object_set_new(record, "gpu_health",
                        json_string(launch.gpu_unhealthy ? "failed"
                                    : checked            ? "passed"
                                                         : "unchecked"));
  }
  json_object_set_new(record, "elapsed",
                      json_real((double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC));
  if (!launch_record_end(&options->file, record, &writing) ||
      (may_write && !write_outputs(options, record, status, &writing)))
    status = report_error(writing);
  if (launch.gpu_state == GPU_ABANDONED)
    _exit(status);
  return status;
}
