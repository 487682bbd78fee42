/* From a case to the materials, the boundaries and the step. */
#include <math.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "graphs/dg/configure.h"
#include "graphs/maxwell/parts.h"
#include "graphs/runtime/ranks.h"
#include "meshes/blocks.h"

static const char materials_section[] = "physics.materials";

static double property(const struct sfx_maxwell *maxwell, int region, const char *name,
                       double fallback)
{
    struct sfx_path path = sfx_dg_region_path(maxwell->settings, &maxwell->domain.space,
                                              materials_section, region, name);
    return sfx_has(maxwell->settings, path.text) ? sfx_number(maxwell->settings, path.text)
                                                 : fallback;
}

static int read_materials(struct sfx_maxwell *maxwell)
{
    const struct sfx_macromesh *mesh = &maxwell->domain.space.mesh;
    SFX_TRY(sfx_dg_check_regions(maxwell->settings, &maxwell->domain.space, materials_section));
    struct sfx_names entries = sfx_entries_of(maxwell->settings, materials_section);
    bool has_materials = entries.count > 0;
    sfx_names_free(&entries);
    maxwell->materials = sfx_alloc(mesh->region_count, sizeof *maxwell->materials);
    for (int region = 0; region < mesh->region_count; region++) {
        double given = fmax(property(maxwell, region, "permittivity", -1),
                            fmax(property(maxwell, region, "permeability", -1),
                                 property(maxwell, region, "conductivity", -1)));
        if (has_materials && given < 0)
            return sfx_refuse(maxwell->settings, materials_section,
                              "the region %s has no material; for a vacuum write '%s: 1', or 'all: "
                              "1' for the rest",
                              mesh->regions[region].name, mesh->regions[region].name);
        struct sfx_maxwell_material *material = &maxwell->materials[region];
        material->permittivity =
            maxwell->vacuum.permittivity * property(maxwell, region, "permittivity", 1);
        material->permeability =
            maxwell->vacuum.permeability * property(maxwell, region, "permeability", 1);
        material->conductivity = property(maxwell, region, "conductivity", 0);
        material->impedance = sqrt(material->permeability / material->permittivity);
        material->inverse_permittivity = 1 / material->permittivity;
        material->inverse_permeability = 1 / material->permeability;
        material->admittance = 1 / material->impedance;
    }
    return SFX_OK;
}

/* The inverse of a macrocell's longest stable step at c = 1, judged on a lattice. */
static double crossing_rate(const struct sfx_space *space, int macrocell)
{
    /* By degree: the longest step at which no energy grows, over the time that light takes through
     * an end weight, less some 3%. Thin cells set it up to degree 2, and sharp corners beyond. */
    static const double reaches[SFX_MOST_DEGREE + 1] = {0, 2.7, 3.8, 4.4, 4.5, 4.5, 4.5, 4.5};
    const struct sfx_resolution *resolution = sfx_resolution_of(space, macrocell);
    int dimension = SFX_MIN(space->mesh.dimension, 3);
    const int samples = 7;
    int points = sfx_macrocell_is_affine(&space->mesh, macrocell)
                     ? 1
                     : samples * samples * (dimension == 3 ? samples : 1);
    double largest = 0;
    for (int p = 0; p < points; p++) {
        int place[3] = {p % samples, p / samples % samples, p / (samples * samples)};
        double rows[3][3], rate = 0;
        double volume = sfx_macromesh_jacobian(&space->mesh, macrocell,
                                               (double[]){place[0] / (samples - 1.0),
                                                          place[1] / (samples - 1.0),
                                                          place[2] / (samples - 1.0)},
                                               rows);
        for (int axis = 0; axis < dimension; axis++) {
            int degree = resolution->degree[axis], b = (axis + 1) % 3, c = (axis + 2) % 3;
            double normal[3];
            sfx_cross((double[]){rows[0][b], rows[1][b], rows[2][b]},
                      (double[]){rows[0][c], rows[1][c], rows[2][c]}, normal);
            rate += sqrt(sfx_pack_dot(normal, normal, 3)) * resolution->subcells[axis] /
                    (sfx_lobatto(degree)->weight[0] * reaches[degree]);
        }
        largest = fmax(largest, rate / fmax(volume, 0));
    }
    return largest;
}

/* The five stages damp real rates up to 4.65 over the step. */
static int choose_step(struct sfx_maxwell *maxwell, struct sfx_clock end)
{
    const double decay_reach = 4.2;
    const struct sfx_space *space = &maxwell->domain.space;
    double largest = 0;
    for (int cell = 0; cell < space->mesh.cell_count; cell++) {
        const struct sfx_maxwell_material *material =
            &maxwell->materials[sfx_macrocell_region(&space->mesh, cell)];
        double decay =
            material->conductivity / material->permittivity + sfx_maxwell_damping(maxwell, cell);
        double rate = sfx_light_speed(material) * crossing_rate(space, cell) + decay / decay_reach;
        if (!isfinite(rate))
            return sfx_refuse(maxwell->settings, "mesh",
                              "element %ld has a flat corner, where no explicit step is stable",
                              sfx_macrocell_element(&space->mesh, cell));
        largest = fmax(largest, rate);
    }
    maxwell->stable_step = 1 / largest;
    sfx_stepper_configure(&maxwell->stepper, maxwell->settings, end, 0.9);
    sfx_stepper_set_crossing(&maxwell->stepper, maxwell->stable_step);
    if (maxwell->stepper.wanted > maxwell->stable_step)
        return sfx_refuse(maxwell->settings, "time.step",
                          "%g is beyond stability; the limit for this mesh is %.4g",
                          maxwell->stepper.wanted, maxwell->stable_step);
    return sfx_stepper_start(&maxwell->stepper, maxwell->settings, (struct sfx_clock){0});
}

