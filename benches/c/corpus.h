/* A corpus in memory, from "word TAB label" lines with a blank line after each sentence. */
#ifndef BENCH_CORPUS_H
#define BENCH_CORPUS_H

#include <stddef.h>

typedef struct {
    const char *word;
    const char *label;
    size_t word_len;
} Token;

typedef struct {
    const Token *tokens;
    int len;
} Sentence;

typedef struct {
    char *bytes;
    Token *tokens;
    Sentence *sentences;
    size_t token_count;
    size_t sentence_count;
    int longest_sentence;
} Corpus;

Corpus corpus_read(const char *path);
void corpus_free(Corpus *corpus);

/* Words joined by spaces, one sentence a line. */
char *corpus_as_text(const Corpus *corpus, size_t *len);

#endif
