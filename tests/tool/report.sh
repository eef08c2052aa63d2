# The HTML page, in a browser: it gives the answer, its filters work, and records' text stays text.
. "$(dirname "$0")/harness.bash"
. "$here/planted.bash"

assert_rejected "name one or more records, and the page with -o" gpusem report old.json
assert_rejected "old.json" gpusem report old.json -o ./old.json
assert_rejected "nowhere is not a directory" gpusem report old.json -o page.html --code nowhere
head -c 900 old.json >new.json
assert_rejected "the file is truncated" gpusem report old.json new.json -o page.html
[ ! -e page.html ] || fail_test "a page was written from a bad record"

# A page has the text of shipped tests, and that of others only on request.
shipped=$(cd "$here/../conformance" && find warp -name '*.cu' | sort | sed -n 1p)
export shipped shipped_text=$(cat "$here/../conformance/$shipped")$'\n'
plant 'test("plain"; .source += "secret-source" | .summary = "secret-summary" | .code = "FAIL" | .output = "secret-log" |
    .reason = "plain.cu:3: failed: echo secret-command") |
  launch("plain"; .messages = "k.cu(1): warning: unused\n  int secret-excerpt;\n") |
  .tests += [.tests[2] | .name = "conformance :: \(env.shipped)" | .source = env.shipped_text]'
assert_exit_status 0 gpusem report old.json new.json -o page.html
assert_exit_status 0 cat page.html
assert_output_contains "k.cu(1): warning: unused" '#include \"gpusem.cuh\"'
assert_output_lacks secret- "the text of"
assert_exit_status 0 gpusem report old.json new.json -o page.html --include-source
assert_exit_status 0 cat page.html
assert_output_contains secret-{source,summary,log,excerpt,command}
plant '.tests[0] += {name: "conformance :: \(env.shipped)", source: "secret-edit"}'
assert_exit_status 0 gpusem report new.json -o page.html
assert_exit_status 1 grep secret-edit page.html
assert_rejected "new.json" gpusem report -o new.json old.json

browser=$("$here/../../scripts/locate.sh" browser)
[ -n "$browser" ] || { echo "skipped: there is no Chromium or Google Chrome" && exit 77; }
cp "$here/reader.html" .

# read_page STEP=VALUE...: keeps what a reader of page.html sees, for the assertions on the output.
read_page() {
  local steps
  steps=$(jq -rn '$ARGS.positional | map(sub("=(?<value>.*)"; "=\(.value | @uri)")) | join("&")' --args "$@")
  HOME=$work "$browser" --headless --no-sandbox --disable-gpu --allow-file-access-from-files \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
    --user-data-dir="$work/profile" --virtual-time-budget=10000 \
    --dump-dom "file://$work/reader.html?$steps" >dom.html 2>browser.log
  assert_exit_status 0 xmllint --html --xpath 'string(//pre)' dom.html
  assert_output_contains "every step was taken"
  assert_output_lacks "script error"
}

plant 'on_model | launch("racy"; .outcome = "race" | .findings = [{file: "racy.cu", line: 2, message: "two stores"}])'
mv new.json model.json
plant 'fails("plain") | recompile("plain") | passes("broken") | launch("racy"; .outcome = "failure") |
  launch("prints"; .output += env.hostile) |
  .tests += [.tests[0] | .name = "s :: \(env.hostile)/k.cu" | .summary = env.hostile | .source = env.hostile]'
assert_exit_status 0 gpusem report old.json new.json model.json -o page.html --include-source
read_page see='h1, #reasons, .card, aside' see='#features tr' see='#count' click='.card a.kind-regression' see='#list'
assert_output_contains "Not safe to roll out: 2 tests start to fail, and 1 test gives another result." \
  "New failures (2): a launch ends in deadlock a/plain.cu" "580.1 → 595.2" "1 regression 1 fix 1 changed output 1 added 1 with nondeterministic output" \
  "CPU model is shown but not compared" "a 2/3 1/3 1 regression NOT_RUN" "4 of 9 tests" \
  "a/plain.cu About a/plain. PASS FAIL regression NOT_RUN PASS on the model" \
  "driving its magnitude above 2^20-1" "outcome pass → deadlock" "a cubin was not in the cache" \
  "// the text of a/plain"
assert_output_lacks "a/broken.cu About"
read_page click='#count a' search=racy see='.launches' see='.marked' search=prints see='.body' count='.histogram .bar' \
  search=bold see='#list' count='img, main script, a[href=b]'
assert_output_contains "pass only observed failure only observed race on the model; NOT_RUN on hardware racy.cu:2: two stores" \
  "int second_line;" "x, y = 01 7" "3 of .histogram .bar" "0 of img" \
  '+ `` **bold** </script><img src=x onerror="document.title=7"><!--<script> [a](b) @DATA@ @SCRIPT@'

