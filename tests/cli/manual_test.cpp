#include <doctest/doctest.h>

#include <sstream>

#include "support/files.hpp"

using namespace morphkit::test;

namespace {

/// The files that the manual and the help speak of, in the folder "files".
void make_files(const Scratch& scratch) {
    std::string take = "time,jawOpen,eyeBlinkLeft\n";
    for (int second = 0; second <= 3; ++second)
        take += std::to_string(second) + (second % 2 == 0 ? ",0,0\n" : ",0.6,1\n");
    for (const char* name : {"take", "take1", "acting"})
        scratch.write(std::string("files/") + name + ".csv", take);
    for (const char* name : {"take2", "dialogue"})
        scratch.write(std::string("files/") + name + ".json",
                      R"({"exportFps":2,"facsNames":["jawOpen"],"weightMat":[[0],[1],[0]]})");
    scratch.write("files/hello.marks", R"({"time":0,"type":"viseme","value":"a"})");
    fs::copy(source_path("samples"), scratch / "files/samples");
    const Run run = run_shell(R"(set -e
        cp samples/head.fbx hero.fbx
        morphkit animate hero.fbx take.csv --name Take1 -o hero.glb
        printf 'time,HeadYaw\n0,0\n1,0.3\n' >turn.csv
        for clip in walk run; do morphkit animate hero.fbx turn.csv --name mixamo.com -o $clip.fbx; done
        morphkit compress hero.fbx -o hero.min.glb --effort fast
        morphkit pose hero.glb --clip Take1 --fps 2 -o capture.pc2
        morphkit pose hero.glb --clip Take1 --fps 2 -o frames/
        morphkit pose hero.glb --mesh-format ply -o generator/
        cp generator/neutral.ply head.ply
        cp generator/cheekPuff.ply generator/identity003.ply
        for folder in avatars characters deliveries props/hats; do mkdir -p $folder; cp hero.glb $folder; done)",
                              scratch / "files");
    REQUIRE_MESSAGE(run.status == 0, run.err);
}

/// Runs each line that calls the program, on its own copy of the files. Findings are no failure.
std::size_t run_examples(const Scratch& scratch, const std::string& text) {
    std::istringstream lines(text);
    std::size_t count = 0;
    for (std::string line; std::getline(lines, line);) {
        for (const std::string_view prefix : {"build/", "  "})
            if (line.starts_with(prefix)) line.erase(0, prefix.size());
        if (!line.starts_with("morphkit ")) continue;
        const Run run = run_shell(line, scratch / "copy");
        CHECK_MESSAGE((run.status == 0 || run.status == 1), line, "\n", run.err);
        ++count;
    }
    return count;
}

void renew_copy(const Scratch& scratch) {
    fs::remove_all(scratch / "copy");
    fs::copy(scratch / "files", scratch / "copy", fs::copy_options::recursive);
}

} // namespace

TEST_CASE("the commands in the README, the manual and the help all run") {
    const Scratch scratch;
    make_files(scratch);
    std::vector<fs::path> pages{source_path("README.md")};
    for (const fs::directory_entry& entry : fs::directory_iterator(source_path("docs")))
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    std::size_t count = 0;
    for (const fs::path& page : pages) {
        const std::string text = read_text(page);
        for (std::size_t at = text.find("```sh\n"); at != std::string::npos;
             at = text.find("```sh\n", at + 1)) {
            renew_copy(scratch);
            count += run_examples(scratch, text.substr(at, text.find("```", at + 1) - at));
        }
    }
    CHECK(count > 25);

    std::istringstream commands(
        run_shell("morphkit --help | sed -n '/^Commands/,$ s/^  \\([a-z]\\+\\) .*/\\1/p'").out);
    count = 0;
    for (std::string command; commands >> command; ++count) {
        const std::string help = run_morphkit({command, "--help"}).out;
        renew_copy(scratch);
        CHECK_MESSAGE(run_examples(scratch, help.substr(help.find("Example:"))) > 0, command);
    }
    CHECK(count > 10);
}

TEST_CASE("bash completes commands, flags and their values") {
    const auto complete = [](const std::string& words) {
        return run_shell("bash -c 'eval \"$(morphkit --completion bash)\"; COMP_WORDS=(morphkit " + words +
                         "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _morphkit; echo \"${COMPREPLY[*]}\"'")
            .out;
    };
    CHECK(complete("co") == "convert compress\n");
    CHECK(complete("compress a.glb --max-e") == "--max-error\n");
    CHECK(complete("compress --codec mesh") == "meshopt meshopt-khr\n");
    CHECK(complete("compress hea") == "\n");
}
