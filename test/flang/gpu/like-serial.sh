# like-serial.sh SOURCE FOLDER [FLAGS]: on the simulator, it prints what its serial build prints.
set -eu
source=$1 folder=$2
shift 2
rm -rf "$folder" && mkdir "$folder" && cd "$folder"
flang "$source" -o serial && ./serial > expected
test -s expected
flang-py -O2 -fopenacc --offload-arch=sm_90 "$@" "$source" -o parallel
timeout 120 flang-py-sim ./parallel > found
diff expected found
