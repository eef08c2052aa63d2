# A new run loses neither an earlier record's results nor an earlier journal.
. "$(dirname "$0")/harness.bash"
write_lines suite/lit.cfg.py 'config.name = "suite"'
write_lines suite/1.test "RUN: echo >>$work/executions"
write_lines suite/2.test 'RUN: false'
write_lines suite/3.test 'RUN: true'
write_lines suite/4.test 'RUN: true'
run=(gpusem run -j1 -o record.json)

assert_exit_status 1 "${run[@]}" suite
assert_exit_status 1 "${run[@]}" suite
[ "$(echo record.json*)" = record.json ] || fail_test "the same run left $(echo record.json*)"
cp record.json complete.json
for part in "suite --filter 1" suite/3.test "suite --filter-failed" "suite --num-shards 2 --run-shard 1"; do
  assert_rejected "it holds a complete run of 4 tests" "${run[@]}" $part
done
assert_exit_status 0 cmp complete.json record.json

# A run that stops early writes its own record, and keeps the complete one.
assert_exit_status 1 "${run[@]}" suite --max-failures 1
assert_output_contains "has results that this partial run lacks, so it is kept as record.json.~1~"
assert_exit_status 0 cmp complete.json record.json.~1~
assert_json record.json '[.tests[].code] == ["PASS", "FAIL", "SKIPPED", "SKIPPED"]'

# Its journal outlives a start without --resume, and can still be resumed.
cp record.json.journal first.journal
assert_exit_status 1 "${run[@]}" suite
assert_output_contains "the journal of the earlier run is kept as record.json.journal.~1~"
assert_output_lacks "record.json.~2~"
assert_exit_status 0 cmp first.journal record.json.journal.~1~
mv record.json.journal.~1~ record.json.journal
: >executions
assert_exit_status 1 "${run[@]}" suite --resume
[ ! -s executions ] || fail_test "the first test ran again"

assert_exit_status 1 "${run[@]}" suite --build debug
assert_output_contains "is of another configuration, so it is kept as record.json.~2~"
assert_json record.json.~2~ '.environment.build == "release"'
rm suite/4.test
assert_exit_status 1 "${run[@]}" suite --build debug
assert_json record.json '.tests | length == 3'

# The same for a journal in the cache, and for those of a matrix.
assert_exit_status 1 gpusem run suite -j1 --max-failures 1
assert_exit_status 1 gpusem run suite -j1
assert_output_contains "the journal of the earlier run is kept as $GPUSEM_CACHE/journals/"
assert_exit_status 0 grep -q 2.test cache/journals/*.journal.~1~
mkdir matrix
cp first.journal matrix/unfinished-0-2.json.journal
assert_exit_status 1 gpusem run suite --build release --build debug -o matrix
assert_exit_status 0 cmp first.journal matrix/unfinished-0-2.json.journal.~1~

jq '.format = 99' complete.json >later.json
assert_exit_status 1 gpusem run suite -o later.json
assert_json later.json.~1~ '.format == 99'

# The same for JUnit XML, and for the record that merge writes.
assert_exit_status 1 gpusem run suite --xunit-xml-output junit.xml
assert_exit_status 1 gpusem run suite --xunit-xml-output junit.xml
assert_output_lacks "is kept as"
assert_exit_status 1 gpusem run suite -j1 --max-failures 1 --xunit-xml-output junit.xml
assert_output_contains "is kept as junit.xml.~1~"
write_lines other.xml '<?xml version="1.0"?>' '<testsuites><testsuite><testcase name="a"/></testsuite></testsuites>'
cp other.xml junit.xml
assert_exit_status 1 gpusem run suite --xunit-xml-output junit.xml
assert_output_contains "has another program's results"
assert_exit_status 0 cmp other.xml junit.xml.~2~
assert_exit_status 0 gpusem run suite/1.test --num-shards 1 --run-shard 1 -o shard.json
cp complete.json merged.json
assert_exit_status 0 gpusem merge shard.json -o merged.json
assert_exit_status 0 cmp complete.json merged.json.~1~
