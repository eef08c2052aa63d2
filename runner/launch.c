// gpusem launch: compile one file, run it on a back end, and evaluate the outcome.
#include "base/error.h"
#include "launch/arguments.h"
#include "parsers.h"
#include "record/launch_log.h"
#include "run/launch/defaults.h"
#include "run/rule_ids.h"

constexpr unsigned MAX_TIMEOUT_SECONDS = 24 * 60 * 60;

enum {
  KEY_KERNEL = 0x100,
  KEY_GRID,
  KEY_BLOCK,
  KEY_CLUSTER,
  KEY_SMEM,
  KEY_COOPERATIVE,
  KEY_ARGUMENT,
  KEY_THEN,
  KEY_DEPENDENT,
  KEY_CONCURRENT,
  KEY_CONSTANT,
  KEY_EXPECT,
  KEY_UNBOUNDED,
  KEY_COMPARE,
  KEY_EXPORT,
  KEY_EXPORT_SOURCE,
  KEY_JSON,
  KEY_SARIF,
  KEY_TIMEOUT,
  KEY_POLLS,
  KEY_REPLAY,
  KEY_TRACE,
};

static const struct argp_option plan_table[] = {
    {nullptr, 0, nullptr, 0, "The kernel:", 1},
    {"kernel", KEY_KERNEL, "NAME", 0,
     "Its name, mangled or not (default: test, or a .ptx file's only kernel)", 0},
    {"grid", KEY_GRID, "X[,Y[,Z]]", 0, "CTAs in the grid (default: one cluster)", 0},
    {"block", KEY_BLOCK, "X[,Y[,Z]]", 0, "Threads in a CTA (default: a .ptx file's .reqntid, or 1)",
     0},
    {"cluster", KEY_CLUSTER, "X[,Y[,Z]]", 0, "CTAs in a cluster", 0},
    {"smem", KEY_SMEM, "BYTES", 0, "Dynamic shared memory", 0},
    {"cooperative", KEY_COOPERATIVE, nullptr, 0, "A cooperative launch, which grid.sync() needs",
     0},
    {"arg", KEY_ARGUMENT, "ARG", 0,
     "The next argument: u32:7, f32:0.5, buffer:BYTES[,fill=iota][,name=N], @N, alias:N, "
     "tensormap:type=u32,dims=64x64,box=16x8, im2col:type=u32,dims=8x5x5x2,box=8x16, "
     "array:f32:1,2,3, "
     "struct:ARG;ARG;{ARG;ARG}, pointer:ARG, zero:BYTES or file:PATH (default: a zeroed 64 KiB "
     "buffer)",
     0},
    {"constant", KEY_CONSTANT, "NAME=ARG", 0,
     "The contents of a __constant__ or __device__ variable", 0},
    {"then", KEY_THEN, "NAME", 0,
     "Add a kernel with the same shape and arguments, which later options change", 0},
    {"dependent", KEY_DEPENDENT, "NAME", 0, "Like --then, as a programmatic dependent launch", 0},
    {"concurrent", KEY_CONCURRENT, "NAME", 0, "Like --then, on another stream and so with no order",
     0},
    {0},
};

static const struct argp_option evaluation_table[] = {
    {nullptr, 0, nullptr, 0, "Evaluating it:", 2},
    {"expect", KEY_EXPECT, "OUTCOME[:CAUSE]", 0,
     "pass (default), failure, deadlock, rejected, race or undefined; CAUSE is a CUDA error or a "
     "rule",
     0},
    {"unbounded", KEY_UNBOUNDED, nullptr, 0, "It may hang for good, so a GPU needs --allow-hangs",
     0},
    {"compare-with-model", KEY_COMPARE, nullptr, 0,
     "The model must pass it first, and the buffers and printed lines must equal the model's", 0},
    {"timeout", KEY_TIMEOUT, "SECONDS", 0, "Give up on the GPU after this long (default: 10)", 0},
    {"polls", KEY_POLLS, "N", 0, "Polls after which a bounded wait is a deadlock (default: 65536)",
     0},
    {"replay", KEY_REPLAY, "SCHEDULE", 0, "Model: run only the schedule that a finding named", 0},
    {"trace", KEY_TRACE, nullptr, 0, "Model: print each step of the reported schedule to stderr",
     0},
    {"export", KEY_EXPORT, "DIR", OPTION_HIDDEN, "Set by gpusem export", 0},
    {"export-source", KEY_EXPORT_SOURCE, nullptr, OPTION_HIDDEN, "Set by gpusem export", 0},
    {"json", KEY_JSON, "FILE", 0, "Write the result as JSON", 0},
    {"sarif", KEY_SARIF, "FILE", 0, "Write the findings as SARIF", 0},
    {0},
};

