# A background command that fails, fails its test.
. "$(dirname "$0")/harness.bash"

assert_test_code() {
  local code=$1
  shift
  write_lines suite/t.test "${@/#/RUN: }" 'CHECK: expected'
  gpusem run suite -o record.json >log 2>&1 || true
  assert_json record.json ".tests[0].code == \"$code\""
}
passes='echo expected | FileCheck %s' fails='echo other | FileCheck %s'

assert_test_code PASS "$passes & $passes & wait"
assert_test_code FAIL "$fails & $passes & wait"
assert_test_code FAIL "$fails &" "$passes" "sleep 0.2" "wait"
assert_test_code FAIL "$fails & first=\$!; $passes & wait \$first \$!"
assert_test_code FAIL "for word in other expected; do echo \$word | FileCheck %s & done; wait"
assert_test_code FAIL "($fails) & { $passes; } & sleep 0.2; wait"
assert_test_code FAIL "($fails & $passes & wait)"
assert_test_code PASS "$passes & ($passes & wait) && wait"

# The test has already dealt with these statuses.
assert_test_code PASS "$fails & ! wait \$!" "$passes & wait"
assert_test_code PASS "$fails & ! wait -n" "$passes & wait"
assert_test_code PASS "$fails & wait || true" "$passes & wait"
assert_test_code PASS "sleep 600 & server=\$!" "$passes" "kill -KILL \$server; wait"

# The shell's other state is as in plain bash.
assert_test_code PASS "set -u; $passes & wait" 'false | true; test "$? ${PIPESTATUS[*]}" = "1 1 0"'
assert_test_code PASS "$passes & wait" 'a=x; test "a & b" = a\ \&\ b -a $((3 & 6)) = 2 -a ${a/x/&} != y 2>&1'
assert_test_code PASS "$passes" '(exit 3) & wait $!; test $? = 3'
