# A user's own directory: its rule ids, selection by what its tests use, and upstream lit.
. "$(dirname "$0")/harness.bash"
# assert_selected "NAME..." OPTION...
assert_selected() {
  assert_exit_status 0 gpusem list own --json "${@:2}"
  local actual
  actual=$(jq -r '[.[].name | sub(".*/"; "") | sub("\\..*"; "")] | join(" ")' output)
  [ "$actual" = "$1" ] || fail_test "selected '$actual', expected '$1'"
}

run_line='// RUN: %compile %s'
write_kernel own/a/library.cu '__shared__ unsigned s; cp_async<4>(&s, out);'
write_kernel own/a/bulk.cu '__shared__ unsigned s[4]; bulk_store(out, s, 16); /* not cp.async.ca */'
write_lines own/a/header.cu '#include "Inputs/steps.cuh"' '__global__ void test() { outer(); }'
write_lines own/a/Inputs/steps.cuh 'namespace steps {' \
  '__device__ void unused() { asm("wgmma.fence.sync.aligned;"); }' \
  '#define INNER() asm("{ cp.async.wait_all; }")' '}' '__device__ void outer() { INNER(); }'
for test in own/a/*.cu; do echo "$run_line" >>"$test"; done
write_lines own/a/Inputs/k.ptx 'elect.sync _|p, -1;'
write_lines own/a/input.test 'RUN: test -e %S/Inputs/k.ptx'
assert_selected "header library" --feature cp-async
assert_selected bulk --feature tma
assert_selected input --feature elect
assert_rejected "match none" gpusem list own --feature wgmma

write_lines own/b/escaped.cu "$run_line" '__global__ void test() { asm("{\n\tmapa.u64 a, b, 1;\n}"); }'
write_lines own/b/Inputs/k.cu '__global__ void test() { asm("mapa.u64 a, b, 1;"); }'
write_lines own/b/defined.test 'DEFINE: %{inputs} = %/S/Inputs' 'RUN: %compile %{inputs}/k.cu'
write_lines own/b/entered.test 'RUN: cd %S/Inputs && %compile k.cu'
write_lines own/b/macro.cu "$run_line" '#define HEADER "Inputs/k.cu"' '#include HEADER'
assert_selected "defined entered escaped macro" --feature dsmem
rm -r own/b

write_lines own/a/ruled.test 'RULE: queue.keeps-order, elect.target' 'RUN: true'
assert_exit_status 1 gpusem run own/a/ruled.test
assert_output_contains "unknown rule 'queue.keeps-order'" gpusem-rules.md
printf '\xEF\xBB\xBF%s\r\n' '| Id | Rule |' >own/gpusem-rules.md
printf '%s\r\n' '|---|---|' '| `queue.keeps-order` | First in, first out |' '| queue.untested | Other |' >>own/gpusem-rules.md
assert_exit_status 0 gpusem run own/a/ruled.test
assert_selected ruled --rule 'queue.*'
assert_exit_status 0 gpusem list own --rules --json --rule 'queue.*'
cp output rules.json
assert_json rules.json 'map([.name, .text, .tests]) == [["queue.keeps-order", "First in, first out", 1], ["queue.untested", "Other", 0]]'
write_lines own/a/gpusem-rules.md '| elect.target | Again |'
assert_rejected "'elect.target' is already defined" gpusem list own
rm own/a/gpusem-rules.md own/a/*.cu

# Both runners give each substitution the same value.
write_lines own/values.test "RUN: echo %basename_t %{s:basename} %{t:stem} a%{pathsep}b %{fs-sep} %{fs-src-root} \\" \
  "RUN:   %{fs-tmp-root} %/s %/S %/p %:s %:S %{s:real} %{/S:real} %{/s:regex_replacement} >%t" \
  "RUN: echo -n 'a  b' >%t.text" "RUN: echo %{readfile:%t.text} >>%t" \
  "RUN: cmp %/t %{t:real} && cmp /%:t %/et && cp %t $work/values"
assert_exit_status 0 gpusem run own
mv values expected-values
suite_config=$build/share/gpusem/conformance/lit.cfg.py
assert_lit_passes() {
  assert_exit_status 0 lit "$@"
  assert_output_contains "PASS: own :: a/ruled.test" "Passed: 3"
  assert_exit_status 0 diff expected-values values
  rm values
}
assert_lit_passes "$(dirname "$suite_config")" -D tests=own
write_lines own/lit.cfg.py "lit_config.load_config(config, '$suite_config')"
assert_lit_passes own
cp "$suite_config" own
assert_lit_passes own
assert_exit_status 1 test -e own/Output

write_lines early/exit.test 'RUN: exit 0' 'RUN: false'
write_lines early/exec.test 'RUN: exec true' 'RUN: false'
write_lines early/last.test 'RUN: sh -c "exit 0"' 'RUN: exit 0'
write_lines early/unbounded.TEST 'XFAIL: toolkit-le-1' 'RUN: false'
assert_exit_status 1 gpusem run early -o early.json
assert_json early.json '[.tests[].code] == ["UNRESOLVED", "UNRESOLVED", "PASS", "FAIL"] and
  (.tests[3].reason | startswith("earlier versions are known to fail"))'
