/* nerlet: finds names in text, with no heap. Generated from src/ffi by cbindgen; do not edit.
 *
 * Ownership. The library allocates and frees nothing. The model's bytes must outlive the
 * nerlet_model; the nerlet_model and the workspace must outlive the tagger; text and tokens must
 * outlive the nerlet_next() calls that read them. None may move or change meanwhile.
 *
 * Threads. Any number of threads may share an open model. A tagger serves one call at a time.
 * There are no locks, so an interrupt handler may use a tagger of its own.
 *
 * Arguments. Nothing needs alignment beyond that of its own type. A pointer that comes with a
 * length may be NULL when the length is zero. Buffers must not overlap. Outputs are written only
 * on success, unless a function says otherwise.
 */

#ifndef NERLET_H
#define NERLET_H

#include <stddef.h>
#include <stdint.h>

/* Define NERLET_DLL when linking to a Windows DLL. */
#if defined(_WIN32) && defined(NERLET_DLL)
#define NERLET_API __declspec(dllimport)
#else
#define NERLET_API
#endif

/**
 * The major version of this interface in the high half, and the minor in the low half.
 */
#define NERLET_ABI_VERSION 65536

/**
 * For nerlet_options.flags: a single newline ends a sentence.
 */
#define NERLET_LINES 1

/**
 * For nerlet_options.flags: small chunks wait in the workspace until 2 KiB have come, or an empty
 * chunk does. The same entities are then found faster, but later.
 */
#define NERLET_GATHER 2

/**
 * In nerlet_entity.flags: the entity had to be decided or cut to keep memory bounded, so the
 * sentence's best labelling as a whole might differ.
 */
#define NERLET_ENTITY_FORCED 1

/**
 * In nerlet_entity.rule: the CRF found the entity.
 */
#define NERLET_NO_RULE 65535

/**
 * All the ways to label one sentence. It lies inside its workspace, so there is nothing to free.
 * Its tokens are the model's own, and its labels are those of nerlet_model_token_label(). The
 * functions that take one are only in a library built with the `probabilities` feature.
 */
typedef struct nerlet_lattice nerlet_lattice;

/**
 * A tagger. It lies inside its workspace, so there is nothing to free.
 */
typedef struct nerlet_tagger nerlet_tagger;

/**
 * NERLET_OK, or why a call failed. Numbers are never reused, and an unknown one is a failure.
 */
typedef int32_t nerlet_status;

/**
 * An open model. The caller provides the room; the contents are private. A zeroed one is closed.
 */
typedef struct nerlet_model {
    uint64_t private_[64];
} nerlet_model;

/**
 * Facts about a model.
 */
typedef struct nerlet_info {
    /**
     * Set this to sizeof(nerlet_info) first.
     */
    uint32_t size;
    /**
     * The length of the model.
     */
    uint32_t model_bytes;
    /**
     * How many kinds of entity it finds.
     */
    uint32_t label_count;
    /**
     * How many labels nerlet_label_tokens() can give.
     */
    uint32_t token_label_count;
    /**
     * How many columns each token must have. With 1, it can tag raw text.
     */
    uint32_t columns;
} nerlet_info;

/**
 * How a tagger reads text. Zero is every field's default, and NULL means all defaults. Later
 * releases add fields at the end; a library refuses only those that it lacks and that are not zero.
 */
typedef struct nerlet_options {
    /**
     * sizeof(nerlet_options).
     */
    uint32_t size;
    /**
     * Any of NERLET_LINES and NERLET_GATHER.
     */
    uint32_t flags;
    /**
     * From -128 to 127. Above zero, more names are found and more of them are wrong: a word's odds
     * of being in one grow e times for every 10. Needs a build with the `recall` feature.
     */
    int32_t recall;
} nerlet_options;

/**
 * One column of one of the caller's tokens. It needs no terminating zero.
 */
typedef struct nerlet_cell {
    /**
     * Its bytes.
     */
    const char *text;
    /**
     * How many.
     */
    size_t len;
} nerlet_cell;

/**
 * A name in the text.
 */
