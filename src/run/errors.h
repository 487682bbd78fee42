/* How far the fields are from the formulas under `exact`. */
#ifndef SFX_RUN_ERRORS_H
#define SFX_RUN_ERRORS_H

#include <jansson.h>

#include "graphs/solver.h"

/* Collective. Adds {"FIELD": {"l2": ..., "max": ...}} to `errors`. The L2 error is relative, unless
 * the exact field is zero. */
int sfx_errors_measure(const struct sfx_settings *settings, struct sfx_solver *solver,
                       struct sfx_clock now, json_t *errors);

/* Refuses, before the run, a formula that would fail at its end. One of `t` can be tried only if
 * `end_time` is finite. */
int sfx_errors_check(const struct sfx_settings *settings, const struct sfx_solver *solver,
                     double end_time);

#endif
