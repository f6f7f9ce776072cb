/* Times tagging with and without confidence, in turns, and prints the fastest pass of each.
 *
 *     confidence MODEL TEXT
 */
#include <stdio.h>
#include <time.h>

#include "nerlet.h"
#include "support.h"

enum { PASSES = 41, BATCH = 64, MAX_TOKENS = 2048, CACHE_BYTES = 1 << 20 };

static void check(nerlet_status status) {
    if (status != NERLET_OK) fail("nerlet", nerlet_status_message(status));
}

static double pass(nerlet_tagger *tagger, nerlet_lattice *lattice, const char *text, size_t len) {
    nerlet_entity entities[BATCH];
    float confidences[BATCH];
    size_t count;
    clock_t start = clock();
    check(nerlet_tag(tagger, text, len));
    do {
        check(lattice ? nerlet_next_with_confidence(tagger, lattice, entities, confidences, BATCH,
                                                    &count)
                      : nerlet_next(tagger, entities, BATCH, &count));
    } while (count == BATCH);
    return (double)(clock() - start) / CLOCKS_PER_SEC;
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    size_t model_len, len, tagger_bytes, lattice_bytes;
    const char *bytes = read_file(argv[1], &model_len), *text = read_file(argv[2], &len);
    nerlet_model model;
    nerlet_tagger *tagger;
    nerlet_lattice *lattice;
    check(nerlet_model_open(&model, bytes, model_len));
    check(nerlet_workspace_size(&model, NULL, &tagger_bytes));
    tagger_bytes += CACHE_BYTES;
    check(nerlet_tagger_init(&model, NULL, allocate(1, tagger_bytes), tagger_bytes, &tagger));
    check(nerlet_lattice_size(&model, MAX_TOKENS, 0, &lattice_bytes));
    check(nerlet_lattice_init(&model, MAX_TOKENS, 0, allocate(1, lattice_bytes), lattice_bytes,
                              &lattice));

    double best[2] = {1e9, 1e9};
    for (int turn = 0; turn < 2 * PASSES; turn++) {
        double seconds = pass(tagger, turn % 2 ? lattice : NULL, text, len);
        if (seconds < best[turn % 2]) best[turn % 2] = seconds;
    }
    printf("%f %f\n", best[0], best[1]);
    return 0;
}
