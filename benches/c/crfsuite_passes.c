/* Reference CRFsuite from tokens: features, lookups and Viterbi, in buffers allocated once. */
#include <crfsuite.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#include "attributes.h"
#include "passes.h"
#include "support.h"

enum { MAX_LABELS = 256 };

typedef struct {
    const char *model_bytes;
    size_t model_len;
    crfsuite_tagger_t *decoder;
    crfsuite_dictionary_t *attributes;
    crfsuite_item_t *items;
    Views *views;
    int *labels;
    const char *names[MAX_LABELS];
    bool starts_entity[MAX_LABELS], continues_entity[MAX_LABELS];
} State;

static void check(int status) {
    if (status != 0) fail("CRFsuite", "a call failed");
}

static crfsuite_model_t *open_model(const State *state) {
    void *model;
    check(crfsuite_create_instance_from_memory(state->model_bytes, state->model_len, &model));
    return model;
}

void *crfsuite_set_up(const char *model_path, const Input *input) {
    State *state = allocate(1, sizeof *state);
    state->model_bytes = read_file(model_path, &state->model_len);
    crfsuite_model_t *model = open_model(state);
    crfsuite_dictionary_t *names;
    check(model->get_tagger(model, &state->decoder));
    check(model->get_attrs(model, &state->attributes));
    check(model->get_labels(model, &names));
    if (names->num(names) > MAX_LABELS) fail(model_path, "has too many labels");
    for (int label = 0; label < names->num(names); label++) {
        check(names->to_string(names, label, &state->names[label]));
        state->starts_entity[label] = strchr("BS", state->names[label][0]);
        state->continues_entity[label] = strchr("IME", state->names[label][0]);
    }

    size_t tokens = (size_t)input->corpus.longest_sentence;
    state->views = allocate(tokens, sizeof(Views));
    state->labels = allocate(tokens, sizeof(int));
    state->items = allocate(tokens, sizeof(crfsuite_item_t));
    crfsuite_attribute_t *contents = allocate(tokens * ATTRIBUTE_COUNT, sizeof *contents);
    for (size_t i = 0; i < tokens; i++) state->items[i].contents = contents + i * ATTRIBUTE_COUNT;
    return state;
}

static void label_sentence(State *state, Sentence sentence) {
    views_build(sentence, state->views);
    for (int i = 0; i < sentence.len; i++) {
        Attribute attributes[ATTRIBUTE_COUNT];
        attributes_build(state->views, sentence.len, i, attributes);
        crfsuite_item_t *item = &state->items[i];
        item->num_contents = 0;
        for (int a = 0; a < ATTRIBUTE_COUNT; a++) {
            int id = state->attributes->to_id(state->attributes, attributes[a]);
            if (id >= 0) item->contents[item->num_contents++] = (crfsuite_attribute_t){id, 1.0};
        }
    }
    crfsuite_instance_t instance = {.num_items = sentence.len, .items = state->items};
    check(state->decoder->set(state->decoder, &instance));
    check(state->decoder->viterbi(state->decoder, state->labels, NULL));
}

/* CRFsuite runs forward-backward only when asked, so a sentence with no entity costs no more. */
static size_t find_entities(State *state, const Corpus *corpus, bool with_confidence) {
    size_t found = 0;
    for (size_t s = 0; s < corpus->sentence_count; s++) {
        Sentence sentence = corpus->sentences[s];
        label_sentence(state, sentence);
        for (int start = 0; start < sentence.len; start++) {
            if (!state->starts_entity[state->labels[start]]) continue;
            found++;
            if (!with_confidence) continue;
            int end = start + 1;
            while (end < sentence.len && state->continues_entity[state->labels[end]]) end++;
            floatval_t confidence;
            check(state->decoder->marginal_path(state->decoder, state->labels, start, end,
                                                &confidence));
        }
    }
    return found;
}

size_t crfsuite_plain(void *state, const Input *input) {
    return find_entities(state, &input->corpus, false);
}

size_t crfsuite_confidence(void *state, const Input *input) {
    return find_entities(state, &input->corpus, true);
}

size_t crfsuite_open(void *state, const Input *input) {
    (void)input;
    crfsuite_model_t *model = open_model(state);
    crfsuite_tagger_t *decoder;
    check(model->get_tagger(model, &decoder));
    decoder->release(decoder);
    model->release(model);
    return 1;
}

size_t crfsuite_print(void *opaque, const Input *input) {
    State *state = opaque;
    for (size_t s = 0; s < input->corpus.sentence_count; s++) {
        Sentence sentence = input->corpus.sentences[s];
        label_sentence(state, sentence);
        for (int i = 0; i < sentence.len; i++) {
            Token token = sentence.tokens[i];
            printf("%s\t%s\t%s\n", token.word, token.label, state->names[state->labels[i]]);
        }
        putchar('\n');
    }
    return input->corpus.token_count;
}
