# gpusem fuzz with no GPU: its programs, its tests, resuming, and injected faults.
source "$(dirname "$0")/harness.bash"

assert_rejected "name a directory for the results with -o" gpusem fuzz
assert_rejected "generated programs need sm_80 or later, not sm_75" gpusem fuzz -o out --arch sm_75
assert_rejected "--build jit needs a GPU" gpusem fuzz -o out --build jit
assert_rejected "no fault matches 'fence.none'" gpusem fuzz -o out --inject fence.none
write_lines file text
assert_rejected "cannot create the directory file" gpusem fuzz -o file

# The programs do not depend on the number of processes, nor on where a run was resumed.
fuzz() { gpusem fuzz --backend compile --seed 7 --keep-all "$@"; }
assert_exit_status 0 fuzz --count 10 -j 2 -o whole
assert_output_contains "10 programs" "0 new, 0 known" "NOT_RUN on hardware"
assert_exit_status 0 fuzz --count 3 -j 1 -o parts
assert_rejected "another value of 'seed'" fuzz --count 10 -o parts --resume --seed 8
assert_exit_status 0 fuzz --count 10 -j 1 -o parts --resume
assert_json parts/fuzz.json '.next == 10 and .programs == 10 and .causes == {}'
assert_exit_status 0 diff --recursive --exclude fuzz.json whole parts
write_lines parts/fuzz.json '{"format": 1}'
assert_rejected "is not a summary of gpusem fuzz" fuzz -o parts --resume

for target in sm_80 sm_100a; do
  assert_exit_status 0 gpusem fuzz --backend compile --arch $target --count 4 -o $target
done

# A kept program is a test, which fails if the program computes anything else.
assert_exit_status 0 gpusem run whole/seed7-00000[01].ptx
sed 's/mad.lo.u32 sum, thread, 0x9e3779b1/mad.lo.u32 sum, thread, 3/' whole/seed7-000000.ptx >wrong.ptx
assert_exit_status 1 gpusem run wrong.ptx

# Files that have the name of an output are kept, and so is the target of a link.
mkdir occupied
ln -s ../file occupied/seed7-000000.ptx
ln -s ../file occupied/fuzz.json
printf 'a\0b' | tee binary >occupied/seed7-000001.ptx
assert_exit_status 0 fuzz --count 2 -o occupied
assert_exit_status 0 grep -x text file
assert_exit_status 0 cmp binary occupied/seed7-000001.ptx.~1~
assert_exit_status 0 cmp {whole,occupied}/seed7-000000.ptx

make_toolkit older "echo \"ptxas fatal   : Value 'sm_90a' is not defined for option 'gpu-name'\"; exit 255"
assert_rejected "can't assemble programs for sm_90a" gpusem fuzz --toolkit older -o unsupported
assert_exit_status 1 test -e unsupported

# An assembler that crashes on one program and rejects another is blamed for just those. It does so only
# when it optimises, and it is killed while there is a file named out-of-memory.
make_toolkit broken '[[ $* = *-O0* ]] || case $(grep -os "entry program[12](" gpusem-input) in' \
  "*1*2*) [ -e $work/out-of-memory ] && kill -KILL \$\$ ;;&" '*1*) kill -SEGV $$ ;;' \
  "*2*) echo \"ptxas error   : Unknown symbol 'L12'\"; exit 255 ;;" esac
touch out-of-memory
assert_rejected "died: Killed" gpusem fuzz --count 3 --toolkit broken -o crashes
assert_json crashes/fuzz.json '.pending == [0, 1, 2] and .unevaluated == 3'
rm out-of-memory
assert_exit_status 1 gpusem fuzz --count 3 --toolkit broken -o crashes --resume
assert_output_contains "NEW: assembler: died: Segmentation fault (seed0-000001.ptx)" \
  "NEW: assembler: Unknown symbol '...' (seed0-000002.ptx)"
assert_json crashes/fuzz.json '.pending == [] and .unevaluated == 0 and .programs == 3 and .next == 3'
assert_exit_status 0 test ! -e crashes/seed0-000000.ptx -a -e crashes/seed0-000002.ptx
# Its tests show the fault with no GPU.
assert_exit_status 1 gpusem run crashes --toolkit broken
assert_output_contains "Failed: 2"
assert_exit_status 0 gpusem bisect crashes/seed0-000001.ptx --toolkit "$build/lib/gpusem/toolkit" --toolkit broken
assert_output_contains "(broken): fails"
assert_exit_status 0 gpusem reduce crashes/seed0-000001.ptx --toolkit broken --time-limit 1 -o crash.ptx
assert_output_contains "while ptxas died: Segmentation fault"
assert_exit_status 0 gpusem bisect crash.ptx --toolkit broken --toolkit "$build/lib/gpusem/toolkit"
assert_output_contains "The first that fixes the test"

make_toolkit hanging "grep -qs entry gpusem-input && { $hanging_command; }"
assert_interruptible 2 gpusem fuzz --backend compile --count 1 --toolkit hanging -o hung-assembler
assert_interruptible 1 gpusem fuzz --external "bash -c '$hanging_command'" --count 1 -o hung-backend
assert_json hung-backend/fuzz.json '.pending == [0] and .causes == {}'

# An external back end is compared with the model. Its crash is traced to a program.
backend=$build/tests/tool/example-backend
assert_exit_status 0 gpusem fuzz --external "$backend" --count 2 -o external
assert_output_contains "2 launches on the external back end, NOT_RUN on hardware"
assert_rejected "another value of 'external'" gpusem fuzz --external true --count 3 -o external --resume
assert_rejected "another value of 'external_directory'" \
  gpusem fuzz --external "$backend" --external-directory whole -o external --resume
faulty="$backend 'sum, thread, 0x9e3779b1' 'sum, thread, 3'"
assert_exit_status 1 gpusem fuzz --count 1 --arch sm_80 -o mistranslated --external "$faulty"
assert_output_contains "NEW: wrong result of "
assert_exit_status 1 gpusem run -v mistranslated --external "$faulty"
assert_output_contains "differs from the model's"
cat >partial.sh <<'SCRIPT'
ptx=$(dirname "$1")/$(jq --raw-output .ptx "$1")
grep -q 'entry program1(' "$ptx" && kill -SEGV $$
echo '{"outcome": "not-run", "message": "no clusters"}' >"$(dirname "$1")/result.json"
SCRIPT
assert_exit_status 1 gpusem fuzz --external 'bash partial.sh' --count 2 -o partial
assert_output_contains "NEW: launch: the external back end failed (seed0-000001.ptx)"
assert_json partial/fuzz.json '.programs == 1 and .unevaluated == 1 and .unsupported == "no clusters"'
assert_rejected "supports none of the programs" gpusem fuzz --external 'bash partial.sh' --count 1 -o none

assert_exit_status 0 gpusem fuzz --inject 'mbarrier.arrive-dropped,tcgen05.commit*' --count 6 -o injected
assert_output_contains "Of 2 faults, 1 were detected, 0 were missed and 1 did not run"
assert_json injected/fuzz.json '.faults["mbarrier.arrive-dropped"].detected > 0'
