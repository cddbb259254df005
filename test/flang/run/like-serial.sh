# like-serial.sh SOURCE FOLDER [FLAGS]: as OpenACC, the program prints what its serial build prints.
set -eu
source=$1 folder=$2
shift 2
rm -rf "$folder" && mkdir "$folder" && cd "$folder"
flang "$source" -o serial && ./serial > expected
test -s expected
flang-py -fopenacc "$@" "$source" -o parallel
for threads in 1 3 7; do
  OMP_NUM_THREADS=$threads timeout 60 ./parallel > found
  diff expected found
done
