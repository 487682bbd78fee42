/* The running Fourier transforms of the fields, and of the incident pulse. */
#include <math.h>

#include "graphs/maxwell/parts.h"

int sfx_maxwell_read_spectra(struct sfx_maxwell *maxwell)
{
    const char *path = "output.frequencies";
    struct sfx_maxwell_spectra *spectra = &maxwell->spectra;
    if (!sfx_has(maxwell->settings, path))
        return SFX_OK;
    spectra->count = sfx_list_length(maxwell->settings, path);
    spectra->frequencies = sfx_list(maxwell->settings, path);
    for (int i = 0; i < spectra->count; i++)
        if (spectra->frequencies[i] * maxwell->stable_step > 0.5)
            return sfx_refuse(maxwell->settings, path,
                              "%g is above the %.4g that this mesh's steps can carry",
                              spectra->frequencies[i], 0.5 / maxwell->stable_step);
    return SFX_OK;
}

void sfx_maxwell_spectra_create(struct sfx_maxwell *maxwell)
{
    static const char *const names[2 * SFX_MOST_FREQUENCIES] = {
        "pulse_re_1", "pulse_im_1", "pulse_re_2", "pulse_im_2", "pulse_re_3", "pulse_im_3",
        "pulse_re_4", "pulse_im_4", "pulse_re_5", "pulse_im_5", "pulse_re_6", "pulse_im_6",
        "pulse_re_7", "pulse_im_7", "pulse_re_8", "pulse_im_8"};
    struct sfx_solver *solver = &maxwell->solver;
    struct sfx_maxwell_spectra *spectra = &maxwell->spectra;
    sfx_array_create(&spectra->sums, &solver->tiling);
    sfx_array_submit_zero(&spectra->sums);
    solver->arrays[solver->array_count++] = (struct sfx_state_array){"spectra", &spectra->sums};
    solver->numbers[solver->number_count++] =
        (struct sfx_state_number){"last_step", &spectra->last_step};
    for (int i = 0; i < 2 * spectra->count; i++)
        solver->numbers[solver->number_count++] =
            (struct sfx_state_number){names[i], &maxwell->radar.taps.sums.constants[i]};
}

/* The spread's `first` and `count` are given in planes. */
static void submit_spread(struct sfx_maxwell_spread spread, const struct sfx_array *from,
                          const struct sfx_array *to, enum starpu_data_access_mode mode)
{
    FOR_EACH_TILE (tile, from->tiling) {
        struct sfx_maxwell_spread own = spread;
        struct sfx_buffers buffers = {0};
        own.first *= from->tiles[tile].pitch;
        own.count *= from->tiles[tile].pitch;
        sfx_use(&buffers, from->handles[tile], STARPU_R);
        sfx_use(&buffers, to->handles[tile], mode);
        sfx_submit(&sfx_maxwell_spread_codelet, &buffers, &own, sizeof own,
                   1e-9 * (double)own.count * own.copies);
    }
}

/* The real or imaginary part of exp(-2 pi i f t), by the number of the transform's part. */
static double phase_factor(const struct sfx_maxwell_spectra *spectra, int part, double time)
{
    int frequency = part / 2;
    double phase = -2 * M_PI * spectra->frequencies[frequency] * time;
    return part % 2 ? sin(phase) : cos(phase);
}

/* By the trapezoidal rule. The pulse is the one that the fields get, so that what its samples miss
 * of a sharp formula cancels in the cross-section. */
void sfx_maxwell_submit_transforms(struct sfx_maxwell *maxwell, double step,
                                   const struct sfx_maxwell_incident *incident)
{
    struct sfx_maxwell_spectra *spectra = &maxwell->spectra;
    struct sfx_maxwell_radar *radar = &maxwell->radar;
    struct sfx_maxwell_spread spread = {0, SFX_MAXWELL_FIELDS, 2 * spectra->count, true};
    double weight = (spectra->last_step + step) / 2;
    for (int i = 0; i < spread.copies; i++)
        spread.factors[i] = weight * phase_factor(spectra, i, incident->time);
    for (int i = 0; i < 2 * radar->count; i++)
        radar->taps.sums.constants[i] += weight * sfx_maxwell_pulse(incident, radar->delay) *
                                         phase_factor(spectra, i, incident->time - radar->delay);
    spectra->last_step = step;
    submit_spread(spread, &maxwell->fields, &spectra->sums, STARPU_RW);
}

void sfx_maxwell_submit_snapshot(struct sfx_solver *solver, struct sfx_clock now)
{
    (void)now;
    const struct sfx_maxwell *maxwell = (const struct sfx_maxwell *)solver;
    const struct sfx_array *sums = &maxwell->spectra.sums;
    submit_spread((struct sfx_maxwell_spread){0, SFX_MAXWELL_FIELDS, 1, false, {1}},
                  &maxwell->fields, &solver->snapshot, STARPU_W);
    if (maxwell->spectra.count > 0)
        submit_spread(
            (struct sfx_maxwell_spread){SFX_MAXWELL_FIELDS, sums->shape.planes, 1, false, {1}},
            sums, &solver->snapshot, STARPU_RW);
}
