/* Which sites are solid: obstacles from an image or a formula, the frame, and the unused bits of a
 * row's last word. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/lattice_gas/lattice_gas.h"
#include "meshes/percolation.h"

enum {
    SOLID_NOISE = 3,
    PICTURE_SITES = 2048 /* the most that a picture's mask keeps along an axis */
};

int sfx_lg_read_image(struct sfx_lg *gas)
{
    const struct sfx_settings *settings = gas->settings;
    struct sfx_lg_obstacles *obstacles = &gas->obstacles;
    struct sfx_image_rule rule = {sfx_number(settings, "mesh.threshold"),
                                  sfx_flag(settings, "mesh.invert")};
    if (sfx_image_read_mask(sfx_file(settings, "mesh.image"), rule, &obstacles->image) != SFX_OK)
        return sfx_refuse(settings, "mesh.image", "%s", sfx_error_message());
    obstacles->scale = sfx_number(settings, "mesh.scale");
    obstacles->margin = (int)sfx_integer(settings, "mesh.margin");

    double columns = obstacles->image.width * obstacles->scale;
    double rows =
        obstacles->image.height * obstacles->scale / sfx_lg_row_spacing(gas->lattice.model);
    int row_multiple =
        gas->boundaries[SFX_YMIN] == SFX_LG_PERIODIC && gas->lattice.model != SFX_HPP ? 2 : 1;
    if (fmax(columns, rows) > 1 << 24)
        return sfx_refuse(settings, "mesh.scale",
                          "gives %.0f x %.0f sites; the most is %d each way", columns, rows,
                          1 << 24);
    gas->lattice.width = (int)fmax(1, round(columns)) + 2 * obstacles->margin;
    gas->lattice.height = (int)fmax(1, round(rows / row_multiple)) * row_multiple;
    return SFX_OK;
}

/* The image's obstacles on one word of a row inside the frame. Each site takes the nearest pixel.
 */
static uint32_t image_word(const struct sfx_lg *gas, int y, int word)
{
    const struct sfx_lg_obstacles *obstacles = &gas->obstacles;
    const struct sfx_mask *image = &obstacles->image;
    if (!image->bits)
        return 0;
    int columns = gas->lattice.width - 2 * obstacles->margin;
    double pixels_per_site = (double)image->width / columns;
    double first_x = sfx_lg_point(gas, 0, y, 0, 0).x;
    int row = (int)((y + 0.5) * image->height / gas->lattice.height);
    uint32_t bits = 0;
    for (int bit = 0; bit < SFX_LG_WORD; bit++) {
        int x = word * SFX_LG_WORD + bit - obstacles->margin;
        if (x >= 0 && x < columns)
            bits |= (uint32_t)sfx_mask_at(image, (int)((x + first_x) * pixels_per_site), row)
                    << bit;
    }
    return bits;
}

static bool is_open(enum sfx_lg_boundary boundary)
{
    return boundary != SFX_LG_WALL && boundary != SFX_LG_SLIP;
}

/* Where two facing boundaries are open, the frame between them counts as a way round. */
static void read_path_row(const void *context, int y, uint32_t *solid)
{
    const struct sfx_lg *gas = context;
    const struct sfx_lg_lattice *lattice = &gas->lattice;
    bool open_x = is_open(gas->boundaries[SFX_XMIN]) && is_open(gas->boundaries[SFX_XMAX]);
    bool open_y = is_open(gas->boundaries[SFX_YMIN]) && is_open(gas->boundaries[SFX_YMAX]);
    for (int word = 0; word < lattice->words; word++) {
        uint32_t frame = ~sfx_lg_sites_before(word, lattice->width);
        if (y < lattice->height)
            solid[word] = image_word(gas, y, word) | (open_x ? 0 : frame);
        else
            solid[word] = open_y ? frame : ~0U;
    }
}

void sfx_lg_find_path(struct sfx_lg *gas)
{
    const struct sfx_lg_lattice *lattice = &gas->lattice;
    struct sfx_torus torus = {lattice->torus_width, lattice->torus_height,
                              lattice->model != SFX_HPP, read_path_row, gas};
    bool winds[2];
    sfx_percolation(&torus, winds);
    bool fed_along_y =
        gas->boundaries[SFX_YMIN] >= SFX_LG_INFLOW && gas->boundaries[SFX_XMIN] < SFX_LG_INFLOW;
    bool along_y = sfx_lg_has_force(gas) ? gas->force[1] != 0 : fed_along_y;
    bool along_x = sfx_lg_has_force(gas) ? gas->force[0] != 0 : !fed_along_y;
    gas->obstacles.searched = true;
    gas->obstacles.blocked = !(along_x && winds[0]) && !(along_y && winds[1]);
}

