#include "graphs/dg/schedule.h"

#include <stdlib.h>
#include <string.h>

#include "base/heap.h"
#include "graphs/dg/solves.h"

enum {
    CORE_WIDTH = 16, /* cells in a level: enough to hide the latency of a solve */
    ZEROS = 0        /* their place in the work array */
};

struct list {
    int *items;
    size_t count, capacity;
};

struct row_list {
    struct sfx_sweep_row *items;
    size_t count, capacity;
};

struct scheduler {
    struct sfx_schedule *schedule;
    const struct sfx_system *system;
    struct sfx_solves solves;
    bool wide;
    int slot_size;
    struct tally {
        int inputs_left, readers_left, slot;
    } * tallies; /* by solve */
    struct sfx_heap ready;
    struct list level, passed_over, free_slots, gather_slots;
    /* On a GPU, what reads only imports is gathered in one level, before the visit's first. */
    struct row_list early, late;
    struct sfx_system_value *rim; /* NULL unless the boundary's values are exported */
    int *rim_first, *rim_next;    /* chain those of each cell, and count from 1 */
    struct list at_rim;           /* last solves whose values there are still to be exported */
};

static void add(struct list *list, int item)
{
    SFX_APPEND(list->items, list->count, list->capacity) = item;
}

static int fresh_slot(struct scheduler *s)
{
    s->schedule->work.size += s->slot_size;
    return s->schedule->work.size - s->slot_size;
}

static int take_slot(struct scheduler *s)
{
    return s->free_slots.count > 0 ? s->free_slots.items[--s->free_slots.count] : fresh_slot(s);
}

static void drop_reader(struct scheduler *s, int solve)
{
    if (--s->tallies[solve].readers_left == 0)
        add(&s->free_slots, s->tallies[solve].slot);
}

/* Where a solve finds a value. */
static int place_of(const struct scheduler *s, struct sfx_system_value value, int reader)
{
    if (value.cell == SFX_IMPORTED)
        return value.index < s->system->borders->items->other.count
                   ? ~value.index
                   : s->schedule->work.imports + value.index;
    int solve = sfx_solve_before(&s->solves, value.cell, reader);
    return solve < 0 ? ZEROS : s->tallies[solve].slot + value.index;
}

static struct sfx_sweep_row make_row(struct scheduler *s, const struct sfx_system_term *terms,
                                     int count, int slot, int reader)
{
    struct sfx_schedule *schedule = s->schedule;
    if (count == 1 && terms->weight == 1)
        return (struct sfx_sweep_row){slot + terms->node, place_of(s, terms->from, reader)};
    struct sfx_sweep_row row = {slot + terms->node, (int)schedule->term_count, count};
    for (int i = 0; i < count; i++) {
        struct sfx_sweep_term term = {terms[i].weight, place_of(s, terms[i].from, reader)};
        SFX_APPEND(schedule->terms, schedule->term_count, schedule->term_capacity) = term;
    }
    return row;
}

static int gather(struct scheduler *s, int link, int reader)
{
    bool early = s->wide;
    FOR_EACH_TERM (term, s->system, link)
        early &= term->from.cell == SFX_IMPORTED;
    struct row_list *rows = early ? &s->early : &s->late;
    int slot = early ? fresh_slot(s) : take_slot(s);
    add(&s->gather_slots, slot);
    struct sfx_system_terms terms = sfx_system_terms_of(s->system, link);
    for (const struct sfx_system_term *first = terms.begin, *end = first; first < terms.end;
         first = end) {
        while (end < terms.end && end->node == first->node)
            end++;
        struct sfx_sweep_row row = make_row(s, first, (int)(end - first), slot, reader);
        SFX_APPEND(rows->items, rows->count, rows->capacity) = row;
    }
    return slot;
}