typedef struct nerlet_entity {
    /**
     * Its first byte in the caller's text, or its first token if the caller gave tokens.
     */
    uint64_t start;
    /**
     * One past its last.
     */
    uint64_t end;
    /**
     * Its type, for nerlet_model_label().
     */
    uint16_t label;
    /**
     * NERLET_ENTITY_FORCED, or 0.
     */
    uint16_t flags;
    /**
     * The rule that found it, for nerlet_model_rule(), or NERLET_NO_RULE if the CRF did.
     */
    uint16_t rule;
} nerlet_entity;

/**
 * A place in a UTF-8 text, counted in three ways. A zeroed one is the start. Bytes that are not
 * UTF-8 count as the U+FFFD that Python and browsers put in their place.
 */
typedef struct nerlet_position {
    /**
     * As entities count.
     */
    uint64_t bytes;
    /**
     * As Python does.
     */
    uint64_t code_points;
    /**
     * As JavaScript, Java, C# and Windows do.
     */
    uint64_t utf16_units;
    uint64_t private_;
} nerlet_position;

/**
 * Redacts a stream. The caller provides the room; the contents are private. A zeroed one is closed.
 */
typedef struct nerlet_redactor {
    uint64_t private_[16];
} nerlet_redactor;

/**
 * Where redacted text goes. Neither function may be NULL, throw, or use the same tagger.
 */
typedef struct nerlet_writer {
    /**
     * The first argument of both.
     */
    void *context;
    /**
     * Takes bytes of the input that stay. They may be cut inside a character.
     */
    void (*keep)(void *context, const char *bytes, size_t len);
    /**
     * Takes the place of an entity, and of any others that overlap it.
     */
    void (*hide)(void *context, uint16_t label);
} nerlet_writer;

/**
 * An entity on some path through a lattice.
 */
typedef struct nerlet_span {
    /**
     * Its first token in the lattice.
     */
    uint32_t start;
    /**
     * One past its last.
     */
    uint32_t end;
    /**
     * Its type, for nerlet_model_label().
     */
    uint16_t label;
} nerlet_span;

/**
 * Success.
 */
#define NERLET_OK 0

/**
 * A pointer that may not be NULL was.
 */
#define NERLET_ERR_NULL 1

/**
 * An unknown flag or label, a wrong `size` field, or counts that do not agree.
 */
#define NERLET_ERR_ARGUMENT 2

/**
 * The model is zeroed or failed to open, or a tagger or redactor was never set up.
 */
#define NERLET_ERR_NOT_OPEN 3

/**
 * The bytes do not start as a model does.
 */
#define NERLET_ERR_NOT_A_MODEL 10

/**
 * The model is in a format that this release does not know.
 */
#define NERLET_ERR_MODEL_VERSION 11

/**
 * The end of the model is missing.
 */
#define NERLET_ERR_MODEL_TRUNCATED 12

/**
 * Some bytes have changed since the model was written.
 */
#define NERLET_ERR_MODEL_CHECKSUM 13

/**
 * The checksum matches, but the contents break the format's rules.
 */
#define NERLET_ERR_MODEL_CORRUPT 14

/**
 * The model needs a part that this build leaves out.
 */
#define NERLET_ERR_MODEL_UNSUPPORTED 15

/**
 * The workspace is smaller than nerlet_workspace_size() says.
 */
#define NERLET_ERR_WORKSPACE_SMALL 20

/**
 * The model reads more input columns than were given. Raw text has one.
 */
#define NERLET_ERR_COLUMNS 21

/**
 * A chunk was fed before nerlet_next() had given all entities of the one before.
 */
#define NERLET_ERR_UNREAD 22

/**
 * A redactor's buffer cannot hold the text that is not yet settled. None of that was written.
 */
#define NERLET_ERR_BUFFER_SMALL 30

/**
 * The sentence has more tokens than the lattice has room for.
 */
#define NERLET_ERR_TOO_LONG 40

/**
 * The labels that are left make no legal path, or fewer paths than were asked for.
 */
#define NERLET_ERR_NO_PATH 41

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The NERLET_ABI_VERSION that the library was built with. A program works with any library of
 * the same major version whose minor version is no lower.
 */
NERLET_API uint32_t nerlet_abi_version(void);