static KernelLaunch *current_kernel(const LaunchPlan *plan) {
  return plan->kernels->pdata[plan->kernels->len - 1];
}

// Gives a kernel that has no --arg those of the kernel before it, or the default buffer.
static void finish_kernel(LaunchPlan *plan) {
  KernelLaunch *kernel = current_kernel(plan);
  if (kernel->arguments->len > 0)
    return;
  kernel->arguments_implied = true;
  if (plan->kernels->len == 1) {
    Argument out = buffer_argument(launch_plan_add_buffer(plan, DEFAULT_BUFFER_BYTES));
    g_array_append_val(kernel->arguments, out);
  } else {
    const KernelLaunch *previous = plan->kernels->pdata[plan->kernels->len - 2];
    g_array_append_vals(kernel->arguments, previous->arguments->data, previous->arguments->len);
  }
}

static void finish_plan(LaunchOptions *options) {
  g_autoptr(GError) error = nullptr;
  if (!launch_defaults_load_capture(options->plan, &options->file, &error))
    exit(report_error(error));
  finish_kernel(options->plan);
  if (!launch_defaults_apply(options->plan, &options->file, &error))
    exit(report_error(error));
}

static void add_next_kernel(LaunchPlan *plan, const char *name, int key) {
  finish_kernel(plan);
  const KernelLaunch *previous = current_kernel(plan);
  KernelLaunch *next = launch_plan_add_kernel(plan, name);
  next->grid = previous->grid;
  next->block = previous->block;
  next->cluster = previous->cluster;
  next->dynamic_shared_bytes = previous->dynamic_shared_bytes;
  next->may_start_early = key == KEY_DEPENDENT;
  next->stream = previous->stream + (key == KEY_CONCURRENT);
}

static Argument parse_option_argument(const char *option, LaunchPlan *plan, const char *text) {
  g_autoptr(GError) error = nullptr;
  Argument argument;
  if (!parse_argument(plan, text, &argument, &error)) {
    g_prefix_error(&error, "%s: ", text);
    reject_option(option, error);
  }
  return argument;
}

static void add_argument(LaunchPlan *plan, const char *text) {
  Argument argument = parse_option_argument("--arg", plan, text);
  g_array_append_val(current_kernel(plan)->arguments, argument);
}

static void add_constant(LaunchPlan *plan, const char *text, struct argp_state *state) {
  g_autofree char *name = g_strndup(text, strcspn(text, "="));
  const char *value = text + strlen(name);
  if (!*value || !*g_strstrip(name))
    reject_usage(state, "--constant needs NAME=ARG, such as scale=f32:0.5, not '%s'", text);
  Binding binding = {g_intern_string(name), parse_option_argument("--constant", plan, value + 1),
                     true};
  g_array_append_val(plan->bindings, binding);
}

static void set_shape(const char *option, const char *text, Dim3 *shape) {
  g_autoptr(GError) error = nullptr;
  if (!parse_dim3(text, shape, &error))
    reject_option(option, error);
}

// A GPU only observes a race or undefined behaviour, so a mistyped rule would go unnoticed there.
static bool check_cause(const Expectation *expected, GError **error) {
  if (!expected->cause)
    return true;
  if (expected->outcome == OUTCOME_FAILURE)
    return g_str_has_prefix(expected->cause, "CUDA_ERROR_") ||
           fail(error, "'%s' is not the name of a CUDA error", expected->cause);
  return check_violation_rule(expected->cause, error);
}

