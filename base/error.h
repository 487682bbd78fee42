/* Errors are sentences. A function that can fail returns a status and leaves its sentence behind
 * for whoever reports it, so that a message is printed once whatever the rank count. */
#ifndef SFX_BASE_ERROR_H
#define SFX_BASE_ERROR_H

#include "base/portable.h"

/* Also the program's exit status. */
enum sfx_status {
    SFX_OK = 0,
    SFX_FAILED = 1,
    SFX_BAD_INPUT = 2,
    SFX_STOPPED = 3,
};

enum {
    SFX_MESSAGE_SIZE = 2048
};

#define SFX_TRY(call)                                                                              \
    do {                                                                                           \
        int sfx_try_status = (call);                                                               \
        if (sfx_try_status != SFX_OK)                                                              \
            return sfx_try_status;                                                                 \
    } while (0)

/* Sets this thread's message, which may itself be among the arguments, and yields `status`. */
#define sfx_fail(status, ...) (sfx_error_set(__VA_ARGS__), (status))

SFX_C_LINKAGE void sfx_error_set(const char *format, ...) SFX_PRINTF(1, 2);
SFX_C_LINKAGE const char *sfx_error_message(void);

/* Ends the program, on all ranks, from a place that cannot return a status, such as a codelet. */
SFX_C_LINKAGE void sfx_fatal(const char *format, ...) SFX_PRINTF(1, 2) __attribute__((noreturn));

/* Replaces the way in which sfx_fatal prints its message and exits. */
SFX_C_LINKAGE void sfx_set_fatal_handler(void (*handler)(const char *message));

#endif