static struct sfx_sweep_cell make_cell(struct scheduler *s, int solve)
{
    int number = s->solves.cells[solve], original = sfx_system_original(s->system, number);
    const struct sfx_system_cell *cell = &s->system->cells[number];
    int node = s->system->cells[original].node;
    bool is_final = number == original && sfx_solve_is_last(&s->solves, solve);
    struct sfx_sweep_cell made = {is_final ? node : ~node, cell->block,
                                  s->tallies[solve].slot = take_slot(s)};
    for (int axis = 0; axis < 3; axis++) {
        int link = cell->links[axis];
        struct sfx_system_value first = {link, cell->shifts[axis]};
        made.upwind[axis] = link >= 0             ? place_of(s, first, solve)
                            : link == SFX_NO_LINK ? ZEROS
                                                  : gather(s, link, solve);
    }
    return made;
}

static void add_level(struct sfx_schedule *schedule, struct sfx_sweep_level level)
{
    if (level.count > 0)
        SFX_APPEND(schedule->levels, schedule->level_count, schedule->level_capacity) = level;
    if (level.count * level.nodes > schedule->widest) {
        schedule->widest = level.count * level.nodes;
        schedule->usual_nodes = level.nodes;
    }
}

static int place_after(int place, int count)
{
    return place < 0 ? ~(~place + count) : place + count;
}

/* Lengthens a row that copies, if the next one goes on where it ends. */
static bool join_rows(struct sfx_sweep_row *row, struct sfx_sweep_row next)
{
    int length = SFX_MAX(-row->count, 1);
    if (row->count > 0 || next.count > 0 || next.from != place_after(row->from, length) ||
        next.to != place_after(row->to, length))
        return false;
    row->count = -(length + 1);
    return true;
}

static struct sfx_sweep_level store_rows(struct scheduler *s, struct row_list *rows)
{
    struct sfx_schedule *schedule = s->schedule;
    size_t first = schedule->row_count;
    for (size_t i = 0; i < rows->count; i++)
        if (s->wide || i == 0 ||
            !join_rows(&schedule->rows[schedule->row_count - 1], rows->items[i]))
            SFX_APPEND(schedule->rows, schedule->row_count, schedule->row_capacity) =
                rows->items[i];
    rows->count = 0;
    return (struct sfx_sweep_level){(int)first, (int)(schedule->row_count - first)};
}

static void make_ready(struct scheduler *s, int solve)
{
    sfx_heap_push(&s->ready, (uint64_t)s->solves.rank[s->solves.cells[solve]] << 32 | solve);
}

/* The most urgent solves, of one size. */
static struct sfx_sweep_level choose_level(struct scheduler *s)
{
    struct sfx_sweep_level level = {(int)s->schedule->cell_count};
    s->level.count = s->passed_over.count = 0;
    for (int seen = 0; s->ready.count > 0 && (s->wide || seen < CORE_WIDTH); seen++) {
        int solve = (int)(uint32_t)sfx_heap_pop(&s->ready);
        const struct sfx_system_cell *cell = &s->system->cells[s->solves.cells[solve]];
        level.nodes = seen ? level.nodes : cell->nodes;
        level.pitch = seen ? level.pitch : cell->pitch;
        add(cell->nodes == level.nodes && cell->pitch == level.pitch ? &s->level : &s->passed_over,
            solve);
    }
    for (size_t i = 0; i < s->passed_over.count; i++)
        make_ready(s, s->passed_over.items[i]);
    level.count = (int)s->level.count;
    return level;
}

static void chain_rim(struct scheduler *s, const struct sfx_rim_node *nodes, const double *velocity)
{
    int count = s->system->borders->items->own.count;
    s->rim = sfx_system_exports(s->system, 0);
    s->rim_first = sfx_alloc(s->system->cell_count, sizeof(int));
    s->rim_next = sfx_alloc(count, sizeof(int));
    for (int k = count - 1; k >= 0; k--) {
        if (nodes[k].only_leaving && sfx_dot(nodes[k].normal, velocity) <= 0)
            continue;
        s->rim_next[k] = s->rim_first[s->rim[k].cell];
        s->rim_first[s->rim[k].cell] = k + 1;
    }
}

static bool ends_at_rim(const struct scheduler *s, int solve)
{
    return s->rim && s->rim_first[s->solves.cells[solve]] && sfx_solve_is_last(&s->solves, solve);
}

