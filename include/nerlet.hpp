// nerlet for C++17: nerlet.h with ownership, string_view and range-for.
//
//     nerlet::Tagger tagger(nerlet::Model::load("en.nerlet"));
//     if (!tagger.status()) return report(tagger.status().message());
//     for (nerlet::Entity entity : tagger.tag(text)) use(entity.label, entity.in(text));
//
// Each object has a status(), and passes a failure on to what is made from it. Looping over
// entities whose status is a failure would look like finding none, so it throws nerlet::Error or,
// with exceptions off, aborts. Only loading and constructors allocate.
#ifndef NERLET_HPP
#define NERLET_HPP

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "nerlet.h"

namespace nerlet {

/// What Status::check() throws.
struct Error : std::runtime_error {
    Error(nerlet_status status, const char *message) : std::runtime_error(message), code(status) {}
    nerlet_status code;
};

/// True on success.
struct [[nodiscard]] Status {
    /// From Model::load(); errno says why. The C library has no negative statuses.
    static constexpr nerlet_status unreadable = -1;

    nerlet_status code = NERLET_OK;

    explicit operator bool() const noexcept { return code == NERLET_OK; }

    const char *message() const noexcept {
        return code == unreadable ? "the model file cannot be read" : nerlet_status_message(code);
    }

    /// On failure, throws Error or, with exceptions off, prints the message and aborts.
    void check() const {
        if (code == NERLET_OK) return;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        throw Error(code, message());
#else
        std::fprintf(stderr, "nerlet: %s\n", message());
        std::abort();
#endif
    }
};

/// See nerlet_options.
struct Options : nerlet_options {
    Options() noexcept : nerlet_options() { size = sizeof(nerlet_options); }
};

/// An open model. Copies share it, on any number of threads, and taggers keep it alive.
class Model {
public:
    /// Uses the bytes where they lie, so they must outlive every copy and tagger.
    Model(const void *bytes, std::size_t len) { open(bytes, len); }

    /// Reads a file, and keeps its bytes.
    static Model load(const std::string &path) {
        Model model(nullptr, 0);
        model.state_->status = {Status::unreadable};
        std::FILE *file = std::fopen(path.c_str(), "rb");
        if (!file) return model;
        std::string &bytes = model.state_->bytes;
        char block[4096];
        while (std::size_t len = std::fread(block, 1, sizeof block, file)) bytes.append(block, len);
        if (!std::ferror(file)) model.open(bytes.data(), bytes.size());
        std::fclose(file);
        return model;
    }

    // With no move, a model is never empty.
    Model(const Model &) = default;
    Model &operator=(const Model &) = default;

    Status status() const noexcept { return state_->status; }

    /// For the functions of nerlet.h.
    const nerlet_model *get() const noexcept { return &state_->model; }

    /// The name of each label, by its number.
    const std::vector<std::string_view> &labels() const noexcept { return state_->labels; }

    /// See nerlet_find_cut().
    std::optional<std::size_t> find_cut(std::string_view text, const Options &options = {}) const {
        std::size_t cut = 0;
        nerlet_find_cut(get(), &options, text.data(), text.size(), &cut);
        return cut ? std::optional(cut) : std::nullopt;
    }

private:
    struct State {
        nerlet_model model;
        Status status;
        std::string bytes;
        std::vector<std::string_view> labels;
    };

    void open(const void *bytes, std::size_t len) {
        state_->status = {nerlet_model_open(&state_->model, bytes, len)};
        const char *name;
        for (std::uint16_t label = 0; nerlet_model_label(get(), label, &name) == NERLET_OK; label++)
            state_->labels.emplace_back(name);
    }

    std::shared_ptr<State> state_ = std::make_shared<State>();
};

/// A name in the text.
struct Entity {
    /// Half-open byte offsets.
    std::uint64_t start, end;
    /// Such as "LOC". It lasts as long as the model.
    std::string_view label;
    /// See nerlet_entity.
    std::uint16_t flags, rule;

    /// Its bytes in the whole `text` that was tagged.
    std::string_view in(std::string_view text) const {
        return text.substr(static_cast<std::size_t>(start), static_cast<std::size_t>(end - start));
    }
};

/// Entities that are found as a loop asks for them, once. The text must outlive the loop.
class [[nodiscard]] Entities {
public:
    class iterator {
    public:
        using iterator_category = std::input_iterator_tag;
        using value_type = Entity;
        using difference_type = std::ptrdiff_t;
        using pointer = const Entity *;
        using reference = const Entity &;

        reference operator*() const noexcept { return entity_; }
        pointer operator->() const noexcept { return &entity_; }
        bool operator==(const iterator &other) const noexcept { return tagger_ == other.tagger_; }
        bool operator!=(const iterator &other) const noexcept { return tagger_ != other.tagger_; }

        iterator &operator++() {
            nerlet_entity next;
            std::size_t count;
            Status{nerlet_next(tagger_, &next, 1, &count)}.check();
            if (count == 0) return *this = iterator();
            entity_ = {next.start, next.end, labels_[next.label], next.flags, next.rule};
            return *this;
        }

        iterator operator++(int) {
            iterator before = *this;
            ++*this;
            return before;
        }

    private:
        friend Entities;
        nerlet_tagger *tagger_ = nullptr;
        const std::string_view *labels_ = nullptr;
        Entity entity_ = {};
    };

    Status status() const noexcept { return status_; }
    iterator end() const noexcept { return {}; }

