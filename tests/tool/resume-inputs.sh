# --resume runs a test again if a file that its launches read has changed, wherever that file is.
. "$(dirname "$0")/harness.bash"
export HOME=$work
write_lines suite/macro.cu "// RUN: echo macro >>$work/executions" \
  '// RUN: %launch %s -I %S/../first -I %S/../second' '#define HEADER <limit.def>' '#include HEADER' \
  'extern "C" __global__ void test(unsigned *out) { static_assert(LIMIT == 1); }'
write_lines kernel.ptx '.version 8.0' '.target sm_90a' '.address_size 64' \
  '.visible .entry test(.param .u64 data) { ret; }'
write_lines suite/load.test "RUN: echo load >>$work/executions" \
  'RUN: %launch %S/../kernel.ptx --arg buffer:4,load=%S/../data'
write_lines suite/generated.test "RUN: echo generated >>$work/executions" \
  'RUN: %compile %S/../kernel.ptx --emit ptx -o %t.ptx; %launch %t.ptx'
mkdir first
write_lines second/limit.def '#define LIMIT 1'
echo abc >data

# assert_resumed STATUS TESTS: the journal of a shard is kept, so each call resumes the last one.
assert_resumed() {
  : >executions
  assert_exit_status "$1" gpusem run suite -j1 --num-shards 1 --run-shard 1 -o shard.json --resume
  [ "$(xargs <executions)" = "$2" ] || fail_test "these ran: $(xargs <executions), expected: $2"
}
assert_resumed 0 "generated load macro"
assert_exit_status 1 grep -F "$HOME" shard.json shard.json.journal
touch second/limit.def data
assert_resumed 0 ""
echo xyz >data
assert_resumed 0 load
echo '// edited' >>kernel.ptx
assert_resumed 0 "generated load"
write_lines second/limit.def '#define LIMIT 2'
assert_resumed 1 macro
assert_resumed 1 ""
write_lines first/limit.def '#define LIMIT 1' # shadows the other
assert_resumed 0 macro

# So does a link that leads to another directory, and an edit of a launch's suppressions.
mv first first-1 && ln -s first-1 first
assert_resumed 0 macro
write_lines first-2/limit.def '#define LIMIT 2'
ln -sfn first-2 first
assert_resumed 1 macro
ln -sfn first-1 first
write_lines accepted.txt 'memory.data-race kernel.ptx'
write_lines suite/more.test "RUN: echo more >>$work/executions" \
  'RUN: %launch %S/../kernel.ptx --suppressions %S/../accepted.txt'
assert_resumed 0 more
: >accepted.txt
assert_resumed 0 more
echo 'RUN: %gpusem list %S' >>suite/more.test # logs no inputs
assert_resumed 0 more
assert_resumed 0 more
rm suite/more.test

# A failure in the journal does not keep an earlier test, whose input has changed, from running.
write_lines suite/z.test 'RUN: false'
limited=(gpusem run suite -j1 --max-failures 1 -o limited.json)
write_lines suite/zz.test 'RUN: true'
assert_exit_status 1 "${limited[@]}"
write_lines first/limit.def '#define LIMIT 3'
assert_exit_status 1 "${limited[@]}" --resume
assert_json limited.json '[.tests[].code] == ["PASS", "PASS", "FAIL", "FAIL", "SKIPPED"]'
