/* Times CRFsuite and nerlet on one core. Prints the median passes as JSON, and writes
 * CRFsuite's labels to a file for scoring. */
#define _GNU_SOURCE
#include <errno.h>
#include <nerlet.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "corpus.h"
#include "reference_tagger.h"
#include "support.h"

/* PASSES is odd, so that the median is one of them. */
enum { PASSES = 31, BATCH = 256, LARGE_WORKSPACE = 1 << 20 };

typedef struct {
    const char *name;
    size_t workspace_size;
    void *workspace;
    size_t entities;
    double seconds[PASSES];
} NerletRun;

static void check(nerlet_status status) {
    if (status != NERLET_OK) fail("nerlet", nerlet_status_message(status));
}

static void stay_on_this_core(void) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(sched_getcpu(), &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0) fail("sched_setaffinity", strerror(errno));
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static double median(double seconds[PASSES]) {
    qsort(seconds, PASSES, sizeof *seconds, ascending);
    return seconds[PASSES / 2];
}

static double time_crfsuite(ReferenceTagger *tagger, const Corpus *corpus, int *labels) {
    double start = now();
    for (size_t s = 0; s < corpus->sentence_count; s++) {
        reference_tag(tagger, corpus->sentences[s], labels);
        labels += corpus->sentences[s].len;
    }
    return now() - start;
}

/* The tagger is made inside the timed pass, so that its word cache starts cold. */
static double time_nerlet(const nerlet_model *model, NerletRun *run, const char *text, size_t len) {
    double start = now();
    nerlet_tagger *tagger;
    check(nerlet_tagger_init(model, NULL, run->workspace, run->workspace_size, &tagger));
    check(nerlet_tag(tagger, text, len));
    nerlet_entity entities[BATCH];
    size_t count;
    run->entities = 0;
    do {
        check(nerlet_next(tagger, entities, BATCH, &count));
        run->entities += count;
    } while (count == BATCH);
    return now() - start;
}

static void write_labels(const char *path, const ReferenceTagger *tagger, const Corpus *corpus,
                         const int *labels) {
    FILE *file = fopen(path, "w");
    if (!file) fail(path, strerror(errno));
    for (size_t s = 0; s < corpus->sentence_count; s++) {
        Sentence sentence = corpus->sentences[s];
        for (int i = 0; i < sentence.len; i++) {
            const char *label = reference_label_name(tagger, *labels++);
            fprintf(file, "%s\t%s\n", sentence.tokens[i].word, label);
        }
        fputc('\n', file);
    }
    if (fclose(file) != 0) fail(path, strerror(errno));
}

int main(int argc, char **argv) {
    if (argc != 5) fail("usage", "tagging CORPUS CRFSUITE_MODEL NERLET_MODEL CRFSUITE_LABELS_OUT");
    stay_on_this_core();
    Corpus corpus = corpus_read(argv[1]);
    size_t text_len, model_len, minimum;
    const char *text = corpus_as_text(&corpus, &text_len);

    ReferenceTagger *reference = reference_open(argv[2], corpus.longest_sentence);
    int *labels = allocate(corpus.token_count, sizeof *labels);
    double reference_seconds[PASSES];

    const char *model_bytes = read_file(argv[3], &model_len);
    nerlet_model model;
    check(nerlet_model_open(&model, model_bytes, model_len));
    check(nerlet_workspace_size(&model, NULL, &minimum));
    NerletRun runs[2] = {
        {.name = "large", .workspace_size = LARGE_WORKSPACE},
        {.name = "minimum", .workspace_size = minimum},
    };
    for (int r = 0; r < 2; r++) runs[r].workspace = allocate(runs[r].workspace_size, 1);

    /* Interleaved, so that a slow spell of the machine hits everyone alike. Each timed pass
     * follows an untimed one of the same tagger, since a program does not switch taggers. */
    for (int pass = 0; pass < PASSES; pass++) {
        time_crfsuite(reference, &corpus, labels);
        reference_seconds[pass] = time_crfsuite(reference, &corpus, labels);
        for (int r = 0; r < 2; r++) {
            time_nerlet(&model, &runs[r], text, text_len);
            runs[r].seconds[pass] = time_nerlet(&model, &runs[r], text, text_len);
        }
    }

    if (runs[0].entities != runs[1].entities) fail("nerlet", "results depend on the workspace");
    write_labels(argv[4], reference, &corpus, labels);
    printf("{\"crfsuite\":{\"seconds\":%.9f}", median(reference_seconds));
    for (int r = 0; r < 2; r++) {
        printf(",\"%s\":{\"seconds\":%.9f,\"workspace\":%zu,\"entities\":%zu}", runs[r].name,
               median(runs[r].seconds), runs[r].workspace_size, runs[r].entities);
    }
    puts("}");
    return 0;
}
