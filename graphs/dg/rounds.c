#include "graphs/dg/rounds.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "graphs/dg/post.h"

struct gate {
    bool wanted;    /* by the other group */
    double *sent;   /* the errors that it last got */
    int news_round; /* of what has come in since the tile's last visit, or SFX_NOT_SENT */
};

struct rehearsal {
    struct sfx_rounds *rounds;
    const struct sfx_system *systems;
    const struct sfx_implicit *problem;
    const struct sfx_domain *domain;
    MPI_Comm ranks;
    struct sfx_post *post;
    struct stop {
        struct sfx_probe *probe;
        struct gate *gates; /* by border */
    } * stops;              /* by tile */
    struct sfx_order order; /* of all groups */
    int *turn;              /* by group; a group waits within a round for those of earlier turns */
    bool only_inflow;
    int round;
    enum outcome {
        SETTLED,
        UNSETTLED,
        TOO_SLOW
    } outcome;
};

static void order_groups(struct rehearsal *rehearsal, const struct sfx_flow *flow, bool at_once)
{
    const struct sfx_groups *groups = &rehearsal->domain->groups;
    struct sfx_graph upwind, graph;
    sfx_flow_graph(flow, &upwind, &(double){0});
    sfx_graph_begin(&graph, groups->count);
    for (int group = 0; group < groups->count; group++) {
        FOR_EACH_MACROCELL (cell, groups, group)
            FOR_EACH_EDGE (edge, &upwind, cell)
                if (groups->group_of[edge->vertex] != group)
                    sfx_graph_add(&graph, groups->group_of[edge->vertex], edge->weight);
        sfx_graph_next(&graph);
    }
    sfx_graph_order(&graph, &rehearsal->order);
    sfx_graph_release(&upwind);
    sfx_graph_release(&graph);
    rehearsal->turn = sfx_alloc(groups->count, sizeof(int));
    for (int i = 0; i < groups->count; i++) {
        int group = rehearsal->order.vertices[i];
        rehearsal->turn[group] = at_once ? rehearsal->order.component[group] : i;
    }
}

static int open_stops(void *context, int part, int parts)
{
    struct rehearsal *rehearsal = context;
    for (int tile = part; tile < rehearsal->domain->tiling->local; tile += parts)
        rehearsal->stops[tile] = (struct stop){
            sfx_probe_create(rehearsal->problem, &rehearsal->systems[tile],
                             &rehearsal->rounds->solves[tile], rehearsal->only_inflow),
            sfx_alloc(rehearsal->domain->borders[tile].count, sizeof(struct gate))};
    return SFX_OK;
}

/* Whether a tile gets what crosses this border only in the round after it was sent. */
static bool lags(const struct rehearsal *rehearsal, int tile, int border)
{
    int other = rehearsal->domain->borders[tile].items[border].group;
    return rehearsal->turn[other] >= rehearsal->turn[sfx_domain_group(rehearsal->domain, tile)];
}

/* A letter with anything in it asks for the values. */
static void ask_for_inflow(struct rehearsal *rehearsal)
{
    const struct sfx_domain *domain = rehearsal->domain;
    FOR_EACH_TILE (tile, domain->tiling)
        for (int border = 1; border < domain->borders[tile].count; border++)
            sfx_post_send(rehearsal->post, tile, border, &(double){1},
                          sfx_probe_needs(rehearsal->stops[tile].probe, border));
    FOR_EACH_TILE (tile, domain->tiling)
        for (int border = 1; border < domain->borders[tile].count; border++) {
            struct sfx_letter *letter = sfx_post_receive(rehearsal->post, tile, border);
            int count = domain->borders[tile].items[border].own.count;
            rehearsal->stops[tile].gates[border] = (struct gate){
                letter->count > 0, rehearsal->only_inflow ? sfx_alloc(count, sizeof(double)) : NULL,
                SFX_NOT_SENT};
            free(letter);
        }
    sfx_post_flush(rehearsal->post);
}

/* Returns whether there was news; an empty letter says that nothing changed. */
static bool take_in(struct rehearsal *rehearsal, int tile, bool lagging)
{
    struct stop *stop = &rehearsal->stops[tile];
    bool news = false;
    for (int border = 1; border < rehearsal->domain->borders[tile].count; border++) {
        if (!sfx_probe_needs(stop->probe, border) || lags(rehearsal, tile, border) != lagging)
            continue;
        struct sfx_letter *letter = sfx_post_receive(rehearsal->post, tile, border);
        if (letter->count > 0) {
            sfx_probe_import(stop->probe, border, letter->values);
            stop->gates[border].news_round = rehearsal->round;
            news = true;
        }
        free(letter);
    }
    return news;
}

static void add_crossing(struct sfx_rounds *rounds, struct sfx_crossing crossing)
{
    SFX_APPEND(rounds->crossings, rounds->crossing_count, rounds->crossing_capacity) = crossing;
}

static bool update_sent(struct stop *stop, int border, int count)
{
    struct gate *gate = &stop->gates[border];
    double *errors = sfx_alloc(count, sizeof *errors);
    sfx_probe_export(stop->probe, border, errors);
    bool changed = !gate->sent;
    for (int i = 0; i < count && !changed; i++)
        changed = !(fabs(errors[i] - gate->sent[i]) <= SFX_CYCLE_TOLERANCE);
    free(changed ? gate->sent : errors);
    gate->sent = changed ? errors : gate->sent;
    return changed;
}

