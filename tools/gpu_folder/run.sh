#!/bin/sh
# Runs the tests and the benchmark on this machine's GPU. It needs only NVIDIA's driver, 580 or later.
# LAUNCHER is a command to run the programs with, and SIDE the side of the benchmark's arrays.
cd "$(dirname "$0")" || exit
found=$(mktemp -d) && trap 'rm -rf "$found"' EXIT
passed=0 failed=0
export CUDA_VISIBLE_DEVICES="${CUDA_VISIBLE_DEVICES:-0}"  # The right outputs are those of one GPU.

for expected in tests/*.expected tests/*.sorted; do
  [ -e "$expected" ] || continue
  order=cat
  [ "${expected##*.}" = sorted ] && order=sort  # Threads print in any order.
  if timeout 300 $LAUNCHER "./${expected%.*}" > "$found/output" &&
    LC_ALL=C $order "$found/output" | diff "$expected" -; then
    passed=$((passed + 1))
  else
    failed=$((failed + 1))
    echo "FAILED: ${expected%.*}"
  fi
done
echo "$passed tests passed, $failed failed"

mkdir "$found/times"
for program in benchmarks/*; do
  $LAUNCHER "./$program" "${SIDE:-8192}" > "$found/times/${program##*/}" || failed=$((failed + 1))
done
echo "Microseconds, the best of 20 runs, and the speed as a share of that of CUDA C:"
cd "$found/times" || exit
awk 'BEGIN { while ((getline < "cuda-c") > 0) peer[$1] = $2 }
     { share = $1 in peer ? sprintf("%.0f%%", 100 * peer[$1] / $2) : ""
       printf "%-10s %-14s %10.1f %6s\n", $1, FILENAME, $2, share }' * | sort
[ $failed = 0 ]