    iterator begin() const {
        status_.check();
        return ++iterator(first_);
    }

private:
    friend class Tagger;
    Entities(Status status, nerlet_tagger *tagger, const Model &model) : status_(status) {
        first_.tagger_ = tagger;
        first_.labels_ = model.labels().data();
    }

    Status status_;
    iterator first_;
};

/// Finds entities, for one thread at a time. It owns its workspace.
class Tagger {
public:
    /// Enough for full speed. The size of the cache never changes a result.
    static constexpr std::size_t full_cache = std::size_t{1} << 20;

    explicit Tagger(const Model &model, const Options &options = {}, std::size_t cache = full_cache)
        : model_(model), status_(model.status()) {
        std::size_t bytes = 0;
        if (status_) status_ = {nerlet_workspace_size(model.get(), &options, &bytes)};
        if (!status_) return;
        bytes += cache;
        workspace_ = std::make_unique<char[]>(bytes);
        status_ = {nerlet_tagger_init(model.get(), &options, workspace_.get(), bytes, &tagger_)};
    }

    Status status() const noexcept { return status_; }
    const Model &model() const noexcept { return model_; }

    /// For the functions of nerlet.h. Null after a move.
    nerlet_tagger *get() const noexcept { return workspace_ ? tagger_ : nullptr; }

    /// The entities of a whole text.
    Entities tag(std::string_view text) & {
        return entities(nerlet_tag(get(), text.data(), text.size()));
    }

    /// The entities that are settled once a stream has gone on by `chunk`. Loop to their end.
    Entities feed(std::string_view chunk) & {
        return entities(nerlet_feed(get(), chunk.data(), chunk.size()));
    }

    // A temporary string would be gone before the loop began.
    template <class... Parameters> Entities tag(const std::basic_string<Parameters...> &&) & = delete;
    template <class... Parameters> Entities feed(const std::basic_string<Parameters...> &&) & = delete;

    /// Ends a stream, and gives its last entities.
    Entities finish() & { return entities(nerlet_finish(get())); }

    /// No entity still to come starts before this byte of the stream.
    std::uint64_t settled() const noexcept {
        std::uint64_t offset = 0;
        nerlet_settled(get(), &offset);
        return offset;
    }

    /// Abandons the current stream.
    void reset() noexcept { nerlet_reset(get()); }

private:
    Entities entities(nerlet_status started) const {
        return Entities(status_ ? Status{started} : status_, get(), model_);
    }

    Model model_;
    Status status_;
    std::unique_ptr<char[]> workspace_;
    nerlet_tagger *tagger_ = nullptr;
};

/// Copies a stream with its entities left out. A statistical model misses some names.
class Redactor {
public:
    /// Hides the entities that have one of `labels`, or all if none is given.
    explicit Redactor(Tagger tagger, const std::vector<std::string_view> &labels = {})
        : tagger_(std::move(tagger)), status_(tagger_.status()) {
        const nerlet_model *model = tagger_.model().get();
        std::vector<std::uint16_t> numbers(labels.size());
        for (std::size_t i = 0; status_ && i < labels.size(); i++)
            status_ = {nerlet_model_find_label(model, labels[i].data(), labels[i].size(), &numbers[i])};
        std::size_t bytes = 0;
        if (status_) status_ = {nerlet_redactor_buffer_size(model, &bytes)};
        if (!status_) return;
        buffer_ = std::make_unique<char[]>(bytes);
        status_ = {nerlet_redactor_init(redactor_.get(), tagger_.get(), numbers.data(),
                                        numbers.size(), buffer_.get(), bytes)};
    }

    Status status() const noexcept { return status_; }

    /// Calls `write(piece, hidden)` for all that `chunk` settles. The piece is bytes that stay or,
    /// if `hidden`, an entity's label. `write` must not throw.
    template <class Write> Status feed(std::string_view chunk, Write write) {
        return run(write, [&](const nerlet_writer *writer) {
            return nerlet_redact(redactor_.get(), chunk.data(), chunk.size(), writer);
        });
    }

    /// Writes the rest of the stream. The next chunk starts a new one.
    template <class Write> Status finish(Write write) {
        return run(write, [&](const nerlet_writer *writer) {
            return nerlet_redact_finish(redactor_.get(), writer);
        });
    }

    /// A `write` that appends to `output`, with such as "[PER]" for an entity.
    static auto into(std::string &output) {
        return [&output](std::string_view piece, bool hidden) {
            if (hidden) output += '[';
            output += piece;
            if (hidden) output += ']';
        };
    }

private:
    template <class Write, class Call> Status run(Write &write, Call call) {
        struct Context {
            Write &write;
            const Model &model;
        } context{write, tagger_.model()};
        const nerlet_writer writer{
            &context,
            [](void *to, const char *bytes, std::size_t len) noexcept {
                static_cast<Context *>(to)->write(std::string_view(bytes, len), false);
            },
            [](void *to, std::uint16_t label) noexcept {
                Context &found = *static_cast<Context *>(to);
                found.write(found.model.labels()[label], true);
            }};
        return status_ ? Status{call(&writer)} : status_;
    }

    Tagger tagger_;
    Status status_;
    std::unique_ptr<char[]> buffer_;
    std::unique_ptr<nerlet_redactor> redactor_ = std::make_unique<nerlet_redactor>();
};

} // namespace nerlet

#endif // NERLET_HPP
