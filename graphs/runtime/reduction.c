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
    reduction->incoming = sfx_handle_create(bytes);
    reduction->tag = sfx_tags_reserve(1);
}

void sfx_reduction_destroy(struct sfx_reduction *reduction)
{
    for (int i = 0; i < reduction->part_count; i++)
        sfx_handle_destroy(reduction->parts[i]);
    if (has_own_total(reduction))
        sfx_handle_destroy(reduction->total);
    sfx_handle_destroy(reduction->incoming);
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

static void submit_combine_from(struct sfx_reduction *reduction, int rank)
{
    sfx_submit_receive(reduction->incoming, rank, reduction->tag);
    submit_combine(reduction, &reduction->incoming, 1, true);
}

/* Recursive doubling among the largest power of two of ranks; the rest lean on a partner in it. */
static void submit_across_ranks(struct sfx_reduction *reduction)
{
    int rank = sfx_rank();
    int tree = 1;
    while (2 * tree <= sfx_rank_count())
        tree *= 2;
    if (rank >= tree) {
        sfx_submit_send(reduction->total, rank - tree, reduction->tag);
        sfx_submit_receive(reduction->total, rank - tree, reduction->tag);
        return;
    }
    bool has_dependant = rank + tree < sfx_rank_count();
    if (has_dependant)
        submit_combine_from(reduction, rank + tree);
    for (int distance = 1; distance < tree; distance *= 2) {
        sfx_submit_send(reduction->total, rank ^ distance, reduction->tag);
        submit_combine_from(reduction, rank ^ distance);
    }
    if (has_dependant)
        sfx_submit_send(reduction->total, rank + tree, reduction->tag);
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
