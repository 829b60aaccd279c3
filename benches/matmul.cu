// The kernel of examples/matmul.rs, for NVRTC.

#include <mma.h>

using namespace nvcuda::wmma;

constexpr unsigned TILE = 64, STEP = 16, THREADS = 128, CHUNK = TILE * STEP / THREADS;

extern "C" __global__ __launch_bounds__(THREADS) void matmul(
    const half *a, const half *b, float *c, unsigned columns, unsigned depth) {
  __shared__ __align__(32) half a_tile[TILE * STEP], b_tile[TILE * STEP];
  unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE;
  unsigned warp = threadIdx.x / 32, first = threadIdx.x * CHUNK;
  unsigned row = warp / 2 * 2 * STEP, col = warp % 2 * 2 * STEP;
  fragment<accumulator, STEP, STEP, STEP, float> sums[2][2];
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) fill_fragment(sums[i][j], 0.0f);

  for (unsigned done = 0; done < depth; done += STEP) {
    *(uint4 *)&a_tile[first] = *(uint4 *)&a[(top + first / STEP) * depth + done + first % STEP];
    *(uint4 *)&b_tile[first] = *(uint4 *)&b[(done + first / TILE) * columns + left + first % TILE];
    __syncthreads();
    fragment<matrix_a, STEP, STEP, STEP, half, row_major> a_parts[2];
    fragment<matrix_b, STEP, STEP, STEP, half, row_major> b_parts[2];
    for (int i = 0; i < 2; i++) load_matrix_sync(a_parts[i], &a_tile[(row + i * STEP) * STEP], STEP);
    for (int j = 0; j < 2; j++) load_matrix_sync(b_parts[j], &b_tile[col + j * STEP], TILE);
    for (int i = 0; i < 2; i++)
      for (int j = 0; j < 2; j++) mma_sync(sums[i][j], a_parts[i], b_parts[j], sums[i][j]);
    __syncthreads();
  }

  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      store_matrix_sync(&c[(top + row + i * STEP) * columns + left + col + j * STEP], sums[i][j],
                        columns, mem_row_major);
}
