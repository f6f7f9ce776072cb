/* Opens a model, tags a text in a static workspace, and prints the entities.
 *
 *     tag MODEL TEXT
 *
 * Nothing here or in the library allocates: the model is mapped and stdout has its own buffer. */
#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "nerlet.h"

enum { BATCH = 16 };

/* About 2 KiB would do. The rest becomes a cache of words, which only makes tagging faster. */
static unsigned char workspace[256 * 1024];
static char output_buffer[BUFSIZ];

static void check(nerlet_status status, const char *what) {
    if (status != NERLET_OK) {
        fprintf(stderr, "%s: %s\n", what, nerlet_status_message(status));
        exit(EXIT_FAILURE);
    }
}

static const void *map_file(const char *path, size_t *len) {
    struct stat about;
    void *bytes = MAP_FAILED;
    int file = open(path, O_RDONLY);
    if (file >= 0 && fstat(file, &about) == 0) {
        *len = (size_t)about.st_size;
        bytes = *len ? mmap(NULL, *len, PROT_READ, MAP_PRIVATE, file, 0) : NULL;
    }
    if (bytes == MAP_FAILED) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    close(file);
    return bytes;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: %s MODEL TEXT\n", argv[0]);
        return EXIT_FAILURE;
    }
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    const char *text = argv[2];
    size_t model_len = 0;
    const void *model_bytes = map_file(argv[1], &model_len);

    nerlet_model model;
    nerlet_tagger *tagger;
    check(nerlet_model_open(&model, model_bytes, model_len), argv[1]);
    check(nerlet_tagger_init(&model, NULL, workspace, sizeof workspace, &tagger), "workspace");
    check(nerlet_tag(tagger, text, strlen(text)), "text");

    nerlet_entity found[BATCH];
    size_t count;
    do {
        check(nerlet_next(tagger, found, BATCH, &count), "entities");
        for (const nerlet_entity *e = found; e < found + count; e++) {
            const char *label;
            check(nerlet_model_label(&model, e->label, &label), "label");
            printf("%" PRIu64 "\t%" PRIu64 "\t%s\t%.*s\n", e->start, e->end, label,
                   (int)(e->end - e->start), text + e->start);
        }
    } while (count == BATCH);
    return EXIT_SUCCESS;
}
