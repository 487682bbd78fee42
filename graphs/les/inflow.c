#include "graphs/les/inflow.h"

#include <math.h>

#include "base/key_paths.h"
#include "graphs/les/atmosphere_wind.h"
#include "graphs/les/parts.h"
#include "graphs/sides.h"

enum {
    INFLOW_NOISE = 128,
    SPEED_SAMPLES = 16 /* columns along the side */
};

static const char *quantity_name(int quantity)
{
    return quantity == SFX_INFLOW_TURBULENCE ? "turbulence" : sfx_les_field_names[quantity];
}

static struct sfx_path key_of(const struct sfx_les *les, const struct sfx_inflow *inflow,
                              const char *key)
{
    return sfx_boundary_path(les->settings, sfx_side_names[inflow->side], key);
}

static bool is_given(const struct sfx_inflow *inflow, int quantity)
{
    return inflow->formulas[quantity] || inflow->table.has[quantity];
}

/* Turns a column of speeds into one of the normal velocity. */
static int read_table(const struct sfx_les *les, struct sfx_inflow *inflow)
{
    struct sfx_path key = key_of(les, inflow, "table");
    struct sfx_inflow_table *table = &inflow->table;
    int axis = inflow->side / 2;
    if (sfx_has(les->settings, key.text))
        SFX_TRY(sfx_inflow_table_read(les->settings, key.text, table));
    if (!table->has[SFX_INFLOW_SPEED])
        return SFX_OK;
    if (table->has[SFX_LES_U] || table->has[SFX_LES_V])
        return sfx_refuse(les->settings, key.text, "give either `speed`, or `u` and `v`");
    table->has[axis] = true;
    for (struct sfx_inflow_row *row = table->rows; row < table->rows + table->count; row++)
        row->values[axis] = sfx_open_inward(inflow->side) * row->values[SFX_INFLOW_SPEED];
    return SFX_OK;
}

static int read_formulas(const struct sfx_les *les, struct sfx_inflow *inflow)
{
    struct sfx_path speed = key_of(les, inflow, "speed");
    SFX_TRY(sfx_les_read_wind_formulas(les, sfx_path_parent(speed.text).text, inflow->wind));
    for (int quantity = 0; quantity < SFX_OPEN_GIVEN_FIELDS; quantity++) {
        bool by_compass = quantity < 2 && inflow->wind[quantity];
        struct sfx_path key = by_compass ? speed : key_of(les, inflow, quantity_name(quantity));
        const struct sfx_formula *formula =
            by_compass ? inflow->wind[quantity] : sfx_field(les->settings, key.text);
        if (formula && inflow->table.has[quantity])
            return sfx_refuse(les->settings, key.text, "the table has this too; give only one");
        inflow->formulas[quantity] = formula;
        inflow->varies |= formula && sfx_formula_uses(formula) & SFX_USES_T;
    }
    if (!is_given(inflow, SFX_LES_U) && !is_given(inflow, SFX_LES_V))
        return sfx_refuse(les->settings, key_of(les, inflow, "type").text,
                          "an inflow needs `%s`, as a formula or in a `table`",
                          sfx_les_field_names[inflow->side / 2]);
    return SFX_OK;
}

static int read_eddy_size(const struct sfx_les *les, struct sfx_inflow *inflow)
{
    const double *size = les->domain.terrain.size;
    struct sfx_path key = key_of(les, inflow, "eddy_size");
    bool given = sfx_has(les->settings, key.text);
    inflow->turbulent = is_given(inflow, SFX_INFLOW_TURBULENCE);
    if (given && !inflow->turbulent)
        return sfx_refuse(les->settings, key.text, "needs `turbulence`");
    inflow->eddy_size = given ? sfx_number(les->settings, key.text)
                              : fmin(size[1 - inflow->side / 2], size[2]) / 10;
    return SFX_OK;
}

int sfx_inflow_read(const struct sfx_les *les, int side, struct sfx_inflow *inflow)
{
    inflow->side = side;
    SFX_TRY(read_table(les, inflow));
    SFX_TRY(read_formulas(les, inflow));
    SFX_TRY(read_eddy_size(les, inflow));
    SFX_TRY(sfx_inflow_find_speed(les, inflow, 0));
    const char *normal = inflow->wind[0]              ? "direction"
                         : inflow->formulas[side / 2] ? sfx_les_field_names[side / 2]
                                                      : "table";
    if (inflow->speed < 0)
        return sfx_refuse(les->settings, key_of(les, inflow, normal).text,
                          "the wind leaves through the inflow at %s, where `%s` should be %s",
                          sfx_side_names[side], sfx_les_field_names[side / 2],
                          side % 2 ? "negative" : "positive");
    return SFX_OK;
}

bool sfx_inflow_heats(const struct sfx_inflow *inflow)
{
    return is_given(inflow, SFX_LES_THETA);
}

struct probe {
    const struct sfx_les *les;
    const struct sfx_inflow *inflow;
    struct sfx_les_sampler samplers[SFX_OPEN_GIVEN_FIELDS];
};