/**
 * The library's release, such as "1.2.3".
 */
NERLET_API const char *nerlet_version(void);

/**
 * A sentence in English for any status. Never NULL.
 */
NERLET_API const char *nerlet_status_message(nerlet_status status);

/**
 * Checks `len` bytes, in linear time, and uses them where they lie: in flash, in a mapping or in
 * an array, at any address. After a failure the model is closed. There is nothing to free.
 */
NERLET_API
nerlet_status nerlet_model_open(struct nerlet_model *model,
                                const void *bytes,
                                size_t len);

/**
 * Fills `info`, whose `size` must be set.
 */
NERLET_API
nerlet_status nerlet_model_info(const struct nerlet_model *model,
                                struct nerlet_info *info);

/**
 * The name of an entity's label, such as "LOC". It lies in the model's bytes.
 */
NERLET_API
nerlet_status nerlet_model_label(const struct nerlet_model *model,
                                 uint16_t label,
                                 const char **name);

/**
 * The name of a label from nerlet_label_tokens(), such as "B-LOC".
 */
NERLET_API
nerlet_status nerlet_model_token_label(const struct nerlet_model *model,
                                       uint16_t label,
                                       const char **name);

/**
 * The name of a nerlet_entity.rule. It lies in the model. NERLET_ERR_ARGUMENT if there is no such
 * rule.
 */
NERLET_API
nerlet_status nerlet_model_rule(const struct nerlet_model *model,
                                uint16_t rule,
                                const char **name);

/**
 * The number that entities called `name` have as their label. NERLET_ERR_ARGUMENT if none is.
 */
NERLET_API
nerlet_status nerlet_model_find_label(const struct nerlet_model *model,
                                      const char *name,
                                      size_t len,
                                      uint16_t *label);

/**
 * The smallest workspace for a model. It is the same on every target and at any address, and
 * `nerlet inspect` prints it.
 */
NERLET_API
nerlet_status nerlet_workspace_size(const struct nerlet_model *model,
                                    const struct nerlet_options *options,
                                    size_t *bytes);

/**
 * Sets a tagger up in `workspace`, whatever that holds. Bytes beyond nerlet_workspace_size()
 * become a cache of words, in a build with the `word-cache` feature. That makes tagging faster,
 * up to about a megabyte, and never changes a result.
 */
NERLET_API
nerlet_status nerlet_tagger_init(const struct nerlet_model *model,
                                 const struct nerlet_options *options,
                                 void *workspace,
                                 size_t bytes,
                                 struct nerlet_tagger **tagger);

/**
 * Starts on a whole text, abandoning any other input. Read its entities with nerlet_next().
 * Any bytes will do; those that are not UTF-8 are never part of an entity.
 */
NERLET_API nerlet_status nerlet_tag(struct nerlet_tagger *tagger, const char *text, size_t len);

/**
 * Starts on one sentence that the caller has split. `cells` holds each token's `columns` in
 * turn, the word first. The entities from nerlet_next() then count tokens, not bytes.
 */
NERLET_API
nerlet_status nerlet_tag_tokens(struct nerlet_tagger *tagger,
                                const struct nerlet_cell *cells,
                                size_t token_count,
                                size_t columns);

/**
 * As nerlet_tag_tokens(), but at once writes a label for each token, which
 * nerlet_model_token_label() names.
 */
NERLET_API
nerlet_status nerlet_label_tokens(struct nerlet_tagger *tagger,
                                  const struct nerlet_cell *cells,
                                  size_t token_count,
                                  size_t columns,
                                  uint16_t *labels);

/**
 * Writes up to `capacity` more entities, in order, and how many to `count`. Fewer than
 * `capacity` means that the input is used up. `capacity` must be at least 1. After a failure
 * `count` is zero.
 */
NERLET_API
nerlet_status nerlet_next(struct nerlet_tagger *tagger,
                          struct nerlet_entity *entities,
                          size_t capacity,
                          size_t *count);

/**
 * Moves `position` over the next bytes of a stream, which may be cut anywhere.
 */
NERLET_API
nerlet_status nerlet_position_advance(struct nerlet_position *position,
                                      const char *bytes,
                                      size_t len);

