#include "graphs/dg/solves.h"

#include <stdlib.h>

#include "base/memory.h"

int sfx_solve_before(const struct sfx_solves *solves, int cell, int limit)
{
    int low = solves->first[cell], high = solves->first[cell + 1];
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (solves->of_cell[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low > solves->first[cell] ? solves->of_cell[low - 1] : -1;
}

static void list_by_cell(struct sfx_solves *solves)
{
    solves->first = sfx_alloc(solves->system->cell_count + 2, sizeof(int));
    solves->of_cell = sfx_alloc(solves->count, sizeof(int));
    for (int solve = 0; solve < solves->count; solve++)
        solves->first[solves->cells[solve] + 2]++;
    for (int cell = 0; cell < solves->system->cell_count; cell++)
        solves->first[cell + 2] += solves->first[cell + 1];
    for (int solve = 0; solve < solves->count; solve++)
        solves->of_cell[solves->first[solves->cells[solve] + 1]++] = solve;
}

/* `last_reader` is by cell, and counts solves from 1. */
static void add_input(struct sfx_solves *solves, int cell, int *last_reader)
{
    int solve = solves->inputs.count;
    if (cell < 0 || last_reader[cell] == solve + 1)
        return;
    last_reader[cell] = solve + 1;
    int input = sfx_solve_before(solves, cell, solve);
    if (input >= 0)
        sfx_graph_add(&solves->inputs, input, 0);
}

static void connect(struct sfx_solves *solves)
{
    const struct sfx_system *system = solves->system;
    int *last_reader = sfx_alloc(system->cell_count, sizeof(int));
    sfx_graph_begin(&solves->inputs, solves->count);
    for (int solve = 0; solve < solves->count; solve++) {
        const struct sfx_system_cell *cell = &system->cells[solves->cells[solve]];
        add_input(solves, solves->cells[solve], last_reader);
        add_input(solves, sfx_system_stand_in(system, solves->cells[solve]), last_reader);
        for (int axis = 0; axis < 3; axis++) {
            add_input(solves, cell->links[axis], last_reader);
            FOR_EACH_TERM (term, system, cell->links[axis])
                add_input(solves, term->from.cell, last_reader);
        }
        sfx_graph_next(&solves->inputs);
    }
    free(last_reader);
    sfx_graph_reverse(&solves->inputs, &solves->readers);
}

/* The flow is taken to run as it does in the macrocell's first subcell. */
static void rank_macrocell(struct sfx_solves *solves, int member, int first_rank)
{
    const struct sfx_system *system = solves->system;
    const struct sfx_groups *groups = &system->domain->groups;
    const int *counts =
        sfx_resolution_of(groups->space, groups->macrocells[groups->first[system->group] + member])
            ->subcells;
    int first = system->first_cell[member];
    const short *shifts = system->cells[first].shifts;
    for (int k = 0; k < counts[2]; k++)
        for (int j = 0; j < counts[1]; j++)
            for (int i = 0; i < counts[0]; i++) {
                int index = shifts[2] < 0 ? counts[2] - 1 - k : k;
                index = index * counts[1] + (shifts[1] < 0 ? counts[1] - 1 - j : j);
                index = index * counts[0] + (shifts[0] < 0 ? counts[0] - 1 - i : i);
                solves->rank[first + index] = first_rank++;
            }
}

/* Macrocells come in the order of their first solves. */
static void rank_cells(struct sfx_solves *solves)
{
    const struct sfx_system *system = solves->system;
    solves->rank = sfx_alloc(system->cell_count, sizeof(int));
    for (int member = 0, cell = 0; cell < system->subcell_count; cell++) {
        member += cell == system->first_cell[member + 1];
        solves->rank[cell] = ~member;
    }
    for (int solve = 0, ranked = 0; solve < solves->count; solve++) {
        int member = ~solves->rank[sfx_system_original(system, solves->cells[solve])];
        if (member < 0)
            continue;
        rank_macrocell(solves, member, ranked);
        ranked += system->first_cell[member + 1] - system->first_cell[member];
    }
    for (int cell = system->subcell_count; cell < system->cell_count; cell++)
        solves->rank[cell] = solves->rank[sfx_system_original(system, cell)];
}

void sfx_solves_analyse(struct sfx_solves *solves, const struct sfx_system *system,
                        const struct sfx_solve_list *list)
{
    *solves = (struct sfx_solves){system, list->cells, (int)list->count};
    list_by_cell(solves);
    connect(solves);
    rank_cells(solves);
}

void sfx_solves_release(struct sfx_solves *solves)
{
    free(solves->first);
    free(solves->of_cell);
    free(solves->rank);
    sfx_graph_release(&solves->inputs);
    sfx_graph_release(&solves->readers);
}
