/* Makes a non-conforming face conservative where the flow through it varies.
 *
 * An inflow node takes the projection of the other side's values. That keeps constants, but what
 * enters may then differ from what left, by a small linear function of the values which is zero for
 * constants. Each patch adds that, over its whole flux, to all its inflow values. */
#ifndef SFX_MESHES_BALANCE_H
#define SFX_MESHES_BALANCE_H

#include "meshes/flow.h"

struct sfx_balance {
    struct sfx_balance_term {
        double weight;
        int patch;
        int number; /* as in the mortar */
        bool here;
    } * terms;
    int *first; /* by patch, and then the count of all; NULL if the face needs nothing */
};

void sfx_balance_find(struct sfx_balance *balance, const struct sfx_mortar *mortar,
                      struct sfx_flow_meter *meter);
void sfx_balance_release(struct sfx_balance *balance);

#endif