/**
 * Moves `position` to the byte `offset` of a whole text. Going forward costs only the distance,
 * so converting a text's entities in order is one pass. NERLET_ERR_ARGUMENT if it is past the end.
 */
NERLET_API
nerlet_status nerlet_position_seek(struct nerlet_position *position,
                                   const char *text,
                                   size_t len,
                                   uint64_t offset);

/**
 * A redactor's buffer of this size is enough for any text. A few hundred bytes do for ordinary
 * prose, if NERLET_ERR_BUFFER_SMALL is an acceptable answer to the rest.
 */
NERLET_API
nerlet_status nerlet_redactor_buffer_size(const struct nerlet_model *model,
                                          size_t *bytes);

/**
 * Sets a redactor up to hide the entities that have one of `labels`, or all if `label_count` is
 * zero. Text that is not yet settled waits in `buffer`. The tagger and the buffer must outlive
 * the redactor, and serve nothing else during a stream. After a failure the redactor is closed.
 */
NERLET_API
nerlet_status nerlet_redactor_init(struct nerlet_redactor *redactor,
                                   struct nerlet_tagger *tagger,
                                   const uint16_t *labels,
                                   size_t label_count,
                                   void *buffer,
                                   size_t bytes);

/**
 * Tags the next chunk, which may be cut anywhere, and writes all that is settled. No byte is
 * written until it is known to be in no hidden entity. The chunk is free to reuse on return.
 */
NERLET_API
nerlet_status nerlet_redact(struct nerlet_redactor *redactor,
                            const char *chunk,
                            size_t len,
                            const struct nerlet_writer *writer);

/**
 * Writes the rest of the stream. The next chunk starts a new one, even after
 * NERLET_ERR_BUFFER_SMALL.
 */
NERLET_API
nerlet_status nerlet_redact_finish(struct nerlet_redactor *redactor,
                                   const struct nerlet_writer *writer);

/**
 * Redacts a whole text by spans from anywhere, such as two models and a search of your own. They
 * may overlap. NERLET_ERR_ARGUMENT unless they lie in the text, in order of their starts.
 */
NERLET_API
nerlet_status nerlet_redact_spans(const char *text,
                                  size_t len,
                                  const struct nerlet_entity *spans,
                                  size_t span_count,
                                  const struct nerlet_writer *writer);

/**
 * Starts a stream, or goes on with one. A chunk may be cut anywhere, even inside a character.
 * Call nerlet_next() until it gives fewer than `capacity`; the chunk's memory is then free to
 * reuse. The entities are those of nerlet_tag() on the whole text, with the same offsets.
 */
NERLET_API nerlet_status nerlet_feed(struct nerlet_tagger *tagger, const char *chunk, size_t len);

/**
 * Ends a stream. Read its last entities with nerlet_next().
 */
NERLET_API nerlet_status nerlet_finish(struct nerlet_tagger *tagger);

/**
 * No entity that nerlet_next() has still to give starts before `offset`, so the text before it
 * need not be kept.
 */
NERLET_API nerlet_status nerlet_settled(const struct nerlet_tagger *tagger, uint64_t *offset);

/**
 * Abandons the current input, so that the next chunk starts a new stream.
 */
NERLET_API nerlet_status nerlet_reset(struct nerlet_tagger *tagger);

/**
 * The first place in `text` where a sentence is sure to end, whatever comes before and after
 * `text`, or 0 if there is none. Tagging the two sides apart, on two threads say, changes no result.
 */
NERLET_API
nerlet_status nerlet_find_cut(const struct nerlet_model *model,
                              const struct nerlet_options *options,
                              const char *text,
                              size_t len,
                              size_t *cut);

/**
 * The workspace for a lattice that holds sentences of up to `max_tokens` tokens and gives their
 * `max_paths` best paths, which may be 0. It is the same on every target and at any address.
 */
NERLET_API
nerlet_status nerlet_lattice_size(const struct nerlet_model *model,
                                  uint32_t max_tokens,
                                  uint16_t max_paths,
                                  size_t *bytes);

