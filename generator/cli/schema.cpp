// warptab schema: the manifest's JSON schema, for editors.
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "emit/files.hpp"
#include "manifest/keys.hpp"

namespace warptab::cli {
namespace {

using Json = nlohmann::ordered_json;

Json value_schema(const manifest::Key& key) {
  using enum manifest::Syntax;
  if (key.syntax == boolean) return {{"type", "boolean"}};
  if (key.syntax == real) return {{"type", "number"}};
  if (key.syntax == text) return {{"type", {"string", "number"}}};
  if (key.syntax == choice) {
    Json choices = Json::array();
    for (const std::string_view word : key.choices) {
      choices.push_back(word);
      if (const Json number = Json::parse(word, nullptr, false); number.is_number()) choices.push_back(number);
    }
    return {{"enum", choices}};
  }
  Json schema = {{"type", {"integer", "string"}}, {"minimum", key.range.least}};
  if (key.range.most != UINT64_MAX) schema["maximum"] = key.range.most;
  schema["pattern"] = key.syntax == bytes ? "^[0-9]+ *([kKmM]([iI]?[bB])?)?$" : "^([0-9]+|0[xX][0-9a-fA-F]+)$";
  return schema;
}

Json list_of(const Json& item) { return {{"type", "array"}, {"items", item}}; }

Json object_schema(manifest::Scope scope) {
  Json properties;
  for (const manifest::Key* key : manifest::default_options(scope).keys()) {
    Json schema = value_schema(*key);
    if (key->list) schema = {{"anyOf", {schema, list_of(schema), list_of(list_of(schema))}}};
    schema["description"] = key->help;
    properties[std::string(key->name)] = schema;
  }
  return {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
}

Json tables_schema(manifest::Scope scope) {
  return {{"type", "object"},
          {"propertyNames", {{"pattern", "^[A-Za-z][A-Za-z0-9_]*$"}}},
          {"additionalProperties", object_schema(scope)}};
}

int print_schema(Arguments& /*arguments*/) {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "warptab manifest"}};
  schema.update(object_schema(manifest::Scope::top_level));
  schema["properties"]["sobol"] = tables_schema(manifest::Scope::sobol_table);
  schema["properties"]["lut"] = tables_schema(manifest::Scope::lut_table);
  emit::print(schema.dump(2) + '\n');
  return 0;
}

const Registration schema_command({
    .name = "schema",
    .help = "Print the manifest's JSON schema",
    .example = "warptab schema > warptab.schema.json",
    .run = print_schema,
});

}  // namespace
}  // namespace warptab::cli
