#include "pipeline/chain.hpp"

namespace morphkit::cli {

void Chain::add(const FileResult& other) {
    result.exit_code = std::max(result.exit_code, other.exit_code);
    result.json.update(other.json);
    result.extra.update(other.extra);
    // A later verdict is on the same rig, further along.
    if (other.json.contains("findings")) {
        result.findings = other.findings;
        result.skipped = other.skipped;
    }
    if (other.json.contains("accepted"))
        verdict = other.text;
    else
        result.text += other.text;
}

FileResult run_chain(Job& job, std::vector<const Step*> steps) {
    std::ranges::stable_sort(steps, {}, &Step::phase);
    Chain chain{job.load()};
    for (const Step* step : steps) {
        step->check();
        step->run(job, chain);
        if (chain.is_withheld) {
            chain.result.text.insert(0, chain.verdict);
            return std::move(chain.result);
        }
    }
    if (chain.glb) {
        job.write_glb(std::move(*chain.glb), chain.loaded.asset);
    } else {
        const std::uint64_t bytes = job.write(chain.loaded.asset);
        chain.result.json["output_bytes"] = bytes;
        if (chain.summary.empty()) chain.summary.push_back(format_bytes(bytes));
    }
    chain.result.text.insert(0, headline(job.task.input, job.task.output, joined(chain.summary)));
    chain.result.text += chain.verdict;
    return std::move(chain.result);
}

} // namespace morphkit::cli
