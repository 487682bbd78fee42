/* report.html: one page on a run, which needs no other file. */
#ifndef SFX_RUN_REPORT_H
#define SFX_RUN_REPORT_H

#include "src/run/loop.h"

/* Collective; once the pictures are written. */
int sfx_report_write(const struct sfx_run *run, json_t *summary);

#endif
