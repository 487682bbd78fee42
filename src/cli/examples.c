/* The shipped cases. An example is NAME.yaml, whose first line describes it, and any other file
 * called NAME.something. */
#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/cli/commands.h"
#include "src/run/print.h"

struct listing {
    char *folder;
    struct dirent **entries;
    int count;
};

/* Beside the program in a build folder; under share/ in an installation, wherever that was moved.
 */
static int list_files(struct listing *listing)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        return sfx_fail_file("find", "the program");
    const char *home = dirname(program);
    listing->folder = sfx_format("%s/cases", home);
    if (!sfx_exists(listing->folder)) {
        free(listing->folder);
        listing->folder = sfx_format("%s/" SFX_CASES_FROM_BIN, home);
    }
    free(program);
    listing->count = scandir(listing->folder, &listing->entries, NULL, alphasort);
    return listing->count < 0 ? sfx_fail_file("list the examples in", listing->folder) : SFX_OK;
}

static int stem_length(const char *name)
{
    return (int)strcspn(name, ".");
}

static void print_examples(const struct listing *listing)
{
    for (int i = 0; i < listing->count; i++) {
        const char *name = listing->entries[i]->d_name;
        if (strcmp(name + stem_length(name), ".yaml") != 0)
            continue;
        char *path = sfx_format("%s/%s", listing->folder, name);
        char description[128] = "";
        FILE *file = fopen(path, "re");
        if (file && fscanf(file, "# %127[^\n]", description) == 1)
            sfx_say("%-18.*s %s\n", stem_length(name), name, description);
        if (file)
            fclose(file);
        free(path);
    }
    sfx_say("\nCopy one to this folder with: starflux examples NAME\n");
}

static int copy_here(const char *folder, const char *name)
{
    char *path = sfx_format("%s/%s", folder, name);
    int from = open(path, O_RDONLY | O_CLOEXEC);
    int to = from < 0 ? -1 : open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    ssize_t copied = to < 0 ? -1 : 1;
    while (copied > 0)
        copied = sendfile(to, from, NULL, 1 << 30);
    int status = copied < 0 ? sfx_fail_file("copy", path) : SFX_OK;
    close(from);
    close(to);
    free(path);
    return status;
}

static bool belongs_to(const char *file, const char *example)
{
    int length = stem_length(example);
    return length > 0 && stem_length(file) == length && strncasecmp(file, example, length) == 0;
}

static int copy_example(const struct listing *listing, const char *example)
{
    int files = 0;
    for (int i = 0; i < listing->count; i++) {
        const char *name = listing->entries[i]->d_name;
        if (belongs_to(name, example) && sfx_exists(name))
            return sfx_fail(SFX_BAD_INPUT, "%s exists already; move it, or use another folder",
                            name);
        files += belongs_to(name, example);
    }
    if (files == 0)
        return sfx_fail(SFX_BAD_INPUT, "there is no example '%s'; `starflux examples` lists them",
                        example);
    for (int i = 0; i < listing->count; i++) {
        const char *name = listing->entries[i]->d_name;
        if (belongs_to(name, example)) {
            SFX_TRY(copy_here(listing->folder, name));
            sfx_say("wrote %s\n", name);
        }
    }
    return SFX_OK;
}

int sfx_examples(const struct sfx_options *options)
{
    struct listing listing = {0};
    int status = sfx_rank() == 0 ? list_files(&listing) : SFX_OK;
    if (sfx_rank() == 0 && status == SFX_OK) {
        if (options->operand)
            status = copy_example(&listing, options->operand);
        else
            print_examples(&listing);
    }
    for (int i = 0; i < listing.count; i++)
        free(listing.entries[i]);
    free(listing.entries);
    free(listing.folder);
    return sfx_agree(status);
}
