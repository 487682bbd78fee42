#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "meshes/percolation.h"

struct lattice {
    int width, height;
    bool triangular;
    const char *sites; /* '#' where blocked */
};

struct site {
    int x, y; /* in the unrolled plane */
};

static void read_row(const void *context, int y, uint32_t *solid)
{
    const struct lattice *lattice = context;
    memset(solid, 0, SFX_CEIL_DIV(lattice->width, 32) * sizeof *solid);
    for (int x = 0; x < lattice->width; x++)
        solid[x / 32] |= (uint32_t)(lattice->sites[y * lattice->width + x] == '#') << (x % 32);
}

static void assert_winds(struct lattice lattice, bool along_x, bool along_y)
{
    struct sfx_torus torus = {lattice.width, lattice.height, lattice.triangular, read_row,
                              &lattice};
    bool winds[2] = {!along_x, !along_y};
    sfx_percolation(&torus, winds);
    if (winds[0] != along_x || winds[1] != along_y)
        fail_msg("%d x %d, triangular %d: winds %d %d, not %d %d", lattice.width, lattice.height,
                 lattice.triangular, winds[0], winds[1], along_x, along_y);
}

static int index_of(const struct lattice *lattice, struct site site)
{
    int x = (site.x % lattice->width + lattice->width) % lattice->width;
    int y = (site.y % lattice->height + lattice->height) % lattice->height;
    return y * lattice->width + x;
}

struct flood {
    const struct lattice *lattice;
    bool *seen;
    struct site *seen_at, *stack;
    int depth;
    bool winds[2];
};

/* A path winds if it meets a site again at another place in the plane. */
static void visit(struct flood *flood, struct site site)
{
    int index = index_of(flood->lattice, site);
    if (flood->lattice->sites[index] == '#')
        return;
    if (flood->seen[index]) {
        flood->winds[0] |= flood->seen_at[index].x != site.x;
        flood->winds[1] |= flood->seen_at[index].y != site.y;
        return;
    }
    flood->seen[index] = true;
    flood->seen_at[index] = site;
    flood->stack[flood->depth++] = site;
}

static void flood_cluster(struct flood *flood, struct site start)
{
    visit(flood, start);
    while (flood->depth > 0) {
        struct site site = flood->stack[--flood->depth];
        for (int step = -1; step <= 1; step += 2) {
            visit(flood, (struct site){site.x + step, site.y});
            visit(flood, (struct site){site.x, site.y + step});
            if (flood->lattice->triangular)
                visit(flood, (struct site){site.x + (site.y % 2 ? 1 : -1), site.y + step});
        }
    }
}

static void assert_agrees_with_flood_fill(struct lattice lattice, int outcomes[2][2])
{
    int count = lattice.width * lattice.height;
    struct flood flood = {.lattice = &lattice,
                          .seen = sfx_alloc(count, sizeof(bool)),
                          .seen_at = sfx_alloc(count, sizeof(struct site)),
                          .stack = sfx_alloc(count, sizeof(struct site))};
    for (int i = 0; i < count; i++)
        if (!flood.seen[i])
            flood_cluster(&flood, (struct site){i % lattice.width, i / lattice.width});
    assert_winds(lattice, flood.winds[0], flood.winds[1]);
    outcomes[flood.winds[0]][flood.winds[1]]++;
    free(flood.seen);
    free(flood.seen_at);
    free(flood.stack);
}

static void check_random_lattices(bool triangular, double critical_open_share)
{
    static const int widths[] = {1, 2, 3, 5, 8, 17, 31, 32, 33, 63, 64, 65, 97, 128};
    unsigned short seed[3] = {1, 2, 3};
    int outcomes[2][2] = {{0}};
    for (int trial = 0; trial < 6000; trial++) {
        int width = widths[trial % SFX_COUNT(widths)];
        int height = 1 + (int)(erand48(seed) * (width + 4));
        height += triangular && height % 2;
        double open_share = critical_open_share + 0.2 * (erand48(seed) - 0.5);
        char *sites = sfx_alloc(width, height);
        for (int i = 0; i < width * height; i++)
            sites[i] = erand48(seed) < open_share ? '.' : '#';
        assert_agrees_with_flood_fill((struct lattice){width, height, triangular, sites}, outcomes);
        free(sites);
    }
    for (int i = 0; i < 4; i++)
        assert_true(outcomes[i / 2][i % 2] > 50);
}

static void square_lattices_agree_with_a_flood_fill(void **state)
{
    (void)state;
    check_random_lattices(false, 0.593);
}

static void triangular_lattices_agree_with_a_flood_fill(void **state)
{
    (void)state;
    check_random_lattices(true, 0.5);
}

static void open_and_blocked_lattices_and_channels(void **state)
{
    (void)state;
    assert_winds((struct lattice){2, 2, false, "...."}, true, true);
    assert_winds((struct lattice){2, 2, false, "####"}, false, false);
    assert_winds((struct lattice){2, 2, false, "..##"}, true, false);
    assert_winds((struct lattice){2, 2, false, ".#.#"}, false, true);
}

static void touching_both_sides_is_not_winding(void **state)
{
    (void)state;
    const char *sites = "...##"
                        "##.##"
                        "##..."
                        "#####";
    assert_winds((struct lattice){5, 4, false, sites}, false, false);
}

static void odd_rows_lie_to_the_right(void **state)
{
    (void)state;
    assert_winds((struct lattice){3, 2, true, "#.#.##"}, false, true);
    assert_winds((struct lattice){3, 2, true, "#.###."}, false, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(open_and_blocked_lattices_and_channels),
        cmocka_unit_test(touching_both_sides_is_not_winding),
        cmocka_unit_test(odd_rows_lie_to_the_right),
        cmocka_unit_test(square_lattices_agree_with_a_flood_fill),
        cmocka_unit_test(triangular_lattices_agree_with_a_flood_fill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
