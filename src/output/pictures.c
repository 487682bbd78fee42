/* The solver's views as pictures. Rank 0 gathers each field, thinned to a size that a picture can
 * show, and draws it. */
#include <math.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/writers.h"
#include "src/picture/picture.h"

enum {
    MOST_CELLS = 1024 /* along an axis */
};

struct canvas {
    const struct sfx_target *target;
    const struct sfx_frame *frame;
    struct sfx_plane plane;
    int strides[2];
    double *edges[2];
    struct sfx_mask solid;
};

static void *gather(const struct sfx_target *target, void *values, size_t count, MPI_Datatype type,
                    MPI_Op operation)
{
    MPI_Reduce(sfx_rank() == 0 ? MPI_IN_PLACE : values, values, (int)count, type, operation, 0,
               target->communicator);
    return values;
}

static void open_canvas(struct canvas *canvas)
{
    const struct sfx_grid *grid = &canvas->target->solver->grid;
    int counts[2];
    for (int axis = 0; axis < 2; axis++) {
        canvas->strides[axis] = SFX_CEIL_DIV(grid->cells[axis], MOST_CELLS);
        counts[axis] = SFX_CEIL_DIV(grid->cells[axis], canvas->strides[axis]);
        canvas->edges[axis] = sfx_alloc(counts[axis] + 1, sizeof(double));
        for (int i = 0; i <= counts[axis]; i++)
            canvas->edges[axis][i] =
                grid->edges[axis][SFX_MIN(i * canvas->strides[axis], grid->cells[axis])];
    }
    canvas->plane =
        (struct sfx_plane){counts[0], counts[1], canvas->edges[0], canvas->edges[1], NULL};
    if (!grid->solid.bits)
        return;
    size_t words = grid->solid.height * grid->solid.words_per_row;
    canvas->solid = grid->solid;
    canvas->solid.bits = sfx_alloc(words, sizeof(uint64_t));
    MPI_Reduce(grid->solid.bits, canvas->solid.bits, (int)words, MPI_UINT64_T, MPI_BOR, 0,
               canvas->target->communicator);
    canvas->plane.solid = &canvas->solid;
}

/* The cells of the grid that one cell of the picture averages along an axis. */
static int merged(const struct canvas *canvas, int axis, int index)
{
    int stride = canvas->strides[axis];
    return SFX_MIN(stride, canvas->target->solver->grid.cells[axis] - index * stride);
}

static double *gather_field(const struct canvas *canvas, int field)
{
    const struct sfx_array *snapshot = &canvas->target->solver->grid.snapshot;
    size_t count = (size_t)canvas->plane.columns * canvas->plane.rows;
    double *values = sfx_alloc(count, sizeof *values);
    FOR_EACH_TILE (tile, snapshot->tiling) {
        const struct sfx_tile *place = &snapshot->tiles[tile];
        for (int row = 0; row < place->rows; row++) {
            const double *line =
                (const double *)canvas->frame->cells[tile] + sfx_tile_index(place, row, field, 0);
            int j = (place->y0 + row) / canvas->strides[1];
            for (int column = 0; column < place->columns; column++) {
                int i = (place->x0 + column) / canvas->strides[0];
                values[(size_t)j * canvas->plane.columns + i] +=
                    line[column] / (merged(canvas, 0, i) * merged(canvas, 1, j));
            }
        }
    }
    return gather(canvas->target, values, count, MPI_DOUBLE, MPI_SUM);
}

static int draw(const struct canvas *canvas, const struct sfx_view *view, double *values,
                const double *v)
{
    const struct sfx_solver *solver = canvas->target->solver;
    struct sfx_streamlines lines = {0};
    int status = SFX_OK;
    if (v) {
        sfx_streamlines_trace(&canvas->plane, values, v, &lines);
        char *path = sfx_format("%s/streamlines.vtp", canvas->target->folder);
        status = sfx_streamlines_write(&lines, path);
        free(path);
    }
    for (size_t i = 0; i < (size_t)canvas->plane.columns * canvas->plane.rows; i++) {
        values[i] = v ? hypot(values[i], v[i]) : values[i];
        values[i] = view->zero_is_empty && values[i] == 0 ? NAN : values[i];
    }
    char *texts[] = {
        sfx_format("%s after %.10g %s", view->title, canvas->frame->clock.time, solver->time.name),
        sfx_format("x (%s)", solver->grid.length.name),
        sfx_format("y (%s)", solver->grid.length.name),
        sfx_format("%s/%s.png", canvas->target->folder, view->name),
    };
    struct sfx_picture picture = {&canvas->plane, values,   view->diverging, texts[0],
                                  texts[1],       texts[2], view->label,     v ? &lines : NULL};
    if (status == SFX_OK)
        status = sfx_picture_write(&picture, texts[3]);
    for (int i = 0; i < SFX_COUNT(texts); i++)
        free(texts[i]);
    sfx_streamlines_release(&lines);
    return status;
}

int sfx_pictures_write(const struct sfx_target *target, const struct sfx_frame *frame)
{
    struct sfx_view views[SFX_MOST_VIEWS];
    int count = target->solver->type->views(target->solver, frame->clock, views);
    struct canvas canvas = {.target = target, .frame = frame};
    open_canvas(&canvas);
    int status = SFX_OK;
    for (int i = 0; i < count; i++) {
        double *values = gather_field(&canvas, views[i].field);
        double *v = views[i].second_field < 0 ? NULL : gather_field(&canvas, views[i].second_field);
        if (sfx_rank() == 0 && status == SFX_OK)
            status = draw(&canvas, &views[i], values, v);
        free(values);
        free(v);
    }
    free(canvas.edges[0]);
    free(canvas.edges[1]);
    sfx_mask_release(&canvas.solid);
    return sfx_agree_on(target->communicator, status);
}