/* A core does this after each level, while the slots are in its cache: it runs rows in their order,
 * so the gathers that follow may take those slots. A GPU does it once, which spares barriers. */
static void export_rim(struct scheduler *s)
{
    for (size_t i = 0; i < s->at_rim.count; i++) {
        int solve = s->at_rim.items[i];
        for (int k = s->rim_first[s->solves.cells[solve]] - 1; k >= 0; k = s->rim_next[k] - 1)
            SFX_APPEND(s->late.items, s->late.count, s->late.capacity) =
                (struct sfx_sweep_row){~k, s->tallies[solve].slot + s->rim[k].index};
        drop_reader(s, solve);
    }
    s->at_rim.count = 0;
}

/* Slots are freed only after a level, whose members may run in any order. */
static void schedule_level(struct scheduler *s, int end_solve)
{
    struct sfx_schedule *schedule = s->schedule;
    struct sfx_sweep_level level = choose_level(s);
    for (int i = 0; i < level.count; i++)
        schedule->cells[schedule->cell_count++] = make_cell(s, s->level.items[i]);
    add_level(schedule, store_rows(s, &s->late));
    add_level(schedule, level);

    while (s->gather_slots.count > 0)
        add(&s->free_slots, s->gather_slots.items[--s->gather_slots.count]);
    for (int i = 0; i < level.count; i++) {
        int solve = s->level.items[i];
        if (ends_at_rim(s, solve))
            add(&s->at_rim, solve);
        else
            drop_reader(s, solve);
        FOR_EACH_EDGE (edge, &s->solves.inputs, solve)
            drop_reader(s, edge->vertex);
        FOR_EACH_EDGE (edge, &s->solves.readers, solve)
            if (--s->tallies[edge->vertex].inputs_left == 0 && edge->vertex < end_solve)
                make_ready(s, edge->vertex);
    }
    if (!s->wide)
        export_rim(s);
}

/* Counts a border's values among the readers, or with `emit` makes their rows. */
static void export_border(struct scheduler *s, int border, int end_solve, bool emit)
{
    const struct sfx_border_side *side = &s->system->borders->items[border].own;
    struct sfx_system_value *values = sfx_system_exports(s->system, border);
    for (int k = 0; k < side->count; k++) {
        int solve = sfx_solve_before(&s->solves, values[k].cell, end_solve);
        if (!emit && solve >= 0)
            s->tallies[solve].readers_left++;
        if (!emit)
            continue;
        struct sfx_sweep_row row = {s->schedule->work.exports + side->first + k,
                                    place_of(s, values[k], end_solve)};
        SFX_APPEND(s->late.items, s->late.count, s->late.capacity) = row;
        if (solve >= 0)
            drop_reader(s, solve);
    }
    free(values);
}

static void export_values(struct scheduler *s, const struct sfx_rounds *rounds,
                          const struct sfx_visit *visit, bool emit)
{
    for (int i = visit->first_crossing; i < visit->end_crossing; i++)
        if (rounds->crossings[i].leaves)
            export_border(s, rounds->crossings[i].border, visit->end_solve, emit);
}

static struct sfx_level_range schedule_visit(struct scheduler *s, const struct sfx_rounds *rounds,
                                             const struct sfx_visit *visit)
{
    struct sfx_schedule *schedule = s->schedule;
    int first = (int)schedule->level_count;
    add_level(schedule, (struct sfx_sweep_level){.count = 1}); /* until the early rows are known */
    for (int solve = visit->first_solve; solve < visit->end_solve; solve++)
        if (s->tallies[solve].inputs_left == 0)
            make_ready(s, solve);
    while (s->ready.count > 0)
        schedule_level(s, visit->end_solve);
    export_rim(s);
    export_values(s, rounds, visit, true);
    add_level(schedule, store_rows(s, &s->late));
    schedule->levels[first] = store_rows(s, &s->early);
    first += schedule->levels[first].count == 0;
    return (struct sfx_level_range){first, (int)schedule->level_count - first};
}

