/* Linked into the programs of the `sanitize` preset, so that they need no variables. */
#include <dlfcn.h>

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the sanitizers' names

/* No test expects this status, and some preload a library. The leak check of GCC 12 crashes now and
 * then on the thread-local storage of plug-ins. */
const char *__asan_default_options(void)
{
    return "exitcode=99:verify_asan_link_order=0:intercept_tls_get_addr=0";
}

const char *__ubsan_default_options(void)
{
    return "exitcode=99:print_stacktrace=1";
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}

/* What Open MPI and its libraries leave at exit. A stack ends in glibc's vasprintf, which Starflux
 * therefore does not call. glibc itself loses its copy of LOCPATH. */
const char *__lsan_default_suppressions(void)
{
    return "leak:libmpi.so\nleak:libopen-pal.so\nleak:libopen-rte.so\nleak:libpmix.so\n"
           "leak:/mca_\nleak:libmca_\nleak:libevent_core\nleak:libhwloc.so\nleak:vasprintf\n"
           "leak:argz_add_sep\n";
}

// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* A plug-in that was unloaded would have no name to suppress it by. */
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
