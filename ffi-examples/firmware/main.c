/* Firmware that finds the slots in voice commands and the names in news, with no heap.
 * The models stay in flash. docs/firmware.md says how to make the two headers. */
#include <stdio.h>
#include <string.h>

#include "commands.h"
#include "nerlet.h"
#include "news.h"

/* The two models take turns, so they share their RAM. */
static union {
    unsigned char commands[COMMANDS_WORKSPACE_SIZE];
    unsigned char news[NEWS_WORKSPACE_SIZE];
} workspace;
static nerlet_model model;

static const char *const commands[] = {
    "set the porch light to 35 percent",
    "play some jazz in the kitchen",
    "book a table for four in paris tomorrow",
    NULL,
};
static const char *const news[] = {
    "Angela Merkel arrived in Brussels on Monday.",
    NULL,
};

static nerlet_status show_entities(nerlet_tagger *tagger, const char *text) {
    nerlet_entity entity;
    size_t count;
    const char *label;
    printf("%s\n", text);
    nerlet_status status = nerlet_tag(tagger, text, strlen(text));
    while (status == NERLET_OK && (status = nerlet_next(tagger, &entity, 1, &count)) == NERLET_OK &&
           count == 1 && (status = nerlet_model_label(&model, entity.label, &label)) == NERLET_OK) {
        /* A real device would switch on entity.label, with the constants in the header. */
        printf("  %s: %.*s\n", label, (int)(entity.end - entity.start), text + entity.start);
    }
    return status;
}

static nerlet_status show_all(const void *model_bytes, size_t size, const char *const *texts) {
    nerlet_tagger *tagger = NULL;
    nerlet_status status = nerlet_model_open(&model, model_bytes, size);
    if (status == NERLET_OK) {
        status = nerlet_tagger_init(&model, NULL, &workspace, sizeof workspace, &tagger);
    }
    for (; status == NERLET_OK && *texts; texts++) status = show_entities(tagger, *texts);
    return status;
}

int main(void) {
    nerlet_status status = show_all(commands_model, sizeof commands_model, commands);
    if (status == NERLET_OK) status = show_all(news_model, sizeof news_model, news);
    if (status != NERLET_OK) printf("nerlet: %s\n", nerlet_status_message(status));
    return status;
}
