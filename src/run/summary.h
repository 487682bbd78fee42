/* summary.json, and the same figures on the screen. */
#ifndef SFX_RUN_SUMMARY_H
#define SFX_RUN_SUMMARY_H

#include <jansson.h>

#include "src/run/plan.h"
#include "src/run/print.h"

struct sfx_outcome {
    int status;
    const char *reason; /* for a stop or a failure */
    struct sfx_clock first, last;
    double step_seconds, wall_seconds;
    uint64_t state_hash; /* unless it failed */
    struct sfx_diagnostics diagnostics;
    json_t *errors;
};

/* Both are collective. */
json_t *sfx_summary_make(const struct sfx_plan *plan, const struct sfx_outcome *outcome);
int sfx_summary_write(const json_t *summary, const char *folder);

/* Its value for people, which may lie in `number`; NULL if it does not apply to this run. */
const char *sfx_diagnostic_text(const struct sfx_diagnostic *item, struct sfx_words *number);
void sfx_summary_print(const struct sfx_plan *plan, const struct sfx_outcome *outcome,
                       const char *folder);

#endif
