/* The scalars of Bi-CGStab, from the dots of a half step. */
#ifndef SFX_CODELETS_KRYLOV_DECIDE_H
#define SFX_CODELETS_KRYLOV_DECIDE_H

#include "codelets/krylov/krylov.h"

SFX_INLINE void sfx_krylov_start(struct sfx_krylov_scalars *s, const double *sums, double tolerance)
{
    s->right_side = sums[0];
    s->residual = s->rho = sums[1];
    s->goal = fmax(tolerance * tolerance * sums[0], sums[2]);
    s->half_steps = 0;
    s->restart = false;
    /* What is not a number cannot improve; the caller sees it in the residual. */
    s->converged = !(s->residual > s->goal);
}

/* A breakdown is a dot that vanishes against the norms of its vectors. The half step then minimises
 * the residual instead, and the next iteration starts afresh. */
SFX_INLINE void sfx_krylov_advance(struct sfx_krylov_scalars *s, const double *dots)
{
    const double tiny = 1e-12;
    const double image = dots[SFX_KRYLOV_IMAGE_IMAGE];
    const double residual = dots[SFX_KRYLOV_RESIDUAL_RESIDUAL];
    const double overlap = dots[SFX_KRYLOV_IMAGE_RESIDUAL];
    const double shadowed = dots[SFX_KRYLOV_IMAGE_SHADOW];
    const double minimising = image > 0 ? overlap / image : 0;
    const bool first_half = s->half_steps++ % 2 == 0;
    s->length = minimising;
    if (first_half) {
        s->alpha = s->rho / shadowed;
        s->restart = !(s->alpha * s->alpha * image * tiny < residual);
        /* Where the shortest residual already meets the goal, no iteration need go on. */
        if (!s->restart && residual - minimising * overlap > s->goal)
            s->length = s->alpha;
        else
            s->restart = true;
    }
    /* The floor is what cancellation leaves uncertain. */
    s->residual = fmax(residual - s->length * (2 * overlap - s->length * image), tiny * residual);
    s->converged = !(s->residual > s->goal);
    if (first_half)
        return;
    double rho = dots[SFX_KRYLOV_RESIDUAL_SHADOW] - s->length * shadowed;
    s->restart |=
        !(overlap * overlap > tiny * image * residual) || !(fabs(rho) > tiny * fabs(s->rho));
    s->beta = s->restart ? 0 : rho / s->rho * s->alpha / s->length;
    s->rho = s->restart ? s->residual : rho;
}

SFX_INLINE void sfx_krylov_decide(struct sfx_krylov_decide_arguments a,
                                  struct sfx_krylov_scalars *s, const double *dots)
{
    s->idle = a.start || s->converged;
    if (a.start)
        sfx_krylov_start(s, dots, a.tolerance);
    else if (!s->converged)
        sfx_krylov_advance(s, dots);
}

#endif
