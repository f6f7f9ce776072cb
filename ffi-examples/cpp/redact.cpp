// Redacts standard input on several threads that share one mapped model.
//
//     redact MODEL [LABEL...] <input >output
//
// The stream is cut where a sentence is sure to end, so the output is what one thread would give.
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <future>
#include <nerlet.hpp>
#include <thread>

namespace {

constexpr std::size_t block_bytes = 1 << 18, search_bytes = 1 << 12;

[[noreturn]] void fail(const char *what) {
    std::perror(what);
    std::_Exit(EXIT_FAILURE);
}

// The mapping lasts until the program ends.
nerlet::Model map_model(const char *path) {
    struct stat about;
    int file = open(path, O_RDONLY);
    if (file < 0 || fstat(file, &about) != 0) fail(path);
    auto len = static_cast<std::size_t>(about.st_size);
    void *bytes = len ? mmap(nullptr, len, PROT_READ, MAP_PRIVATE, file, 0) : nullptr;
    if (bytes == MAP_FAILED) fail(path);
    close(file);
    return nerlet::Model(bytes, len);
}

// Appends a block of standard input. False at its end.
bool read_block(std::string &text) {
    std::size_t before = text.size();
    text.resize(before + block_bytes);
    text.resize(before + std::fread(&text[before], 1, block_bytes, stdin));
    if (std::ferror(stdin)) fail("standard input");
    return text.size() > before;
}

// Gives runs of text to redactors in turn, and writes their results in order.
class Pool {
public:
    explicit Pool(std::vector<nerlet::Redactor> redactors) : redactors_(std::move(redactors)) {}

    void add(std::string text, bool ends_run) {
        nerlet::Redactor *redactor = &redactors_[turn_ % redactors_.size()];
        auto uses_it = [&](const Job &job) { return job.redactor == redactor; };
        while (std::any_of(jobs_.begin(), jobs_.end(), uses_it)) write_oldest();
        auto work = [redactor, text = std::move(text), ends_run] {
            std::string output;
            redactor->feed(text, nerlet::Redactor::into(output)).check();
            if (ends_run) redactor->finish(nerlet::Redactor::into(output)).check();
            return output;
        };
        jobs_.push_back({redactor, std::async(std::launch::async, std::move(work))});
        if (ends_run) turn_++;
    }

    void drain() {
        while (!jobs_.empty()) write_oldest();
    }

private:
    struct Job {
        nerlet::Redactor *redactor;
        std::future<std::string> output;
    };

    void write_oldest() {
        std::string output = jobs_.front().output.get();
        jobs_.pop_front();
        std::fwrite(output.data(), 1, output.size(), stdout);
        if (std::fflush(stdout) != 0 || std::ferror(stdout)) fail("standard output");
    }

    std::vector<nerlet::Redactor> redactors_;
    std::deque<Job> jobs_;
    std::size_t turn_ = 0;
};

} // namespace

int main(int argc, char **argv) {
    if (argc < 2) {
        std::fprintf(stderr, "usage: %s MODEL [LABEL...] <input >output\n", argv[0]);
        return EXIT_FAILURE;
    }
    const nerlet::Model model = map_model(argv[1]);
    const std::vector<std::string_view> labels(argv + 2, argv + argc);
    std::vector<nerlet::Redactor> redactors;
    while (redactors.size() < std::max(2u, std::thread::hardware_concurrency())) {
        nerlet::Status status = redactors.emplace_back(nerlet::Tagger(model), labels).status();
        if (!status) {
            const char *cause = model.status() ? "it has no such label" : status.message();
            std::fprintf(stderr, "%s: %s\n", argv[1], cause);
            return EXIT_FAILURE;
        }
    }

    Pool pool(std::move(redactors));
    std::string text;
    while (read_block(text)) {
        // With nowhere to cut, the same redactor goes on with the next block.
        std::size_t from = text.size() - std::min(text.size(), search_bytes);
        auto cut = model.find_cut(std::string_view(text).substr(from));
        std::size_t len = cut ? from + *cut : text.size();
        pool.add(text.substr(0, len), cut.has_value());
        text.erase(0, len);
    }
    pool.add(std::move(text), true);
    pool.drain();
}
