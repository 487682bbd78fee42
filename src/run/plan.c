#include "src/run/plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codelets/isa.h"
#include "graphs/runtime/ranks.h"
#include "src/case/case.h"
#include "src/run/cadence.h"
#include "src/run/errors.h"
#include "src/run/keys.h"
#include "src/run/print.h"

static bool wants_profiles(const struct sfx_plan *plan)
{
    if (plan->solver->profile_count == 0)
        return false;
    struct sfx_cadence cadence = sfx_cadence_of(plan->settings, "output.profiles");
    return plan->output.fields || cadence.every > 0 || cadence.interval > 0;
}

static int read_case(const struct sfx_options *options, struct sfx_plan *plan)
{
    const struct sfx_schema **schemas =
        sfx_alloc(sfx_solver_type_count, sizeof(struct sfx_schema *));
    for (int i = 0; i < sfx_solver_type_count; i++)
        schemas[i] = &sfx_solver_types[i]->schema;
    struct sfx_case_request request = {
        options->operand, options->overrides,   options->override_count, sfx_common_keys,
        schemas,          sfx_solver_type_count};
    int index = 0;
    int status = sfx_case_read(&request, &index, &plan->settings);
    free(schemas);
    SFX_TRY(status);

    const struct sfx_settings *settings = plan->settings;
    plan->end = (struct sfx_clock){INT64_MAX, INFINITY};
    if (sfx_has(settings, "time.steps"))
        plan->end.step = sfx_integer(settings, "time.steps");
    else
        plan->end.time = sfx_number(settings, "time.end");
    plan->output.fields = sfx_flag(settings, "output.fields");
    plan->output.paraview = sfx_flag(settings, "output.paraview");
    plan->output.pictures = sfx_has(settings, "output.pictures")
                                ? sfx_flag(settings, "output.pictures")
                                : plan->output.fields;
    status = sfx_solver_types[index]->configure(plan->settings, plan->end, &plan->solver);
    if (!plan->solver->type)
        plan->solver->type = sfx_solver_types[index];
    plan->output.profiles = status == SFX_OK && wants_profiles(plan);
    return status;
}

static double rank_bytes(const struct sfx_plan *plan)
{
    const struct sfx_solver *solver = plan->solver;
    bool snapshots = plan->output.fields || plan->output.pictures || plan->live;
    return solver->bytes +
           (snapshots ? sfx_array_bytes(&solver->tiling, &solver->snapshot.shape) : 0);
}

/* StarPU takes memory for small buffers in chunks of 32 MiB, which it cannot fill to the brim. */
static const double gpu_slack_bytes = 64 << 20;

