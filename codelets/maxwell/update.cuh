/* A stage on a GPU, with a thread per node and whole cells per block.
 *
 * A thread first asks for all that it needs from memory, so that it waits once. It then shares its
 * values with its cell, and takes the slopes from shared memory. */
#ifndef SFX_CODELETS_MAXWELL_UPDATE_CUH
#define SFX_CODELETS_MAXWELL_UPDATE_CUH

#include "codelets/launch.cuh"
#include "codelets/maxwell/rates.h"

/* Degree 0 stands for any degrees, which the batch then gives. */
template <int Dimension, bool Curved, int Degree> struct cell_kind {
    static constexpr int dimension = Dimension, degree = Degree;
    static constexpr bool curved = Curved;
    static constexpr int line = (Degree > 0 ? Degree : SFX_MOST_SHIFT) + 1;
    static constexpr int most_nodes = line * line * (Dimension == 3 ? line : 1);
    static constexpr int threads = SFX_MAX(SFX_ROUND_UP(most_nodes, SFX_WARP), 128);
    /* With more threads on a multiprocessor, their registers would spill. */
    static constexpr int resident_blocks = SFX_MAX((Curved ? 384 : 512) / threads, 1);
    static constexpr int planes = Curved ? 3 + 3 * Dimension : SFX_MAXWELL_FIELDS;

    /* H is shared once, and so is E unless each axis carries its own m x E. */
    static __device__ constexpr int plane(int axis, int c)
    {
        return Curved && c < 3 && axis > 0 ? 3 + 3 * axis + c : c;
    }
};

/* The same batch, with constants in place of all that the kind decides. */
template <typename Kind> static __device__ sfx_maxwell_batch fold_sizes(sfx_maxwell_batch batch)
{
    if (Kind::degree == 0)
        return batch;
    batch.nodes = Kind::most_nodes;
    batch.pitch = sfx_table_pitch(Kind::most_nodes);
    FOR_UNROLLED (axis, Kind::dimension) {
        batch.degree[axis] = Kind::degree;
        batch.strides[axis] = axis == 0 ? 1 : batch.strides[axis - 1] * Kind::line;
    }
    return batch;
}

/* What a node reads from memory. Along an axis it lies on one face at most;
 * on none, `beyond` stays 0. */
struct node_inputs {
    double own[SFX_MAXWELL_FIELDS], before[SFX_MAXWELL_FIELDS], beyond[3][SFX_MAXWELL_FIELDS];
    double geometry[SFX_GEOMETRY_VALUES];
    int places[3];
};

static __device__ __forceinline__ bool is_on_face(const sfx_maxwell_nodes *n, int axis, int place)
{
    return (unsigned)(place - 1) >= (unsigned)(n->batch->degree[axis] - 1); /* without a branch */
}

template <typename Kind>
static __device__ __forceinline__ void
load_geometry(const sfx_maxwell_stage *s, const sfx_maxwell_nodes *n, int axis, double *geometry)
{
    FOR_UNROLLED (i, 4) {
        int value = i < 3 ? SFX_METRICS + 3 * axis + i : SFX_INVERSE_AREAS + axis;
        geometry[value] = sfx_maxwell_geometry(s, n, Kind::curved, value);
    }
}

/* An affine cell's geometry is in the cache, and can wait until it is used. */
template <typename Kind>
static __device__ __forceinline__ void load_inputs(const sfx_maxwell_stage *s,
                                                   const sfx_maxwell_nodes *n, node_inputs *in)
{
    int node = n->cell->node + n->first;
    sfx_maxwell_beyond where[3];
    FOR_UNROLLED (axis, Kind::dimension) {
        in->places[axis] = Kind::degree > 0
                               ? (int)((unsigned)n->first / n->batch->strides[axis] % Kind::line)
                               : (int)sfx_maxwell_table(s, n, SFX_TABLE_PLACE + axis);
        where[axis] = sfx_maxwell_find_beyond(s, n, 2 * axis + (in->places[axis] > 0));
    }
    sfx_maxwell_load(s->fields, s->pitch, node, in->own);
    FOR_UNROLLED (axis, Kind::curved ? Kind::dimension : 0)
        load_geometry<Kind>(s, n, axis, in->geometry);
    in->geometry[SFX_INVERSE_JACOBIAN] =
        sfx_maxwell_geometry(s, n, Kind::curved, SFX_INVERSE_JACOBIAN);
    sfx_maxwell_recall(s, s->next + node, s->pitch, 1, in->before);
    FOR_UNROLLED (axis, Kind::dimension)
        if (is_on_face(n, axis, in->places[axis]))
            sfx_maxwell_load(where[axis].planes, where[axis].pitch, 0, in->beyond[axis]);
}

