/* Properties of tilings drawn at random, from fixed seeds. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"
#include "meshes/tiling.h"

enum {
    TRIALS = 2000
};

static int draw(uint64_t *key, int least, int most)
{
    *key = sfx_key(*key, 0);
    return least + (int)(*key % (uint64_t)(most - least + 1));
}

static struct sfx_tiling draw_tiling(uint64_t key, int *wanted)
{
    struct sfx_tiling tiling = {0};
    for (int i = 0; i < 2; i++) {
        struct sfx_tiling_axis *axis = &tiling.axis[i];
        axis->cells = draw(&key, 1, 1 << draw(&(uint64_t){key}, 1, 24));
        axis->unit = draw(&key, 1, 96);
        axis->least = draw(&key, 0, 100);
        axis->most = draw(&key, 0, 1) * 8192;
        axis->cut_cost = draw(&key, 0, 400);
        axis->periodic = draw(&key, 0, 1);
    }
    *wanted = draw(&key, 1, 100);
    sfx_tiling_cut(&tiling, *wanted, 0, draw(&key, 1, 12));
    return tiling;
}

static void tiles_cover_the_grid_in_whole_units(void **unused)
{
    (void)unused;
    for (int seed = 0, wanted; seed < TRIALS; seed++) {
        struct sfx_tiling tiling = draw_tiling(seed, &wanted);
        assert_in_range(tiling.count, 1, wanted);
        assert_int_equal(tiling.count, tiling.axis[0].tiles * tiling.axis[1].tiles);
        for (const struct sfx_tiling_axis *axis = tiling.axis; axis < tiling.axis + 2; axis++) {
            assert_int_equal(sfx_tiling_start(axis, 0), 0);
            assert_int_equal(sfx_tiling_start(axis, axis->tiles), axis->cells);
            int share = axis->cells / axis->tiles;
            int least =
                SFX_MAX(SFX_MIN(axis->least, axis->cells), SFX_MAX(share - 2 * axis->unit, 1));
            for (int i = 0; i < axis->tiles; i++) {
                int start = sfx_tiling_start(axis, i);
                assert_int_equal(start % axis->unit, 0);
                assert_in_range(sfx_tiling_start(axis, i + 1) - start, least,
                                share + 2 * axis->unit);
            }
        }
    }
}

static void ranks_share_the_tiles_evenly(void **unused)
{
    (void)unused;
    for (int seed = 0, wanted; seed < TRIALS; seed++) {
        struct sfx_tiling tiling = draw_tiling(seed, &wanted);
        int next = 0;
        for (int rank = 0; rank < tiling.ranks; rank++) {
            sfx_tiling_cut(&tiling, wanted, rank, tiling.ranks);
            assert_int_equal(tiling.first, next);
            assert_in_range(tiling.local, tiling.count / tiling.ranks,
                            SFX_CEIL_DIV(tiling.count, tiling.ranks));
            FOR_EACH_TILE (tile, &tiling)
                assert_int_equal(sfx_tiling_owner(&tiling, next++), rank);
        }
        assert_int_equal(next, tiling.count);
    }
}

static void neighbours_are_mutual_and_end_at_closed_edges(void **unused)
{
    (void)unused;
    for (int seed = 0, wanted; seed < TRIALS; seed++) {
        struct sfx_tiling tiling = draw_tiling(seed, &wanted);
        const struct sfx_tiling_axis *x = &tiling.axis[0];
        const struct sfx_tiling_axis *y = &tiling.axis[1];
        for (int direction = 0; direction < 9; direction++) {
            int dx = direction % 3 - 1;
            int dy = direction / 3 - 1;
            int found = 0;
            for (int tile = 0; tile < tiling.count; tile++) {
                int neighbour = sfx_tiling_neighbour(&tiling, tile, dx, dy);
                found += neighbour >= 0;
                if (neighbour >= 0)
                    assert_int_equal(sfx_tiling_neighbour(&tiling, neighbour, -dx, -dy), tile);
            }
            assert_int_equal(found,
                             (x->tiles - (dx && !x->periodic)) * (y->tiles - (dy && !y->periodic)));
        }
    }
}

static void dear_cuts_are_avoided(void **unused)
{
    (void)unused;
    struct sfx_tiling tiling = {{{1024, 1, .cut_cost = 8}, {1024, 1, .cut_cost = 8}}};
    sfx_tiling_cut(&tiling, 16, 0, 1);
    assert_int_equal(tiling.axis[0].tiles, 4);
    tiling.axis[0].cut_cost = 500;
    sfx_tiling_cut(&tiling, 16, 0, 1);
    assert_int_equal(tiling.axis[1].tiles, 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_cover_the_grid_in_whole_units),
        cmocka_unit_test(ranks_share_the_tiles_evenly),
        cmocka_unit_test(neighbours_are_mutual_and_end_at_closed_edges),
        cmocka_unit_test(dear_cuts_are_avoided),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
