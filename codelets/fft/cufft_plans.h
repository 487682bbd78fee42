/* cuFFT's plans. A plan belongs to a device and a stream, so each worker makes its own when it
 * first needs them. */
#ifndef SFX_CODELETS_FFT_CUFFT_PLANS_H
#define SFX_CODELETS_FFT_CUFFT_PLANS_H

#include "codelets/fft/fft.h"

struct sfx_cufft_plans {
    struct sfx_cufft_plan *of_worker[STARPU_NMAXWORKERS]; /* lists, at first empty */
};

enum sfx_cufft_kind {
    SFX_CUFFT_REAL_TO_COMPLEX,
    SFX_CUFFT_COMPLEX_TO_REAL,
    SFX_CUFFT_FORWARD,
    SFX_CUFFT_BACKWARD
};

struct sfx_cufft_batch {
    bool single;
    enum sfx_cufft_kind kind;
    long long length, count;
    long long stride; /* within a line */
    /* From one line to the next, in the real or complex items of that side. */
    long long from_distance, to_distance;
};

/* From a codelet. cuFFT works in `spare` if that is large enough, and else gets its own memory. */
SFX_C_LINKAGE void sfx_cufft_run(struct sfx_cufft_plans *plans, struct sfx_cufft_batch batch,
                                 void *from, void *to, void *spare, size_t spare_bytes);

/* From the main thread, once the tasks that use them have ended. */
SFX_C_LINKAGE void sfx_cufft_plans_release(struct sfx_cufft_plans *plans);

#endif
