# The setup and assertions of every shell test. Usage: bash NAME.sh BUILD-DIRECTORY
set -euo pipefail
build=$(realpath "$1")
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
test_script=$(realpath "$0")
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir tmp
export PATH=$build/bin:$PATH TMPDIR=$work/tmp GPUSEM_CACHE=$work/cache
export CUDA_VISIBLE_DEVICES= # never a real GPU
# A sanitizer's report must not look like one of gpusem's own exit statuses.
# The leak check can crash on its guess at the size of NVRTC's thread-local storage.
export ASAN_OPTIONS=exitcode=99:intercept_tls_get_addr=0 UBSAN_OPTIONS=exitcode=99
export LSAN_OPTIONS=suppressions=$here/leaks.supp:print_suppressions=0

# Hashing the toolkit for a record takes most of a second, so tests share those cache entries. A test
# whose script mentions the cache may inspect or damage it, and so has its own.
if ! grep -qi cache "$test_script"; then
  shared_digests=$build/tests/digests
  mkdir -p cache "$shared_digests"
  cp "$shared_digests"/* cache 2>/dev/null || true
  trap 'cp -n "$work"/cache/digest-* "$shared_digests" 2>/dev/null || true; rm -rf "$work"' EXIT
fi

fail_test() {
  echo "line ${BASH_LINENO[-2]}: $*"
  echo "--- the last output:"
  tail -n 60 "$work/output"
  exit 1
}

# assert_exit_status STATUS COMMAND...: runs COMMAND, and saves stdout and stderr in $work/output.
assert_exit_status() {
  local expected=$1 status=0
  shift
  "$@" >"$work/output" 2>&1 || status=$?
  [ "$status" = "$expected" ] || fail_test "exit status $status, not $expected: $*"
}

assert_output_contains() {
  for text; do grep -qF -- "$text" "$work/output" || fail_test "missing: $text"; done
}

assert_output_lacks() {
  for text; do ! grep -qF -- "$text" "$work/output" || fail_test "unexpected: $text"; done
}

# assert_rejected TEXT COMMAND...: COMMAND exits with status 2 (not evaluated) and prints TEXT.
assert_rejected() {
  assert_exit_status 2 "${@:2}"
  assert_output_contains "$1"
}

# assert_json FILE FILTER
assert_json() {
  assert_exit_status 0 jq --exit-status "$2" "$1"
}

# write_lines FILE LINE...
write_lines() {
  mkdir -p "$(dirname "$1")"
  printf '%s\n' "${@:2}" >"$1"
}

write_kernel() {
  write_lines "$1" '#include "gpusem.cuh"' 'extern "C" __global__ void test(unsigned *out) {' \
    "${2:-CHECK_EQ(*out, 0);}" '}'
}

use_mock_driver() {
  unset CUDA_VISIBLE_DEVICES
  export LD_LIBRARY_PATH=$build/tests/tool/driver
}

# wait_until COMMAND...: waits up to a minute for COMMAND to succeed.
wait_until() {
  for _ in $(seq 600); do "$@" && return; sleep 0.1; done
  fail_test "timeout: $*"
}

# A killed process may linger as a zombie until something reaps it.
has_exited() {
  ! grep -qs '^State:.*[RSDT] (' "/proc/$1/status"
}

# assert_records_equal A B: the records are equal apart from times and dates.
assert_records_equal() {
  local remove_times='del(.. | .elapsed?, .date?)'
  assert_exit_status 0 diff <(jq "$remove_times" "$1") <(jq "$remove_times" "$2")
}

# make_toolkit DIRECTORY LINE...: the default toolkit, with a ptxas that first runs those lines of bash.
make_toolkit() {
  local real
  real=$(realpath "$build/lib/gpusem/toolkit")
  write_lines "$1/bin/ptxas" '#!/bin/bash' "${@:2}" "exec '$real/bin/ptxas' \"\$@\""
  chmod +x "$1/bin/ptxas"
  ln -s "$real"/lib* "$real/include" "$1"
}

# assert_interruptible SIGNAL-COUNT COMMAND...: once a descendant of COMMAND has written its process id
# to $work/child.pid, SIGTERM ends both, with exit status 2 and no temporary file left.
assert_interruptible() {
  rm -f "$work/child.pid"
  "${@:2}" >"$work/output" 2>&1 &
  local pid=$! status=0
  wait_until test -s "$work/child.pid"
  for _ in $(seq "$1"); do kill $pid && sleep 0.1; done
  wait $pid || status=$?
  [ $status = 2 ] || fail_test "exit status $status, not 2: ${*:2}"
  assert_output_contains interrupted
  wait_until has_exited "$(<"$work/child.pid")"
  [ -z "$(ls "$work/tmp")" ] || fail_test "temporary files remain: $(ls "$work/tmp")"
}
# The shell text of such a descendant.
hanging_command="sleep 100 & echo \$! >$work/child.pid; wait"
