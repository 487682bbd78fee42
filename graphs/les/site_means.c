/* From the moments that the maps and the probes sum to the statistics that they present. */
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "graphs/les/results.h"
#include "graphs/les/site.h"
#include "graphs/runtime/ranks.h"

static const struct sfx_quantity signals[SFX_SITE_FIELDS] = {
    {"u_east", "m s-1", "velocity towards map east"},
    {"v_north", "m s-1", "velocity towards map north"},
    {"w", "m s-1", "vertical velocity"},
    {"theta", "K", "potential temperature"},
};

static bool is_inflow(const struct sfx_les *les, int side)
{
    return les->walls[side].type == SFX_LES_INFLOW;
}

static bool has_inflow(const struct sfx_les *les)
{
    return is_inflow(les, 0) || is_inflow(les, 1) || is_inflow(les, 2) || is_inflow(les, 3);
}

void sfx_les_site_describe(const struct sfx_les *les, struct sfx_les_site *own)
{
    struct sfx_site *site = &own->site;
    site->signals = signals;
    site->signal_count = les->physics.fields;
    if (sfx_flag(les->settings, "output.average.enabled"))
        site->statistic_count = SFX_MEAN_EAST + les->physics.fields;
    if (own->has_reference) {
        const double *place = sfx_list(les->settings, "output.reference");
        snprintf(site->reference, sizeof site->reference, "the point [%.9g, %.9g]", place[0],
                 place[1]);
    } else {
        snprintf(site->reference, sizeof site->reference, "%s",
                 has_inflow(les) ? "the mean along the inflow" : "the mean of the map");
    }
}

void sfx_les_site_signal_row(const struct sfx_solver *solver, const double *totals, double *row)
{
    const struct sfx_les *les = (const struct sfx_les *)solver;
    const struct sfx_georeference turn = {.angle = les->domain.terrain.map.angle};
    sfx_map_from_domain(&turn, totals, row);
    row[SFX_LES_W] = totals[SFX_LES_W];
    if (les->physics.fields > SFX_LES_THETA)
        row[SFX_LES_THETA] = les->physics.reference_theta + totals[SFX_LES_THETA];
}

/* Adds `weight` times one column's statistics, but for its speed-up. Both lists are strided. */
static void add_column(const struct sfx_les *les, const double *moments, size_t moment_stride,
                       double weight, double *statistics, size_t stride)
{
    double mean[SFX_SITE_MOMENTS];
    for (int moment = 0; moment < SFX_SITE_MOMENTS; moment++)
        mean[moment] = moments[moment * moment_stride];
    double speed = mean[SFX_SITE_SPEED];
    double variance = mean[SFX_SITE_SPEED_SQUARED] - speed * speed;
    double own[SFX_STATISTICS] = {
        [SFX_MEAN_SPEED] = speed, [SFX_INTENSITY] = sqrt(fmax(variance, 0)) / speed};
    sfx_les_site_signal_row(&les->solver, mean, own + SFX_MEAN_EAST);
    for (int i = 0; i < les->solver.site->statistic_count; i++)
        statistics[i * stride] += weight * own[i];
}

static bool is_in_reference(const struct sfx_les *les, int i, int j)
{
    const int *cells = les->domain.terrain.cells;
    return !has_inflow(les) || (i == 0 && is_inflow(les, 0)) ||
           (i == cells[0] - 1 && is_inflow(les, 1)) || (j == 0 && is_inflow(les, 2)) ||
           (j == cells[1] - 1 && is_inflow(les, 3));
}

static double reference_speed(const struct sfx_les *les, const double *speeds)
{
    const struct sfx_les_site *own = sfx_les_site_of(&les->solver);
    const int *cells = les->domain.terrain.cells;
    double sum = 0;
    if (own->has_reference) {
        struct sfx_site_tap taps[SFX_SITE_TAPS];
        sfx_les_site_surround(&les->domain.terrain, own->reference, taps);
        for (const struct sfx_site_tap *tap = taps; tap < taps + SFX_SITE_TAPS; tap++)
            sum += tap->weight * speeds[(size_t)tap->row * cells[0] + tap->column];
        return sum;
    }
    int count = 0;
    for (int n = 0; n < cells[0] * cells[1]; n++) {
        bool counts = is_in_reference(les, n % cells[0], n / cells[0]);
        sum += counts ? speeds[n] : 0;
        count += counts;
    }
    return sum / count;
}

static double speed_up(double speed, double reference)
{
    return reference > 0 ? speed / reference - 1 : NAN;
}

static void find_maps(const struct sfx_les *les, const double *moments,
                      struct sfx_site_means *means)
{
    const struct sfx_site *site = les->solver.site;
    size_t area = (size_t)les->domain.terrain.cells[0] * les->domain.terrain.cells[1];
    size_t count = area * site->height_count;
    means->maps = sfx_alloc(site->statistic_count, count * sizeof(double));
    means->reference_speeds = sfx_alloc(site->height_count, sizeof(double));
    for (size_t n = 0; n < count; n++)
        add_column(les, moments + n, count, 1, means->maps + n, count);
    const double *speeds = means->maps + SFX_MEAN_SPEED * count;
    for (int height = 0; height < site->height_count; height++)
        means->reference_speeds[height] = reference_speed(les, speeds + height * area);
    for (size_t n = 0; n < count; n++)
        means->maps[SFX_SPEED_UP * count + n] =
            speed_up(speeds[n], means->reference_speeds[n / area]);
}

/* Statistics are interpolated, not velocities, which would lose some of their variance. */
static void add_probe(const struct sfx_les *les, const double *moments, int probe,
                      double *statistics, size_t stride)
{
    const struct sfx_site_tap *taps = sfx_les_site_of(&les->solver)->taps;
    for (size_t tap = (size_t)probe * SFX_SITE_TAPS, n = 0; n < SFX_SITE_TAPS; tap++, n++)
        add_column(les, moments + tap * SFX_SITE_MOMENTS, 1, taps[tap].weight, statistics, stride);
}

static double *find_probes(const struct sfx_les *les, const double *moments)
{
    const struct sfx_les_site *own = sfx_les_site_of(&les->solver);
    int count = own->site.probe_count;
    double *statistics = sfx_alloc(own->site.statistic_count, count * sizeof *statistics);
    for (int probe = 0; probe < count; probe++) {
        double reference[SFX_STATISTICS] = {0};
        add_probe(les, moments, probe, statistics + probe, count);
        if (own->has_reference)
            add_probe(les, moments, count + probe, reference, 1);
        statistics[SFX_SPEED_UP * count + probe] =
            speed_up(statistics[SFX_MEAN_SPEED * count + probe], reference[SFX_MEAN_SPEED]);
    }
    return statistics;
}

void sfx_les_site_find_means(struct sfx_solver *solver, struct sfx_site_means *means)
{
    struct sfx_les *les = (struct sfx_les *)solver;
    *means =
        (struct sfx_site_means){les->average.from, les->average.from + sfx_les_averaged_time(les)};
    if (solver->site->height_count > 0) {
        double *moments = sfx_les_site_map_moments(les);
        if (sfx_rank() == 0)
            find_maps(les, moments, means);
        free(moments);
    }
    if (solver->site->probe_sums.count > 0) {
        double *moments = sfx_les_site_tap_moments(les);
        means->probes = find_probes(les, moments);
        free(moments);
    }
}
