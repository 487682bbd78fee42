/* The radar cross-section, from the transforms on the surface where the open space begins.
 *
 * With n the outward normal and r the direction of the receiver, the far field along a unit vector
 * p across r goes as the integral of (Z H . (p x n) - E . ((r x p) x n)) exp(i k r . x). E and H
 * are the upwind state of the scattered field, which is far more accurate than either side's. */
#include <complex.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/maxwell/parts.h"

static const char key[] = "output.cross_section";

enum {
    PARTS = 4 /* of a far field: real and imaginary, for each of two polarisations */
};

/* Both sides of a face count. */
static bool is_on_surface(const struct sfx_maxwell *maxwell, int macrocell, int index)
{
    struct sfx_macroface link = sfx_macroface_of(&maxwell->domain.space.mesh, macrocell, index);
    bool in_layer = sfx_maxwell_in_layer(maxwell, macrocell);
    return link.neighbour >= 0
               ? sfx_maxwell_in_layer(maxwell, link.neighbour) != in_layer
               : !in_layer && maxwell->boundaries[link.boundary] == SFX_MAXWELL_SILVER_MULLER;
}

struct element {
    int node; /* in its macrocell */
    const double *point;
    double area[3]; /* the outward normal times the node's share of the area */
    bool in_layer;
};

static void visit_surface(const struct sfx_maxwell *maxwell, int macrocell,
                          void (*visit)(void *context, const struct element *), void *context)
{
    const struct sfx_space *space = &maxwell->domain.space;
    const struct sfx_resolution *resolution = sfx_resolution_of(space, macrocell);
    int nodes = sfx_subcell_nodes(resolution);
    bool in_layer = sfx_maxwell_in_layer(maxwell, macrocell);
    for (int index = 0; index < 2 * space->mesh.dimension; index++) {
        int axis = index / 2, side = index % 2;
        if (!is_on_surface(maxwell, macrocell, index))
            continue;
        for (int subcell = 0; subcell < sfx_subcell_count(resolution); subcell++) {
            if (sfx_subcell_place(resolution, subcell, axis) !=
                side * (resolution->subcells[axis] - 1))
                continue;
            double points[SFX_MOST_NODES][3], metrics[SFX_MOST_NODES][3][3];
            sfx_subcell_points(space, (struct sfx_subcell){macrocell, subcell}, points);
            sfx_subcell_metrics(space, (struct sfx_subcell){macrocell, subcell}, metrics);
            for (int node = 0; node < nodes; node++) {
                double weight = side != in_layer ? 1 : -1;
                for (int a = 0; a < 3; a++) {
                    int degree = resolution->degree[a],
                        place = node / sfx_node_stride(resolution, a) % (degree + 1);
                    weight *=
                        a == axis ? place == side * degree : sfx_lobatto(degree)->weight[place];
                }
                const double *m = metrics[node][axis];
                if (weight != 0)
                    visit(context, &(struct element){subcell * nodes + node,
                                                     points[node],
                                                     {weight * m[0], weight * m[1], weight * m[2]},
                                                     in_layer});
            }
        }
    }
}

/* Over a closed surface the normal's integral vanishes, and that of x_i n_i is the volume. */
struct closure {
    double area, normal[3], volumes[3];
};

static void add_to_closure(void *context, const struct element *element)
{
    struct closure *closure = context;
    if (element->in_layer)
        return;
    closure->area += sqrt(sfx_pack_dot(element->area, element->area, 3));
    for (int i = 0; i < 3; i++) {
        closure->normal[i] += element->area[i];
        closure->volumes[i] += element->area[i] * element->point[i];
    }
}

static int check_surface(const struct sfx_maxwell *maxwell)
{
    const struct sfx_macromesh *mesh = &maxwell->domain.space.mesh;
    struct closure closure = {0};
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        double before = closure.area;
        visit_surface(maxwell, cell, add_to_closure, &closure);
        if (closure.area > before && !sfx_maxwell_is_vacuum(maxwell, cell))
            return sfx_refuse(
                maxwell->settings, key,
                "the open boundary must lie in a vacuum, and the region %s reaches it",
                mesh->regions[sfx_macrocell_region(mesh, cell)].name);
    }
    for (int i = 0; i < 3 && i < mesh->dimension; i++)
        if (fabs(closure.normal[i]) > 1e-6 * closure.area ||
            !(fabs(closure.volumes[i] / closure.volumes[0] - 1) < 0.1))
            return sfx_refuse(
                maxwell->settings, key,
                "boundaries of type pml or silver-muller must enclose the body on all sides");
    return SFX_OK;
}

