#include "attributes.h"

#include <stdbool.h>
#include <string.h>

static const Views BEFORE = {
    .word = "<s>", .lower = "<s>", .shape = "<s>", .len = 3, .shape_len = 3};
static const Views AFTER = {
    .word = "</s>", .lower = "</s>", .shape = "</s>", .len = 4, .shape_len = 4};

static bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

/* Case is known for ASCII and Latin-1, which cheaply covers the benchmark's cased languages. */
static char shape_class(unsigned char first, unsigned char second) {
    if (first >= 'a' && first <= 'z') return 'x';
    if (first >= 'A' && first <= 'Z') return 'X';
    if (first >= '0' && first <= '9') return 'd';
    if (first < 0x80) return (char)first;
    if (first != 0xC3 || second == 0x97 || second == 0xB7) return '?';
    return second < 0x9F ? 'X' : 'x';
}

static void token_views(const Token *token, Views *views) {
    int len = token->word_len < MAX_WORD_BYTES ? (int)token->word_len : MAX_WORD_BYTES;
    while (len > 0 && continues_character(token->word[len])) len--;
    memcpy(views->word, token->word, (size_t)len);
    memcpy(views->lower, token->word, (size_t)len);

    unsigned char starts[MAX_WORD_BYTES];
    int characters = 0, shape_len = 0;
    for (int i = 0; i < len; i++) {
        if (continues_character(token->word[i])) continue;
        starts[characters++] = (unsigned char)i;
        unsigned char first = (unsigned char)token->word[i];
        char kind = shape_class(first, (unsigned char)token->word[i + 1]);
        if (kind == 'X') views->lower[first < 0x80 ? i : i + 1] |= 0x20;
        /* Runs collapse: "McCoy7" has the shape "XxXxd". */
        if (shape_len == 0 || views->shape[shape_len - 1] != kind) views->shape[shape_len++] = kind;
    }
    views->len = (unsigned char)len;
    views->shape_len = (unsigned char)shape_len;
    for (int n = 1; n <= MAX_AFFIX; n++) {
        views->prefix_len[n - 1] = (unsigned char)(n < characters ? starts[n] : len);
        views->suffix_len[n - 1] =
            (unsigned char)(n < characters ? len - starts[characters - n] : len);
    }
}

void views_build(Sentence sentence, Views *views) {
    for (int i = 0; i < sentence.len; i++) token_views(&sentence.tokens[i], &views[i]);
}

/* Copies a whole view: a fixed size compiles to a few moves, a variable one to a call. */
static char *append(char *out, const char view[MAX_WORD_BYTES], int len) {
    memcpy(out, view, MAX_WORD_BYTES);
    out[len] = '\0';
    return out + len;
}

static void append_pair(char *out, const Views *left, const Views *right) {
    out = append(out, left->word, left->len);
    *out++ = ' ';
    append(out, right->word, right->len);
}

/* Starts the next attribute, and returns where its value goes. */
static char *next_value(Attribute *out, int *count) {
    char *attribute = out[*count];
    attribute[0] = (char)('a' + (*count)++);
    return attribute + 1;
}

void attributes_build(const Views *views, int len, int position, Attribute out[ATTRIBUTE_COUNT]) {
    const Views *window[5], *here = &views[position];
    int count = 0;
    for (int i = 0; i < 5; i++) {
        int at = position + i - 2;
        window[i] = at < 0 ? &BEFORE : at >= len ? &AFTER : &views[at];
        append(next_value(out, &count), window[i]->word, window[i]->len);
        append(next_value(out, &count), window[i]->lower, window[i]->len);
    }
    for (int i = 1; i <= 3; i++) {
        append(next_value(out, &count), window[i]->shape, window[i]->shape_len);
    }
    for (int n = 0; n < MAX_AFFIX; n++) {
        append(next_value(out, &count), here->word, here->prefix_len[n]);
        char *suffix = next_value(out, &count);
        int suffix_len = here->suffix_len[n];
        for (int i = 0; i < suffix_len; i++) suffix[i] = here->word[here->len - suffix_len + i];
        suffix[suffix_len] = '\0';
    }
    append_pair(next_value(out, &count), window[1], here);
    append_pair(next_value(out, &count), here, window[3]);
    *next_value(out, &count) = '\0'; /* the bias */
}