/* `shared` is at the thread's own column. */
template <typename Kind>
static __device__ __forceinline__ void share_values(const node_inputs *in, double *shared)
{
    FOR_UNROLLED (axis, Kind::curved ? Kind::dimension : 1) {
        double values[SFX_MAXWELL_FIELDS];
        FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
            values[c] = in->own[c];
        sfx_maxwell_carry(Kind::curved, in->geometry + SFX_METRICS + 3 * axis, values);
        FOR_UNROLLED (c, axis == 0 ? SFX_MAXWELL_FIELDS : 3)
            shared[Kind::plane(axis, c) * Kind::threads] = values[c];
    }
}

template <typename Kind>
static __device__ __forceinline__ void find_slopes(const sfx_maxwell_stage *s,
                                                   const sfx_maxwell_nodes *n, int axis, int place,
                                                   const double *shared, double *slopes)
{
    FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
        slopes[c] = 0;
    for (int other = 0; other <= n->batch->degree[axis]; other++) {
        double share = sfx_maxwell_table(s, n, sfx_line_row(axis, other));
        const double *values = shared + (other - place) * n->batch->strides[axis];
        FOR_UNROLLED (c, SFX_MAXWELL_FIELDS)
            slopes[c] += share * values[Kind::plane(axis, c) * Kind::threads];
    }
}

template <typename Kind>
static __device__ __forceinline__ void update_node(const sfx_maxwell_stage *s,
                                                   const sfx_maxwell_nodes *n, node_inputs *in,
                                                   const double *shared)
{
    double sums[SFX_MAXWELL_FIELDS];
    FOR_UNROLLED (axis, Kind::dimension) {
        int place = in->places[axis], face = 2 * axis + (place > 0);
        sfx_maxwell_axis a;
        if (!Kind::curved)
            load_geometry<Kind>(s, n, axis, in->geometry);
        FOR_UNROLLED (i, 3)
            a.m[i] = in->geometry[SFX_METRICS + 3 * axis + i];
        find_slopes<Kind>(s, n, axis, place, shared, a.slopes);
        sfx_maxwell_begin_faces(&a, Kind::curved);
        sfx_maxwell_add_face(&a, n, face, sfx_maxwell_table(s, n, SFX_TABLE_LIFT + face), in->own,
                             in->beyond[axis]);
        sfx_maxwell_penalise(&a, &s->plan.materials[n->cell->material],
                             in->geometry[SFX_INVERSE_AREAS + axis]);
        sfx_maxwell_add_axis(s, n, Kind::curved, axis, &a, sums);
    }
    sfx_maxwell_finish(s, n, in->geometry[SFX_INVERSE_JACOBIAN], in->own, in->before, sums);
}

/* A block has a cell's nodes along x, and cells along y. */
template <typename Kind>
static __global__ void __launch_bounds__(Kind::threads, Kind::resident_blocks)
    update_kernel(const __grid_constant__ sfx_maxwell_stage stage,
                  const __grid_constant__ sfx_maxwell_batch given)
{
    __shared__ double planes[Kind::planes * Kind::threads];
    const sfx_maxwell_batch batch = fold_sizes<Kind>(given);
    double *shared = planes + threadIdx.y * batch.nodes + threadIdx.x;
    int index = blockIdx.x * blockDim.y + threadIdx.y;
    const sfx_maxwell_nodes nodes = {
        &batch, &stage.plan.cells[batch.first + SFX_MIN(index, batch.count - 1)], (int)threadIdx.x};
    node_inputs in = {};
    load_inputs<Kind>(&stage, &nodes, &in);
    share_values<Kind>(&in, shared);
    __syncthreads();
    if (index < batch.count)
        update_node<Kind>(&stage, &nodes, &in, shared);
}

template <typename Kind>
static void launch_update(const sfx_maxwell_stage &stage, const sfx_maxwell_batch &batch)
{
    int cells = Kind::threads / batch.nodes;
    sfx_launch(update_kernel<Kind>, SFX_CEIL_DIV(batch.count, cells), dim3(batch.nodes, cells),
               stage, batch);
}

#endif
