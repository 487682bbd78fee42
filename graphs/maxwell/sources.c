/* What drives the fields: their initial values, an incident plane wave, and a current. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "graphs/dg/sample.h"
#include "graphs/maxwell/parts.h"
#include "graphs/runtime/runtime.h"

/* Sets *present if any of the keys is given, and then needs them all. */
static int need_together(const struct sfx_settings *settings, const char *const *paths, int count,
                         bool *present)
{
    for (int i = 0; i < count; i++)
        *present |= sfx_has(settings, paths[i]);
    for (int i = 0; i < count && *present; i++)
        if (!sfx_has(settings, paths[i]))
            return sfx_refuse(settings, paths[i],
                              "this key is missing; the others of its section need it");
    return SFX_OK;
}

static int read_unit_vector(const struct sfx_settings *settings, const char *path, double vector[3])
{
    for (int i = 0; i < sfx_list_length(settings, path); i++)
        vector[i] = sfx_list(settings, path)[i];
    double length = hypot(hypot(vector[0], vector[1]), vector[2]);
    for (int i = 0; i < 3; i++)
        vector[i] /= length;
    return length > 0 ? SFX_OK : sfx_refuse(settings, path, "a direction cannot be zero");
}

int sfx_maxwell_read_direction(const struct sfx_maxwell *maxwell, const char *path,
                               double direction[3])
{
    SFX_TRY(read_unit_vector(maxwell->settings, path, direction));
    if (maxwell->domain.space.mesh.dimension == 2 && direction[2] != 0)
        return sfx_refuse(maxwell->settings, path, "in 2D the wave must travel in the plane");
    return SFX_OK;
}

double sfx_maxwell_delay(const struct sfx_maxwell *maxwell, const double position[3])
{
    return sfx_pack_dot(maxwell->wave.direction, position, 3) / sfx_light_speed(&maxwell->vacuum);
}

bool sfx_maxwell_is_vacuum(const struct sfx_maxwell *maxwell, int macrocell)
{
    const struct sfx_maxwell_material *material =
        &maxwell->materials[sfx_macrocell_region(&maxwell->domain.space.mesh, macrocell)];
    return material->permittivity == maxwell->vacuum.permittivity &&
           material->permeability == maxwell->vacuum.permeability && material->conductivity == 0;
}

static bool has_open_face(const struct sfx_maxwell *maxwell, int macrocell)
{
    const struct sfx_macromesh *mesh = &maxwell->domain.space.mesh;
    for (int face = 0; face < 2 * mesh->dimension; face++) {
        struct sfx_macroface link = sfx_macroface_of(mesh, macrocell, face);
        if (link.neighbour < 0 && maxwell->boundaries[link.boundary] >= SFX_MAXWELL_SILVER_MULLER)
            return true;
    }
    return false;
}

/* The wave is that of a vacuum. Added in any other material, it would be a false source. */
static double face_delay(const struct sfx_maxwell *maxwell, int macrocell, int face)
{
    double reference[3], centre[3];
    const struct sfx_macromesh *mesh = &maxwell->domain.space.mesh;
    sfx_macroface_reference(face, (double[]){0.5, mesh->dimension == 3 ? 0.5 : 0}, reference);
    sfx_macromesh_map(mesh, macrocell, reference, centre);
    return sfx_maxwell_delay(maxwell, centre);
}

/* Whether the wave would reach the two sides of a periodic pair at different times. */
static bool crosses_period(const struct sfx_maxwell *maxwell, int macrocell)
{
    const struct sfx_macromesh *mesh = &maxwell->domain.space.mesh;
    double tolerance = 1e-7 * (maxwell->wave.most_delay - maxwell->wave.least_delay);
    for (int face = 0; face < 2 * mesh->dimension; face++) {
        struct sfx_macroface link = sfx_macroface_of(mesh, macrocell, face);
        if (link.periodic &&
            fabs(face_delay(maxwell, macrocell, face) -
                 face_delay(maxwell, link.neighbour, link.neighbour_face)) > tolerance)
            return true;
    }
    return false;
}

