/* The face values that pass between groups. Two sets of handles take turns, so that the tasks of
 * one stage are independent. */
#include <stdlib.h>

#include "graphs/maxwell/parts.h"
#include "graphs/runtime/ranks.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `border` is declared here
#define FOR_EACH_BORDER(border, maxwell, tile)                                                     \
    for (int border = 1; border < (maxwell)->domain.borders[tile].count; border++)
// NOLINTEND(bugprone-macro-parentheses)

static const struct sfx_border *shape_of(const struct sfx_maxwell *maxwell, int tile, int border)
{
    return &maxwell->domain.borders[tile].items[border];
}

static int owner_of(const struct sfx_maxwell *maxwell, int tile, int border)
{
    return sfx_tiling_owner(&maxwell->solver.tiling, shape_of(maxwell, tile, border)->group);
}

void sfx_maxwell_exchange_create(struct sfx_maxwell *maxwell)
{
    const size_t node_bytes = SFX_MAXWELL_FIELDS * sizeof(double);
    int64_t groups = maxwell->solver.tiling.count;
    maxwell->first_tag = sfx_tags_reserve(2 * groups * groups);
    FOR_EACH_TILE (tile, &maxwell->solver.tiling)
        FOR_EACH_BORDER (border, maxwell, tile)
            for (int turn = 0; turn < 2; turn++) {
                const struct sfx_border *shape = shape_of(maxwell, tile, border);
                struct sfx_maxwell_border *handles = &maxwell->tiles[tile].borders[border];
                handles->sent[turn] = sfx_handle_create(shape->own.count * node_bytes);
                if (owner_of(maxwell, tile, border) != sfx_rank())
                    handles->received[turn] = sfx_handle_create(shape->other.count * node_bytes);
            }
}

void sfx_maxwell_tiles_destroy(struct sfx_maxwell *maxwell)
{
    for (int tile = 0; maxwell->tiles && tile < maxwell->solver.tiling.local; tile++) {
        struct sfx_maxwell_tile *own = &maxwell->tiles[tile];
        FOR_EACH_BORDER (border, maxwell, tile)
            for (int turn = 0; turn < 2 && own->borders; turn++) {
                sfx_handle_destroy(own->borders[border].sent[turn]);
                sfx_handle_destroy(own->borders[border].received[turn]);
            }
        sfx_handle_destroy(own->plan);
        sfx_handle_destroy(own->ghosts);
        free(own->borders);
    }
    free(maxwell->tiles);
}

static starpu_data_handle_t arrived(const struct sfx_maxwell *maxwell, int tile, int border)
{
    const struct sfx_domain *domain = &maxwell->domain;
    if (owner_of(maxwell, tile, border) != sfx_rank())
        return maxwell->tiles[tile].borders[border].received[maxwell->turn];
    int other = shape_of(maxwell, tile, border)->group - domain->tiling->first;
    return maxwell->tiles[other]
        .borders[sfx_border_with(&domain->borders[other], sfx_domain_group(domain, tile))]
        .sent[maxwell->turn];
}

void sfx_maxwell_add_imports(const struct sfx_maxwell *maxwell, int tile,
                             struct sfx_maxwell_arguments *a, struct sfx_buffers *buffers)
{
    FOR_EACH_BORDER (border, maxwell, tile) {
        struct sfx_row_range rows = maxwell->tiles[tile].borders[border].imports;
        a->gathers[a->gather_count++] =
            (struct sfx_maxwell_gather){rows.first,
                                        rows.count,
                                        shape_of(maxwell, tile, border)->other.count,
                                        a->stage.ghost_pitch,
                                        sfx_use(buffers, arrived(maxwell, tile, border), STARPU_R),
                                        a->buffers.ghosts};
    }
}

void sfx_maxwell_add_exports(const struct sfx_maxwell *maxwell, int tile, int fields,
                             struct sfx_maxwell_arguments *a, struct sfx_buffers *buffers)
{
    FOR_EACH_BORDER (border, maxwell, tile) {
        const struct sfx_maxwell_border *own = &maxwell->tiles[tile].borders[border];
        a->gathers[a->gather_count++] =
            (struct sfx_maxwell_gather){own->exports.first,
                                        own->exports.count,
                                        a->stage.pitch,
                                        own->exports.count,
                                        fields,
                                        sfx_use(buffers, own->sent[!maxwell->turn], STARPU_W),
                                        SFX_MAXWELL_MARGIN};
    }
}

void sfx_maxwell_exchange(struct sfx_maxwell *maxwell)
{
    int64_t groups = maxwell->solver.tiling.count;
    int turn = maxwell->turn = !maxwell->turn;
    FOR_EACH_TILE (tile, &maxwell->solver.tiling)
        FOR_EACH_BORDER (border, maxwell, tile) {
            const struct sfx_maxwell_border *handles = &maxwell->tiles[tile].borders[border];
            int64_t own = sfx_domain_group(&maxwell->domain, tile),
                    other = shape_of(maxwell, tile, border)->group;
            int rank = owner_of(maxwell, tile, border);
            if (rank == sfx_rank())
                continue;
            sfx_submit_send(handles->sent[turn], rank,
                            maxwell->first_tag + 2 * (own * groups + other) + turn);
            sfx_submit_receive(handles->received[turn], rank,
                               maxwell->first_tag + 2 * (other * groups + own) + turn);
        }
}
