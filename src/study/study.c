#include "src/study/study.h"

#include <stdio.h>

#include "base/error.h"

int sfx_study_main(int argc, char **argv)
{
    (void)argc;
    fprintf(stderr, "starflux: error: %s: this build has no kind of study\n", argv[0]);
    return SFX_BAD_INPUT;
}
