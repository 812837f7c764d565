// The constructors stand here so that the keys' initialisers are compiled once, not in every file that reads a key.
#include "base/ascii.hpp"
#include "manifest/lut_options.hpp"
#include "manifest/sobol_options.hpp"
#include "manifest/top_options.hpp"

namespace warptab::manifest {

TopOptions::TopOptions(Location where) : Options(Scope::top_level, where) {}

TableOptions::TableOptions(Scope scope, std::string name, Location where)
    : Options(scope, where), name(std::move(name)) {
  defines.may_be_empty = true;
}

SobolOptions::SobolOptions(std::string name, Location where)
    : TableOptions(Scope::sobol_table, std::move(name), where) {}

LutOptions::LutOptions(std::string name, Location where) : TableOptions(Scope::lut_table, std::move(name), where) {}

read::TextOptions TableOptions::text_options() const {
  read::TextOptions text{.header = header.if_given(), .delimiter = delimiter.if_given()};
  if (decimal.given()) text.decimal = static_cast<char>(*decimal);
  return text;
}

read::SourceOptions TableOptions::source_options() const {
  if (setup.given() && !*run) fail(setup.where(), "setup is a statement to execute, so it needs run = true");
  read::SourceOptions code{.language = language.if_given(), .as_written = *as_written, .run = *run};
  if (lines.given() && !language.given()) code.language = read::SourceLanguage::text;
  if (defines.given()) code.defines.emplace();
  for (const KeyValue& define : *defines) {
    if (!is_name_letter(define.text[0]) || is_digit(define.text[0])) {
      fail(define.where, "'{}' is no macro; write NAME or NAME=VALUE, with no -D", define.text);
    }
    code.defines->push_back(define.text);
  }
  for (const KeyValue& folder : *include_dirs) {
    if (!is_directory(folder.path())) fail(folder.where, "'{}' is not a folder", folder.path().string());
    code.include_dirs.push_back(folder.path());
  }
  for (const KeyValue& name : *symbol) code.symbols.push_back(name.text);
  if (expect.given()) code.expect = scope() == Scope::sobol_table ? read::Expect::sobol_points : read::Expect::values;
  code.setup = setup.value_or({}).text;
  for (const Key* key : std::initializer_list<const Key*>{&defines, &include_dirs, &as_written, &run}) {
    if (key->given()) code.key_for_code = KeyValue{std::string(key->name), key->where()};
  }
  return code;
}

}  // namespace warptab::manifest
