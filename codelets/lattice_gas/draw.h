/* Drawing the particles of the initial state. */
#ifndef SFX_CODELETS_LATTICE_GAS_DRAW_H
#define SFX_CODELETS_LATTICE_GAS_DRAW_H

#include <stdint.h>

#include "codelets/isa.h"

/* Fills `count` words, from site `x` of a row on: each site's bit is set with its odds in 2^32. */
typedef void sfx_lg_draw_function(uint64_t key, int x, const uint32_t *odds, int count,
                                  uint32_t *words);
SFX_SIMD_DECLARE(sfx_lg_draw_function, sfx_lg_draw);

#endif