static int check_entry(const struct sfx_maxwell *maxwell)
{
    const struct sfx_macromesh *mesh = &maxwell->domain.space.mesh;
    bool is_open = false;
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        bool lets_in = sfx_maxwell_in_layer(maxwell, cell) || has_open_face(maxwell, cell);
        if (lets_in && !sfx_maxwell_is_vacuum(maxwell, cell))
            return sfx_refuse(maxwell->settings, "physics.incident",
                              "the wave needs a vacuum in the layers and at open boundaries, and "
                              "the region %s reaches them",
                              mesh->regions[sfx_macrocell_region(mesh, cell)].name);
        if (crosses_period(maxwell, cell))
            return sfx_refuse(maxwell->settings, "physics.incident.direction",
                              "the wave must travel at right angles to a periodic axis");
        is_open |= lets_in;
    }
    return is_open ? SFX_OK
                   : sfx_refuse(maxwell->settings, "physics.incident",
                                "the wave cannot enter; make a boundary silver-muller or pml");
}

static int read_wave(struct sfx_maxwell *maxwell)
{
    const struct sfx_settings *settings = maxwell->settings;
    const struct sfx_space *space = &maxwell->domain.space;
    struct sfx_maxwell_wave *wave = &maxwell->wave;
    wave->pulse = sfx_field(settings, "physics.incident.pulse");
    SFX_TRY(sfx_maxwell_read_direction(maxwell, "physics.incident.direction", wave->direction));
    SFX_TRY(read_unit_vector(settings, "physics.incident.polarisation", wave->amplitudes));
    if (fabs(sfx_pack_dot(wave->direction, wave->amplitudes, 3)) > 1e-6)
        return sfx_refuse(settings, "physics.incident.polarisation",
                          "it must be at right angles to the direction");
    sfx_cross(wave->direction, wave->amplitudes, wave->amplitudes + 3);
    double centre[3], reach = 0; /* curved cells may bulge out of the box around their points */
    for (int i = 0; i < 3; i++) {
        wave->amplitudes[3 + i] /= maxwell->vacuum.impedance;
        centre[i] = (space->low[i] + space->high[i]) / 2;
        reach += fabs(wave->direction[i]) * (space->high[i] - space->low[i]) /
                 sfx_light_speed(&maxwell->vacuum);
    }
    wave->least_delay = sfx_maxwell_delay(maxwell, centre) - reach;
    wave->most_delay = sfx_maxwell_delay(maxwell, centre) + reach;
    return check_entry(maxwell);
}

int sfx_maxwell_read_sources(struct sfx_maxwell *maxwell)
{
    static const char *const wave[] = {"physics.incident.pulse", "physics.incident.direction",
                                       "physics.incident.polarisation"};
    static const char *const current[] = {"physics.current.density", "physics.current.pulse"};
    bool has_wave = false, has_current = false;
    SFX_TRY(need_together(maxwell->settings, wave, SFX_COUNT(wave), &has_wave));
    SFX_TRY(need_together(maxwell->settings, current, SFX_COUNT(current), &has_current));
    maxwell->current_pulse = sfx_field(maxwell->settings, "physics.current.pulse");
    return has_wave ? read_wave(maxwell) : SFX_OK;
}

/* The samples lie a stable step apart, on a grid that does not move with the run. */
int sfx_maxwell_sample_pulse(const struct sfx_maxwell *maxwell, double from, double to,
                             struct sfx_maxwell_incident *incident,
                             struct sfx_maxwell_samples *samples)
{
    const int spare = 4;
    const struct sfx_maxwell_wave *wave = &maxwell->wave;
    *incident = (struct sfx_maxwell_incident){.spacing = maxwell->stable_step};
    *samples = (struct sfx_maxwell_samples){0};
    if (!wave->pulse)
        return SFX_OK;
    for (int c = 0; c < SFX_MAXWELL_FIELDS; c++)
        incident->amplitudes[c] = wave->amplitudes[c];
    incident->first = (long long)floor((from - wave->most_delay) / incident->spacing) - spare;
    long long count =
        (long long)ceil((to - wave->least_delay) / incident->spacing) + spare - incident->first;
    *samples = (struct sfx_maxwell_samples){sfx_alloc(count, sizeof(double)), count};
    incident->pulse = samples->values;
    struct sfx_evaluator *evaluator = sfx_evaluator_create(wave->pulse);
    int status = SFX_OK;
    for (long long i = 0; i < count && status == SFX_OK; i++)
        status = sfx_evaluate(
            evaluator, &(struct sfx_point){.t = (double)(incident->first + i) * incident->spacing},
            &samples->values[i]);
    sfx_evaluator_destroy(evaluator);
    return status;
}

