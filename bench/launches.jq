# The launches of a record that ran on its back end, each with the name of its test.
def launches($evidence):
  .tests[] | (.name | sub("^.* :: "; "")) as $test
  | .launches[]? | select(.evidence == $evidence) | . + {test: $test};

# These take a launch's command.
def option($name; $otherwise): [scan(" --\($name) (\\S+)")[0]][-1] // $otherwise;
def source: capture("<suite>/(?<path>\\S+)").path;
def defines: [scan(" -D ?(\\S+)")[0] | "-D" + gsub("'"; "")];

# Words for a shell that build the launch's kernel as gpusem does. A main() is still needed.
def nvcc($suite; $device):
  option("arch"; "") as $arch | ($arch | sub("sm"; "compute")) as $virtual
  | ["nvcc", "-w", "-std=c++17", if option("build"; "") == "debug" then "-G" else "-lineinfo" end,
     "-gencode=arch=\($virtual),code=\($arch)", (defines[] | gsub(","; "\\,")), "-I", $device,
     "-include", "cassert", "-include", "cstdio", "-include", "\($suite)/\(source)"]
  | @sh;
