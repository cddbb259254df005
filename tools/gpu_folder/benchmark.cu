// The kernels of benchmark.f90 in CUDA C, with the same data, checks and output.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int THREADS = 256, TILE = 32, ROWS = 8;

static void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(error));
  exit(1);
}

__global__ void triad(double *__restrict__ a, const double *__restrict__ b,
                      const double *__restrict__ c, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) a[i] = b[i] + 3 * c[i];
}

__device__ double sum_of_warp(double x) {
  for (int distance = 16; distance; distance /= 2) x += __shfl_down_sync(~0u, x, distance);
  return x;
}

__global__ void sum(double *total, const double *__restrict__ a, int count) {
  __shared__ double of_warps[THREADS / 32];
  double mine = 0;
#pragma unroll 4
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < count; i += gridDim.x * THREADS) mine += a[i];
  mine = sum_of_warp(mine);
  if (threadIdx.x % 32 == 0) of_warps[threadIdx.x / 32] = mine;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  mine = sum_of_warp(threadIdx.x < THREADS / 32 ? of_warps[threadIdx.x] : 0);
  if (threadIdx.x == 0) atomicAdd(total, mine);
}

__global__ void stencil(double *__restrict__ to, const double *__restrict__ from, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i < 1 || j < 1 || i >= n - 1 || j >= n - 1) return;
  int at = j * n + i;
  to[at] = (from[at - 1] + from[at + 1] + from[at - n] + from[at + n]) / 4;
}

// Through shared memory, so that a warp both reads and writes adjacent elements.
__global__ void transpose(double *__restrict__ to, const double *__restrict__ from, int n) {
  __shared__ double tile[TILE][TILE + 1];  // The padding spreads a column over the banks.
  int x = threadIdx.x, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
#pragma unroll
  for (int row = 0; row < TILE; row += ROWS) {
    int y = threadIdx.y + row;
    if (left + x < n && top + y < n) tile[y][x] = from[(top + y) * n + left + x];
  }
  __syncthreads();
#pragma unroll
  for (int row = 0; row < TILE; row += ROWS) {
    int y = threadIdx.y + row;
    if (top + x < n && left + y < n) to[(left + y) * n + top + x] = tile[x][y];
  }
}

static int blocks_for(int count, int each) { return (count + each - 1) / each; }

int main(int argc, char **argv) {
  if (argc != 2) return fprintf(stderr, "usage: %s SIDE\n", argv[0]), 2;
  const int n = atoi(argv[1]), count = n * n;
  const size_t bytes = count * sizeof(double);
  std::vector<double> result(count), old(count), twos(count, 2);
  double expected = 0, total = 0, *a, *b, *c, *device_total;
  for (int i = 0; i < count; i++) expected += old[i] = i % 1009;
  for (double **array : {&a, &b, &c}) check(cudaMalloc(array, bytes));
  check(cudaMalloc(&device_total, sizeof total));
  check(cudaMemcpy(b, old.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(c, twos.data(), bytes, cudaMemcpyHostToDevice));
  int processors;
  check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));

  auto measure = [&](const char *name, auto launch, auto is_right) {
    std::chrono::duration<double, std::micro> best(1e30);
    for (int run = 0; run < 20; run++) {
      auto start = std::chrono::steady_clock::now();
      launch();
      check(cudaGetLastError());
      check(cudaDeviceSynchronize());
      best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
    }
    check(cudaMemcpy(result.data(), a, bytes, cudaMemcpyDeviceToHost));
    for (int j = 0; j < n; j++)
      for (int i = 0; i < n; i++)
        if (!is_right(i, j, j * n + i)) fprintf(stderr, "wrong result of %s\n", name), exit(1);
    printf("%s %.1f\n", name, best.count());
  };

  measure(
      "triad", [&] { triad<<<blocks_for(count, THREADS), THREADS>>>(a, b, c, count); },
      [&](int, int, int at) { return result[at] == old[at] + 6; });
  measure(
      "sum",
      [&] {
        check(cudaMemsetAsync(device_total, 0, sizeof total));
        sum<<<8 * processors, THREADS>>>(device_total, b, count);
        check(cudaMemcpy(&total, device_total, sizeof total, cudaMemcpyDeviceToHost));
      },
      [&](int, int, int) { return total == expected; });
  measure(
      "stencil",
      [&] { stencil<<<dim3(blocks_for(n, 64), blocks_for(n, 4)), dim3(64, 4)>>>(a, b, n); },
      [&](int i, int j, int at) {
        return i % (n - 1) == 0 || j % (n - 1) == 0 ||
               4 * result[at] == old[at - 1] + old[at + 1] + old[at - n] + old[at + n];
      });
  measure(
      "transpose",
      [&] { transpose<<<dim3(blocks_for(n, TILE), blocks_for(n, TILE)), dim3(TILE, ROWS)>>>(a, b, n); },
      [&](int i, int j, int at) { return result[at] == old[i * n + j]; });
}
