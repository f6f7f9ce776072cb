// nerlet.hpp, and through it streams, redaction and threads in the C interface.
//
//     wrapper MODEL
#include <nerlet.hpp>
#include <random>
#include <thread>
#include <tuple>

#include "expect.h"

namespace {

using Found = std::vector<std::tuple<std::uint64_t, std::uint64_t, std::string_view, int>>;

Found &add(Found &found, const nerlet::Entities &entities) {
    for (nerlet::Entity e : entities) found.emplace_back(e.start, e.end, e.label, e.flags);
    return found;
}

Found tag(const nerlet::Model &model, const std::string &text) {
    nerlet::Tagger tagger(model, {}, 1 << 14);
    Found found;
    return add(found, tagger.tag(text));
}

std::string sentences(int count) {
    const char *people[] = {"Ada Lovelace", "John\nSmith", "Zoë Müller 😀", "Nobody \xff"};
    const char *places[] = {"London. ", "São Paulo.\r\n", "New York.\n\n"};
    std::string text;
    for (int i = 0; i < count; i++)
        text += people[i % 4] + (" was born in " + std::to_string(i)) + " in " + places[i % 3];
    return text;
}

void any_chunking_gives_the_one_shot_result(const nerlet::Model &model) {
    const std::string text = sentences(24);
    const Found whole = tag(model, text);
    std::string redacted = text;
    for (auto at = whole.rbegin(); at != whole.rend(); ++at) {
        auto [start, end, label, flags] = *at;
        if (label == "PER") redacted.replace(start, end - start, "[PER]");
    }
    EXPECT(whole.size() >= 36 && redacted != text);

    nerlet::Tagger tagger(model, {}, 0);
    nerlet::Redactor redactor(nerlet::Tagger(model, {}, 0), {"PER"});
    std::mt19937 random(1);
    for (std::size_t longest : {1u, 3u, 20u, 70u, 500u}) {
        Found found;
        std::string output;
        for (std::size_t at = 0; at < text.size();) {
            // Each chunk is freed before the next, so a pointer that is kept would be seen.
            const std::string part = text.substr(at, random() % (longest + 1));
            const std::vector<char> chunk(part.begin(), part.end());
            add(found, tagger.feed({chunk.data(), chunk.size()}));
            EXPECT(redactor.feed({chunk.data(), chunk.size()}, nerlet::Redactor::into(output)));
            at += chunk.size();
            const std::uint64_t settled = tagger.settled();
            EXPECT(settled <= at && settled + 200 > at);
            EXPECT(found.size() == whole.size() || settled <= std::get<0>(whole[found.size()]));
        }
        EXPECT(add(found, tagger.finish()) == whole);
        EXPECT(redactor.finish(nerlet::Redactor::into(output)) && output == redacted);
    }
}

void eight_threads_match_the_serial_run(const nerlet::Model &model) {
    const std::string text = sentences(1000);
    const Found serial = tag(model, text);
    std::vector<std::thread> threads;
    for (int i = 0; i < 8; i++) threads.emplace_back([&] { EXPECT(tag(model, text) == serial); });
    for (std::thread &thread : threads) thread.join();
}

void a_tagger_keeps_its_model_and_can_move(const char *path) {
    nerlet::Tagger first(nerlet::Model::load(path)), second = std::move(first);
    const std::string_view text = "We flew to London.";
    const nerlet::Entity entity = *second.tag(text).begin();
    EXPECT(entity.in(text) == "London" && entity.label == "LOC");
    EXPECT(first.tag("London").status().code == NERLET_ERR_NULL);
}

void a_failure_is_passed_on(const nerlet::Model &model) {
    EXPECT(nerlet::Model::load("no such file").status().code == nerlet::Status::unreadable);
    EXPECT(nerlet::Redactor(nerlet::Tagger(model), {"per"}).status().code == NERLET_ERR_ARGUMENT);
    const char rubbish[64] = "rubbish";
    nerlet::Tagger tagger(nerlet::Model(rubbish, sizeof rubbish));
    EXPECT(tagger.tag("London").status().code == NERLET_ERR_NOT_A_MODEL);
#ifdef __cpp_exceptions
    nerlet_status thrown = NERLET_OK;
    try {
        tagger.tag("London").begin();
    } catch (const nerlet::Error &error) {
        thrown = error.code;
    }
    EXPECT(thrown == NERLET_ERR_NOT_A_MODEL);
#endif
}

} // namespace

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    const nerlet::Model model = nerlet::Model::load(argv[1]);
    any_chunking_gives_the_one_shot_result(model);
    eight_threads_match_the_serial_run(model);
    a_tagger_keeps_its_model_and_can_move(argv[1]);
    a_failure_is_passed_on(model);
}
