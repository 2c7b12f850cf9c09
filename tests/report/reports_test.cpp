#include <doctest/doctest.h>

#include "base/core/json.hpp"
#include "morphkit/preview.hpp"
#include "ops/preview/page.hpp"
#include "report/ci_formats.hpp"
#include "report/diff_report.hpp"
#include "report/findings.hpp"
#include "report/index_page.hpp"
#include "report/table.hpp"
#include "support/faces.hpp"
#include "support/files.hpp"

using namespace morphkit;
using namespace morphkit::test;

TEST_CASE("a name from a file stays text in every table") {
    const Table table{{"name", "size"}, {"=SUM(A1), \"x\"|y\x1b[2J", "1"}};
    CHECK(!contains(table_text(table), "\x1b"));
    CHECK(!contains(table_csv(table), "\n=SUM"));
    CHECK(!contains(table_csv(table), "\"=SUM"));
    CHECK(contains(table_csv(table), "\"\"x\"\""));
    CHECK(contains(table_markdown(table), "\\|y"));
}

TEST_CASE("a finding's text stays text for each CI service") {
    const FindingsReport report{
        {{"a,b.glb", {{"names/missing", Severity::error, "<b>\n::error::50%", "Add it"}}}}};
    CHECK(ci_report(report, "github").starts_with("::error file=a%2Cb.glb,title=names/missing::"));
    CHECK(std::ranges::count(ci_report(report, "github"), '\n') == 1);
    CHECK(contains(ci_report(report, "junit"), "&lt;b&gt;"));
    CHECK(contains(ci_report(report, "junit"), "failures=\"1\""));
    const Json result = Json::parse(ci_report(report, "sarif"))["runs"][0]["results"].at(0);
    CHECK(result["message"]["text"] == "<b>\n::error::50%. Add it");
    CHECK(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%2Cb.glb");
}

TEST_CASE("JUnit fails only the findings that reject a rig") {
    FindingsReport report{
        {{"a.glb", {{"shape/weak", Severity::warning, "weak"}}, {{"eye/blink-gap", "no eyes"}}}},
        {{"eye/blink-gap"}}};
    CHECK(contains(ci_report(report, "junit"), "tests=\"2\" failures=\"0\" errors=\"0\" skipped=\"1\""));
    report.fail_on = Severity::warning;
    CHECK(contains(ci_report(report, "junit"), "failures=\"1\""));
}

TEST_CASE("findings are tallied by severity") {
    const std::vector<Finding> findings{
        {"a", Severity::error}, {"b", Severity::error}, {"c", Severity::warning}, {"d", Severity::info}};
    CHECK(tally_of(findings) == "2 errors, 1 warning");
    CHECK(!has_any(std::span(findings).last(2), Severity::error));
    CHECK(has_any(std::span(findings).last(2), Severity::warning));
}

TEST_CASE("a diff names what was changed, renamed and removed") {
    Asset after = head();
    scale_shape(after, "cheekPuff", 2);
    rename_shapes(after, {{"jawOpen", "JawOpen"}});
    remove_shape(after, "tongueOut");
    const Diff found = diff(head(), after);
    CHECK(!found.is_within_tolerance);
    const std::string text = diff_text(found, true, false);
    for (const char* part :
         {"changed cheekPuff", "renamed jawOpen -> JawOpen", "removed tongueOut", "49 same", "rejected"})
        CHECK_MESSAGE(contains(text, part), part);
    CHECK(diff_json(found)["shapes"].size() == 52);
    CHECK(diff(head(), head()).is_within_tolerance);
}

TEST_CASE("a contact sheet marks the shapes that have findings") {
    Asset rig = head();
    scale_shape(rig, "eyeBlinkLeft", 0.5);
    const ContactSheet sheet = contact_sheet(rig, {.picture = {.tile_px = 32}, .shapes = {"eyeBlink*"}});
    CHECK(sheet.poses == std::vector<std::string>{"neutral", "eyeBlinkLeft", "eyeBlinkRight"});
    CHECK(sheet.marked == std::vector<std::string>{"eyeBlinkLeft"});
    CHECK(sheet.picture.png.at(1) == 'P');
}

TEST_CASE("a title cannot end a page's script or open a tag in the index") {
    const std::string title = "</script><img src=x>";
    const Asset rig = head();
    CHECK(!contains(preview_page(rig, {}, audit(rig, {.quick = true}), {title}), title));
    CHECK(!contains(index_page(title,
                               std::vector<IndexEntry>{
                                   {title, "a.html", title, {}, {}, {{title, Severity::error, title}}}}),
                    "<img"));
}