static error_t parse_plan_option(int key, char *value, struct argp_state *state) {
  LaunchOptions *options = state->input;
  KernelLaunch *kernel = current_kernel(options->plan);
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = &options->file;
    return 0;
  case ARGP_KEY_SUCCESS:
    finish_plan(options);
    return 0;
  case KEY_KERNEL:
    g_free(kernel->name);
    kernel->name = g_strdup(value);
    break;
  case KEY_GRID:
    set_shape("--grid", value, &kernel->grid);
    break;
  case KEY_BLOCK:
    set_shape("--block", value, &kernel->block);
    break;
  case KEY_CLUSTER:
    set_shape("--cluster", value, &kernel->cluster);
    break;
  case KEY_SMEM:
    kernel->dynamic_shared_bytes = (uint32_t)parse_option_number("--smem", value, 0, INT32_MAX);
    break;
  case KEY_COOPERATIVE:
    kernel->cooperative = true;
    break;
  case KEY_ARGUMENT:
    add_argument(options->plan, value);
    break;
  case KEY_THEN:
  case KEY_DEPENDENT:
  case KEY_CONCURRENT:
    add_next_kernel(options->plan, value, key);
    break;
  case KEY_CONSTANT:
    add_constant(options->plan, value, state);
    break;
  default:
    return ARGP_ERR_UNKNOWN;
  }
  options->plan_given = true;
  return 0;
}

static const struct argp_child plan_children[] = {{&kernel_file_parser, 0, "Building it:", 3}, {0}};
const struct argp launch_plan_parser = {
    .options = plan_table, .parser = parse_plan_option, .children = plan_children};

static error_t parse_evaluation_option(int key, char *value, struct argp_state *state) {
  LaunchOptions *options = state->input;
  g_autoptr(GError) error = nullptr;
  switch (key) {
  case ARGP_KEY_INIT:
    state->child_inputs[0] = options;
    break;
  case KEY_EXPECT:
    if (!parse_expectation(value, &options->expected, &error) ||
        !check_cause(&options->expected, &error))
      reject_option("--expect", error);
    break;
  case KEY_UNBOUNDED:
    options->expected.unbounded = true;
    break;
  case KEY_COMPARE:
    options->compares_with_model = true;
    break;
  case KEY_TIMEOUT:
    options->timeout_seconds =
        (unsigned)parse_option_number("--timeout", value, 1, MAX_TIMEOUT_SECONDS);
    break;
  case KEY_POLLS:
    options->poll_limit = (uint32_t)parse_option_number("--polls", value, 1, UINT32_MAX);
    break;
  case KEY_REPLAY:
    options->replay = value;
    break;
  case KEY_TRACE:
    options->trace = true;
    break;
  case KEY_EXPORT:
    options->export_directory = value;
    break;
  case KEY_EXPORT_SOURCE:
    options->exports_source = true;
    break;
  case KEY_JSON:
    options->json_path = value;
    break;
  case KEY_SARIF:
    options->sarif_path = value;
    break;
  default:
    return ARGP_ERR_UNKNOWN;
  }
  return 0;
}

static const struct argp_child launch_children[] = {{.argp = &launch_plan_parser}, {0}};
const struct argp launch_parser = {
    .options = evaluation_table,
    .parser = parse_evaluation_option,
    .doc = "Compile and run one .cu, .ptx or .cubin file, and evaluate its outcome.",
    .children = launch_children};

void launch_options_parse(LaunchOptions *options, int argc, char **argv) {
  launch_options_init(options);
  argp_parse(&launch_parser, argc, argv, ARGP_IN_ORDER, nullptr, options);
}

int command_launch(int argc, char **argv) {
  g_autoptr(json_t) record = launch_record_begin(argv);
  g_auto(LaunchOptions) options;
  launch_options_parse(&options, argc, argv);
  options.omits_buffer_digest = !options.json_path && !g_getenv(LAUNCH_LOG_VARIABLE);
  return launch_execute(&options, record);
}
