# `diff` as the gate of a rollout: its verdict, --fail-on and --known-failures.
. "$(dirname "$0")/harness.bash"
. "$here/planted.bash"

# assert_gate STATUS EDIT SENTENCE [OPTION...]: the exit status under --fail-on regression.
assert_gate() {
  plant "$2"
  assert_exit_status "$1" gpusem diff old.json new.json --fail-on regression "${@:4}"
  [ "$(head -n 1 output)" = "$3" ] || fail_test "the first line is not: $3"
}

assert_gate 0 . "No result changes, but 1 known failure remains."
assert_gate 0 'recompile("plain")' "Only the code changes, but 1 known failure remains."
assert_gate 0 'passes("broken")' "Nothing blocks the rollout: 1 test is fixed."
assert_gate 1 'fails("plain")' "Not safe to roll out: 1 test starts to fail."
assert_gate 1 'launch("plain"; .sha256.buffers = "other")' "Not safe to roll out: 1 test gives another result."
assert_gate 1 'del(.tests[0])' "Not shown to be safe: 1 test no longer runs in full."
assert_rejected "unknown condition 'never'" gpusem diff old.json new.json --fail-on never

# Tests with one cause are one group, and a silent wrong result leads whatever the order of names.
plant 'fails("plain") | fails("prints") | test("rejected"; .code = "FAIL" | .launches[0] +=
  {expected: "pass", outcome: "failure", verdict: "unexpected", evidence: "gpu"})'
assert_exit_status 1 gpusem diff old.json new.json --format json
cp output diff.json
assert_json diff.json '.verdict.status == "unsafe" and .blocks and
  [.comparisons[0].groups[] | [.consequence, .cause, (.tests | length)]] ==
  [["wrong-result", "a check fails", 1], ["new-failure", "a launch ends in deadlock", 2]]'

# A failure on both sides is no difference, and no clean verdict either.
plant 'fails("plain")' && mv new.json failing.json
assert_exit_status 0 gpusem diff failing.json failing.json
assert_output_contains "No test starts to fail, but 1 test fails in both records." \
  "No difference, but 1 test fails in both records." "Failing in both records (1)"
plant 'del(.tests[1])' && mv new.json clean.json
assert_exit_status 0 gpusem diff clean.json clean.json
assert_output_contains "Nothing changes."

plant '.tests[0] += {code: "SKIPPED", launches: []}' clean.json
assert_exit_status 0 gpusem diff new.json new.json
assert_output_contains "Not shown to be safe: 1 test was skipped."

# The worst record gives the verdict.
assert_exit_status 1 gpusem diff old.json clean.json failing.json old.json
[ "$(head -n 2 output | tr -d '\n')" = "Not safe to roll out: 1 test starts to fail.  The worst of 3 comparisons: failing.json" ] ||
  fail_test "the worst comparison does not lead"

plant '.tests[].name += "x"'
assert_exit_status 1 gpusem diff old.json new.json --fail-on regression
plant '.tests = []' && mv new.json empty.json
assert_rejected "no test ran in both" gpusem diff empty.json old.json --fail-on regression

printf '\xef\xbb\xbf# Ours.\r\n\r\na/plain.cu if driver-595 && sm_90+ && build-release # bug 7\r\ngone.cu # old\r\n' >known.txt
assert_gate 0 'fails("plain")' "Nothing blocks the rollout: 1 new failure is accepted, and 1 known failure remains." \
  --known-failures known.txt
assert_output_contains "Accepted as known failures (1): bug 7" "match no failure (1)" "known.txt:4: gone.cu"
assert_exit_status 0 gpusem diff old.json new.json --known-failures known.txt
# An entry accepts nothing under another driver, no error of the machine, and nothing but a failure.
for edit in 'fails("plain") | .environment.driver.version = "600.1"' \
  'fails("plain") | launch("plain"; .at_fault = "machine")' 'launch("plain"; .sha256.buffers = "other")' 'del(.tests[0])'; do
  plant "$edit"
  assert_exit_status 1 gpusem diff old.json new.json --known-failures known.txt --fail-on regression
  assert_output_contains "known.txt:3: a/plain.cu"
done
write_lines known.txt 'a/plain.cu if drivr-595 # bug 7'
assert_rejected "known.txt:1: unknown feature 'drivr-595'" gpusem diff old.json new.json --known-failures known.txt

# Another libcuda on one kernel module is said to be that.
plant '.environment.driver.kernel_version = "580.1"' && mv new.json first.json
plant '.environment.driver += {version: "600.1", kernel_version: "580.1"}'
assert_exit_status 0 gpusem diff first.json new.json
assert_output_contains "Only the user-mode driver differs."
plant '.environment.driver += {version: "600.1", kernel_version: "600.1"}'
assert_exit_status 0 gpusem diff first.json new.json
assert_output_lacks user-mode

# Code is not compared across a change of the digests' meaning, nor between two assemblers.
plant 'recompile("plain") | .tests[].launches[].digest_version = 2'
assert_exit_status 0 gpusem diff old.json new.json
assert_output_contains "The digests of code changed their meaning" "Byte-identical cubins: 0 of 0"
plant 'recompile("plain") | .environment.build = "jit" | launch("rejected"; .messages = "error: from the driver")'
assert_exit_status 0 gpusem diff old.json new.json
assert_output_contains "The driver assembled one record's code"
mv new.json jit.json
plant 'recompile("prints")' jit.json
assert_exit_status 1 gpusem diff jit.json new.json
assert_output_contains "1 test with changed code only."

# A launch is the same whether the run or the test chooses its build, and another in another build.
plant '.tests[].launches[].build = "release"' && mv new.json release.json
for option in "--build release" "--build=release"; do
  plant ".environment.build = \"jit\" | launch(\"broken\"; .id += \" $option\")" release.json
  assert_exit_status 0 gpusem diff release.json new.json
  assert_exit_status 0 gpusem diff new.json release.json
done
plant 'launch("plain"; .id += " --build release" | .sha256.buffers = "other")' release.json
assert_exit_status 1 gpusem diff release.json new.json
assert_output_contains "1 test gives another result"
plant 'launch("plain"; .id += " --build debug" | .build = "debug")' release.json
assert_exit_status 1 gpusem diff release.json new.json
assert_output_contains "no such launch"

# A launch that moves to the model is lost coverage and no fix, even beside one that stays on the GPU.
plant '.tests[].launches |= [(.[0] | .id = "control" | .outcome = "pass" | .verdict = "as-expected" | .findings = [])] + .'
mv new.json two-launches.json
for name in plain broken; do
  plant "test(\"$name\"; .code = \"PASS\" | .source_sha256 = \"edited\" |
    .launches[1] += {evidence: \"model\", outcome: \"pass\", verdict: \"as-expected\", findings: []})" two-launches.json
  assert_exit_status 1 gpusem diff two-launches.json new.json --fail-on regression
  assert_output_contains "1 test no longer runs in full" "a launch runs on another back end"
  assert_output_lacks "is fixed"
done
plant 'test("plain"; .launches[1] += {evidence: "model", output: "other"})' two-launches.json
assert_exit_status 0 gpusem diff new.json two-launches.json --fail-on regression
assert_output_contains "1 test is newly run"