/**
 * Sets an empty lattice up in `workspace`, whatever that holds. The model and the workspace must
 * outlive it, and it serves one call at a time.
 */
NERLET_API
nerlet_status nerlet_lattice_init(const struct nerlet_model *model,
                                  uint32_t max_tokens,
                                  uint16_t max_paths,
                                  void *workspace,
                                  size_t bytes,
                                  struct nerlet_lattice **lattice);

/**
 * As nerlet_next(), and writes to `confidences` the probability of exactly each entity's span
 * and type, or -1 if its sentence is too long for `lattice`. Entities come when their sentence
 * ends, so all of one input needs the same lattice.
 */
NERLET_API
nerlet_status nerlet_next_with_confidence(struct nerlet_tagger *tagger,
                                          struct nerlet_lattice *lattice,
                                          struct nerlet_entity *entities,
                                          float *confidences,
                                          size_t capacity,
                                          size_t *count);

/**
 * As nerlet_settled(), for a stream whose entities wait in `lattice` for their confidence.
 */
NERLET_API
nerlet_status nerlet_lattice_settled(struct nerlet_tagger *tagger,
                                     struct nerlet_lattice *lattice,
                                     uint64_t *offset);

/**
 * Reads the next sentence of the tagger's input into `lattice`, passing over its entities, and
 * writes its length to `token_count`: 0 once the input is used up. After NERLET_ERR_TOO_LONG,
 * `token_count` is the `max_tokens` that would do, and the next sentence can be read.
 */
NERLET_API
nerlet_status nerlet_next_sentence(struct nerlet_tagger *tagger,
                                   struct nerlet_lattice *lattice,
                                   size_t *token_count);

/**
 * The bytes of a token in the caller's text, or the caller's token that it is or is part of.
 */
NERLET_API
nerlet_status nerlet_lattice_token(struct nerlet_lattice *lattice,
                                   size_t token,
                                   uint64_t *start,
                                   uint64_t *end);

/**
 * Until the next sentence, `token` must have one of `count` labels. Every later answer is
 * conditional on that, and is NERLET_ERR_NO_PATH if no legal path is left.
 */
NERLET_API
nerlet_status nerlet_lattice_pin(struct nerlet_lattice *lattice,
                                 size_t token,
                                 const uint16_t *labels,
                                 size_t count);

/**
 * As nerlet_lattice_pin(), but `token` must have none of the labels.
 */
NERLET_API
nerlet_status nerlet_lattice_forbid(struct nerlet_lattice *lattice,
                                    size_t token,
                                    const uint16_t *labels,
                                    size_t count);

/**
 * Writes the labels of the path of `rank`, from 0 for the best, and its probability. `rank` must
 * be below `max_paths`. NERLET_ERR_NO_PATH if the sentence has not that many; `labels` may then
 * have changed.
 */
NERLET_API
nerlet_status nerlet_lattice_path(struct nerlet_lattice *lattice,
                                  size_t rank,
                                  uint16_t *labels,
                                  size_t token_count,
                                  double *probability);

/**
 * The probability of one label for each token.
 */
NERLET_API
nerlet_status nerlet_lattice_path_probability(struct nerlet_lattice *lattice,
                                              const uint16_t *labels,
                                              size_t token_count,
                                              double *probability);

/**
 * Writes the entities on a path, and how many to `count`. `spans` has room for `token_count`.
 */
NERLET_API
nerlet_status nerlet_lattice_spans(struct nerlet_lattice *lattice,
                                   const uint16_t *labels,
                                   size_t token_count,
                                   struct nerlet_span *spans,
                                   size_t *count);

/**
 * Writes the probability of each label at `token`. `label_count` must be the model's
 * `token_label_count`.
 */
NERLET_API
nerlet_status nerlet_lattice_marginals(struct nerlet_lattice *lattice,
                                       size_t token,
                                       float *marginals,
                                       size_t label_count);

/**
 * The probability that exactly the tokens of `span` are an entity of its type.
 */
NERLET_API
nerlet_status nerlet_lattice_span_probability(struct nerlet_lattice *lattice,
                                              const struct nerlet_span *span,
                                              float *probability);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* NERLET_H */
