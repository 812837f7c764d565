// What `warptab tune` found, for tune.txt.j2, tune.html.j2 and --json.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "plan/tune/contest.hpp"

namespace warptab::report {

/// `gpu` is empty if nothing was timed. Each table's candidates are listed fastest first.
nlohmann::json tune_report(const plan::Project& project, std::span<const plan::Contest> contests,
                           const std::string& gpu, int architecture);

}  // namespace warptab::report
