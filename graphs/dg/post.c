/* Between ranks a letter is a message whose first two numbers are the groups of its receiver and
 * its sender. Whatever comes before the one that is awaited is put in its box. */
#include "graphs/dg/post.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "graphs/runtime/ranks.h"

enum {
    ADDRESS = 2,
    TAG = 1
};

struct sfx_post {
    const struct sfx_domain *domain;
    MPI_Comm ranks;
    struct box {
        struct sfx_letter *letter;
    } * *boxes; /* by tile and border */
    struct sending {
        MPI_Request request;
        double *message;
    } * sendings;
    size_t count, capacity;
};

struct sfx_post *sfx_post_create(const struct sfx_domain *domain, MPI_Comm ranks)
{
    struct sfx_post *post = sfx_alloc(1, sizeof *post);
    *post =
        (struct sfx_post){domain, ranks, sfx_alloc(domain->tiling->local, sizeof(struct box *))};
    FOR_EACH_TILE (tile, domain->tiling)
        post->boxes[tile] = sfx_alloc(domain->borders[tile].count, sizeof(struct box));
    return post;
}

void sfx_post_destroy(struct sfx_post *post)
{
    FOR_EACH_TILE (tile, post->domain->tiling)
        free(post->boxes[tile]);
    free(post->boxes);
    free(post->sendings);
    free(post);
}

static void deliver(struct sfx_post *post, int to, int from, const double *values, int count)
{
    int tile = to - post->domain->tiling->first;
    struct sfx_letter *letter = sfx_alloc(1, sizeof *letter + count * sizeof(double));
    letter->count = count;
    memcpy(letter->values, values, count * sizeof(double));
    post->boxes[tile][sfx_border_with(&post->domain->borders[tile], from)].letter = letter;
}

void sfx_post_send(struct sfx_post *post, int tile, int border, const double *values, int count)
{
    int from = sfx_domain_group(post->domain, tile);
    int to = post->domain->borders[tile].items[border].group;
    int rank = sfx_tiling_owner(post->domain->tiling, to);
    if (rank == sfx_rank()) {
        deliver(post, to, from, values, count);
        return;
    }
    struct sending sending = {.message = sfx_alloc(ADDRESS + count, sizeof(double))};
    sending.message[0] = to;
    sending.message[1] = from;
    memcpy(sending.message + ADDRESS, values, count * sizeof(double));
    MPI_Isend(sending.message, ADDRESS + count, MPI_DOUBLE, rank, TAG, post->ranks,
              &sending.request);
    SFX_APPEND(post->sendings, post->count, post->capacity) = sending;
}

static void receive_next(struct sfx_post *post, int rank)
{
    MPI_Status status;
    int count;
    MPI_Probe(rank, TAG, post->ranks, &status);
    MPI_Get_count(&status, MPI_DOUBLE, &count);
    double *message = sfx_alloc(count, sizeof *message);
    MPI_Recv(message, count, MPI_DOUBLE, rank, TAG, post->ranks, MPI_STATUS_IGNORE);
    deliver(post, (int)message[0], (int)message[1], message + ADDRESS, count - ADDRESS);
    free(message);
}

struct sfx_letter *sfx_post_receive(struct sfx_post *post, int tile, int border)
{
    struct box *box = &post->boxes[tile][border];
    int from = post->domain->borders[tile].items[border].group;
    while (!box->letter)
        receive_next(post, sfx_tiling_owner(post->domain->tiling, from));
    struct sfx_letter *letter = box->letter;
    box->letter = NULL;
    return letter;
}

void sfx_post_flush(struct sfx_post *post)
{
    for (; post->count > 0; post->count--) {
        sfx_wait_politely(&post->sendings[post->count - 1].request);
        free(post->sendings[post->count - 1].message);
    }
}
