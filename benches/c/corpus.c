#include "corpus.h"

#include <stdlib.h>
#include <string.h>

#include "support.h"

static void add_token(Corpus *corpus, char *line) {
    const char **columns = corpus->cells + corpus->token_count * corpus->column_count;
    for (size_t column = 0; column < corpus->column_count; column++) {
        char *tab = strchr(line, '\t');
        if (!tab) fail(line, "has too few columns");
        *tab = '\0';
        columns[column] = line;
        line = tab + 1;
    }
    corpus->tokens[corpus->token_count++] = (Token){columns[0], line, strlen(columns[0]), columns};
}

Corpus corpus_read(const char *path) {
    size_t size, lines = 0;
    Corpus corpus = {.bytes = read_file(path, &size)};
    for (size_t i = 0; i < size; i++) {
        lines += corpus.bytes[i] == '\n';
        corpus.column_count += lines == 0 && corpus.bytes[i] == '\t';
    }
    if (corpus.column_count == 0) fail(path, "the first line has no tab");
    corpus.cells = allocate(lines * corpus.column_count, sizeof *corpus.cells);
    corpus.tokens = allocate(lines, sizeof(Token));
    corpus.sentences = allocate(lines, sizeof(Sentence));

    int len = 0;
    for (char *line = corpus.bytes, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (line != end) {
            add_token(&corpus, line);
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
    free(corpus->cells);
    free(corpus->tokens);
    free(corpus->sentences);
}
