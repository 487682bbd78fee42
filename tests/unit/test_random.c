/* The keyed random numbers, used as the lattice gas uses them: a key per step, a word per place. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>

#include "base/random.h"

enum {
    STEPS = 16,
    WORDS = 1 << 14
};

static uint32_t word_at(int step, uint32_t position)
{
    return sfx_random32(sfx_key(7, step), position);
}

struct tally {
    int ones[32];
};

static void add(struct tally *tally, uint32_t word)
{
    for (int bit = 0; bit < 32; bit++)
        tally->ones[bit] += (int)(word >> bit & 1);
}

/* Of the 10^4 tallies here, a fair coin would fail one with a chance of 1 in 2,000. */
static void assert_fair(const struct tally *tally)
{
    const double tosses = STEPS * WORDS;
    for (int bit = 0; bit < 32; bit++) {
        double deviations = (tally->ones[bit] - tosses / 2) / sqrt(tosses / 4);
        if (fabs(deviations) > 5.5)
            fail_msg("bit %d is off by %.1f standard deviations", bit, deviations);
    }
}

/* Every bit of a word against every bit of the word so many steps and places on. */
static void assert_uncorrelated(int steps, uint32_t places)
{
    for (int shift = steps || places ? 0 : 1; shift < 32; shift++) {
        struct tally tally = {0};
        for (int i = 0; i < STEPS * WORDS; i++) {
            uint32_t other = word_at(i / WORDS + steps, i % WORDS + places);
            add(&tally, word_at(i / WORDS, i % WORDS) ^ (other << shift | other >> (-shift & 31)));
        }
        assert_fair(&tally);
    }
}

static void every_bit_is_balanced(void **unused)
{
    (void)unused;
    struct tally tally = {0};
    for (int i = 0; i < STEPS * WORDS; i++)
        add(&tally, word_at(i / WORDS, i % WORDS));
    assert_fair(&tally);
}

static void the_bits_of_a_word_are_uncorrelated(void **unused)
{
    (void)unused;
    assert_uncorrelated(0, 0);
}

static void neighbouring_words_and_rows_are_uncorrelated(void **unused)
{
    (void)unused;
    const uint32_t distances[] = {1, 2, 43, 128, 1024};
    for (int i = 0; i < SFX_COUNT(distances); i++)
        assert_uncorrelated(0, distances[i]);
}

static void successive_steps_are_uncorrelated(void **unused)
{
    (void)unused;
    assert_uncorrelated(1, 0);
    assert_uncorrelated(1, 1);
    assert_uncorrelated(2, 0);
}

static void noise_is_uniform(void **unused)
{
    (void)unused;
    int bins[16] = {0};
    for (int i = 0; i < SFX_COUNT(bins) * 10000; i++) {
        double noise = sfx_noise(3, i);
        assert_true(noise >= -1 && noise < 1);
        bins[(int)((noise + 1) / 2 * SFX_COUNT(bins))]++;
    }
    for (int i = 0; i < SFX_COUNT(bins); i++)
        assert_in_range(bins[i], 9550, 10450);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_bit_is_balanced),
        cmocka_unit_test(the_bits_of_a_word_are_uncorrelated),
        cmocka_unit_test(neighbouring_words_and_rows_are_uncorrelated),
        cmocka_unit_test(successive_steps_are_uncorrelated),
        cmocka_unit_test(noise_is_uniform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
