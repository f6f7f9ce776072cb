#include "corpus.h"

#include <stdlib.h>
#include <string.h>

#include "support.h"

Corpus corpus_read(const char *path) {
    size_t size, lines = 0;
    Corpus corpus = {.bytes = read_file(path, &size)};
    for (size_t i = 0; i < size; i++) lines += corpus.bytes[i] == '\n';
    corpus.tokens = allocate(lines, sizeof(Token));
    corpus.sentences = allocate(lines, sizeof(Sentence));

    int len = 0;
    for (char *line = corpus.bytes, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (line != end) {
            char *tab = strchr(line, '\t');
            if (!tab) fail(path, "a line has no tab");
            *tab = '\0';
            corpus.tokens[corpus.token_count++] = (Token){line, tab + 1, (size_t)(tab - line)};
            len++;
        } else if (len > 0) {
            const Token *first = corpus.tokens + corpus.token_count - len;
            corpus.sentences[corpus.sentence_count++] = (Sentence){first, len};
            if (len > corpus.longest_sentence) corpus.longest_sentence = len;
            len = 0;
        }
    }
    if (len > 0 || corpus.sentence_count == 0) fail(path, "expected a sentence and a blank line");
    return corpus;
}

void corpus_free(Corpus *corpus) {
    free(corpus->bytes);
    free(corpus->tokens);
    free(corpus->sentences);
}

char *corpus_as_text(const Corpus *corpus, size_t *len) {
    *len = 0;
    for (size_t i = 0; i < corpus->token_count; i++) *len += corpus->tokens[i].word_len + 1;
    char *text = allocate(*len, 1), *next = text;
    for (size_t s = 0; s < corpus->sentence_count; s++) {
        Sentence sentence = corpus->sentences[s];
        for (int i = 0; i < sentence.len; i++) {
            memcpy(next, sentence.tokens[i].word, sentence.tokens[i].word_len);
            next += sentence.tokens[i].word_len;
            *next++ = i + 1 < sentence.len ? ' ' : '\n';
        }
    }
    return text;
}
