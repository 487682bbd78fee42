/* The collision circuits against a table that is built from the conservation laws alone. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/random.h"
#include "codelets/lattice_gas/collide.h"

enum {
    STATES = 128,
    REST = 64
};

static const enum sfx_lg_model models[] = {SFX_HPP, SFX_FHP1, SFX_FHP2, SFX_FHP3};

static bool exists(enum sfx_lg_model model, int state)
{
    const int channels[] = {[SFX_HPP] = 0x1b, [SFX_FHP1] = 0x3f, [SFX_FHP2] = 0x7f, 0x7f};
    return (state & ~channels[model]) == 0;
}

static int mass(int state)
{
    return __builtin_popcount(state);
}

/* On the basis of channels 0 and 1, which serves HPP too, packed into one number. */
static int momentum(int state)
{
    const int first = 1;
    const int second = 16;
    const int vectors[6] = {first, second, second - first, -first, -second, first - second};
    int sum = 0;
    for (int channel = 0; channel < 6; channel++)
        sum += (state >> channel & 1) * vectors[channel];
    return sum;
}

static int on_axis(int state, int axis)
{
    return (state >> axis % 3 & 1) + (state >> (axis % 3 + 3) & 1);
}

static bool is_triangle(int state)
{
    return (state & ~REST) == 0x15 || (state & ~REST) == 0x2a;
}

static bool same_class(enum sfx_lg_model model, int a, int b)
{
    return exists(model, b) && mass(a) == mass(b) && momentum(a) == momentum(b);
}

/* The states that collide into each other: a class, or the triangles or the rest of one. */
static int list_partners(enum sfx_lg_model model, int state, int *partners)
{
    int count = 0;
    for (int other = 0; other < STATES; other++) {
        if (same_class(model, state, other) && is_triangle(state) == is_triangle(other))
            partners[count++] = other;
    }
    return count;
}

/* Each of three partners singles out another axis: the odd one out, or else the full one. */
static int marked_axis(int state)
{
    for (int axis = 0; axis < 3; axis++) {
        if (on_axis(state, axis + 1) == on_axis(state, axis + 2))
            return axis;
    }
    return on_axis(state, 0) == 2 ? 0 : on_axis(state, 1) == 2 ? 1 : 2;
}

static int table(enum sfx_lg_model model, int state, bool solid, bool chirality)
{
    if (solid)
        return (state & REST) | (state & 7) << 3 | (state >> 3 & 7);
    bool without_spectators = mass(state) == 2 || (!momentum(state) && mass(state & ~REST) <= 3);
    if (model != SFX_FHP3 && !without_spectators)
        return state;
    int partners[STATES];
    int count = list_partners(model, state, partners);
    for (int i = 0; i < count; i++) {
        int turn = (marked_axis(partners[i]) - marked_axis(state) + 3) % 3;
        if (count == 3 ? turn == (chirality ? 1 : 2) : partners[i] != state)
            return partners[i];
    }
    return state;
}

/* On one site of a word, among random neighbours. */
static int circuit(enum sfx_lg_model model, int state, bool solid, bool chirality)
{
    static uint32_t draws;
    int bit = (int)(sfx_random32(1, draws++) % 32);
    int inputs = state | solid << 7 | chirality << 8;
    uint32_t words[9];
    for (int i = 0; i < 9; i++) {
        uint32_t neighbours = i >= 7 || exists(model, 1 << i) ? sfx_random32(1, draws++) : 0;
        words[i] = (neighbours & ~(1U << bit)) | (uint32_t)(inputs >> i & 1) << bit;
    }
    sfx_lg_collide(model, words, words[7], words[8]);
    int result = 0;
    for (int channel = 0; channel < 7; channel++)
        result |= (int)(words[channel] >> bit & 1) << channel;
    return result;
}

static void circuits_equal_the_table(void **unused)
{
    (void)unused;
    for (int m = 0; m < SFX_COUNT(models); m++) {
        for (int inputs = 0; inputs < 4 * STATES; inputs++) {
            int state = inputs % STATES;
            bool solid = inputs & STATES;
            bool chirality = inputs & 2 * STATES;
            if (exists(models[m], state) && circuit(models[m], state, solid, chirality) !=
                                                table(models[m], state, solid, chirality))
                fail_msg("model %d, state %#x, solid %d, chirality %d", m, state, solid, chirality);
        }
    }
}

static void the_published_number_of_states_collide(void **unused)
{
    (void)unused;
    const int expected[] = {2, 5, 22, 76};
    for (int m = 0; m < SFX_COUNT(models); m++) {
        for (int chirality = 0; chirality < 2; chirality++) {
            int count = 0;
            for (int state = 0; state < STATES; state++)
                count +=
                    exists(models[m], state) && circuit(models[m], state, 0, chirality) != state;
            assert_int_equal(count, expected[m]);
        }
    }
}

static void the_opposite_chirality_undoes_a_collision(void **unused)
{
    (void)unused;
    for (int m = 0; m < SFX_COUNT(models); m++) {
        for (int inputs = 0; inputs < 4 * STATES; inputs++) {
            int state = inputs % STATES;
            bool solid = inputs & STATES;
            bool chirality = inputs & 2 * STATES;
            if (!exists(models[m], state))
                continue;
            int result = circuit(models[m], state, solid, chirality);
            assert_true(solid || same_class(models[m], state, result));
            assert_int_equal(circuit(models[m], result, solid, !chirality), state);
        }
    }
}

static void fhp3_splits_each_class_of_five_into_three_and_two(void **unused)
{
    (void)unused;
    int in_cycles_of[STATES + 1] = {0};
    for (int state = 0; state < STATES; state++) {
        int class_size = 0;
        for (int other = 0; other < STATES; other++)
            class_size += same_class(SFX_FHP3, state, other);
        int length = 1;
        for (int next = state; (next = circuit(SFX_FHP3, next, 0, 1)) != state && length < STATES;)
            length++;
        if (class_size == 5)
            in_cycles_of[length]++;
        else
            assert_int_equal(length, class_size);
    }
    assert_int_equal(in_cycles_of[3], 2 * 3);
    assert_int_equal(in_cycles_of[2], 2 * 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(circuits_equal_the_table),
        cmocka_unit_test(the_published_number_of_states_collide),
        cmocka_unit_test(the_opposite_chirality_undoes_a_collision),
        cmocka_unit_test(fhp3_splits_each_class_of_five_into_three_and_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
