/* Both keep a copy of the arguments that no store can alias. */
#include "codelets/lattice_gas/fields.h"

void SFX_SIMD_DEFINE(sfx_lg_convert_cells)(const struct sfx_lg_fields_arguments *given)
{
    const struct sfx_lg_fields_arguments a = *given;
    for (int row = 0; row < a.cells.tile.rows; row++) {
        for (int column = 0; column < a.cells.tile.columns; column++)
            sfx_lg_convert_cell(&a, row, column);
    }
}

void SFX_SIMD_DEFINE(sfx_lg_curl_cells)(const struct sfx_lg_fields_arguments *given)
{
    const struct sfx_lg_fields_arguments a = *given;
    for (int row = 0; row < a.cells.tile.rows; row++) {
        for (int column = 0; column < a.cells.tile.columns; column++)
            sfx_lg_curl_cell(&a, row, column);
    }
}
