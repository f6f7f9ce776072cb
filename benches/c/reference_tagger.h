/* Reference CRFsuite from tokens: features, lookups and Viterbi, in buffers allocated once. */
#ifndef BENCH_REFERENCE_TAGGER_H
#define BENCH_REFERENCE_TAGGER_H

#include "corpus.h"

typedef struct ReferenceTagger ReferenceTagger;

ReferenceTagger *reference_open(const char *model_path, int longest_sentence);

/* Writes one label number for each token. */
void reference_tag(ReferenceTagger *tagger, Sentence sentence, int *labels);

const char *reference_label_name(const ReferenceTagger *tagger, int label);

#endif
