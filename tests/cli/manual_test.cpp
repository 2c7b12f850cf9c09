#include <doctest/doctest.h>

#include <regex>
#include <sstream>

#include "commands/commands.hpp"
#include "support/files.hpp"

using namespace morphkit;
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

/// The README, the reference and the guides.
std::vector<fs::path> manual_pages() {
    std::vector<fs::path> pages{source_path("README.md")};
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_path("docs")))
        if (entry.path().extension() == ".md") pages.push_back(entry.path());
    return pages;
}

bool is_guide(const fs::path& page) {
    return page.parent_path().filename() == "guides" && page.filename() != "README.md";
}

/// Sizes and errors differ in their last digits from one set of libraries to another.
std::string without_figures(const std::string& text) {
    return std::regex_replace(text, std::regex(R"( *\d[\d.]*)"), "#");
}

/// Runs a guide's `sh` blocks line by line. A line must exit 0, unless it ends in "# exits 1".
/// Each line of a `text` block must be in what the block before it printed.
std::size_t follow_guide(const fs::path& page, const fs::path& folder) {
    std::istringstream lines(read_text(page));
    std::string language, printed;
    std::size_t count = 0;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("```")) {
            language = line.substr(3);
            if (language == "sh") printed.clear();
        } else if (language == "sh") {
            const Run run = run_shell(line, folder);
            CHECK_MESSAGE(run.status == (line.ends_with("# exits 1") ? 1 : 0), line, "\n", run.out, run.err);
            printed += run.err + run.out;
            ++count;
        } else if (language == "text") {
            CHECK_MESSAGE(contains(without_figures(printed), without_figures(line)), line, "\nis not in\n",
                          printed);
        } else if (!language.empty()) {
            CHECK_MESSAGE(!line.starts_with("morphkit "), "this command would not be run: ", line);
        }
    }
    return count;
}

/// As GitHub makes anchors from headings.
bool has_anchor(const fs::path& page, const std::string& anchor) {
    std::istringstream lines(read_text(page));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with('#')) continue;
        line = std::regex_replace(lower_case(line), std::regex(R"(^#+ |[^\w -])"), "");
        std::ranges::replace(line, ' ', '-');
        if (line == anchor) return true;
    }
    return false;
}

} // namespace

TEST_CASE("the commands in the README, the manual and the help all run") {
    const Scratch scratch;
    make_files(scratch);
    std::size_t count = 0;
    for (const fs::path& page : manual_pages()) {
        if (is_guide(page)) continue;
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
        const std::size_t examples = help.find("Examples:");
        CHECK_MESSAGE(run_examples(scratch, help.substr(examples, help.find("\n\n", examples) - examples)) ==
                          2,
                      command);
    }
    CHECK(count > 10);
}

TEST_CASE("each guide leads from the samples to its result") {
    std::size_t guides = 0;
    for (const fs::path& page : manual_pages()) {
        if (!is_guide(page)) continue;
        INFO(page.string());
        const Scratch scratch;
        fs::copy(source_path("samples"), scratch / "samples");
        CHECK(follow_guide(page, scratch.path()) > 1);
        ++guides;
    }
    CHECK(guides >= 6);
}

TEST_CASE("the manual's links lead somewhere, and no page for users names a source file") {
    for (const fs::path& page : manual_pages()) {
        INFO(page.string());
        const std::string text = read_text(page);
        if (page.filename() != "architecture.md") CHECK(!contains(text, ".cpp"));
        const std::regex link(R"(\]\(([^):#]*)#?([^):]*)\))");
        for (std::sregex_iterator match(text.begin(), text.end(), link), end; match != end; ++match) {
            const fs::path target = match->length(1) == 0 ? page : page.parent_path() / match->str(1);
            CHECK_MESSAGE(
                (fs::exists(target) && (match->length(2) == 0 || has_anchor(target, match->str(2)))),
                match->str());
        }
    }
}

TEST_CASE("the generated pages are what the program writes") {
    for (const std::string page : {"flags", "visemes"}) {
        const bool is_current =
            run_morphkit({"--reference", page}).out == read_text(source_path("docs/" + page + ".md"));
        CHECK_MESSAGE(is_current, "run: morphkit --reference ", page, " > docs/", page, ".md");
    }
}

TEST_CASE("the help opens with examples and the common flags, and lists each flag once") {
    for (const cli::Command& command : cli::commands()) {
        const std::string help = run_morphkit({std::string(command.name), "--help"}).out;
        INFO(help);
        CHECK(split(help, '\n').at(2) == "Examples:");
        const std::size_t common = help.find("Common flags:"), others = help.find("\n\n", common);
        CHECK(help.find("\n  -") > common);
        for (const std::string_view key : split(command.common_flags, ' '))
            CHECK_MESSAGE(contains(help.substr(common, others - common), fmt::format("--{} ", key)), key);
        for (const cli::Flags::Flag& flag : command.flags().all()) {
            const std::string key = cli::config_key(flag.name);
            if (key.empty() || flag.kind == cli::Flags::Kind::table || !flag.step.empty()) continue;
            const std::regex row(R"(\n  (-\w, )?--)" + key + R"(\s)");
            CHECK_MESSAGE(std::distance(std::sregex_iterator(help.begin(), help.end(), row), {}) == 1, key);
        }
    }
}

TEST_CASE("a report says each thing once, in plain numbers and separate columns") {
    const Scratch scratch;
    fs::copy(source_path("samples"), scratch.path());
    const auto times_said = [&](const std::string& line, const std::string& words) {
        return run_shell("morphkit " + line + " 2>&1 | grep -c '" + words + "'", scratch.path()).out;
    };
    CHECK(times_said("convert faulty.glb -o out.glb --fix --validate", "eye/blink-gap") == "1\n");
    for (const std::string flags : {"", "--strict", "--strict --quiet"})
        CHECK(times_said("convert head.glb -o out.fbx " + flags, "Lashes.*Phong") == "1\n");
    CHECK(times_said("validate head.fbx --unit 2", "eyes are 12[0-9][0-9][0-9] mm apart") == "1\n");
    CHECK(times_said("compress head.glb -o out.glb --engine godot --effort fast", "morph data in Godot") ==
          "1\n");
    CHECK(run_shell("morphkit rules | grep -cvE '^[a-z/-]+  +(error|warning|info) '").out == "0\n");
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
