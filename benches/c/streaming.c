/* Times the library on one text, whole and in small chunks. Prints the best passes as JSON.
 * The clock counts only this process, and the passes alternate, so other load matters little. */
#define _POSIX_C_SOURCE 200809L
#include <nerlet.h>
#include <stdio.h>
#include <time.h>

#include "support.h"

enum { PASSES = 11, BATCH = 256, CHUNK = 64, CACHE = 1 << 20 };

static void check(nerlet_status status) {
    if (status != NERLET_OK) fail("nerlet", nerlet_status_message(status));
}

static size_t drain(nerlet_tagger *tagger) {
    nerlet_entity entities[BATCH];
    size_t total = 0, count;
    do {
        check(nerlet_next(tagger, entities, BATCH, &count));
        total += count;
    } while (count == BATCH);
    return total;
}

static size_t whole(nerlet_tagger *tagger, const char *text, size_t len) {
    check(nerlet_tag(tagger, text, len));
    return drain(tagger);
}

static size_t chunked(nerlet_tagger *tagger, const char *text, size_t len) {
    size_t total = 0;
    for (size_t at = 0; at < len; at += CHUNK) {
        check(nerlet_feed(tagger, text + at, len - at < CHUNK ? len - at : CHUNK));
        total += drain(tagger);
    }
    check(nerlet_finish(tagger));
    return total + drain(tagger);
}

int main(int argc, char **argv) {
    if (argc != 3) fail("usage", "streaming MODEL TEXT");
    size_t model_len, len;
    const char *model_bytes = read_file(argv[1], &model_len), *text = read_file(argv[2], &len);
    nerlet_model model;
    check(nerlet_model_open(&model, model_bytes, model_len));

    struct {
        const char *name;
        size_t (*tag)(nerlet_tagger *, const char *, size_t);
        uint32_t flags;
        nerlet_tagger *tagger;
        double best;
    } runs[] = {{"whole", whole, 0, NULL, 0},
                {"chunked", chunked, 0, NULL, 0},
                {"gathered", chunked, NERLET_GATHER, NULL, 0}};
    enum { RUNS = sizeof runs / sizeof *runs };
    for (int r = 0; r < RUNS; r++) {
        const nerlet_options options = {.size = sizeof options, .flags = runs[r].flags};
        size_t bytes;
        check(nerlet_workspace_size(&model, &options, &bytes));
        bytes += CACHE;
        check(nerlet_tagger_init(&model, &options, allocate(bytes, 1), bytes, &runs[r].tagger));
    }

    const size_t expected = whole(runs[0].tagger, text, len);
    for (int pass = 0; pass < PASSES; pass++) {
        for (int r = 0; r < RUNS; r++) {
            clock_t start = clock();
            if (runs[r].tag(runs[r].tagger, text, len) != expected) fail("nerlet", "results differ");
            double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
            if (pass == 0 || seconds < runs[r].best) runs[r].best = seconds;
        }
    }
    for (int r = 0; r < RUNS; r++) printf("%c\"%s\":%.6f", r ? ',' : '{', runs[r].name, runs[r].best);
    puts("}");
    return 0;
}