/* When the incident wave reaches the first and the last point within the surface. */
static void find_delays(const struct sfx_maxwell *maxwell, double *least, double *most)
{
    const struct sfx_macromesh *mesh = &maxwell->domain.space.mesh;
    *least = INFINITY;
    *most = -INFINITY;
    for (int cell = 0; cell < mesh->cell_count; cell++) {
        if (sfx_maxwell_in_layer(maxwell, cell))
            continue;
        double(*points)[3] = sfx_macromesh_points(mesh, cell);
        for (int p = 0; p < sfx_macrocell_point_count(mesh->dimension); p++) {
            *least = fmin(*least, sfx_maxwell_delay(maxwell, points[p]));
            *most = fmax(*most, sfx_maxwell_delay(maxwell, points[p]));
        }
    }
}

static int find_peak(const struct sfx_maxwell *maxwell, double from, double to, double *peak)
{
    struct sfx_evaluator *evaluator = sfx_evaluator_create(maxwell->wave.pulse);
    const int samples = 10000;
    int status = SFX_OK;
    *peak = 0;
    for (int i = 0; i < samples && status == SFX_OK; i++) {
        double value = 0;
        status = sfx_evaluate(evaluator, &(struct sfx_point){.t = from + (to - from) * i / samples},
                              &value);
        *peak = fmax(*peak, fabs(value));
    }
    sfx_evaluator_destroy(evaluator);
    return status;
}

/* The transforms begin at t = 0, and would miss a part of the pulse that had come by then. */
static int check_arrival(struct sfx_maxwell *maxwell)
{
    const double crossings = 20, negligible = 0.01;
    double least, most, inside, later;
    find_delays(maxwell, &least, &most);
    maxwell->radar.delay = (least + most) / 2;
    SFX_TRY(find_peak(maxwell, -most, -least, &inside));
    SFX_TRY(find_peak(maxwell, -least, crossings * (most - least) - least, &later));
    if (inside <= negligible * later)
        return SFX_OK;
    return sfx_refuse(maxwell->settings, "physics.incident.pulse",
                      "a cross-section needs a pulse that starts outside the mesh; delay it, so "
                      "that it is zero until t = %.3g",
                      0.0 - least);
}

int sfx_maxwell_read_radar(struct sfx_maxwell *maxwell)
{
    const struct sfx_settings *settings = maxwell->settings;
    struct sfx_maxwell_radar *radar = &maxwell->radar;
    bool has_receiver = sfx_has(settings, "output.receiver");
    if (!sfx_flag(settings, key))
        return has_receiver ? sfx_refuse(settings, "output.receiver", "this needs %s: true", key)
                            : SFX_OK;
    if (!maxwell->wave.pulse || maxwell->spectra.count == 0)
        return sfx_refuse(settings, key, "this needs physics.incident and output.frequencies");
    for (int i = 0; i < 3; i++)
        radar->direction[i] = has_receiver ? 0 : -maxwell->wave.direction[i];
    if (has_receiver)
        SFX_TRY(sfx_maxwell_read_direction(maxwell, "output.receiver", radar->direction));
    radar->count = maxwell->spectra.count;
    radar->taps.sums = (struct sfx_maxwell_sums){maxwell->probes.taps.sums.count,
                                                 PARTS * radar->count, 2 * radar->count};
    SFX_TRY(check_surface(maxwell));
    return check_arrival(maxwell);
}

static double wavenumber(const struct sfx_maxwell *maxwell, int frequency)
{
    return 2 * M_PI * maxwell->spectra.frequencies[frequency] / sfx_light_speed(&maxwell->vacuum);
}

/* One polarisation of the far field at one frequency. */
struct far_field {
    const struct sfx_maxwell *maxwell;
    int frequency;
    double across[2][3]; /* r x p, and p */
    double complex incident;
    /* For the taps of its real or imaginary part. */
    const struct sfx_tile *tile;
    struct sfx_tap_list *list;
    int first_node;
    bool is_imaginary;
};

static struct far_field far_field(const struct sfx_maxwell *maxwell, int index)
{
    const double *r = maxwell->radar.direction;
    struct far_field far = {maxwell, index / 2};
    double azimuth = atan2(r[1], r[0]), level[3] = {-sin(azimuth), cos(azimuth), 0};
    if (index % 2 == 0)
        sfx_cross(level, r, far.across[1]);
    else
        memcpy(far.across[1], level, sizeof level);
    sfx_cross(r, far.across[1], far.across[0]);
    return far;
}