static void pass_on(struct rehearsal *rehearsal, int tile, bool solved)
{
    const struct sfx_borders *borders = &rehearsal->domain->borders[tile];
    struct stop *stop = &rehearsal->stops[tile];
    for (int border = 1; border < borders->count; border++) {
        if (!stop->gates[border].wanted)
            continue;
        int count = borders->items[border].own.count;
        bool changed = solved && update_sent(stop, border, count);
        sfx_post_send(rehearsal->post, tile, border, stop->gates[border].sent, changed ? count : 0);
        if (changed)
            add_crossing(rehearsal->rounds, (struct sfx_crossing){border, rehearsal->round, true});
    }
}

static void visit_tile(struct rehearsal *rehearsal, int tile)
{
    struct sfx_rounds *rounds = rehearsal->rounds;
    struct stop *stop = &rehearsal->stops[tile];
    struct sfx_visit visit = {tile, (int)rounds->solves[tile].count,
                              .first_crossing = (int)rounds->crossing_count};
    take_in(rehearsal, tile, false);
    for (int border = 1; border < rehearsal->domain->borders[tile].count; border++) {
        int round = stop->gates[border].news_round;
        if (round != SFX_NOT_SENT ||
            (rehearsal->round == 0 && sfx_probe_needs(stop->probe, border)))
            add_crossing(rounds, (struct sfx_crossing){border, round, false});
        stop->gates[border].news_round = SFX_NOT_SENT;
    }
    bool due = rehearsal->round == 0 || (int)rounds->crossing_count > visit.first_crossing;
    if (due && !sfx_probe_visit(stop->probe))
        rehearsal->outcome = TOO_SLOW;
    visit.end_solve = (int)rounds->solves[tile].count;
    pass_on(rehearsal, tile, visit.end_solve > visit.first_solve);
    visit.end_crossing = (int)rounds->crossing_count;
    if (due)
        SFX_APPEND(rounds->visits, rounds->visit_count, rounds->visit_capacity) = visit;
}

/* The vote at its end also keeps one round's letters from the next one's. */
static void play_round(struct rehearsal *rehearsal)
{
    const struct sfx_tiling *tiling = rehearsal->domain->tiling;
    rehearsal->outcome = SETTLED;
    for (int i = 0; i < tiling->count; i++) {
        int tile = rehearsal->order.vertices[i] - tiling->first;
        if (tile >= 0 && tile < tiling->local)
            visit_tile(rehearsal, tile);
    }
    int outcome = rehearsal->outcome;
    FOR_EACH_TILE (tile, tiling)
        if (take_in(rehearsal, tile, true))
            outcome = SFX_MAX(outcome, UNSETTLED);
    sfx_post_flush(rehearsal->post);
    MPI_Allreduce(MPI_IN_PLACE, &outcome, 1, MPI_INT, MPI_MAX, rehearsal->ranks);
    rehearsal->outcome = outcome;
    rehearsal->round++;
}

static void link_visits(struct sfx_rounds *rounds, int tiles)
{
    int *latest = sfx_alloc(tiles, sizeof *latest); /* counts from 1 */
    for (int index = 0; index < (int)rounds->visit_count; index++) {
        struct sfx_visit *visit = &rounds->visits[index];
        visit->earlier = latest[visit->tile] - 1;
        visit->later = -1;
        if (visit->earlier >= 0)
            rounds->visits[visit->earlier].later = index;
        latest[visit->tile] = index + 1;
    }
    free(latest);
}

static void close_stops(struct rehearsal *rehearsal)
{
    FOR_EACH_TILE (tile, rehearsal->domain->tiling) {
        for (int border = 0; border < rehearsal->domain->borders[tile].count; border++)
            free(rehearsal->stops[tile].gates[border].sent);
        free(rehearsal->stops[tile].gates);
        sfx_probe_destroy(rehearsal->stops[tile].probe);
    }
    free(rehearsal->stops);
}

int sfx_rounds_rehearse(struct sfx_rounds *rounds, const struct sfx_system *systems,
                        const struct sfx_implicit *problem, bool only_inflow, MPI_Comm ranks)
{
    const struct sfx_domain *domain = problem->domain;
    int tiles = domain->tiling->local;
    *rounds = (struct sfx_rounds){.solves = sfx_alloc(tiles, sizeof *rounds->solves)};
    struct rehearsal rehearsal = {rounds,
                                  systems,
                                  problem,
                                  domain,
                                  ranks,
                                  sfx_post_create(domain, ranks),
                                  sfx_alloc(tiles, sizeof(struct stop))};
    rehearsal.only_inflow = only_inflow;
    order_groups(&rehearsal, problem->flow, problem->at_once);
    sfx_parallel(sfx_domain_threads(domain), open_stops, &rehearsal);
    ask_for_inflow(&rehearsal);
    MPI_Barrier(ranks);
    do
        play_round(&rehearsal);
    while (rehearsal.outcome == UNSETTLED && rehearsal.round < SFX_MOST_ROUNDS);
    rounds->depth = rehearsal.order.levels;
    rounds->has_cycle = rehearsal.round > 1;
    link_visits(rounds, tiles);
    close_stops(&rehearsal);
    sfx_post_destroy(rehearsal.post);
    sfx_order_release(&rehearsal.order);
    free(rehearsal.turn);
    if (rehearsal.outcome == SETTLED)
        return SFX_OK;
    return sfx_fail(SFX_BAD_INPUT,
                    "the flow goes round a cycle so often in one step that the sweep "
                    "does not settle; take a shorter step, or fewer --tiles");
}

void sfx_rounds_release(struct sfx_rounds *rounds, const struct sfx_domain *domain)
{
    for (int tile = 0; rounds->solves && tile < domain->tiling->local; tile++)
        free(rounds->solves[tile].cells);
    free(rounds->solves);
    free(rounds->visits);
    free(rounds->crossings);
    *rounds = (struct sfx_rounds){0};
}