/* A formula for each plane of an array whose margins are zero. */
static int fill(struct sfx_maxwell *maxwell, struct sfx_array *array,
                const struct sfx_formula **formulas, int noise)
{
    void **cells = sfx_array_acquire(array, STARPU_RW),
         **planes = sfx_alloc(array->tiling->local, sizeof(void *));
    int status = SFX_OK;
    for (int plane = 0; plane < array->shape.planes && status == SFX_OK; plane++) {
        FOR_EACH_TILE (tile, array->tiling)
            planes[tile] = (double *)cells[tile] + sfx_tile_index(&array->tiles[tile], 0, plane, 0);
        if (formulas[plane])
            status =
                sfx_sample_nodes(array, &maxwell->domain, formulas[plane],
                                 sfx_key(sfx_integer(maxwell->settings, "seed"), noise) + plane,
                                 (struct sfx_moments){&(double){0}, 1}, planes);
    }
    free(planes);
    sfx_array_release(array, cells);
    return status;
}

int sfx_maxwell_fill_current(struct sfx_maxwell *maxwell)
{
    const struct sfx_formula *formulas[SFX_MAXWELL_FIELDS] = {0};
    for (int i = 0; i < 3; i++)
        formulas[i] = sfx_field_item(maxwell->settings, "physics.current.density", i);
    sfx_array_create(&maxwell->current, &maxwell->solver.tiling);
    sfx_array_submit_zero(&maxwell->current);
    return fill(maxwell, &maxwell->current, formulas, SFX_SOURCE_NOISE);
}

struct arrival {
    const struct sfx_maxwell *maxwell;
    struct sfx_maxwell_incident incident;
    void **cells;
};

static int add_wave(void *context, struct sfx_local_subcell place)
{
    const struct arrival *arrival = context;
    const struct sfx_maxwell *maxwell = arrival->maxwell;
    double points[SFX_MOST_NODES][3], *values = arrival->cells[place.tile];
    if (sfx_maxwell_in_layer(maxwell, place.subcell.macrocell))
        return SFX_OK;
    sfx_subcell_points(&maxwell->domain.space, place.subcell, points);
    for (int node = 0; node < place.nodes; node++) {
        double pulse =
            sfx_maxwell_pulse(&arrival->incident, sfx_maxwell_delay(maxwell, points[node]));
        for (int c = 0; c < SFX_MAXWELL_FIELDS; c++)
            values[sfx_tile_index(&maxwell->fields.tiles[place.tile], 0, c, place.node + node)] +=
                pulse * arrival->incident.amplitudes[c];
    }
    return SFX_OK;
}

static int add_wave_part(void *context, int part, int parts)
{
    return sfx_domain_visit(&((struct arrival *)context)->maxwell->domain, part, parts, add_wave,
                            context);
}

int sfx_maxwell_fill_initial(struct sfx_solver *solver)
{
    struct sfx_maxwell *maxwell = (struct sfx_maxwell *)solver;
    const struct sfx_formula *formulas[SFX_MAXWELL_FIELDS];
    for (int c = 0; c < SFX_MAXWELL_FIELDS; c++) {
        struct sfx_path path;
        snprintf(path.text, sizeof path.text, "initial.%s", solver->fields[c].name);
        formulas[c] = sfx_field(maxwell->settings, path.text);
    }
    sfx_array_submit_zero(&maxwell->fields);
    SFX_TRY(fill(maxwell, &maxwell->fields, formulas, SFX_INITIAL_NOISE));
    struct arrival arrival = {maxwell};
    struct sfx_maxwell_samples samples;
    int status = sfx_maxwell_sample_pulse(maxwell, 0, 0, &arrival.incident, &samples);
    if (status == SFX_OK && samples.count > 0) {
        arrival.cells = sfx_array_acquire(&maxwell->fields, STARPU_RW);
        sfx_runtime_on_host(add_wave_part, &arrival);
        sfx_array_release(&maxwell->fields, arrival.cells);
    }
    free(samples.values);
    return status;
}
