#include "meshes/balance.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

static const double negligible = 1e-14;

/* The outward fluxes of the nodes here, and then of those there. */
static double *measure_fluxes(const struct sfx_mortar *mortar, struct sfx_flow_meter *meter)
{
    double *fluxes = sfx_alloc(mortar->here.count + mortar->there.count, sizeof *fluxes);
    double *theirs = sfx_alloc(mortar->there.count, sizeof *theirs);
    sfx_flow_through_face(meter, &mortar->here, fluxes);
    sfx_flow_through_face(meter, &mortar->there, theirs);
    for (int number = 0; number < mortar->there.count; number++)
        fluxes[mortar->here.count + number] = theirs[sfx_mortar_their_number(mortar, number)];
    free(theirs);
    return fluxes;
}

struct intake {
    struct sfx_balance_term *sources;
    double flux;
};

static void take(void *context, int source, double weight)
{
    const struct intake *intake = context;
    intake->sources[source].weight += intake->flux * weight;
}

/* What leaves with each node's value, less what enters with it. */
static void find_defects(const struct sfx_mortar *mortar, const double *fluxes, int count,
                         struct sfx_balance_term *terms)
{
    for (int i = 0; i < count; i++) {
        bool here = i < mortar->here.count;
        int number = here ? i : i - mortar->here.count;
        terms[i] = (struct sfx_balance_term){fmax(fluxes[i], 0),
                                             sfx_mortar_patch(mortar, here, number), number, here};
    }
    for (int i = 0; i < count; i++) {
        struct intake intake = {terms + (terms[i].here ? mortar->here.count : 0), fluxes[i]};
        if (fluxes[i] < 0)
            sfx_mortar_project(mortar, terms[i].here, terms[i].number, take, &intake);
    }
}

/* Where a velocity field lets the two sides' totals differ, constants come first. */
static void normalise(const double *fluxes, int count, int patches, struct sfx_balance_term *terms)
{
    struct {
        double in, out;
    } *totals = sfx_alloc(patches, sizeof *totals);
    for (int i = 0; i < count; i++) {
        totals[terms[i].patch].in += fmax(-fluxes[i], 0);
        totals[terms[i].patch].out += fmax(fluxes[i], 0);
    }
    for (int i = 0; i < count; i++) {
        double in = totals[terms[i].patch].in, out = totals[terms[i].patch].out;
        double excess = fmax(fluxes[i], 0) * (out - in);
        terms[i].weight = out > 0 ? (terms[i].weight - excess / out) / fmax(in, out) : 0;
    }
    free(totals);
}

static void sort_by_patch(struct sfx_balance *balance, const struct sfx_balance_term *terms,
                          int count, int patches)
{
    balance->first = sfx_alloc(patches + 2, sizeof(int));
    balance->terms = sfx_alloc(count, sizeof *terms);
    for (int i = 0; i < count; i++)
        balance->first[terms[i].patch + 2] += fabs(terms[i].weight) > negligible;
    for (int patch = 0; patch < patches; patch++)
        balance->first[patch + 2] += balance->first[patch + 1];
    for (int i = 0; i < count; i++)
        if (fabs(terms[i].weight) > negligible)
            balance->terms[balance->first[terms[i].patch + 1]++] = terms[i];
}

void sfx_balance_find(struct sfx_balance *balance, const struct sfx_mortar *mortar,
                      struct sfx_flow_meter *meter)
{
    *balance = (struct sfx_balance){0};
    if (mortar->conforming || sfx_flow_is_uniform(meter->flow, mortar->here.macrocell) ||
        sfx_flow_is_uniform(meter->flow, mortar->there.macrocell))
        return;
    int count = mortar->here.count + mortar->there.count, patches = sfx_mortar_patch_count(mortar);
    struct sfx_balance_term *terms = sfx_alloc(count, sizeof *terms);
    double *fluxes = measure_fluxes(mortar, meter);
    find_defects(mortar, fluxes, count, terms);
    normalise(fluxes, count, patches, terms);
    sort_by_patch(balance, terms, count, patches);
    free(fluxes);
    free(terms);
}

void sfx_balance_release(struct sfx_balance *balance)
{
    free(balance->terms);
    free(balance->first);
}
