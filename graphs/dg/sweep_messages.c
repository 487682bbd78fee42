#include "graphs/dg/sweep_messages.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "codelets/dg/sweep.h"
#include "graphs/runtime/ranks.h"

static const struct sfx_border *border_of(const struct sfx_sweep *sweep,
                                          const struct sfx_visit *visit, int crossing)
{
    return &sweep->problem.domain->borders[visit->tile]
                .items[sweep->rounds.crossings[crossing].border];
}

/* Without a cycle between groups, a task can take several solves: it then outlasts StarPU's
 * overhead and finds its data in the cache, but its messages hold the faces of them all. And the
 * pipeline of groups fills more slowly, which tells in a short run along a pipe. */
static void choose_solves_per_task(struct sfx_sweep *sweep, double cells)
{
    const double message_share = 0.25, spare_values = 1e6;
    const struct sfx_domain *domain = sweep->problem.domain;
    const double longest_task = domain->wavefronts ? 2 : 10e-3; /* on a core */
    double sent = 0, seconds = 0, solves = 0;
    for (size_t v = 0; v < sweep->rounds.visit_count; v++) {
        const struct sfx_visit *visit = &sweep->rounds.visits[v];
        for (int i = visit->first_crossing; i < visit->end_crossing; i++)
            sent += sweep->rounds.crossings[i].leaves ? border_of(sweep, visit, i)->own.count : 0;
    }
    FOR_EACH_TILE (tile, domain->tiling) {
        seconds += (double)sweep->rounds.solves[tile].count * sweep->tiles[tile].solve_seconds;
        solves += (double)sweep->rounds.solves[tile].count;
    }
    double sums[] = {sent, seconds, solves, cells};
    MPI_Allreduce(MPI_IN_PLACE, sums, SFX_COUNT(sums), MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    double room =
        fmax(message_share * sfx_space_nodes(&domain->space), spare_values) / (sums[0] + 1);
    double filling = sweep->problem.solves_left * domain->tiling->count / domain->workers /
                     (sweep->rounds.depth - 1);
    double fitting = fmin(fmin(room, filling), longest_task * domain->tiling->count / sums[1]);
    sweep->solves_per_task = sweep->rounds.has_cycle || sweep->problem.one_by_one
                                 ? 1
                                 : (int)fmax(1, fmin(SFX_MOST_SOLVES_PER_TASK, fitting));
    sweep->repeats = sums[2] / sums[3];
    MPI_Bcast(&sweep->solves_per_task, 1, MPI_INT, 0, MPI_COMM_WORLD);
}

/* The visit of a local group that sent the values; it lies at most a round back. `latest` is
 * by tile: its last visit before the receiver's. */
static const struct sfx_sweep_message *find_sender(const struct sfx_sweep *sweep,
                                                   const struct sfx_visit *receiver, int crossing,
                                                   const int *latest)
{
    const struct sfx_domain *domain = sweep->problem.domain;
    const struct sfx_crossing *crossings = sweep->rounds.crossings;
    const struct sfx_visit *visits = sweep->rounds.visits;
    int from = border_of(sweep, receiver, crossing)->group - domain->tiling->first;
    int border = sfx_border_with(&domain->borders[from], sfx_domain_group(domain, receiver->tile));
    for (const struct sfx_visit *visit = &visits[latest[from]];; visit = &visits[visit->earlier])
        for (int i = visit->first_crossing; i < visit->end_crossing; i++)
            if (crossings[i].leaves && crossings[i].border == border &&
                crossings[i].round == crossings[crossing].round)
                return &sweep->messages[i];
}

static struct sfx_sweep_message make_message(const struct sfx_sweep *sweep,
                                             const struct sfx_visit *visit, int index,
                                             int64_t first_tag, const int *latest)
{
    const struct sfx_domain *domain = sweep->problem.domain;
    const struct sfx_crossing *crossing = &sweep->rounds.crossings[index];
    const struct sfx_border *border = border_of(sweep, visit, index);
    int rank = sfx_tiling_owner(domain->tiling, border->group);
    struct sfx_sweep_message message = {.rank = rank == sfx_rank() ? -1 : rank};
    if (crossing->round == SFX_NOT_SENT)
        return (struct sfx_sweep_message){.rank = -1};
    if (message.rank < 0 && !crossing->leaves) {
        message = *find_sender(sweep, visit, index, latest);
        message.is_alias = true;
        return message;
    }
    int64_t own = sfx_domain_group(domain, visit->tile), groups = domain->tiling->count;
    int64_t pair = crossing->leaves ? own * groups + border->group : border->group * groups + own;
    message.tag = first_tag + (pair * SFX_MOST_ROUNDS + crossing->round) * SFX_MESSAGE_SETS;
    size_t values = (size_t)(crossing->leaves ? border->own.count : border->other.count) *
                    sweep->problem.components * sweep->solves_per_task;
    for (int set = 0; set < SFX_MESSAGE_SETS; set++)
        message.handles[set] = sfx_handle_create(values * sizeof(double));
    return message;
}

static int check_ports(const struct sfx_rounds *rounds)
{
    for (size_t v = 0; v < rounds->visit_count; v++)
        if (rounds->visits[v].end_crossing - rounds->visits[v].first_crossing + 2 > SFX_MOST_PORTS)
            return sfx_fail(SFX_BAD_INPUT,
                            "a group of macrocells has more than %d neighbours; use fewer --tiles",
                            SFX_MOST_PORTS / 2);
    return SFX_OK;
}

static void make_messages(struct sfx_sweep *sweep)
{
    const struct sfx_tiling *tiling = sweep->problem.domain->tiling;
    int64_t groups = tiling->count;
    int64_t first_tag = sfx_tags_reserve(groups * groups * SFX_MOST_ROUNDS * SFX_MESSAGE_SETS);
    int *latest = sfx_alloc(tiling->local, sizeof *latest);
    sweep->messages = sfx_alloc(sweep->rounds.crossing_count, sizeof *sweep->messages);
    for (size_t v = 0; v < sweep->rounds.visit_count; v++) {
        const struct sfx_visit *visit = &sweep->rounds.visits[v];
        for (int i = visit->first_crossing; i < visit->end_crossing; i++)
            sweep->messages[i] = make_message(sweep, visit, i, first_tag, latest);
        latest[visit->tile] = (int)v;
    }
    free(latest);
}

int sfx_sweep_plan_messages(struct sfx_sweep *sweep, double cells)
{
    SFX_TRY(sfx_agree(check_ports(&sweep->rounds)));
    choose_solves_per_task(sweep, cells);
    make_messages(sweep);
    return SFX_OK;
}
