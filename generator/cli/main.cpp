// Parses the command line, runs one command, and turns its errors into an exit status.
#include <fmt/format.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cfenv>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "cli/command.hpp"
#include "emit/files.hpp"
#include "manifest/keys.hpp"

namespace warptab::cli {
namespace {

void add_option(CLI::App& app, const Option& option, Arguments& arguments) {
  const std::string names(option.name);
  const std::string name = names.substr(names.rfind(',') + 1);
  const std::string help(option.help);
  if (option.kind == Option::Kind::flag) {
    app.add_flag_callback(
        names, [&arguments, name] { arguments.given[name]; }, help);
    return;
  }
  app.add_option_function<std::string>(
         names, [&arguments, name](const std::string& value) { arguments.given[name] = value; }, help)
      ->required(option.kind == Option::Kind::required)
      ->type_name(name.starts_with('-') ? "VALUE" : "");
}

void add_key(CLI::App& app, const manifest::Key& key, Arguments& arguments) {
  const auto store = [&arguments, &key](const std::string& value) {
    const bool bare_flag = key.syntax == manifest::Syntax::boolean && value.empty();
    arguments.key_flags[std::string(key.name)] = bare_flag ? "true" : value;
  };
  CLI::Option* option = app.add_option_function<std::string>(flag_name(key), store, key.help);
  option->group("Table keys")->type_name(key.list ? "LIST" : "VALUE");
  if (key.syntax == manifest::Syntax::choice) option->type_name(fmt::to_string(fmt::join(key.choices, "|")));
  if (key.syntax == manifest::Syntax::boolean) option->expected(0, 1)->type_name("true|false");
}

CLI::App& add_subcommand(CLI::App& app, const Command& command) {
  CLI::App* parent = &app;
  std::string name(command.name);
  if (const std::size_t space = name.find(' '); space != std::string::npos) {
    parent = app.get_subcommand(name.substr(0, space));
    name.erase(0, space + 1);
  }
  return *parent->add_subcommand(name, std::string(command.help))
              ->footer(fmt::format("Example:\n  {}", command.example));
}

/// Points to the help of the command that was given, or names the commands that could have been.
[[noreturn]] void refuse_usage(const CLI::App& app, const std::string& words, const CLI::ParseError& error) {
  for (const CLI::App* given : app.get_subcommands()) refuse_usage(*given, words + ' ' + given->get_name(), error);
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands(nullptr)) names.push_back(command->get_name());
  if (names.empty()) fail({}, "{}\nnote: `{} --help` lists the options, with an example", error.what(), words);
  fail({}, "{}`{}` takes one of: {}\nnote: `{} --help` says what each does",
       app.remaining().empty() ? "" : fmt::format("there is no command '{}'; ", app.remaining().front()), words,
       fmt::join(names, ", "), words);
}

[[noreturn]] void print_prefix() {
  emit::print(install_prefix().string() + '\n');
  throw CLI::Success();
}

int run(int argc, char** argv) {
  CLI::App app("A table compiler for CUDA: Sobol direction numbers and lookup tables in, headers out.", "warptab");
  app.set_version_flag("--version", "warptab " WARPTAB_VERSION);
  app.add_flag_callback("--cmake-prefix", print_prefix,
                        "Print the CMAKE_PREFIX_PATH for find_package(warptab) and exit");
  app.require_subcommand(1);
  app.add_subcommand("sobol", "Sample, audit, verify and recover Sobol tables")->require_subcommand(1);
  app.add_subcommand("lut", "Evaluate and inspect lookup tables")->require_subcommand(1);
  app.footer(
      "Examples:\n"
      "  warptab generate tables.toml -o generated\n"
      "  warptab sobol inspect old/sobol.c\n"
      "  warptab lut eval gamma.csv --at queries.csv\n"
      "Exit status: 0 success, 1 a check failed, 2 bad input or usage.");

  Arguments arguments;
  const Command* chosen = nullptr;
  for (const Command& command : commands()) {
    CLI::App& subcommand = add_subcommand(app, command);
    subcommand.callback([&] { chosen = &command; });
    for (const Option& option : command.options) add_option(subcommand, option, arguments);
    if (!command.keys) continue;
    if (std::ranges::count(command.options, "SOURCE", &Option::name) != 0) {
      add_option(subcommand, {"--table", "the table to use, where a manifest holds several"}, arguments);
    }
    for (const manifest::Key* key : manifest::default_options(*command.keys).keys()) {
      add_key(subcommand, *key, arguments);
    }
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    refuse_usage(app, "warptab", error);
  }
  return chosen->run(arguments);
}

void print_error(std::string text) {
  const char* plain = std::getenv("NO_COLOR");
  const std::size_t word = text.find("error:");
  if (isatty(STDERR_FILENO) != 0 && (plain == nullptr || *plain == '\0') && word != std::string::npos) {
    text.replace(word, 6, "\033[1;31merror:\033[0m");
  }
  std::fputs((text + '\n').c_str(), stderr);
}

}  // namespace
}  // namespace warptab::cli

int main(int argc, char** argv) {
  using namespace warptab;
  // A file size limit then fails a write as a full disk does, and temporary files are removed.
  std::signal(SIGXFSZ, SIG_IGN);
  // A parent that ignores this signal would keep the status of Python and nvcc from us.
  std::signal(SIGCHLD, SIG_DFL);
  // Linked with a host project's -Ofast, a program starts with subnormal numbers flushed to zero.
  std::fesetenv(FE_DFL_ENV);
  try {
    return cli::run(argc, argv);
  } catch (const CheckFailed& failure) {
    cli::print_error(failure.what());
    return 1;
  } catch (const Error& error) {
    cli::print_error(error.what());
  } catch (const std::bad_alloc&) {
    cli::print_error("warptab: error: out of memory");
  } catch (const std::exception& error) {
    cli::print_error(Error({}, error.what()).what());
  }
  return 2;
}
