/* The 24 reference features as CRFsuite attribute strings, built without allocating:
 * the word and its lower case at -2..+2, shape at -1..+1, prefixes and suffixes of 1 to 4
 * characters, the two word bigrams and a bias. */
#ifndef BENCH_ATTRIBUTES_H
#define BENCH_ATTRIBUTES_H

#include "corpus.h"

enum { ATTRIBUTE_COUNT = 24, MAX_WORD_BYTES = 64, MAX_AFFIX = 4 };

/* Computed once for each token, then read from up to five positions. */
typedef struct {
    char word[MAX_WORD_BYTES];
    char lower[MAX_WORD_BYTES];
    char shape[MAX_WORD_BYTES];
    unsigned char len, shape_len;
    unsigned char prefix_len[MAX_AFFIX], suffix_len[MAX_AFFIX];
} Views;

/* A letter that names the feature, one or two values, a NUL. */
typedef char Attribute[2 * MAX_WORD_BYTES + 3];

/* `views` has room for the sentence's tokens. */
void views_build(Sentence sentence, Views *views);

void attributes_build(const Views *views, int len, int position, Attribute out[ATTRIBUTE_COUNT]);

#endif
