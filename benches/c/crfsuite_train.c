/* Trains CRFsuite on the reference features, and prints the iterations that it ran. */
#include <crfsuite.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "attributes.h"
#include "corpus.h"
#include "support.h"

static void *create(const char *interface) {
    void *instance;
    if (!crfsuite_create_instance(interface, &instance)) fail(interface, "cannot be created");
    return instance;
}

static void add_sentence(crfsuite_data_t *data, Sentence sentence, Views *views) {
    crfsuite_instance_t instance;
    crfsuite_instance_init_n(&instance, sentence.len);
    views_build(sentence, views);
    for (int i = 0; i < sentence.len; i++) {
        Attribute attributes[ATTRIBUTE_COUNT];
        attributes_build(views, sentence.len, i, attributes);
        crfsuite_item_init_n(&instance.items[i], ATTRIBUTE_COUNT);
        for (int a = 0; a < ATTRIBUTE_COUNT; a++) {
            int id = data->attrs->get(data->attrs, attributes[a]);
            crfsuite_attribute_set(&instance.items[i].contents[a], id, 1.0);
        }
        instance.labels[i] = data->labels->get(data->labels, sentence.tokens[i].label);
    }
    crfsuite_data_append(data, &instance);
    crfsuite_instance_finish(&instance);
}

/* Frees the text before training, so that peak memory is CRFsuite's own. */
static void load(crfsuite_data_t *data, const char *path) {
    crfsuite_data_init(data);
    data->attrs = create("dictionary");
    data->labels = create("dictionary");
    Corpus corpus = corpus_read(path);
    Views *views = allocate((size_t)corpus.longest_sentence, sizeof(Views));
    for (size_t s = 0; s < corpus.sentence_count; s++) {
        add_sentence(data, corpus.sentences[s], views);
    }
    free(views);
    corpus_free(&corpus);
}

static int count_iterations(void *count, const char *format, va_list arguments) {
    (void)arguments;
    *(int *)count += strstr(format, "Iteration #") != NULL;
    return 0;
}

int main(int argc, char **argv) {
    if (argc < 4 || argc % 2) fail("usage", "crfsuite_train CORPUS MODEL TRAINER [NAME VALUE]...");
    crfsuite_data_t data;
    load(&data, argv[1]);

    crfsuite_trainer_t *trainer = create(argv[3]);
    crfsuite_params_t *params = trainer->params(trainer);
    for (int i = 4; i < argc; i += 2) {
        if (params->set(params, argv[i], argv[i + 1])) fail(argv[i], "was refused by CRFsuite");
    }
    int iterations = 0;
    trainer->set_message_callback(trainer, &iterations, count_iterations);
    if (trainer->train(trainer, &data, argv[2], -1) != 0) fail("CRFsuite", "training failed");
    printf("%d\n", iterations);
    return 0;
}
