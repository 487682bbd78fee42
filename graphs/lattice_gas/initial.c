/* The initial state, drawn from the local equilibrium. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "codelets/lattice_gas/bits.h"
#include "codelets/lattice_gas/draw.h"
#include "graphs/lattice_gas/lattice_gas.h"

struct filler {
    const struct sfx_lg *gas;
    void **solids; /* per tile, on the host */
};

/* One row of one tile. */
struct row {
    struct sfx_lg_sites sites;
    uint32_t *odds;      /* per channel and site */
    uint32_t *last_bits; /* per column, from the first ghost on */
    int local, global;
};

/* The frame's sites take the values of the nearest site inside. */
static int nearest_inside(int index, int inside, int torus)
{
    return index < inside ? index : index == torus - 1 ? 0 : inside - 1;
}

/* A formula need not make sense deep inside an obstacle, where nothing is drawn. */
static int find_odds(struct sfx_lg_sampler *sampler, const struct row *row)
{
    const struct sfx_lg_lattice *lattice = &row->sites.lattice;
    const struct sfx_tile *tile = &row->sites.tile;
    size_t count = (size_t)tile->columns * SFX_LG_WORD;
    bool varies = sampler->uses & (SFX_USES_X | SFX_USES_NOISE);
    int y = nearest_inside(row->global, lattice->height, lattice->torus_height);
    struct sfx_lg_sampler at_rest = {sampler->gas, &(struct sfx_lg_flow){{NULL}}, {NULL}, 0};
    for (size_t i = 0; i < (varies ? count : 1); i++) {
        int x =
            nearest_inside(tile->x0 * SFX_LG_WORD + (int)i, lattice->width, lattice->torus_width);
        double occupations[SFX_LG_CHANNELS];
        int status = sfx_lg_sample(sampler, x, y, 0, occupations);
        uint32_t solid = *sfx_lg_solid_at(&row->sites, row->local, (int)(i / SFX_LG_WORD));
        if (status != SFX_OK && varies && solid >> i % SFX_LG_WORD & 1)
            status = sfx_lg_sample(&at_rest, x, y, 0, occupations);
        SFX_TRY(status);
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++) {
            uint32_t odds = (uint32_t)(occupations[channel] * UINT32_MAX);
            for (size_t j = i; j < (varies ? i + 1 : count); j++)
                row->odds[channel * count + j] = odds;
        }
    }
    return SFX_OK;
}

/* Solid sites start with the particles that they would hold in equilibrium: those on their way back
 * into the fluid. Left empty, they would soak up part of the fluid's mass. */
static void draw_channel(const struct sfx_lg *gas, const struct row *row, int channel)
{
    const struct sfx_lg_lattice *lattice = &gas->lattice;
    const struct sfx_tile *tile = &row->sites.tile;
    uint32_t *words = row->sites.state + sfx_tile_index(tile, row->local, channel, 0);
    uint64_t key = sfx_key(sfx_key(sfx_key(gas->seed, SFX_LG_PARTICLE_KEY), row->global), channel);
    SFX_SIMD(sfx_lg_draw)
    (key, tile->x0 * SFX_LG_WORD, row->odds + (size_t)channel * tile->columns * SFX_LG_WORD,
     tile->columns, words);

    int opposite = channel == SFX_LG_REST ? channel : (channel + 3) % SFX_LG_MOVING;
    int dx = sfx_lg_source_column(lattice->model, opposite, row->global % 2);
    int dy = sfx_lg_velocity(lattice->model, channel).y;
    const uint32_t *here = sfx_lg_solid_at(&row->sites, row->local, 0);
    const uint32_t *ahead = sfx_lg_solid_at(&row->sites, row->local + dy, 0);
    for (int i = 0; i < tile->columns; i++) {
        int beside = sfx_lg_is_folded(tile) ? sfx_wrap(i + dx, tile->columns) : i + dx;
        uint32_t last_bit = row->last_bits[tile->ghost_x + (dx < 0 ? beside : i)];
        words[i] &= ~(here[i] & sfx_lg_gather(ahead[i], ahead[beside], last_bit, dx));
    }
    words[tile->columns - 1] &=
        sfx_lg_sites_before(tile->x0 + tile->columns - 1, lattice->torus_width);
}

static int fill_rows(void *context, struct sfx_rows rows)
{
    const struct filler *filler = context;
    const struct sfx_lg *gas = filler->gas;
    const struct sfx_tile *tile = rows.place;
    size_t row_words = (size_t)tile->planes * tile->pitch;
    struct row row = {
        .sites = {gas->lattice, *tile, rows.cells, filler->solids[rows.tile]},
        .odds = sfx_alloc(row_words * SFX_LG_WORD, sizeof(uint32_t)),
        .last_bits = sfx_alloc(tile->pitch, sizeof(uint32_t)),
    };
    for (int i = 0; i < tile->pitch; i++)
        row.last_bits[i] = sfx_lg_last_bit(
            &gas->lattice, sfx_wrap(tile->x0 - tile->ghost_x + i, gas->lattice.words));
    memset(row.sites.state + sfx_tile_index(tile, rows.begin, 0, -tile->ghost_x), 0,
           (rows.end - rows.begin) * row_words * sizeof(uint32_t));

    struct sfx_lg_sampler sampler = sfx_lg_sampler_open(gas, &gas->initial);
    int first = SFX_MAX(rows.begin, 0);
    int status = SFX_OK;
    for (row.local = first; row.local < SFX_MIN(rows.end, tile->rows) && !status; row.local++) {
        row.global = tile->y0 + row.local;
        if (row.local == first || sampler.uses)
            status = find_odds(&sampler, &row);
        for (int channel = 0; channel < SFX_LG_CHANNELS; channel++)
            draw_channel(gas, &row, channel);
    }
    sfx_lg_sampler_close(&sampler);
    free(row.odds);
    free(row.last_bits);
    return status;
}

int sfx_lg_initialise(struct sfx_solver *solver)
{
    struct sfx_lg *gas = (struct sfx_lg *)solver;
    struct filler filler = {gas, sfx_array_acquire(&gas->solid, STARPU_R)};
    int status = sfx_array_visit(&gas->state, STARPU_W, fill_rows, &filler);
    sfx_array_release(&gas->solid, filler.solids);
    return status;
}
