#!/usr/bin/env bash
# Measures how the model's CPU time on one core grows with the length of a kernel, which its static analyses decide.
# Each kernel repeats one fragment inside a loop that runs once, in two warps.
#
# Usage: long-kernels.sh GPUSEM [COUNT...]
set -euo pipefail
(($# >= 1)) || { sed -n '5s/^# //p' "$0" >&2; exit 2; }
gpusem=$1
counts=("${@:2}")
((${#counts[@]})) || counts=(1000 4000 16000)

# In a fragment, # stands for its number.
declare -A fragments=(
  [branches]='setp.eq.u32 %p#, %input, #; @%p# bra L#; add.u32 %sum, %sum, %input; L#:'
  [volatile-stores]='setp.eq.u32 %p#, %input, #; @%p# bra L#; add.u32 %sum, %sum, 1; L#: @%first st.volatile.global.u32 [%base+512+4*#], %input;'
  [polls]='L#: ld.volatile.global.u32 %r#, [%base+512+4*#]; setp.ne.u32 %p#, %r#, 0; @%p# bra L#;'
  [barriers]='@%never bra L#; add.u32 %sum, %sum, 1; L#: bar.sync 0;'
  [atomics]='@%first atom.global.add.u32 %r#, [%base+512+4*#], 1; @%first add.u32 %sum, %sum, %r#;'
  [exits]='setp.gt.u32 %p#, %input, #; @%p# bra END; add.u32 %sum, %sum, %input;'
  [volatile-sum]='ld.volatile.global.u32 %r#, [%base+512+4*#]; add.u32 %sum, %sum, %r#;'
)

# print_kernel FRAGMENT COUNT: the equal stores and the lanes that exit make the model run more analyses.
# The version is newer than any toolkit, so that ptxas, which would take longer than the model, stops at once.
print_kernel() {
  cat <<PTX
.version 9.9
.target sm_90
.address_size 64
.visible .entry test(.param .u64 buffer) {
.reg .u32 %r<$2>, %input, %sum, %index; .reg .pred %p<$2>, %first, %never, %idle; .reg .u64 %base, %own;
ld.param.u64 %base, [buffer]; ld.global.u32 %input, [%base]; st.global.u32 [%base+4], %input;
mov.u32 %index, %tid.x; mad.wide.u32 %own, %index, 4, %base; st.global.u32 [%own+8], %input;
setp.eq.u32 %first, %index, 0; setp.eq.u32 %never, %index, 99; setp.gt.u32 %idle, %index, 47;
mov.u32 %sum, 0; @%idle bra END;
LOOP:
PTX
  for ((i = 0; i < $2; i++)); do echo "${1//#/$i}"; done
  echo '@%never bra LOOP; st.global.u32 [%own+8], %sum; END: ret; }'
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export GPUSEM_CACHE=$scratch/cache
core=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
TIMEFORMAT=%U
printf '%-16s' fragments
printf '%8s' "${counts[@]}"
for name in $(printf '%s\n' "${!fragments[@]}" | sort); do
  printf '\n%-16s' "$name"
  for count in "${counts[@]}"; do
    print_kernel "${fragments[$name]}" "$count" >"$scratch/kernel.ptx"
    launch=(taskset -c "$core" "$gpusem" launch --backend model "$scratch/kernel.ptx" --block 64 --arg "buffer:$((512 + 4 * count))")
    seconds=$({ time "${launch[@]}" &>"$scratch/output"; } 2>&1) || { cat "$scratch/output" >&2; exit 1; }
    printf '%8s' "$seconds"
  done
done
echo
