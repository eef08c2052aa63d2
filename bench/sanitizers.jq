# Chooses the launches for sanitizers.sh, judges what each tool said of them, and makes the table.
include "launches";

def tools: ["memcheck", "racecheck", "synccheck"];
def kinds: ["race", "undefined", "deadlock", "failure"];
def is_hidden: IN("race", "undefined");

# A litmus test has a smaller shape on the model, so launches are paired without their shapes.
def by_place($evidence):
  [launches($evidence) | .place = [.test, (.id | gsub(" --(grid|block) [^ ]+"; "")), .sha256.source]]
  | [group_by(.place)[] | to_entries[] | {key: (.value.place + [.key] | tojson), value}] | from_entries;

# The bugs that ran on the GPU and their twins, in the order in which a run that is cut needs them.
# The tools get the model's shape: they judge by order, and would not finish 1.5 million instances.
def subjects($gpu; $model):
  ($model | by_place("model")) as $modelled
  | [$gpu | by_place("gpu") | to_entries[] | $modelled[.key] as $other | .value
     | select($other and (.command + $other.command | test("--unbounded|--allow-hangs") | not))
     | {test, key: "\(.test | sub("[^/]*$"; ""))\(.id)", command: $other.command, source: .sha256.source,
        expected: (.expected | sub(":.*"; "")), gpu: .outcome, model: $other.outcome}
     | select((.expected | IN(kinds[])) or (.expected == "pass" and .gpu == "pass"))]
  | [group_by(.key)[] | to_entries[] | .value + {key: (.value.key + if .key > 0 then " #\(.key + 1)" else "" end)}]
  | [group_by(.test)[] | select(any(.expected != "pass")) | any(.expected | is_hidden) as $early
     | .[] | .order = [($early | not), .expected == "pass"]]
  | sort_by(.order);

# The first line of each of the tool's messages, without what varies.
def headlines:
  [.text | splits("\n") | capture("^=+ (?<line>[^ ].*)").line
   | select(test("^(COMPUTE-SANITIZER|[A-Z]+ SUMMARY|Target application returned|Program hit)") | not)
   | sub(" (at|in|by) .*"; "") | gsub("[0-9]+"; "N")] | unique;

# What the tool worked out itself, warnings included. A trap or a hardware exception it only passes on.
def is_own:
  test("Race reported|hazard detected|^(Potential i|I)nvalid |error detected|Deadlock detected|^Malloc/Free");

def is_trouble: test("Internal Sanitizer|Target application terminated|didn't terminate|overflow of tracked");

def verdict:
  if . == null then "not run"
  elif any(headlines[]; is_own) then "reported"
  elif .outcome == "timeout" or (.status | IN(124, 137)) then "out of time"
  elif .outcome | IN("failure", "deadlock") then "failed"
  elif .outcome != "pass" or any(headlines[]; is_trouble) or (.text | contains("SUMMARY") | not) then "broke"
  else "silent" end;

def judged($results):
  ($results | INDEX("\(.tool) \(.key)")) as $runs
  | map(. as $launch
    | .runs = ([tools[] | {key: ., value: (first($runs["\(.) \($launch.key)"]
                                               | select((.source // $launch.source) == $launch.source)) // null)}]
               | from_entries)
    | .said = (.runs | map_values(verdict))
    | .bare = (.gpu != "pass")
    | .reported = any(.said[]; . == "reported")
    | .others = (.bare or any(.said[]; IN("reported", "failed")))
    | .modelled = (.model | IN(kinds[])));

def count(condition): map(select(condition)) | length;
def cells: "| \(map(tostring) | join(" | ")) |";

def row($name; condition):
  [$name, (kinds[] as $kind | count(.expected == $kind and condition)),
   count(.expected != "pass" and condition), count(.expected == "pass" and condition)] | cells;

def heading($first): ([$first, (kinds[] | "`\(.)`"), "All bugs", "Twins"] | cells, (map("---") | cells));

def list($title; lines): "", "\($title):", ([lines | "- \(.)"] | if . == [] then "- none" else .[] end);

def account: "\(.key): \([.runs | to_entries[] | select(.value) | "\(.key) \(.value | verdict)\(
  .value | headlines | if . == [] then "" else " (\(join("; ")))" end)"] | join(", "))";

# The bugs whose every report comes from a tool that also reports all the twins in their file.
def indiscriminate:
  [group_by(.test)[] | map(select(.expected == "pass")) as $twins | select($twins != [])
   | .[] | select(.expected != "pass" and .reported)
   | select(all(.said | to_entries[] | select(.value == "reported").key;
                . as $tool | all($twins[]; .said[$tool] == "reported")))];

def goal:
  map(select(.expected | is_hidden)) as $hidden
  | ($hidden | count(.modelled)) as $model | ($hidden | count(.others)) as $others
  | count(.expected != "pass" and .others and (.modelled | not)) as $missed
  | "Of \($hidden | length) that expect race or undefined, the model finds \($model) and the others together \($others).",
    if any(.[].said[]; . == "not run") then "The goal is not judged: some runs are missing."
    elif $missed == 0 and $model >= 2 * $others then "The goal is met."
    else "The goal is NOT met." end;

def table($results):
  judged($results)
  | heading("Found by"),
    row("Launches"; true),
    row("Bare GPU"; .bare),
    (tools[] as $tool | row($tool; .said[$tool] == "reported")),
    row("Any of the three"; .reported),
    row("GPU and tools together"; .others),
    row("Model"; .modelled),
    "",
    heading("No report from"),
    (("failed", "out of time", "broke", "not run") as $verdict | tools[] as $tool
     | select(any(.said[$tool] == $verdict)) | row("\($tool): \($verdict)"; .said[$tool] == $verdict)),
    "",
    goal,
    "For \(indiscriminate | length) of the bugs that a tool reports, it reports all their twins too.",
    list("Found by another and not by the model";
         .[] | select(.expected != "pass" and .others and (.modelled | not)) | "\(account), GPU \(.gpu)"),
    list("Alarms on twins"; .[] | select(.expected == "pass" and (.others or .modelled)) | "\(account), model \(.model)"),
    list("Found only by failing under a tool";
         .[] | select(.expected != "pass" and .others and (.bare or .reported | not)) | account),
    list("Messages not counted as reports";
         [.[].runs[] | values | headlines[] | select(is_own | not)] | group_by(.)[] | "\(length) x \(.[0])");
