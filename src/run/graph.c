#include "src/run/graph.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "graphs/runtime/runtime.h"
#include "src/run/graph_dot.h"
#include "src/run/graphviz.h"
#include "src/run/plan.h"
#include "src/run/print.h"

struct drawing {
    struct sfx_task_graph graph;
    int steps;
};

static bool ends_in(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

static int check_place(const struct sfx_options *options)
{
    const char *path = options->folder;
    struct stat entry;
    if (lstat(path, &entry) == 0 && S_ISDIR(entry.st_mode))
        return sfx_fail(SFX_BAD_INPUT, "-o: %s is a folder; name a file", path);
    if (lstat(path, &entry) == 0 && !options->overwrite)
        return sfx_fail(SFX_BAD_INPUT, "%s exists; use --overwrite to replace it, or another name",
                        path);
    char *copy = sfx_format("%s", path);
    char *folder = sfx_format("%s/.", dirname(copy));
    int status = SFX_OK;
    if (access(folder, W_OK | X_OK) != 0)
        status = sfx_fail(SFX_BAD_INPUT, "cannot write %s: %s", path, strerror(errno));
    free(folder);
    free(copy);
    return status;
}

static int check_file(const struct sfx_options *options)
{
    const char *path = options->folder;
    if (!ends_in(path, ".dot") && !ends_in(path, ".gv") && !ends_in(path, ".svg"))
        return sfx_fail(SFX_BAD_INPUT, "-o: '%s' does not end in .dot, .gv or .svg", path);
    SFX_TRY(check_place(options));
    return ends_in(path, ".svg") ? sfx_graphviz_check() : SFX_OK;
}

/* One at a time, since a solver may put several into a task. */
static int take_steps(struct sfx_solver *solver, struct sfx_clock *now, int steps)
{
    for (int64_t last = now->step + steps; now->step < last;)
        SFX_TRY(
            solver->type->submit_steps(solver, now, (struct sfx_clock){now->step + 1, INFINITY}));
    return SFX_OK;
}

static int record_steps(struct sfx_solver *solver, struct sfx_clock *now, int steps,
                        struct drawing *drawing)
{
    sfx_task_graph_release(&drawing->graph);
    drawing->steps = steps;
    sfx_dependencies_start();
    int status = take_steps(solver, now, steps);
    int recorded = sfx_dependencies_finish(&drawing->graph);
    return status != SFX_OK ? status : recorded;
}

/* Collective. Whether any task waits for another, on its own rank or through a message. */
static bool tasks_wait(const struct sfx_task_graph *graph)
{
    bool wait = false;
    for (const struct sfx_dependency *edge = graph->edges; edge < graph->edges + graph->edge_count;
         edge++)
        wait |= graph->nodes[edge->after].kind == SFX_EVENT_TASK &&
                graph->nodes[edge->before].kind != SFX_EVENT_DRIVER;
    MPI_Bcast(&wait, 1, MPI_C_BOOL, 0, MPI_COMM_WORLD);
    return wait;
}

/* The first step is left out, since it also prepares for the others. Where a step's tasks are
 * independent, only two steps show what they wait for. */
static int record(struct sfx_plan *plan, struct drawing *drawing)
{
    struct sfx_solver *solver = plan->solver;
    struct sfx_clock now = {0};
    SFX_TRY(sfx_plan_allocate(plan, true));
    SFX_TRY(sfx_agree(solver->type->start(solver, now, NULL)));
    SFX_TRY(take_steps(solver, &now, 1));
    SFX_TRY(record_steps(solver, &now, 1, drawing));
    return tasks_wait(&drawing->graph) ? SFX_OK : record_steps(solver, &now, 2, drawing);
}

static void announce(const struct drawing *drawing, bool as_svg)
{
    const int slow_to_lay_out = 2000; /* nodes */
    int tasks = sfx_graph_count(&drawing->graph, SFX_EVENT_TASK);
    int messages = sfx_graph_count(&drawing->graph, SFX_EVENT_SEND);
    sfx_say("graph      %d task%s and %d message%s in %s\n", tasks, sfx_plural(tasks), messages,
            sfx_plural(messages),
            drawing->steps == 1 ? "one step" : "two steps, since those of one are independent");
    if (as_svg && drawing->graph.node_count > slow_to_lay_out)
        sfx_say("note       Graphviz may take minutes over so many; fewer --tiles give fewer\n");
}

static int save(const struct sfx_options *options, const char *title, const struct drawing *drawing)
{
    const char *path = options->folder;
    bool as_svg = ends_in(path, ".svg");
    announce(drawing, as_svg);
    char *dot = sfx_graph_dot(&drawing->graph, title);
    char *svg = NULL;
    int status = as_svg ? sfx_graphviz_svg(dot, &svg) : SFX_OK;
    if (status == SFX_OK)
        status = check_place(options); /* the file may have appeared meanwhile */
    if (status == SFX_OK)
        status = sfx_write_text(path, as_svg ? svg : dot);
    if (status == SFX_OK)
        sfx_say("written    %s\n", path);
    free(svg);
    free(dot);
    return status;
}

/* The runtime stops before Graphviz starts, or its workers would spin beside it. */
int sfx_graph(const struct sfx_options *options)
{
    SFX_TRY(sfx_agree(sfx_rank() == 0 ? check_file(options) : SFX_OK));
    struct sfx_plan plan = {0};
    struct drawing drawing = {0};
    char *title = NULL;
    int status = sfx_plan_make(options, &plan);
    if (status == SFX_OK) {
        sfx_plan_print(&plan);
        status = sfx_runtime_start(&plan.layout);
    }
    bool started = status == SFX_OK;
    if (started) {
        status = record(&plan, &drawing);
        sfx_runtime_wait();
        title = sfx_format("%s: %s", plan.solver->description,
                           drawing.steps == 1 ? "one step" : "two steps");
    }
    sfx_plan_release(&plan);
    if (started)
        sfx_runtime_stop();
    if (status == SFX_OK)
        status = sfx_agree(sfx_rank() == 0 ? save(options, title, &drawing) : SFX_OK);
    sfx_task_graph_release(&drawing.graph);
    free(title);
    return status;
}
