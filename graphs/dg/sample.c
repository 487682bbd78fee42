#include "graphs/dg/sample.h"

#include "base/random.h"
#include "graphs/runtime/runtime.h"

int sfx_sample_point(struct sfx_evaluator *evaluator, struct sfx_point *point,
                     struct sfx_moments moments, double *values, size_t stride)
{
    double before = 0;
    for (int i = 0; i < moments.count; i++) {
        double value = 0;
        point->t = moments.times[i];
        if (evaluator)
            SFX_TRY(sfx_evaluate(evaluator, point, &value));
        if (i >= moments.averaged)
            values[(i - moments.averaged) * stride] =
                moments.averaged ? (before + value) / 2 : value;
        before = value;
    }
    return SFX_OK;
}

struct sampling {
    const struct sfx_tile *tiles;
    const struct sfx_domain *domain;
    const struct sfx_formula *formula;
    uint64_t noise_key;
    struct sfx_moments moments;
    void *const *planes;
    struct sfx_evaluator *evaluator; /* in each thread's own copy */
};

static int sample_subcell(void *context, struct sfx_local_subcell place)
{
    const struct sampling *sampling = context;
    const struct sfx_space *space = &sampling->domain->space;
    unsigned uses = sampling->formula ? sfx_formula_uses(sampling->formula) : 0;
    int first = sfx_global_node(space, place.subcell);
    double points[SFX_MOST_NODES][3];
    if (uses)
        sfx_subcell_points(space, place.subcell, points);
    for (int node = 0; node < place.nodes; node++) {
        struct sfx_point point =
            uses ? sfx_space_point(space, points[node]) : (struct sfx_point){0};
        if (uses & SFX_USES_NOISE)
            point.noise = sfx_noise(sampling->noise_key, first + node);
        SFX_TRY(sfx_sample_point(sampling->evaluator, &point, sampling->moments,
                                 (double *)sampling->planes[place.tile] + place.node + node,
                                 sampling->tiles[place.tile].pitch));
    }
    return SFX_OK;
}

static int sample_part(void *context, int part, int parts)
{
    struct sampling own = *(const struct sampling *)context;
    own.evaluator = own.formula ? sfx_evaluator_create(own.formula) : NULL;
    int status = sfx_domain_visit(own.domain, part, parts, sample_subcell, &own);
    sfx_evaluator_destroy(own.evaluator);
    return status;
}

int sfx_sample_nodes(const struct sfx_array *shape_of, const struct sfx_domain *domain,
                     const struct sfx_formula *formula, uint64_t noise_key,
                     struct sfx_moments moments, void *const *planes)
{
    struct sampling sampling = {shape_of->tiles, domain, formula, noise_key, moments, planes};
    return sfx_runtime_on_host(sample_part, &sampling);
}