/* What each field at an element adds: through the half of it that travels towards the surface. */
static void weigh(const struct far_field *far, const struct element *element,
                  double complex *weights)
{
    const struct sfx_maxwell *maxwell = far->maxwell;
    double phase = wavenumber(maxwell, far->frequency) *
                   sfx_pack_dot(maxwell->radar.direction, element->point, 3);
    double whole[2][3], turned[2][3];
    double sign =
        (element->in_layer ? -1 : 1) / sqrt(sfx_pack_dot(element->area, element->area, 3));
    sfx_cross(element->area, far->across[0], whole[0]);
    sfx_cross(far->across[1], element->area, whole[1]);
    sfx_cross(whole[1], element->area, turned[0]);
    sfx_cross(element->area, whole[0], turned[1]);
    double complex half = cexp(I * phase) / 2;
    for (int i = 0; i < 3; i++) {
        weights[i] = half * (whole[0][i] + sign * turned[0][i]);
        weights[3 + i] = half * (whole[1][i] + sign * turned[1][i]) * maxwell->vacuum.impedance;
    }
}

static void add_incident(void *context, const struct element *element)
{
    struct far_field *far = context;
    const struct sfx_maxwell *maxwell = far->maxwell;
    double complex weights[SFX_MAXWELL_FIELDS];
    double complex wave = cexp(-2 * M_PI * I * maxwell->spectra.frequencies[far->frequency] *
                               sfx_maxwell_delay(maxwell, element->point));
    weigh(far, element, weights);
    for (int field = 0; field < SFX_MAXWELL_FIELDS && !element->in_layer; field++)
        far->incident += weights[field] * maxwell->wave.amplitudes[field] * wave;
}

static void add_taps(void *context, const struct element *element)
{
    const struct far_field *far = context;
    double complex weights[SFX_MAXWELL_FIELDS];
    weigh(far, element, weights);
    for (int plane = 0; plane < 2 * SFX_MAXWELL_FIELDS; plane++) {
        double complex weight =
            weights[plane % SFX_MAXWELL_FIELDS] * (plane < SFX_MAXWELL_FIELDS ? 1 : I);
        struct sfx_maxwell_tap tap = {
            sfx_tile_index(far->tile, 0, 2 * SFX_MAXWELL_FIELDS * far->frequency + plane,
                           far->first_node + element->node),
            far->is_imaginary ? cimag(weight) : creal(weight)};
        if (tap.weight != 0)
            SFX_APPEND(far->list->items, far->list->count, far->list->capacity) = tap;
    }
}

static void list_taps(const void *context, int tile, int sum, struct sfx_tap_list *list)
{
    const struct sfx_maxwell *maxwell = context;
    struct far_field far = far_field(maxwell, sum / 2);
    far.tile = &maxwell->spectra.sums.tiles[tile];
    far.list = list;
    far.is_imaginary = sum % 2;
    FOR_EACH_MACROCELL (cell, &maxwell->domain.groups, sfx_domain_group(&maxwell->domain, tile)) {
        far.first_node = maxwell->domain.groups.offset[cell];
        visit_surface(maxwell, cell, add_taps, &far);
    }
}

void sfx_maxwell_radar_create(struct sfx_maxwell *maxwell)
{
    for (int index = 0; index < 2 * maxwell->radar.count; index++) {
        struct far_field far = far_field(maxwell, index);
        for (int cell = 0; cell < maxwell->domain.space.mesh.cell_count; cell++)
            visit_surface(maxwell, cell, add_incident, &far);
        maxwell->radar.incident[index] = far.incident;
    }
    if (maxwell->radar.count > 0)
        sfx_taps_create(&maxwell->radar.taps, &maxwell->spectra.sums, maxwell, list_taps);
}

static double complex complex_at(const double *pairs, ptrdiff_t index)
{
    return pairs[2 * index] + I * pairs[2 * index + 1];
}

double sfx_maxwell_cross_section(const struct sfx_maxwell *maxwell, const double *totals,
                                 int frequency)
{
    const struct sfx_maxwell_sums *sums = &maxwell->radar.taps.sums;
    double complex pulse = complex_at(totals + sums->first + sums->count, frequency);
    double k = wavenumber(maxwell, frequency), power = 0;
    for (int index = 2 * frequency; index < 2 * frequency + 2 && pulse != 0; index++)
        power += pow(
            cabs(complex_at(totals + sums->first, index) / pulse - maxwell->radar.incident[index]),
            2);
    return power * (maxwell->domain.space.mesh.dimension == 2 ? k / 4 : k * k / (4 * M_PI));
}