# GPUs are told apart, and the outlier leads.
for index in 0 1 2; do
  plant ".environment.gpu.index = $index | if $index == 1 then fails(\"plain\") else . end"
  mv new.json gpu$index.json
done
assert_exit_status 0 gpusem report gpu?.json -o page.html
read_page see=h1 see='#features tr:first-child'
assert_output_contains "the outlier is GPU 1." "Feature GPU 0 reference GPU 1 GPU 2"

# A failure on both sides is never green, unless nothing fails.
plant 'fails("plain")' && mv new.json failing.json
plant 'del(.tests[1])' && mv new.json clean.json
for case in failing:0 old:0 clean:2; do
  assert_exit_status 0 gpusem report "${case%:*}.json" "${case%:*}.json" -o page.html
  read_page count='h1.good, .card.good' see=h1
  assert_output_contains "${case#*:} of h1.good"
done
write_lines known.txt 'a/plain.cu # bug 7' 'gone.cu # old'
assert_exit_status 0 gpusem report failing.json -o page.html --known-failures known.txt
read_page see=header search=plain see='#list'
assert_output_contains "2 known failures remain" "known.txt:2: gone.cu" "Why FAIL"
write_lines known.txt "a/plain.cu # see $work/private/bug-7.txt"
HOME=$work/private assert_exit_status 0 gpusem report failing.json -o page.html --known-failures known.txt
assert_exit_status 0 grep -oF "see ~/bug-7.txt" page.html
assert_exit_status 1 grep -F "$work/private" page.html

# Many records are a history by date, and nothing is wider than a phone.
for day in 1 2 3 4; do
  plant ".environment += {date: \"2027-01-0$day\", driver: {version: \"595.$day\", kernel_version: \"580.1\"}} |
    if $day == 3 then fails(\"plain\") else . end"
  mv new.json day$day.json
done
assert_exit_status 0 gpusem report day{1,4,3,2}.json -o page.html
read_page width=360 see='#notes' see='#steps .sentence' see='#flips p' click=.test overflow='html, .panel:has(.list), .panel:has(.steps)'
assert_output_contains "Only the user-mode driver differs." "P P F P a/plain.cu" "0 overflow" \
  "remains. | Since 2: Not safe to roll out: 1 test starts to fail. | Since 3: Nothing blocks the rollout: 1 test is fixed"

# A launch has one row, whether the run or the test chooses its build.
plant '.tests = [.tests[0] | .launches = [.launches[0] | .build = "release"]]' && mv new.json release.json
plant '.environment.build = "jit" | .tests[0].launches[0].id += " --build release"' release.json
assert_exit_status 0 gpusem report release.json new.json release.json -o page.html
read_page count=tr.launch see=.launches
assert_output_contains "1 of tr.launch"
assert_output_lacks "no such launch"

# Rows come a page at a time.
plant '.tests = [range(250) as $i | .tests[0] | .name += "\($i)"]'
assert_exit_status 0 gpusem report new.json -o page.html
read_page see=h1 count=.test click='#more' count=.test count=.body click=.test count=.test+.opened
assert_output_contains "250 tests passed on a GPU" "100 of .test" "200 of .test" "0 of .body" "1 of .test+.opened"

# Real records, whose cubins are in a cache that has moved.
write_kernel suite/k.cu 'out[threadIdx.x] ^= VALUE;'
echo '// RUN: %launch %s' >>suite/k.cu
for value in 0x1234 0x5678; do
  sed -i -E "s/VALUE|0x1234/$value/" suite/k.cu
  assert_exit_status 0 gpusem run suite -o $value.json
done
mv cache elsewhere
assert_exit_status 0 gpusem report 0x1234.json 0x5678.json -o page.html --code elsewhere --include-source
read_page see='#reference' click='.change summary' see='.diff .removed' see='.diff .added' count=.source count=.tag.passed
assert_output_contains "0 of 1 test ran on a GPU; 1 NOT_RUN on hardware" "2 of .source" "0 of .tag.passed"
grep -qE '^- .*LOP.*0x1234' output && grep -qE '^\+ .*LOP.*0x5678' output || fail_test "no SASS difference"
[ "$(find cache -type f -exec grep -l LOP {} + | wc -l)" = 2 ] || fail_test "the SASS was not cached"
assert_exit_status 0 gpusem report 0x1234.json 0x5678.json -o again.html --code elsewhere --include-source
assert_exit_status 0 cmp page.html again.html
assert_exit_status 0 gpusem report 0x1234.json 0x5678.json -o page.html --code elsewhere --sass 0
grep -qF "the limit of 'gpusem report --sass N' was reached" page.html || fail_test "the limit is not named"