/* Collective. How many times over the fullest GPU would be filled. */
static double gpu_load(const struct sfx_plan *plan)
{
    const struct sfx_layout *layout = &plan->layout;
    double load = 0;
    double room = fmax(layout->gpus.memory - gpu_slack_bytes, 1);
    if (layout->cuda_workers > 0)
        load = rank_bytes(plan) / (layout->cuda_workers * room);
    MPI_Allreduce(MPI_IN_PLACE, &load, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return load;
}

static int decompose(const struct sfx_layout_request *request, struct sfx_plan *plan)
{
    plan->solver->type->decompose(plan->solver, &plan->layout);
    double load = gpu_load(plan);
    if (load <= 1)
        return SFX_OK;
    SFX_TRY(sfx_layout_overflow(request, load, &plan->layout));
    plan->solver->type->decompose(plan->solver, &plan->layout);
    return SFX_OK;
}

static int check_memory(const struct sfx_plan *plan)
{
    double bytes = rank_bytes(plan);
    if (bytes <= plan->layout.machine.memory)
        return SFX_OK;
    return sfx_refuse(
        plan->settings, "mesh",
        "the %s does not fit in memory: a rank needs %s and has %s; use a smaller mesh "
        "or more hosts",
        plan->solver->description, sfx_bytes_text(bytes).text,
        sfx_bytes_text(plan->layout.machine.memory).text);
}

/* StarPU would wait for ever for room for a task's data. */
static int check_gpu_memory(const struct sfx_plan *plan)
{
    const struct sfx_layout *layout = &plan->layout;
    int tiles = plan->solver->tiling.local;
    double bytes = rank_bytes(plan) / SFX_MAX(tiles, 1) + gpu_slack_bytes;
    if (layout->cuda_workers == 0 || bytes <= layout->gpus.memory)
        return SFX_OK;
    bool can_cut =
        layout->gpus.memory > gpu_slack_bytes && plan->solver->tiling.count >= layout->tiles;
    return sfx_fail(
        SFX_BAD_INPUT,
        "too little GPU memory: a tile needs %s and the %s has %s free; use %s--device cpu",
        sfx_bytes_text(bytes).text, layout->gpus.name, sfx_bytes_text(layout->gpus.memory).text,
        can_cut ? "more --tiles or " : "");
}

static int choose_layout(struct sfx_layout_request request, struct sfx_plan *plan)
{
    const struct sfx_solver *solver = plan->solver;
    if (solver->cpu_only && request.device == SFX_DEVICE_CUDA)
        return sfx_fail(SFX_BAD_INPUT,
                        "--device cuda: the %s runs on cores only; use --device cpu or auto",
                        solver->description);
    if (solver->cpu_only)
        request.device = SFX_DEVICE_CPU;
    return sfx_layout_choose(
        &request, (struct sfx_workload){solver->unknowns, solver->core_seconds}, &plan->layout);
}

int sfx_plan_make(const struct sfx_options *options, struct sfx_plan *plan)
{
    SFX_TRY(sfx_agree(sfx_isa_choose()));
    plan->live = options->live;
    SFX_TRY(sfx_agree(read_case(options, plan)));
    SFX_TRY(choose_layout(options->layout, plan));
    SFX_TRY(decompose(&options->layout, plan));
    plan->bytes = rank_bytes(plan);
    MPI_Allreduce(MPI_IN_PLACE, &plan->bytes, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    SFX_TRY(sfx_agree(check_memory(plan)));
    return sfx_agree(check_gpu_memory(plan));
}

int sfx_plan_allocate(struct sfx_plan *plan, bool initial_state)
{
    struct sfx_solver *solver = plan->solver;
    SFX_TRY(sfx_agree(solver->type->allocate(solver)));
    SFX_TRY(sfx_agree(sfx_errors_check(plan->settings, solver, plan->end.time)));
    return initial_state ? sfx_agree(solver->type->initialise(solver)) : SFX_OK;
}

void sfx_plan_release(struct sfx_plan *plan)
{
    if (plan->solver)
        plan->solver->type->destroy(plan->solver);
    if (plan->settings)
        sfx_settings_destroy(plan->settings);
    plan->solver = NULL;
    plan->settings = NULL;
}

static void print_notes(const struct sfx_plan *plan)
{
    const struct sfx_layout *layout = &plan->layout;
    const struct sfx_machine *machine = &layout->machine;
    if (plan->solver->tiling.count < SFX_MAX(layout->tiles, sfx_rank_count()))
        sfx_say("note       the mesh is too small for more than %d tile%s\n",
                plan->solver->tiling.count, sfx_plural(plan->solver->tiling.count));
    if (layout->cuda_workers == 0 &&
        2 * machine->cores * machine->local_ranks <= machine->host_cores)
        sfx_say("note       the binding leaves each rank %d of the host's %d cores\n",
                machine->cores, machine->host_cores);
    if (!layout->fits_on_gpus)
        sfx_say("note       the data exceeds the GPUs' free memory, so it streams through them\n");
    if (layout->cpu_workers == STARPU_MAXCPUS && machine->cores > STARPU_MAXCPUS)
        sfx_warn("this StarPU was built for %d cores, and the rank has %d; use more ranks, or "
                 "configure StarPU with --enable-maxcpus",
                 STARPU_MAXCPUS, machine->cores);
    if (plan->solver->warning)
        sfx_warn("%s", plan->solver->warning);
}

static void print_tasks(const struct sfx_tiling *tiling, const char *scheduler)
{
    if (tiling->groups)
        sfx_say("tasks      %d group%s of macrocells under %s\n", tiling->count,
                sfx_plural(tiling->count), scheduler);
    else
        sfx_say("tasks      %d x %d tiles under %s\n", tiling->axis[0].tiles, tiling->axis[1].tiles,
                scheduler);
}

void sfx_plan_print(const struct sfx_plan *plan)
{
    const struct sfx_solver *solver = plan->solver;
    const struct sfx_layout *layout = &plan->layout;
    if (isinf(plan->end.time))
        sfx_say("case       %s, %lld steps\n", solver->description, (long long)plan->end.step);
    else
        sfx_say("case       %s, %s%.10g%s%s%s\n", solver->description,
                *solver->time.name ? "" : "to t = ", plan->end.time,
                SFX_UNIT_TEXT(" ", solver->time, ""));
    sfx_say("size       %.0f unknowns in %s of memory\n", solver->unknowns,
            sfx_bytes_text(plan->bytes).text);
    sfx_say("workers    %d rank%s:", sfx_rank_count(), sfx_plural(sfx_rank_count()));
    if (layout->all_cuda_workers > 0)
        sfx_say(" %d CUDA (%s)", layout->all_cuda_workers, layout->gpus.name);
    if (layout->all_cpu_workers > 0)
        sfx_say(" %d CPU (%s)", layout->all_cpu_workers, sfx_isa_name());
    sfx_say("\n");
    print_tasks(&solver->tiling, layout->scheduler);
    print_notes(plan);
}
