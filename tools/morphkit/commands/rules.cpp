#include "pipeline/results.hpp"
#include "pipeline/terminal.hpp"
#include "report/rule_reference.hpp"

namespace morphkit::cli {
namespace {

struct RulesSettings {
    std::string pattern = "*";
    std::string format = "text";
    std::size_t jobs = 0;
    bool quiet = false;

    void declare(Flags& flags) {
        flags.text("ID", pattern, "RULE", "A rule to explain, or a family such as eye");
        flags.choice<std::string>("--format", format,
                                  {{"text", "text"}, {"json", "json"}, {"markdown", "markdown"}},
                                  "The form of the result on stdout");
        flags.count("-j,--jobs", jobs, "Has no effect here");
        flags.toggle("-q,--quiet", quiet, "Has no effect here");
    }
};

int run_rules(const Invocation& invocation) {
    const auto settings = typed_settings<RulesSettings>(invocation);
    const std::vector<const Rule*> rules = rules_matching(settings.pattern);
    if (settings.format == "json")
        print_result(dump_json({{"schema", 1}, {"rules", rules_json(rules)}}, 2) + "\n");
    else if (settings.format == "markdown")
        print_result(rules_markdown(rules));
    else
        print_result(rules.size() == 1 ? rule_explanation(*rules[0]) : rules_list(rules));
    return exit_done;
}

} // namespace

Command rules_command() {
    return {"rules",
            "List the rules of validate, or explain one",
            {"", "mouth/close"},
            "format",
            flags_of<RulesSettings>,
            run_rules};
}

} // namespace morphkit::cli
