/* The report's charts, of the records that have arrived. Each adds nothing if there are too few. */
#ifndef SFX_RUN_REPORT_CHARTS_H
#define SFX_RUN_REPORT_CHARTS_H

#include "src/page/chart.h"
#include "src/run/recorder.h"

/* The live page has these too. */
void sfx_chart_series(struct sfx_page *page, const struct sfx_solver *solver,
                      const struct sfx_history *series);
void sfx_report_series(struct sfx_page *page, const struct sfx_recorder *series);
/* The first and the last. */
void sfx_report_profiles(struct sfx_page *page, const struct sfx_recorder *profiles);

#endif
