/* A corpus in memory. A line has a token's columns and its label, with tabs between them, and a
 * blank line follows each sentence. */
#ifndef BENCH_CORPUS_H
#define BENCH_CORPUS_H

#include <stddef.h>

typedef struct {
    const char *word;
    const char *label;
    size_t word_len;
    /* The word first. */
    const char **columns;
} Token;

typedef struct {
    const Token *tokens;
    int len;
} Sentence;

typedef struct {
    char *bytes;
    const char **cells;
    Token *tokens;
    Sentence *sentences;
    size_t column_count;
    size_t token_count;
    size_t sentence_count;
    int longest_sentence;
} Corpus;

Corpus corpus_read(const char *path);
void corpus_free(Corpus *corpus);

#endif
