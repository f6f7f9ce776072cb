/* The taggers that tagging.c times. Each is set up once, and then makes passes over the input. */
#ifndef BENCH_PASSES_H
#define BENCH_PASSES_H

#include "corpus.h"

enum { BEST_PATHS = 5 };

/* The same sentences twice: as tokens, and as raw text with a blank line after each. */
typedef struct {
    Corpus corpus;
    const char *text;
    size_t len;
} Input;

/* Returns how many things it found: entities, paths or labels. */
typedef size_t Pass(void *state, const Input *input);

void *crfsuite_set_up(const char *model_path, const Input *input);
Pass crfsuite_plain, crfsuite_confidence, crfsuite_open;
/* Prints each token with its own label and CRFsuite's. */
Pass crfsuite_print;

void *crfpp_set_up(const char *model_path, const Input *input);
Pass crfpp_plain, crfpp_best;

/* With 1 MiB of workspace, and with the least. */
void *nerlet_set_up(const char *model_path, const Input *input);
void *nerlet_set_up_least(const char *model_path, const Input *input);
Pass nerlet_whole, nerlet_by_line, nerlet_chunks, nerlet_gathered, nerlet_confidence, nerlet_best,
    nerlet_columns, nerlet_open;

#endif