/* A shifted vector may reach a slot's length beyond either end of its own. */
static void begin(struct scheduler *s, const struct sfx_solve_list *list)
{
    const struct sfx_borders *borders = s->system->borders;
    struct sfx_work_layout *work = &s->schedule->work;
    s->slot_size = SFX_ROUND_UP(s->system->largest_cell, SFX_SWEEP_LINE);
    work->imports = s->slot_size - borders->items->other.count;
    work->exports = work->imports + borders->other_values - borders->items->own.count;
    work->size = SFX_ROUND_UP(work->exports + borders->own_values, SFX_SWEEP_LINE);
    s->schedule->cells = sfx_alloc(list->count + SFX_SWEEP_PADDING, sizeof(struct sfx_sweep_cell));
    sfx_solves_analyse(&s->solves, s->system, list);
    s->tallies = sfx_alloc(list->count, sizeof *s->tallies);
    const size_t *inputs = s->solves.inputs.first, *readers = s->solves.readers.first;
    for (size_t i = 0; i < list->count; i++) /* a solve is its own first reader */
        s->tallies[i] = (struct tally){(int)(inputs[i + 1] - inputs[i]),
                                       (int)(readers[i + 1] - readers[i]) + 1};
}

void sfx_schedule_make(struct sfx_schedule *schedule, const struct sfx_system *system,
                       const struct sfx_implicit *problem, const struct sfx_rounds *rounds,
                       struct sfx_level_range *ranges)
{
    int tile = system->group - system->domain->tiling->first;
    struct scheduler s = {schedule, system, .wide = system->domain->wavefronts};
    *schedule = (struct sfx_schedule){0};
    begin(&s, &rounds->solves[tile]);
    if (problem->traced)
        chain_rim(&s, problem->traced->nodes[tile], problem->flow->velocity);
    int first = 0;
    while (rounds->visits[first].tile != tile)
        first++;
    for (int i = first; i >= 0; i = rounds->visits[i].later)
        export_values(&s, rounds, &rounds->visits[i], false);
    for (int i = first; i >= 0; i = rounds->visits[i].later)
        ranges[i] = schedule_visit(&s, rounds, &rounds->visits[i]);
    for (int i = 0; i < SFX_SWEEP_ROW_PADDING; i++)
        SFX_APPEND(schedule->rows, schedule->row_count, schedule->row_capacity) =
            (struct sfx_sweep_row){0};
    fresh_slot(&s);
    schedule->work.size += SFX_SWEEP_LINE;
    sfx_solves_release(&s.solves);
    void *lists[] = {s.tallies,           s.ready.items,      s.level.items,
                     s.passed_over.items, s.free_slots.items, s.gather_slots.items,
                     s.early.items,       s.late.items,       s.rim,
                     s.rim_first,         s.rim_next,         s.at_rim.items};
    for (int i = 0; i < SFX_COUNT(lists); i++)
        free(lists[i]);
}

void sfx_schedule_release(struct sfx_schedule *schedule)
{
    free(schedule->levels);
    free(schedule->cells);
    free(schedule->rows);
    free(schedule->terms);
}

size_t sfx_schedule_layout(const struct sfx_schedule *schedule, struct sfx_sweep_layout *layout)
{
    layout->levels = schedule->term_count * sizeof *schedule->terms;
    layout->cells = layout->levels + schedule->level_count * sizeof *schedule->levels;
    layout->rows =
        layout->cells + (schedule->cell_count + SFX_SWEEP_PADDING) * sizeof *schedule->cells;
    return layout->rows + schedule->row_count * sizeof *schedule->rows;
}

void sfx_schedule_store(const struct sfx_schedule *schedule, char *buffer)
{
    struct sfx_sweep_layout layout;
    size_t size = sfx_schedule_layout(schedule, &layout);
    const void *lists[] = {schedule->terms, schedule->levels, schedule->cells, schedule->rows};
    size_t bounds[] = {0, layout.levels, layout.cells, layout.rows, size};
    for (int i = 0; i < SFX_COUNT(lists); i++)
        if (lists[i])
            memcpy(buffer + bounds[i], lists[i], bounds[i + 1] - bounds[i]);
}
