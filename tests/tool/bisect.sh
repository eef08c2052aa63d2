# `gpusem bisect` names the first toolkit or driver whose result differs.
. "$(dirname "$0")/harness.bash"
write_lines suite/k.cu '#include "factor.h"' 'extern "C" __global__ void test(int *out) { *out = FACTOR; }' \
  '// REQUIRES: !toolkit-2' '// XFAIL: toolkit-3' '// RUN: %compile %s | grep 7001'

# make_pack VERSION FACTOR: a pack of a toolkit whose own header gives the kernel that constant.
toolkit=$(realpath "$build/lib/gpusem/toolkit")
make_pack() {
  mkdir -p "toolkit-$1"/{lib,include}
  ln -s "$(find -L "$toolkit" -name 'libnvrtc.so.*' -not -path '*/stubs/*' -print -quit)" "toolkit-$1/lib"
  : >"toolkit-$1/include/cuda.h"
  write_lines "toolkit-$1/include/factor.h" "#define FACTOR $2"
  gpusem run suite --toolkit "toolkit-$1" --pack "pack-$1" >/dev/null || true
  set_version "$1"
}
set_version() {
  jq ".version = \"$1.0.0\"" "pack-$1/toolkit.json" >edited.json
  mv edited.json "pack-$1/toolkit.json"
}
make_pack 1 7001
make_pack 3 7002
for version in 2 4; do cp -rL pack-1 pack-$version && set_version $version; done

assert_exit_status 0 gpusem bisect suite/k.cu --toolkit pack-1 --toolkit pack-2 --toolkit pack-3 --toolkit pack-4
assert_output_contains "toolkit 2.0.0 (pack-2): skipped, as it is UNSUPPORTED" "(pack-3): fails (XFAIL, NOT_RUN on hardware)" \
  "The first that fails the test is toolkit 3.0.0 (pack-3), after toolkit 1.0.0 (pack-1)."
assert_output_lacks pack-4
if [ -e "$build/libexec/gpusem/nvdisasm" ]; then
  cp "$work/output" first.txt
  assert_exit_status 0 grep -E '^-  (HFMA2|MOV|IMAD)' first.txt
fi
assert_exit_status 0 gpusem bisect suite/k.cu --toolkit pack-3 --toolkit pack-4
assert_output_contains "The first that fixes the test is toolkit 4.0.0"
assert_exit_status 1 gpusem bisect suite/k.cu --toolkit pack-1 --toolkit pack-4
assert_output_contains "No toolkit changes the result"
assert_rejected "fewer than two toolkits" gpusem bisect suite/k.cu --toolkit pack-1 --toolkit pack-2
assert_rejected "is not a CUDA toolkit" gpusem bisect suite/k.cu --toolkit suite --toolkit pack-1
assert_rejected "at least twice" gpusem bisect suite/k.cu --toolkit pack-1

write_lines hanging.test "RUN: $hanging_command"
assert_interruptible 1 gpusem bisect hanging.test --toolkit pack-1 --toolkit pack-4

# A crash of ptxas is a failure, also under the memory limit that it has for the model.
make_toolkit crashing '[ -e gpusem-input ] && kill -SEGV $$'
write_lines k.ptx '.version 8.0' '.target sm_90a' '.address_size 64' '.entry test() { ret; }' '// RUN: %launch %s'
assert_exit_status 0 gpusem bisect k.ptx --toolkit "$toolkit" --toolkit crashing
assert_output_contains "(crashing): fails" "ptxas died: Segmentation fault"

use_mock_driver
mkdir other-driver
cp "$build/tests/tool/driver/libcuda.so.1" other-driver
cc -shared -x c /dev/null -Wl,-soname,libnvidia-ptxjitcompiler.so.1 -o other-driver/libnvidia-ptxjitcompiler.so.1
write_lines drivers.test 'RUN: echo %launch | not grep other-driver'
assert_exit_status 0 gpusem bisect drivers.test --driver installed --driver other-driver
assert_output_contains "The first that fails the test is driver 999.1.2 (other-driver), after driver 999.1.2 (installed)."
