/* From a case to a lattice. */
#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "graphs/lattice_gas/lattice_gas.h"

/* The search for a path is serial, and an enlarged image has shown its paths long before this. */
static const double most_searched_sites = 0x1p30;

static int read_size(struct sfx_lg *gas)
{
    const struct sfx_settings *settings = gas->settings;
    if (sfx_has(settings, "mesh.image"))
        return sfx_lg_read_image(gas);
    if (!sfx_has(settings, "mesh.sites"))
        return sfx_refuse(settings, "mesh", "needs `sites: [columns, rows]` or `image: FILE`");
    if (sfx_integer(settings, "mesh.margin") != 0 || sfx_number(settings, "mesh.scale") != 1 ||
        sfx_flag(settings, "mesh.invert"))
        return sfx_refuse(settings, "mesh", "margin, scale and invert apply only to an image");
    gas->lattice.width = (int)sfx_list(settings, "mesh.sites")[0];
    gas->lattice.height = (int)sfx_list(settings, "mesh.sites")[1];
    if (gas->boundaries[SFX_YMIN] == SFX_LG_PERIODIC && gas->lattice.model != SFX_HPP &&
        gas->lattice.height % 2)
        return sfx_refuse(settings, "mesh.sites",
                          "a periodic y needs an even number of rows, not %d; use %d",
                          gas->lattice.height, gas->lattice.height + 1);
    return SFX_OK;
}

static void add_frame(struct sfx_lg *gas)
{
    struct sfx_lg_lattice *lattice = &gas->lattice;
    lattice->torus_width = lattice->width;
    lattice->torus_height = lattice->height;
    if (gas->boundaries[SFX_XMIN] != SFX_LG_PERIODIC)
        lattice->torus_width += 2;
    if (gas->boundaries[SFX_YMIN] != SFX_LG_PERIODIC)
        lattice->torus_height += 2 + lattice->height % 2;
    lattice->words = SFX_CEIL_DIV(lattice->torus_width, SFX_LG_WORD);
}

static int read_output(struct sfx_lg *gas, struct sfx_settings *settings, int64_t steps)
{
    if (!sfx_has(settings, "output.block")) {
        int block = 8;
        while (gas->solver.unknowns / block / block > 1 << 20 && block < 4096)
            block *= 2;
        sfx_settings_derive(settings, "output.block", block);
    }
    gas->block = (int)sfx_integer(settings, "output.block");
    if (!sfx_has(settings, "output.series.every") && !sfx_has(settings, "output.series.interval")) {
        const int64_t usual = 256; /* both the record count and the multiple of their spacing */
        int64_t spacing = SFX_ROUND_UP(SFX_MAX(steps / usual, 1), usual);
        while (spacing > 1 && 8 * spacing > steps)
            spacing /= 2;
        sfx_settings_derive(settings, "output.series.every", (double)spacing);
    }
    if (sfx_flag(settings, "output.average.enabled"))
        gas->averaging =
            (struct sfx_lg_averaging){sfx_integer(settings, "output.average.from"),
                                      (int)sfx_integer(settings, "output.average.every")};
    else if (sfx_has(settings, "exact.mean_u") || sfx_has(settings, "exact.mean_v"))
        return sfx_refuse(settings, "exact", "mean_u and mean_v need `output.average`");
    return SFX_OK;
}

static void describe(struct sfx_lg *gas)
{
    static const char *const names[] = {"HPP", "FHP-I", "FHP-II", "FHP-III"};
    snprintf(gas->solver.description, sizeof gas->solver.description,
             "%s lattice gas on %d x %d sites", names[gas->lattice.model], gas->lattice.width,
             gas->lattice.height);
    if (gas->obstacles.blocked)
        gas->solver.warning = "no path leads through the image, so its permeability is zero; if "
                              "light is solid there, set mesh.invert";
}

int sfx_lg_configure(struct sfx_settings *settings, struct sfx_clock end,
                     struct sfx_solver **solver)
{
    struct sfx_lg *gas = sfx_alloc(1, sizeof *gas);
    *solver = &gas->solver;
    gas->settings = settings;
    gas->seed = sfx_integer(settings, "seed");
    gas->lattice.model = sfx_choice(settings, "physics.model");
    gas->density = sfx_number(settings, "physics.density");
    gas->obstacles.formula = sfx_field(settings, "mesh.solid");
    gas->initial =
        (struct sfx_lg_flow){{sfx_field(settings, "initial.density"),
                              sfx_field(settings, "initial.u"), sfx_field(settings, "initial.v")}};

    if (end.time != floor(end.time))
        return sfx_refuse(settings, "time.end", "%g is not a whole number of steps", end.time);
    SFX_TRY(sfx_lg_read_drive(gas));
    SFX_TRY(read_size(gas));
    add_frame(gas);

    double steps = fmin((double)end.step, end.time);
    gas->solver.unknowns = (double)gas->lattice.width * gas->lattice.height;
    gas->solver.core_seconds = sfx_lg_core_seconds(gas->solver.unknowns, steps);
    SFX_TRY(read_output(gas, settings, (int64_t)steps));
    if (gas->obstacles.image.bits && gas->solver.unknowns <= most_searched_sites)
        sfx_lg_find_path(gas);
    sfx_lg_describe_results(gas);
    describe(gas);
    return SFX_OK;
}
