# Scores for an array of listings of `gpusem mutate`. $labels has lines of "KIND REGEX".
def count(condition): map(select(condition)) | length;
def percent($part; $whole): if $whole == 0 then "-" else "\($part * 1000 / $whole | floor / 10)%" end;
def counts(key): group_by(key)[] | "  \(length)\t\(.[0] | key)";

def score($name):
  count(.fate == "caught") as $caught | count(.fate == "harmless") as $harmless
  | count(.label // "" | startswith("harmless:")) as $read
  | [$name, length, $caught, $harmless, $read, length - $caught - $harmless - $read,
     percent($caught; length), percent($caught; length - $harmless),
     percent($caught; length - $harmless - $read)] | @tsv;

[$labels | split("\n")[] | capture("^(?<label>[a-z]+:[a-z-]+) +(?<pattern>.*)")] as $rules
| (map(.summary.launches) | add) as $launches
| (map(.summary.unexecuted_steps) | add) as $unexecuted
| [to_entries[] | .key as $listing | .value.launches[] | (.test | sub(".* :: "; "")) as $test
   | .mutants[] | . + {$listing, name: "\($test):\(.line) \(.instruction) \(.change) [\(.loses // "")]"}
   | .name as $name
   | if .fate == "survived"
     then .label = first(($rules[] | select(.pattern as $pattern | $name | test($pattern)).label), "unlabelled")
     else . end]
| "\($launches) launches; \($unexecuted) steps never ran",
  "\tmutants\tcaught\tby rule\tby reading\trest\traw\tadjusted\twith reading",
  (group_by(.listing)[] | score(["sm_90a", "sm_100a"][.[0].listing])),
  score("all"),
  (map(select(.kind != "mask")) | score("no masks")),
  (map(select(.name | test("^(memory|mmio)/") | not)) | score("no memory or mmio")),
  (group_by(.kind)[] | score(.[0].kind)),
  (group_by(.family)[] | score(.[0].family)),
  "Fates:", counts(.fate),
  "Caught as:", (map(select(.fate == "caught")) | counts(.outcome)),
  "Harmless by rule:", (map(select(.fate == "harmless")) | counts(.reason)),
  "Caught, though a rule called them harmless:", (map(select(.fate == "caught" and .reason)) | counts(.name)),
  "Survivors:", (map(select(.label)) | counts(.label)),
  "Unlabelled:", (map(select(.label == "unlabelled")) | counts(.name))
