#include "graphs/runtime/reduction.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "codelets/grid/combine.h"
#include "graphs/runtime/ranks.h"

static size_t bytes_of(const struct sfx_reduction *reduction)
{
    return (size_t)(reduction->sums + reduction->maxima) * sizeof(double);
}

/* A rank's only part serves as its total. */
static bool has_own_total(const struct sfx_reduction *reduction)
{
    return reduction->part_count != 1;
}

void sfx_reduction_create(struct sfx_reduction *reduction, int parts, int sums, int maxima)
{
    *reduction = (struct sfx_reduction){.sums = sums, .maxima = maxima, .part_count = parts};
    size_t bytes = bytes_of(reduction);
    reduction->parts = sfx_alloc(parts, sizeof(starpu_data_handle_t));
    for (int i = 0; i < parts; i++)
        reduction->parts[i] = sfx_handle_create(bytes);
    reduction->total = has_own_total(reduction) ? sfx_handle_create(bytes) : reduction->parts[0];
    for (int i = 0; i < SFX_REDUCTION_BRANCHES; i++)
        reduction->incoming[i] = sfx_handle_create(bytes);
    reduction->tag = sfx_tags_reserve(1);
}

void sfx_reduction_destroy(struct sfx_reduction *reduction)
{
    for (int i = 0; i < reduction->part_count; i++)
        sfx_handle_destroy(reduction->parts[i]);
    if (has_own_total(reduction))
        sfx_handle_destroy(reduction->total);
    for (int i = 0; i < SFX_REDUCTION_BRANCHES; i++)
        sfx_handle_destroy(reduction->incoming[i]);
    free(reduction->parts);
    *reduction = (struct sfx_reduction){0};
}

static void submit_combine(struct sfx_reduction *reduction, starpu_data_handle_t *parts, int count,
                           bool accumulate)
{
    struct sfx_buffers buffers = {0};
    sfx_use(&buffers, reduction->total, accumulate ? STARPU_RW : STARPU_W);
    for (int i = 0; i < count; i++)
        sfx_use(&buffers, parts[i], STARPU_R);
    struct sfx_combine_arguments arguments = {reduction->sums, reduction->maxima, count,
                                              accumulate};
    sfx_submit(&sfx_combine_codelet, &buffers, &arguments, sizeof arguments, 1e-6);
}

static void submit_combine_from(struct sfx_reduction *reduction, int first_rank, int count)
{
    for (int i = 0; i < count; i++)
        sfx_submit_receive(reduction->incoming[i], first_rank + i, reduction->tag);
    if (count > 0)
        submit_combine(reduction, reduction->incoming, count, true);
}

/* Up and down trees whose few roots double recursively. That takes about as many hops as doubling
 * among all ranks would, but no rank's work grows with their count. */
static void submit_across_ranks(struct sfx_reduction *reduction)
{
    const int rank = sfx_rank();
    const int ranks = sfx_rank_count();
    const int roots = ranks >= 4 ? 4 : SFX_MIN(ranks, 2);
    const int first_child = roots + SFX_REDUCTION_BRANCHES * rank;
    const int children = SFX_MIN(ranks - first_child, SFX_REDUCTION_BRANCHES);
    submit_combine_from(reduction, first_child, children);
    if (rank >= roots) {
        int parent = (rank - roots) / SFX_REDUCTION_BRANCHES;
        sfx_submit_send(reduction->total, parent, reduction->tag);
        sfx_submit_receive(reduction->total, parent, reduction->tag);
    }
    for (int distance = 1; distance < roots && rank < roots; distance *= 2) {
        sfx_submit_send(reduction->total, rank ^ distance, reduction->tag);
        submit_combine_from(reduction, rank ^ distance, 1);
    }
    for (int i = 0; i < children; i++)
        sfx_submit_send(reduction->total, first_child + i, reduction->tag);
}

void sfx_reduction_submit(struct sfx_reduction *reduction)
{
    if (has_own_total(reduction)) {
        int done = 0;
        do {
            int count = SFX_MIN(reduction->part_count - done, SFX_COMBINE_MOST);
            submit_combine(reduction, reduction->parts + done, count, done > 0);
            done += count;
        } while (done < reduction->part_count);
    }
    submit_across_ranks(reduction);
}

void sfx_reduction_read(struct sfx_reduction *reduction, double *values)
{
    memcpy(values, sfx_handle_acquire(reduction->total, STARPU_R), bytes_of(reduction));
    starpu_data_release(reduction->total);
}
