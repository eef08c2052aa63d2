// The PTX ISA gives these layouts as figures. None has been checked on a GPU.
#include "model/instructions/tmem/layout.h"

#include "model/instructions/matrix/layout.h"

Cell move_extent(PtxMode shape) {
  switch (shape) {
  case PTX_MODE_32X32B:
    return (Cell){TMEM_QUARTER, 1};
  case PTX_MODE_16X64B:
    return (Cell){TMEM_HALF_QUARTER, 2};
  case PTX_MODE_16X128B:
    return (Cell){TMEM_HALF_QUARTER, 4};
  case PTX_MODE_16X256B:
    return (Cell){TMEM_HALF_QUARTER, 8};
  default:
    return (Cell){TMEM_HALF_QUARTER, 1};
  }
}

unsigned move_registers(PtxMode shape) {
  return (move_extent(shape).column + 1) / 2;
}

Cell move_cell(PtxMode shape, unsigned thread, unsigned index) {
  switch (shape) {
  case PTX_MODE_32X32B:
    return (Cell){thread, index};
  case PTX_MODE_16X32BX2:
    return (Cell){thread % TMEM_HALF_QUARTER, index};
  case PTX_MODE_16X64B:
    return (Cell){thread % 2 * ATOM_ROWS + thread / LANES_PER_LINE, index * 2 + thread / 2 % 2};
  default: {
    // These two are the fragments of mma, with one cell or two side by side.
    unsigned together = shape == PTX_MODE_16X256B ? 2 : 1;
    MatrixPosition at = fragment_input_position(TMEM_HALF_QUARTER, together, thread, index);
    return (Cell){at.row, at.column};
  }
  }
}

Cell copy_extent(PtxMode shape) {
  switch (shape) {
  case PTX_MODE_128X256B:
    return (Cell){TMEM_LANES, 8};
  case PTX_MODE_128X128B:
    return (Cell){TMEM_LANES, 4};
  case PTX_MODE_4X256B:
    return (Cell){4, 8};
  case PTX_MODE_WARPS_ALL:
    return (Cell){TMEM_QUARTER, 4};
  default:
    return (Cell){2 * TMEM_QUARTER, 4};
  }
}

int copy_row(PtxMode shape, unsigned lane) {
  unsigned quarter = lane / TMEM_QUARTER, within = lane % TMEM_QUARTER;
  if (shape == PTX_MODE_4X256B)
    return within ? -1 : (int)quarter;
  if (shape == PTX_MODE_WARPS_01_23)
    return (int)(quarter / 2 * TMEM_QUARTER + within);
  return (int)(lane % copy_extent(shape).lane);
}

LaneShare accumulator_share(unsigned rows, unsigned n, bool splits_columns, unsigned lane) {
  if (rows == TMEM_LANES)
    return (LaneShare){lane, 0, n};
  unsigned columns = n * rows / TMEM_LANES;
  if (splits_columns)
    return (LaneShare){lane % rows, lane / rows * columns, columns};
  unsigned within = lane % TMEM_QUARTER;
  if (within >= TMEM_HALF_QUARTER)
    return (LaneShare){0};
  return (LaneShare){lane / TMEM_QUARTER * TMEM_HALF_QUARTER + within, 0, n};
}
