#include "run/heading.h"

#include "base/terminal.h"
#include "record/baseline.h"

#include <stdio.h>

void print_heading(const RunOptions *options, const Environment *environment) {
  const Configuration *configuration = environment->configuration;
  g_autofree char *description = configuration_describe(configuration);
  g_autofree char *device =
      options->each_device ? g_strdup_printf("GPU %u, ", options->cell_device) : g_strdup("");
  terminal_print_line(stdout, "-- On %s%s, toolkit %s%s%s --", device, description,
                      environment->toolkit_version,
                      configuration->gpu ? ", driver " : "; no GPU is used",
                      configuration->gpu ? environment->driver_version : "");
  g_autofree char *baseline =
      configuration->gpu ? configuration_baseline_path(configuration) : nullptr;
  g_autoptr(json_t) entries = baseline ? baseline_read(baseline, nullptr) : nullptr;
  if (baseline && !baseline_has_observations(entries))
    printf(
        "-- There is no baseline for sm_%u, so what the PTX ISA leaves open is only recorded --\n",
        configuration->gpu->capability);
  const Selection *selection = &options->selection;
  if (selection->shards)
    printf("-- Shard %u of %u --\n", selection->shard, selection->shards);
}
