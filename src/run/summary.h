/* summary.json, and the same figures on the screen. */
#ifndef SFX_RUN_SUMMARY_H
#define SFX_RUN_SUMMARY_H

#include <jansson.h>

#include "src/run/plan.h"

struct sfx_outcome {
    int status;
    const char *reason; /* for a stop or a failure */
    struct sfx_clock first, last;
    double step_seconds, wall_seconds;
    uint64_t state_hash; /* unless it failed */
    struct sfx_diagnostics diagnostics;
    json_t *errors;
};

/* Collective. */
int sfx_summary_write(const struct sfx_plan *plan, const struct sfx_outcome *outcome,
                      const char *folder);
void sfx_summary_print(const struct sfx_plan *plan, const struct sfx_outcome *outcome,
                       const char *folder);

#endif
