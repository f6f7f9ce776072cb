#include "reference_tagger.h"

#include <crfsuite.h>

#include "attributes.h"
#include "support.h"

struct ReferenceTagger {
    crfsuite_tagger_t *decoder;
    crfsuite_dictionary_t *attributes;
    crfsuite_dictionary_t *labels;
    crfsuite_item_t *items;
    Views *views;
};

ReferenceTagger *reference_open(const char *model_path, int longest_sentence) {
    ReferenceTagger *tagger = allocate(1, sizeof *tagger);
    void *instance;
    if (crfsuite_create_instance_from_file(model_path, &instance)) {
        fail(model_path, "cannot be opened");
    }
    crfsuite_model_t *model = instance;
    if (model->get_tagger(model, &tagger->decoder) ||
        model->get_attrs(model, &tagger->attributes) ||
        model->get_labels(model, &tagger->labels)) {
        fail(model_path, "is not a CRFsuite model");
    }
    size_t tokens = (size_t)longest_sentence;
    tagger->views = allocate(tokens, sizeof(Views));
    tagger->items = allocate(tokens, sizeof(crfsuite_item_t));
    crfsuite_attribute_t *contents = allocate(tokens * ATTRIBUTE_COUNT, sizeof *contents);
    for (size_t i = 0; i < tokens; i++) tagger->items[i].contents = contents + i * ATTRIBUTE_COUNT;
    return tagger;
}

void reference_tag(ReferenceTagger *tagger, Sentence sentence, int *labels) {
    views_build(sentence, tagger->views);
    for (int i = 0; i < sentence.len; i++) {
        Attribute attributes[ATTRIBUTE_COUNT];
        attributes_build(tagger->views, sentence.len, i, attributes);
        crfsuite_item_t *item = &tagger->items[i];
        item->num_contents = 0;
        for (int a = 0; a < ATTRIBUTE_COUNT; a++) {
            int id = tagger->attributes->to_id(tagger->attributes, attributes[a]);
            if (id >= 0) item->contents[item->num_contents++] = (crfsuite_attribute_t){id, 1.0};
        }
    }
    crfsuite_instance_t instance = {.num_items = sentence.len, .items = tagger->items};
    if (tagger->decoder->set(tagger->decoder, &instance) ||
        tagger->decoder->viterbi(tagger->decoder, labels, NULL)) {
        fail("CRFsuite", "tagging failed");
    }
}

const char *reference_label_name(const ReferenceTagger *tagger, int label) {
    const char *name;
    tagger->labels->to_string(tagger->labels, label, &name);
    return name;
}