static int formula_word(const struct sfx_lg *gas, struct sfx_evaluator *evaluator, int y, int word,
                        uint32_t *bits)
{
    unsigned uses = sfx_formula_uses(gas->obstacles.formula);
    int count = SFX_MIN(SFX_LG_WORD, gas->lattice.width - word * SFX_LG_WORD);
    for (int bit = 0; bit < count; bit++) {
        struct sfx_point point = sfx_lg_point(gas, word * SFX_LG_WORD + bit, y, uses, SOLID_NOISE);
        double value;
        SFX_TRY(sfx_evaluate(evaluator, &point, &value));
        *bits |= (uint32_t)(value != 0) << bit;
    }
    return SFX_OK;
}

/* Ghosts are computed like any other word, so the mask needs no exchange. */
static int fill_rows(void *context, struct sfx_rows rows)
{
    const struct sfx_lg *gas = context;
    const struct sfx_lg_lattice *lattice = &gas->lattice;
    const struct sfx_tile *tile = rows.place;
    const struct sfx_formula *formula = gas->obstacles.formula;
    struct sfx_evaluator *evaluator = formula ? sfx_evaluator_create(formula) : NULL;
    int status = SFX_OK;
    for (int row = rows.begin; row < rows.end && !status; row++) {
        uint32_t *words = (uint32_t *)rows.cells + sfx_tile_index(tile, row, 0, -tile->ghost_x);
        int y = sfx_wrap(tile->y0 + row, lattice->torus_height);
        memset(words, 0xff, tile->pitch * sizeof *words);
        for (int i = 0; i < tile->columns + 2 * tile->ghost_x && y < lattice->height && !status;
             i++) {
            int word = sfx_wrap(tile->x0 - tile->ghost_x + i, lattice->words);
            words[i] = image_word(gas, y, word) | ~sfx_lg_sites_before(word, lattice->width);
            if (evaluator)
                status = formula_word(gas, evaluator, y, word, &words[i]);
        }
    }
    if (evaluator)
        sfx_evaluator_destroy(evaluator);
    return status;
}

static uint64_t *picture_word(const struct sfx_mask *mask, int i, int j)
{
    return &mask->bits[j * mask->words_per_row + i / 64];
}

static bool was_pictured(const struct sfx_mask *mask, int i, int j)
{
    return __atomic_load_n(picture_word(mask, i, j), __ATOMIC_RELAXED) >> i % 64 & 1;
}

/* Threads hold different rows of the mask, or different tiles of one row. */
int sfx_lg_picture_solid(void *context, struct sfx_rows rows)
{
    const struct sfx_lg *gas = context;
    const struct sfx_mask *mask = &gas->solver.grid.solid;
    const struct sfx_tile *tile = rows.place;
    for (int j = 0; j < mask->height; j++) {
        int row = (int)((j + 0.5) * gas->lattice.height / mask->height) - tile->y0;
        for (int i = 0; i < mask->width && row >= rows.begin && row < rows.end; i++) {
            int x = (int)((i + 0.5) * gas->lattice.width / mask->width);
            int column = x / SFX_LG_WORD - tile->x0;
            if (column < 0 || column >= tile->columns)
                continue;
            uint32_t word = ((uint32_t *)rows.cells)[sfx_tile_index(tile, row, 0, column)];
            if ((word >> x % SFX_LG_WORD & 1) != was_pictured(mask, i, j))
                __atomic_xor_fetch(picture_word(mask, i, j), 1ULL << i % 64, __ATOMIC_RELAXED);
        }
    }
    return SFX_OK;
}

void sfx_lg_create_picture_mask(struct sfx_lg *gas)
{
    struct sfx_mask *mask = &gas->solver.grid.solid;
    if (mask->bits)
        return;
    mask->width = SFX_MIN(gas->lattice.width, PICTURE_SITES);
    mask->height = SFX_MIN(gas->lattice.height, PICTURE_SITES);
    mask->words_per_row = SFX_CEIL_DIV(mask->width, 64);
    mask->bits = sfx_alloc(mask->height * mask->words_per_row, sizeof *mask->bits);
}

int sfx_lg_fill_solid(struct sfx_lg *gas)
{
    SFX_TRY(sfx_array_visit(&gas->solid, STARPU_W, fill_rows, gas));
    if (!gas->obstacles.formula && !gas->obstacles.image.bits)
        return SFX_OK;
    sfx_lg_create_picture_mask(gas);
    return sfx_array_visit(&gas->solid, STARPU_R, sfx_lg_picture_solid, gas);
}