/* Last, since the layers and the step are judged from the given macrocells. */
static void cut_blocks(struct sfx_maxwell *maxwell)
{
    sfx_space_cut_blocks(&maxwell->domain.space);
    for (int i = 0; i < maxwell->probes.names.count; i++) {
        struct sfx_maxwell_probe *probe = &maxwell->probes.items[i];
        probe->macrocell =
            sfx_block_holding(&maxwell->domain.space, probe->macrocell, probe->reference);
    }
}

static double step_seconds(const struct sfx_solver *solver)
{
    return 5 * 2e-9 * solver->unknowns;
}

int sfx_maxwell_configure(struct sfx_settings *settings, struct sfx_clock end,
                          struct sfx_solver **made)
{
    static const struct sfx_maxwell_material vacua[] = {
        {1, 1, 0, 1}, {8.8541878128e-12, 1.25663706212e-6, 0, 376.730313668}};
    struct sfx_maxwell *maxwell = sfx_alloc(1, sizeof *maxwell);
    struct sfx_solver *solver = *made = &maxwell->solver;
    const struct sfx_space *space = &maxwell->domain.space;
    int units = sfx_choice(settings, "physics.units");
    maxwell->settings = settings;
    maxwell->vacuum = vacua[units];
    SFX_TRY(sfx_dg_configure(settings, &maxwell->domain.space, solver));
    SFX_TRY(sfx_dg_check_unturned(settings, space));
    sfx_dg_describe(solver, "Maxwell");
    solver->unknowns *= SFX_MAXWELL_FIELDS;
    maxwell->boundaries = sfx_alloc(space->mesh.boundary_count, sizeof *maxwell->boundaries);
    for (int boundary = 0; boundary < space->mesh.boundary_count; boundary++)
        maxwell->boundaries[boundary] =
            sfx_choice(settings, sfx_dg_boundary_path(settings, space, boundary, "type").text);
    SFX_TRY(read_materials(maxwell));
    SFX_TRY(sfx_maxwell_read_layers(maxwell));
    SFX_TRY(sfx_maxwell_read_sources(maxwell));
    SFX_TRY(choose_step(maxwell, end));
    SFX_TRY(sfx_maxwell_read_probes(maxwell));
    if (!sfx_has(settings, "output.series.interval"))
        sfx_settings_derive(settings, "output.series.every",
                            maxwell->probes.names.count > 0 ? 1 : 10);
    SFX_TRY(sfx_maxwell_read_spectra(maxwell));
    SFX_TRY(sfx_maxwell_read_radar(maxwell));
    cut_blocks(maxwell);
    sfx_maxwell_name_results(maxwell, units == 1);
    solver->core_seconds =
        step_seconds(solver) * fmin((double)end.step, end.time / maxwell->stepper.step);
    return SFX_OK;
}

void sfx_maxwell_decompose(struct sfx_solver *solver, const struct sfx_layout *layout)
{
    const int tasks_per_step = 10, planes_in_layer = 36;
    struct sfx_maxwell *maxwell = (struct sfx_maxwell *)solver;
    struct sfx_domain *domain = &maxwell->domain;
    maxwell->has_gpu = layout->cuda_workers > 0;
    sfx_domain_cut(domain, solver, layout,
                   sfx_layout_tiles(layout, step_seconds(solver) / tasks_per_step), NULL);
    solver->snapshot.shape.lead = SFX_MAXWELL_MARGIN;
    solver->snapshot.shape.alignment = 16; /* a GPU's cache line */
    maxwell->fields.shape = maxwell->current.shape = maxwell->spectra.sums.shape =
        solver->snapshot.shape;
    maxwell->fields.shape.planes = SFX_MAXWELL_FIELDS;
    maxwell->next.shape = maxwell->fields.shape;
    maxwell->current.shape.planes = maxwell->current_pulse ? 3 : 0;
    maxwell->spectra.sums.shape.planes -= SFX_MAXWELL_FIELDS;
    solver->bytes = (2 + 2 * maxwell->spectra.count + 0.5 * !!maxwell->current_pulse) *
                    sfx_array_bytes(&solver->tiling, &maxwell->fields.shape);
    FOR_EACH_TILE (tile, &solver->tiling)
        FOR_EACH_MACROCELL (cell, &domain->groups, sfx_domain_group(domain, tile)) {
            const struct sfx_resolution *resolution = sfx_resolution_of(&domain->space, cell);
            int planes = !sfx_macrocell_is_affine(&domain->space.mesh, cell) * SFX_GEOMETRY_VALUES +
                         sfx_maxwell_in_layer(maxwell, cell) * planes_in_layer;
            solver->bytes += (double)sfx_subcell_count(resolution) *
                             (double)(sizeof(struct sfx_maxwell_cell) +
                                      sizeof(double) * planes * sfx_subcell_nodes(resolution));
        }
}
