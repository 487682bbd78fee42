/* Union-find over the runs of open sites in each row. A run knows by how many periods it is shifted
 * from its parent when the cluster is unrolled in the plane, so a link that closes a loop with a
 * shift left over has found a winding path. Only the first row and the last two are kept. */
#include "meshes/percolation.h"

#include <stdlib.h>

#include "base/memory.h"

struct shift {
    int x, y; /* in periods */
};

struct run {
    int begin, end;
    struct run *parent; /* NULL at a root */
    struct shift shift;
    /* The root of a cluster is in the row that is kept longest, so that no run outlives it. */
    int kept_until;
    int rank;
};

struct row {
    int y, count;
    struct run *runs;
};

struct sweep {
    const struct sfx_torus *torus;
    uint32_t *solid; /* of one row, with room for a blocked site after the last */
    bool winds[2];
};

static struct run *find_root(struct run *run, struct shift *shift)
{
    *shift = (struct shift){0, 0};
    while (run->parent) {
        if (run->parent->parent) {
            run->shift.x += run->parent->shift.x;
            run->shift.y += run->parent->shift.y;
            run->parent = run->parent->parent;
        }
        shift->x += run->shift.x;
        shift->y += run->shift.y;
        run = run->parent;
    }
    return run;
}

static bool outranks(const struct run *a, const struct run *b)
{
    return a->kept_until != b->kept_until ? a->kept_until > b->kept_until : a->rank > b->rank;
}

static void attach(struct run *child, struct run *parent, struct shift shift)
{
    child->parent = parent;
    child->shift = shift;
    parent->rank = SFX_MAX(parent->rank, child->rank + 1);
}

/* Run `a` touches the periodic image of `b` that lies at `image`. */
static void join(struct sweep *sweep, struct run *a, struct run *b, struct shift image)
{
    struct shift of_a;
    struct shift of_b;
    struct run *root_a = find_root(a, &of_a);
    struct run *root_b = find_root(b, &of_b);
    struct shift gap = {of_a.x + image.x - of_b.x, of_a.y + image.y - of_b.y};
    if (root_a == root_b) {
        sweep->winds[0] |= gap.x != 0;
        sweep->winds[1] |= gap.y != 0;
    } else if (outranks(root_a, root_b)) {
        attach(root_b, root_a, gap);
    } else {
        attach(root_a, root_b, (struct shift){-gap.x, -gap.y});
    }
}

static void read_runs(struct sweep *sweep, int y, struct row *row)
{
    const struct sfx_torus *torus = sweep->torus;
    int last_word = torus->width / 32;
    torus->read_row(torus->context, y, sweep->solid);
    sweep->solid[last_word] |= UINT32_MAX << (torus->width % 32);

    int kept_until = y == 0 ? torus->height : y;
    uint32_t solid_before = 1;
    row->y = y;
    row->count = 0;
    for (int word = 0; word <= last_word; word++) {
        uint32_t solid = sweep->solid[word];
        for (uint32_t edges = solid ^ (solid << 1 | solid_before); edges; edges &= edges - 1) {
            int bit = __builtin_ctz(edges);
            int x = 32 * word + bit;
            if (solid >> bit & 1)
                row->runs[row->count++].end = x;
            else
                row->runs[row->count] = (struct run){.begin = x, .kept_until = kept_until};
        }
        solid_before = solid >> 31;
    }
}

/* Links the last site of one row to the first of another, or of the same, if both are open. */
static void join_across_seam(struct sweep *sweep, const struct row *left, const struct row *right,
                             int shift_y)
{
    if (left->count == 0 || right->count == 0)
        return;
    struct run *last = &left->runs[left->count - 1];
    if (last->end == sweep->torus->width && right->runs[0].begin == 0)
        join(sweep, last, &right->runs[0], (struct shift){1, shift_y});
}

static void join_rows(struct sweep *sweep, const struct row *below, const struct row *above,
                      int shift_y)
{
    int reach_left = sweep->torus->triangular && below->y % 2 == 0;
    int reach_right = sweep->torus->triangular && below->y % 2 == 1;
    int i = 0;
    int j = 0;
    while (i < below->count && j < above->count) {
        struct run *low = &below->runs[i];
        struct run *high = &above->runs[j];
        if (low->begin - reach_left < high->end && high->begin < low->end + reach_right)
            join(sweep, low, high, (struct shift){0, shift_y});
        if (low->end + reach_right < high->end)
            i++;
        else
            j++;
    }
    if (reach_left)
        join_across_seam(sweep, above, below, -shift_y);
    if (reach_right)
        join_across_seam(sweep, below, above, shift_y);
}

void sfx_percolation(const struct sfx_torus *torus, bool winds[2])
{
    struct sweep sweep = {.torus = torus};
    sweep.solid = sfx_alloc(torus->width / 32 + 1, sizeof *sweep.solid);
    struct row rows[3] = {0};
    for (int i = 0; i < SFX_COUNT(rows); i++)
        rows[i].runs = sfx_alloc(torus->width / 2 + 1, sizeof *rows[i].runs);

    struct row *first = &rows[0];
    struct row *below = first;
    read_runs(&sweep, 0, first);
    join_across_seam(&sweep, first, first, 0);
    for (int y = 1; y < torus->height; y++) {
        struct row *row = &rows[1 + y % 2];
        read_runs(&sweep, y, row);
        join_across_seam(&sweep, row, row, 0);
        join_rows(&sweep, below, row, 0);
        below = row;
    }
    join_rows(&sweep, below, first, 1);

    winds[0] = sweep.winds[0];
    winds[1] = sweep.winds[1];
    for (int i = 0; i < SFX_COUNT(rows); i++)
        free(rows[i].runs);
    free(sweep.solid);
}
