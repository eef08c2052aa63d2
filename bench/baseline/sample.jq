# From a hardware record, every $every-th test that host.cu can stand in for: it passed, and all its
# launches ran on the GPU with the default argument and without a fault.
include "launches";

def is_plain:
  .evidence == "gpu" and .build == "release" and (has("gpu_health") | not)
  and (.file | endswith(".cu"))
  and (.command | test(" --(arg|kernel|then|dependent|polls) ") | not);

def run_lines($program):
  .expected as $expected | .command
  | ([option("grid"; option("cluster"; "1")), option("block"; "1"), option("cluster"; "0"),
      option("smem"; "0")] | "\($program) \(@sh)") as $run
  | "RUN: %if build %{ \(nvcc($suite; $device)) \($host | @sh) -o \($program) %}",
    "RUN: " + if $expected | test("^(failure|deadlock)") then "not \($run)"
              elif $expected | test("^(race|undefined)") then "\($run) || true"
              else $run end;

[.tests[] | select(.code == "PASS" and (.launches | length > 0 and all(is_plain))
                   and (.source | contains("__cluster_dims__") | not))]
| to_entries[] | select(.key % $every == 0) | .value
| {test: "\($suite)/\(.name | sub("^.* :: "; ""))", launches: (.launches | length),
   baseline: [.launches | to_entries[] | "%t.\(.key)" as $program | .value | run_lines($program)]}
