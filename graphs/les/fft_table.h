/* The coefficients of the flat Poisson operator, mode by mode and level by level. */
#ifndef SFX_GRAPHS_LES_FFT_TABLE_H
#define SFX_GRAPHS_LES_FFT_TABLE_H

#include "codelets/fft/fft.h"
#include "meshes/terrain.h"

/* A new handle, laid out as sfx_fft_table_of says. */
starpu_data_handle_t sfx_fft_table_create(const struct sfx_terrain *terrain,
                                          const struct sfx_fft_shape *shape, bool single);

#endif
