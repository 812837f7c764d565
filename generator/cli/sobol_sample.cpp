#include "cli/command.hpp"
#include "emit/files.hpp"
#include "sobol/values.hpp"

namespace warptab::cli {
namespace {

constexpr std::size_t bytes_per_write = 1 << 16;

void check_range(range points, const sobol::Table& table, const manifest::SobolOptions& options) {
  const convention& rules = table.convention;
  const std::uint64_t last = rules.last_index - rules.first_index;
  std::uint64_t known = points.first <= last ? last - points.first : 0;
  while (known < points.count && points.first + known >= known &&
         table.reaches(points.first + known, rules.first_index)) {
    ++known;
  }
  if (known >= points.count) return;
  const bool limited = options.last_index.if_given() == rules.last_index;
  fail(limited ? options.last_index.where() : Location{}, "{} past the table's last position, {}\nnote: {}",
       points.first > last ? fmt::format("position {} is", points.first)
                           : fmt::format("{} points from position {} go", points.count, points.first),
       last,
       limited ? "last_index marks the end of what is known of this stream; `sobol recover` gets further with --far or "
                 "--infer"
               : fmt::format("{0} columns give the indices below 2^{0}", table.matrices.columns));
}

int sample(Arguments& arguments) {
  const manifest::SobolOptions options = arguments.table<manifest::SobolOptions>();
  const range points(arguments.whole("--first").value_or(0), *arguments.whole("--count"));
  const sobol::Table table = sobol::load_table_with_defaults(options, arguments.inputs);
  check_range(points, table, options);
  for (const std::string& line : table.inferred) note(line);

  const sobol_view<u64> view = sobol::view_of(table);
  std::string text;
  for (std::uint64_t i = 0; i < points.count; ++i) {
    const std::uint64_t position = points.first + i;
    for (u32 d = 0; d < view.dimensions(); ++d) {
      sobol::append_coordinate(text, position + table.convention.first_index, view.word(position, d), table.convention);
      text += ',';
    }
    text.back() = '\n';
    if (text.size() < bytes_per_write) continue;
    emit::print(text);
    text.clear();
  }
  emit::print(text);
  return 0;
}

const Registration sobol_sample_command({
    .name = "sobol sample",
    .help = "Print points as CSV, one a line",
    .example = "warptab sobol sample joe-kuo --dimensions 4 --count 8 --like curand --output float",
    .options = {{"SOURCE", "a table file, a built-in table or a manifest", Option::Kind::required},
                {"--count", "number of points", Option::Kind::required},
                {"--first", "position of the first point; default: 0"}},
    .run = sample,
    .keys = manifest::Scope::sobol_table,
});

}  // namespace
}  // namespace warptab::cli