/* Unless the case says otherwise, the air that enters is like that at the start. */
static struct probe open_probe(const struct sfx_les *les, const struct sfx_inflow *inflow,
                               double time)
{
    struct probe probe = {les, inflow};
    for (int quantity = 0; quantity < SFX_OPEN_GIVEN_FIELDS; quantity++) {
        bool initial = quantity == SFX_LES_THETA && !is_given(inflow, quantity);
        probe.samplers[quantity] = sfx_les_sampler_open(
            les, initial ? les->initial[quantity] : inflow->formulas[quantity],
            INFLOW_NOISE + SFX_OPEN_GIVEN_FIELDS * inflow->side + quantity, initial ? 0 : time);
    }
    return probe;
}

static void close_probe(struct probe *probe)
{
    for (int quantity = 0; quantity < SFX_OPEN_GIVEN_FIELDS; quantity++)
        sfx_les_sampler_close(&probe->samplers[quantity]);
}

/* On the face at level `k` of the column whose global place along the side is `along`. */
static int sample(const struct probe *probe, int quantity, int along, int k, double *value)
{
    const struct sfx_terrain *terrain = &probe->les->domain.terrain;
    const struct sfx_inflow *inflow = probe->inflow;
    int across = inflow->side % 2 * terrain->cells[inflow->side / 2];
    bool along_y = inflow->side < SFX_YMIN;
    if (inflow->table.has[quantity]) {
        double ground =
            sfx_terrain_height(terrain, along_y ? across : along, along_y ? along : across);
        double z = sfx_terrain_z(terrain, ground, sfx_terrain_centre(terrain, k));
        *value = sfx_inflow_table_at(&inflow->table, quantity, z - ground);
        return SFX_OK;
    }
    return sfx_les_sample(&probe->samplers[quantity], along_y ? across : along + 0.5,
                          along_y ? along + 0.5 : across, k + 0.5, value);
}

static int sample_given(const struct probe *probe, int along, int k, double *values)
{
    const struct sfx_les *les = probe->les;
    const struct sfx_inflow *inflow = probe->inflow;
    for (int quantity = 0; quantity < SFX_OPEN_GIVEN_FIELDS; quantity++)
        SFX_TRY(sample(probe, quantity, along, k, &values[quantity]));
    double intensity = values[SFX_INFLOW_TURBULENCE];
    if (intensity < 0 || intensity > 1) {
        const char *key = inflow->table.has[SFX_INFLOW_TURBULENCE] ? "table" : "turbulence";
        return sfx_refuse(les->settings, key_of(les, inflow, key).text,
                          "an intensity of %g is not between 0 and 1; 10%% is written 0.1",
                          intensity);
    }
    values[SFX_OPEN_DEVIATION] = intensity * hypot(values[SFX_LES_U], values[SFX_LES_V]);
    if (is_given(inflow, SFX_LES_THETA) || les->initial[SFX_LES_THETA])
        values[SFX_LES_THETA] -= les->physics.reference_theta;
    return SFX_OK;
}

/* Levels count alike, so the speed suits the height that the grid resolves best. Faces count by
 * their speed, so the still air around a jet does not. */
int sfx_inflow_find_speed(const struct sfx_les *les, struct sfx_inflow *inflow, double time)
{
    const int *cells = les->domain.terrain.cells;
    const int axis = inflow->side / 2;
    struct probe probe = open_probe(les, inflow, time);
    double sum = 0;
    double weight = 0;
    int status = SFX_OK;
    for (int n = 0; n < SPEED_SAMPLES * cells[2] && status == SFX_OK; n++) {
        int along = (2 * (n % SPEED_SAMPLES) + 1) * cells[1 - axis] / (2 * SPEED_SAMPLES);
        double values[SFX_OPEN_GIVEN_FIELDS] = {0};
        status = sample_given(&probe, along, n / SPEED_SAMPLES, values);
        sum += sfx_open_inward(inflow->side) * values[axis] * fabs(values[axis]);
        weight += fabs(values[axis]);
    }
    close_probe(&probe);
    inflow->speed = weight > 0 ? sum / weight : 0;
    return status;
}

static void note_drive(struct sfx_les *les, const double *values)
{
    const struct sfx_terrain *terrain = &les->domain.terrain;
    double rate = 0;
    for (int axis = 0; axis < 2; axis++) {
        if (terrain->cells[axis] > 1)
            rate += (fabs(values[axis]) + values[SFX_OPEN_DEVIATION]) /
                    sfx_terrain_spacing(terrain, axis);
    }
    les->drive.steady = fmax(les->drive.steady, rate);
}

int sfx_inflow_fill(struct sfx_les *les, const struct sfx_inflow *inflow,
                    const struct sfx_les_mesh *mesh, double time, void *given)
{
    const int first = inflow->side < SFX_YMIN ? mesh->tile.y0 : mesh->tile.x0;
    const int length = sfx_side_length(&mesh->tile, inflow->side);
    struct probe probe = open_probe(les, inflow, time);
    int status = SFX_OK;
    for (int n = 0; n < length * mesh->levels && status == SFX_OK; n++) {
        int along = n % length - 1;
        double values[SFX_OPEN_GIVEN_FIELDS] = {0};
        status = sample_given(&probe, first + along, n / length, values);
        note_drive(les, values);
        for (int field = 0; field < SFX_OPEN_GIVEN_FIELDS; field++)
            sfx_store_real(given, sfx_open_index(mesh, inflow->side, field, n / length, along),
                           values[field], mesh->single);
    }
    close_probe(&probe);
    return status;
}
