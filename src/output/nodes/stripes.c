#include "src/output/nodes/stripes.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "meshes/groups.h"

/* The subcell that holds a node, or the end of the order for a node beyond it. */
static struct sfx_cursor cursor_at(const struct sfx_space *space, int64_t node)
{
    if (node >= sfx_space_nodes(space))
        return (struct sfx_cursor){{space->mesh.cell_count, 0}, sfx_space_nodes(space)};
    struct sfx_node_run run = sfx_node_run_of(space, sfx_node_run_holding(space, (int)node));
    int nodes = sfx_subcell_nodes(sfx_resolution_of(space, run.macrocell));
    int index = ((int)node - run.first) / nodes;
    return (struct sfx_cursor){{run.macrocell, index}, run.first + index * nodes};
}

void sfx_cursor_advance(struct sfx_cursor *cursor, const struct sfx_space *space)
{
    int cell = cursor->subcell.macrocell;
    cursor->node += sfx_subcell_nodes(sfx_resolution_of(space, cell));
    cursor->subcell.index++;
    if (cursor->node == space->first_node[cell + 1])
        cursor->subcell = (struct sfx_subcell){cell + 1, 0};
}

int sfx_stripe_rounds(const struct sfx_space *space)
{
    return SFX_CEIL_DIV(SFX_CEIL_DIV(sfx_space_nodes(space), SFX_STRIPE_NODES), sfx_rank_count());
}

struct sfx_stripe sfx_stripe_of(const struct sfx_space *space, int round, int rank)
{
    space = sfx_given_space(space);
    int64_t start = ((int64_t)round * sfx_rank_count() + rank) * SFX_STRIPE_NODES;
    struct sfx_cursor first = cursor_at(space, start);
    return (struct sfx_stripe){first, cursor_at(space, start + SFX_STRIPE_NODES).node - first.node};
}

/* The part of one run that lies in a stripe. */
struct run {
    int owner;
    int offset, bytes; /* in the stripe */
    char *own;         /* in its tile; NULL on another rank */
};

static struct run run_of(const struct sfx_striped_plane *plane, struct sfx_stripe stripe,
                         struct sfx_node_run whole)
{
    const struct sfx_tiling *tiling = plane->array->tiling;
    const struct sfx_groups *groups = tiling->groups;
    int cell = whole.macrocell, size = plane->array->shape.item_size;
    int begin = SFX_MAX(whole.first, stripe.first.node);
    int end = SFX_MIN(whole.first + whole.count, sfx_stripe_end(stripe));
    struct run run = {sfx_tiling_owner(tiling, groups->group_of[cell]),
                      (begin - stripe.first.node) * size, (end - begin) * size};
    if (run.owner == sfx_rank()) {
        int tile = groups->group_of[cell] - tiling->first;
        int column = groups->offset[cell] + whole.offset + begin - whole.first;
        run.own = (char *)plane->cells[tile] +
                  sfx_tile_index(&plane->array->tiles[tile], 0, plane->plane, column) * size;
    }
    return run;
}

/* One stripe on its way. It travels sorted by the ranks that own its runs. */
struct shipment {
    struct run *runs;
    size_t run_count;
    int *bytes, *starts; /* by rank, of its share of `sorted` */
    char *sorted;        /* other ranks than the stripe's fill only their own share */
};

static struct shipment plan_shipment(const struct sfx_striped_plane *plane, int round, int rank)
{
    const struct sfx_space *space = plane->array->tiling->groups->space;
    struct sfx_stripe stripe = sfx_stripe_of(space, round, rank);
    struct shipment shipment = {
        .bytes = sfx_alloc(sfx_rank_count(), sizeof(int)),
        .starts = sfx_alloc(sfx_rank_count(), sizeof(int)),
        .sorted = sfx_resize(NULL, stripe.nodes + 1, plane->array->shape.item_size),
    };
    size_t capacity = 0;
    for (int i = sfx_node_run_holding(space, stripe.first.node);
         i < sfx_node_run_count(space) && sfx_node_run_of(space, i).first < sfx_stripe_end(stripe);
         i++) {
        struct run run = run_of(plane, stripe, sfx_node_run_of(space, i));
        shipment.bytes[run.owner] += run.bytes;
        SFX_APPEND(shipment.runs, shipment.run_count, capacity) = run;
    }
    for (int i = 1; i < sfx_rank_count(); i++)
        shipment.starts[i] = shipment.starts[i - 1] + shipment.bytes[i - 1];
    return shipment;
}

static void release_shipment(struct shipment *shipment)
{
    free(shipment->runs);
    free(shipment->bytes);
    free(shipment->starts);
    free(shipment->sorted);
}

enum direction {
    PACK,
    UNPACK
};

/* Copies between `sorted` and the runs: those of the stripe in `items`, where that is given, and
 * those in this rank's tiles otherwise. */
static void copy_runs(const struct shipment *shipment, char *items, enum direction direction)
{
    int *next = sfx_alloc(sfx_rank_count(), sizeof *next);
    for (size_t i = 0; i < shipment->run_count; i++) {
        const struct run *run = &shipment->runs[i];
        char *loose = items ? items + run->offset : run->own;
        char *packed = shipment->sorted + shipment->starts[run->owner] + next[run->owner];
        next[run->owner] += run->bytes;
        if (loose)
            memcpy(direction == PACK ? packed : loose, direction == PACK ? loose : packed,
                   run->bytes);
    }
    free(next);
}

static void *own_share(const struct shipment *shipment, int root)
{
    return root == sfx_rank() ? MPI_IN_PLACE : shipment->sorted + shipment->starts[sfx_rank()];
}

void sfx_stripes_gather(const struct sfx_striped_plane *from, int round, void *items)
{
    for (int root = 0; root < sfx_rank_count(); root++) {
        struct shipment shipment = plan_shipment(from, round, root);
        copy_runs(&shipment, NULL, PACK);
        MPI_Gatherv(own_share(&shipment, root), shipment.bytes[sfx_rank()], MPI_BYTE,
                    shipment.sorted, shipment.bytes, shipment.starts, MPI_BYTE, root,
                    from->communicator);
        if (root == sfx_rank())
            copy_runs(&shipment, items, UNPACK);
        release_shipment(&shipment);
    }
}

void sfx_stripes_scatter(const struct sfx_striped_plane *to, int round, void *items)
{
    for (int root = 0; root < sfx_rank_count(); root++) {
        struct shipment shipment = plan_shipment(to, round, root);
        if (root == sfx_rank())
            copy_runs(&shipment, items, PACK);
        MPI_Scatterv(shipment.sorted, shipment.bytes, shipment.starts, MPI_BYTE,
                     own_share(&shipment, root), shipment.bytes[sfx_rank()], MPI_BYTE, root,
                     to->communicator);
        copy_runs(&shipment, NULL, UNPACK);
        release_shipment(&shipment);
    }
}
