#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char message[SFX_MESSAGE_SIZE];
static void (*fatal_handler)(const char *message);

static void set_message(const char *format, va_list arguments)
{
    char text[SFX_MESSAGE_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    memcpy(message, text, sizeof text);
}

void sfx_error_set(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(format, arguments);
    va_end(arguments);
}

const char *sfx_error_message(void)
{
    return message;
}

void sfx_set_fatal_handler(void (*handler)(const char *message))
{
    fatal_handler = handler;
}

void sfx_fatal(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_message(format, arguments);
    va_end(arguments);
    if (fatal_handler)
        fatal_handler(message);
    fprintf(stderr, "starflux: error: %s\n", message);
    _Exit(SFX_FAILED);
}
