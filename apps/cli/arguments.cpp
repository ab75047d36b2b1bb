#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <charconv>

#include "ordkit/host/usage_error.hpp"

namespace ordkit::cli {
namespace {

constexpr const char* table_help = "CSV, xlsx, Stata, SPSS or SAS; or - for standard input";

/// A command, whose options are stored in `arguments` once it is chosen.
template <class Command>
class Subcommand {
public:
  Subcommand(CLI::App& app, const std::string& name, const std::string& help, Arguments& arguments)
      : app_(app.add_subcommand(name, help)), values_(std::make_shared<Command>()) {
    app_->callback([&arguments, values = values_] { arguments.command = *values; });
    app_->footer("`ordkit --help` lists the options that work with every command.");
  }

  template <class Field>
  CLI::Option* option(const std::string& name, Field Command::* field, const std::string& type,
                      const std::string& help) {
    return app_->add_option(name, (*values_).*field, help)->type_name(type);
  }
  template <class Field>
  void positional(const std::string& name, Field Command::* field, const std::string& help) {
    option(name, field, "", help)->required();
  }
  CLI::Option* flag(const std::string& name, bool Command::* field, const std::string& help) {
    return app_->add_flag(name, (*values_).*field, help);
  }
  CLI::App& app() { return *app_; }
  Command& values() { return *values_; }

private:
  CLI::App* app_;
  std::shared_ptr<Command> values_;
};

/// At commas, except those in an item that stands wholly in double quotes.
std::vector<std::string> split_list(const std::string& text) {
  const std::string list = text + ',';
  std::vector<std::string> items;
  for (std::size_t at = 0; at < list.size();) {
    const std::size_t close = list[at] == '"' ? list.find('"', at + 1) : std::string::npos;
    const bool is_quoted = close != std::string::npos && list[close + 1] == ',';
    const std::size_t end = is_quoted ? close + 1 : list.find(',', at);
    items.push_back(is_quoted ? list.substr(at + 1, close - at - 1) : list.substr(at, end - at));
    at = end + 1;
  }
  std::erase(items, "");
  return items;
}

/// Gives `take` the items of each use of the option.
template <class Take>
CLI::Option* add_list(CLI::App& app, const std::string& name, const std::string& help,
                      const Take& take) {
  return app.add_option(name, help)->take_all()->each([take](const std::string& text) {
    take(split_list(text));
  });
}

auto appending_to(std::vector<std::string>& list) {
  return [&list](const std::vector<std::string>& items) {
    list.insert(list.end(), items.begin(), items.end());
  };
}

void add_weight_kind(CLI::App& app, lab::TableOptions& table) {
  app.add_option("--weight-kind", "What the weights are (counts if all are whole)")
      ->type_name("counts|sampling")
      ->each([&](const std::string& name) { table.weight_kind = lab::parse_weight_kind(name); });
}

void add_table_options(CLI::App& app, Arguments& arguments) {
  lab::TableOptions& table = arguments.table;
  app.add_option("--target", table.target, "The column to predict")->type_name("COL")->required();
  add_list(app, "--levels", "The levels, lowest first; needed for words",
           appending_to(table.levels))
      ->type_name("A,B,...");
  app.add_option("--time", table.time, "Dates or numbers that order the rows")->type_name("COL");
  app.add_option("--group", table.group, "Rows that must stay in one fold")->type_name("COL");
  app.add_option("--weight", table.weight, "How much each row counts")->type_name("COL");
  add_weight_kind(app, table);
  add_list(app, "--features", "The columns to predict from (all others)",
           [&](const std::vector<std::string>& names) {
             if (names.empty()) throw UsageError("--features names no column");
             appending_to(table.features)(names);
           })
      ->type_name("COL,...");
  add_list(app, "--ignore", "Columns that are no features", appending_to(table.ignore))
      ->type_name("COL,...");
  add_list(app, "--categorical", "Columns to read as categories", appending_to(table.categorical))
      ->type_name("COL,...");
  add_list(app, "--increasing", "Columns whose rise never lowers the level",
           appending_to(table.increasing))
      ->type_name("COL,...");
  add_list(app, "--decreasing", "Columns whose rise never raises the level",
           appending_to(table.decreasing))
      ->type_name("COL,...");
  app.add_option("--cost", table.cost, "A table of costs, true level by predicted level")
      ->type_name("FILE");
  app.add_flag("--balance", arguments.fit.balance, "Decide as if all levels were equally common");
  app.add_option("--inner-split", arguments.fit.inner_split,
                 "The folds that a model makes for itself (kfold)")
      ->type_name("SPEC");
}

/// In decimal, where CLI11 would read 010 as 8.
std::uint64_t whole_number(std::string_view option, const std::string& text, std::uint64_t most) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number > most) {
    throw UsageError(option, " takes a whole number",
                     most < UINT64_MAX ? concat(" from 0 to ", most) : "", ", not ", quote(text));
  }
  return number;
}

/// Keeps a file from getting a name that its program would then fail to open.
CLI::Validator written_as(const std::string& format) {
  const auto check = [format](const std::string& name) {
    const std::string ending = Path(name).extension();
    constexpr std::array others{".xlsx",    ".xls", ".ods", ".dta", ".sav",
                                ".parquet", ".gz",  ".pdf", ".docx"};
    return std::ranges::count(others, ending) > 0 ? concat("it writes ", format, ", not ", ending)
                                                  : "";
  };
  return {check, ""};
}

template <class Command>
void add_report(Subcommand<Command>& command) {
  command.option("--report", &Command::report, "FILE.html", "Also write a report with charts")
      ->check(written_as("a web page"));
}

/// Reads 90% as 90e-2, which is exactly what 0.9 gives.
std::string without_percent(const std::string& text) {
  const std::string figures = text.substr(0, text.find_first_not_of("0123456789."));
  return !figures.empty() && text == figures + '%' ? figures + "e-2" : text;
}

void add_global_options(CLI::App& app, Arguments& arguments) {
  app.set_version_flag("--version", "ordkit " ORDKIT_VERSION);
  app.add_option("--seed", "Seeds every random choice (0)")
      ->type_name("N")
      ->each([&](const std::string& text) {
        arguments.fit.seed = whole_number("--seed", text, UINT64_MAX);
        arguments.seed_given = true;
      });
  app.add_option("--threads", "Threads to use (all cores)")
      ->type_name("N")
      ->each([&](const std::string& text) {
        arguments.threads = whole_number("--threads", text, 4'096);
      });
  app.add_option("--plugin-dir", arguments.plugin_folders, "Another folder of plugins")
      ->type_name("DIR")
      ->allow_extra_args(false);
  app.add_option("--encoding", arguments.table.read.encoding,
                 "The encoding of input tables (UTF-8)")
      ->type_name("NAME");
  app.add_option("--decimal", "The decimal mark; the other groups thousands")
      ->type_name("point|comma")
      ->each([&](const std::string& name) {
        arguments.table.read.decimal = lab::parse_decimal_mark(name);
      });
  app.add_option("--dates", "Read 01/02/24 as day-first, month-first or year-first")
      ->type_name("ORDER")
      ->each([&](const std::string& name) {
        arguments.table.read.dates = lab::parse_date_order(name);
      });
  app.add_option("--missing", "What stands for a missing value (NA and the like), or in one column")
      ->type_name("[COL=]A,B,...")
      ->take_all()
      ->each([&read = arguments.table.read](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals != std::string::npos && text.find_first_of("\"<>=") > 0) {
          appending_to(read.missing_by_column[text.substr(0, equals)])(
              split_list(text.substr(equals + 1)));
        } else {
          appending_to(read.missing ? *read.missing : read.missing.emplace())(split_list(text));
        }
      });
  app.add_option("--sheet", arguments.table.read.sheet,
                 "A workbook's sheet (the first that has the columns)")
      ->type_name("NAME");
  app.add_flag("--quiet", arguments.quiet, "No notes, warnings or progress");
}

void add_modelling_commands(CLI::App& app, Arguments& arguments) {
  Subcommand<Compare> compare(app, "compare",
                              "Rank models by their error on rows they have not seen", arguments);
  compare.positional("DATA", &Compare::data, table_help);
  add_table_options(compare.app(), arguments);
  compare.option("--models", &Compare::models, "SPEC",
                 "Such as knn(k=5)+exact; by default, a broad set");
  auto* split = compare.option("--split", &Compare::split, "SPEC",
                               "The folds (expanding with --time, else kfold)");
  compare.option("--test", &Compare::test, "FILE", "Train on all of DATA and test on this file")
      ->excludes(split);
  compare.option("--metric", &Compare::metric, "NAME", "What to rank by (mae)");
  add_report(compare);
  compare.flag("--json", &Compare::json, "Print JSON");

  Subcommand<Fit> fit(app, "fit", "Fit a model on all rows and save it", arguments);
  fit.positional("DATA", &Fit::data, table_help);
  add_table_options(fit.app(), arguments);
  fit.option("--model", &Fit::model, "SPEC", concat("The model (", lab::default_model, ")"));
  fit.option("-o,--output", &Fit::output, "MODEL", "Where to save it")->required();

  Subcommand<Run> run(app, "run", "Run or resume the comparisons that a JSON file describes",
                      arguments);
  run.positional("EXPERIMENT", &Run::experiment, "The JSON file");
  run.option("-o,--output", &Run::output, "DIR", "The output folder, in place of the file's own");
}

void add_saved_model_commands(CLI::App& app, Arguments& arguments) {
  Subcommand<Predict> predict(app, "predict", "Predict a level for each row, as CSV", arguments);
  predict.positional("MODEL", &Predict::model, "A saved model");
  predict.positional("DATA", &Predict::data, table_help);
  predict.flag("--proba", &Predict::probabilities, "Add each level's probability");
  predict
      .option("--interval", &Predict::interval, "P",
              "Add the levels that hold the truth in the share P of rows")
      ->transform(without_percent);
  predict.flag("--why", &Predict::why, "Add how far each column raised or lowered the level");
  predict
      .option("--confidence", &Predict::confidence, "P",
              "Add the probabilities, and their confidence intervals")
      ->transform(without_percent);
  add_list(predict.app(), "--keep", "Columns to copy to the output",
           appending_to(predict.values().keep))
      ->type_name("COL,...");
  predict.option("-o,--output", &Predict::output, "FILE", "Where to write (standard output)")
      ->check(written_as("CSV"));

  Subcommand<Score> score(app, "score", "Measure a saved model on new rows, and their drift",
                          arguments);
  score.positional("MODEL", &Score::model, "A saved model");
  score.positional("DATA", &Score::data, table_help);
  score.option("--by", &Score::by, "COL", "Also for each value, range or period of this column");
  score.option("--period", &Score::period, "day|week|month|quarter|year",
               "For dates (the shortest that makes few)");
  score.option("--interval", &Score::interval, "P", "The coverage of the intervals to test (0.9)")
      ->transform(without_percent);
  score.option("--group", &Score::group, "COL",
               "Rows that belong together (the column that fit had)");
  score.option("--weight", &Score::weight, "COL", "Their weights (the column that fit had)");
  add_weight_kind(score.app(), arguments.table);
  add_report(score);
  score.flag("--json", &Score::json, "Print JSON");

  Subcommand<Explain> explain(app, "explain",
                              "Show what a saved model has learned, or why a row gets its level",
                              arguments);
  explain.positional("MODEL", &Explain::model, "A saved model");
  auto* rows = explain.option("--data", &Explain::data, "FILE",
                              "Rows to measure each column's importance and effect on");
  auto* row = explain.app()
                  .add_option("--row", "Explain only this one of them, counted from 1")
                  ->type_name("N")
                  ->needs(rows)
                  ->each([&number = explain.values().row](const std::string& text) {
                    number = whole_number("--row", text, SIZE_MAX);
                  });
  explain.option("--like", &Explain::like, "FILE", "Rows among which to find the most similar")
      ->needs(row);
  explain.option("--interval", &Explain::interval, "P", "The coverage of the row's interval (0.9)")
      ->transform(without_percent)
      ->needs(row);
  explain
      .option("--weight", &Explain::weight, "COL", "The rows' weights (the column that fit had)")
      ->needs(rows)
      ->excludes(row);
  add_weight_kind(explain.app(), arguments.table);
  add_report(explain);
  explain.flag("--json", &Explain::json, "Print JSON");
}

void add_plugin_commands(CLI::App& app, Arguments& arguments) {
  Subcommand<Plugins> plugins(app, "plugins", "List the components, or one's parameters",
                              arguments);
  auto* name = plugins.option("NAME", &Plugins::name, "", "A component");
  auto* json = plugins.flag("--json", &Plugins::json, "Print JSON");
  plugins.flag("--markdown", &Plugins::markdown, "Print the whole reference as Markdown")
      ->excludes(json)
      ->excludes(name);

  Subcommand<New> scaffold(app, "new", "Start a plugin of your own, in a new folder", arguments);
  scaffold.positional("NAME", &New::name, "The component's name");
  scaffold
      .option("--kind", &New::kind, "KIND",
              "regressor, mapper, model, splitter, network, boosting or search")
      ->required();

  Subcommand<Check> check(app, "check", "Test a plugin against what the host expects", arguments);
  check.positional("PLUGIN", &Check::plugin, "The path of a library, a name, or a spec");
}

/// Names the first word that is no command or option, with the nearest one that is.
void refuse_leftovers(CLI::App& app) {
  const std::vector<std::string> leftovers = app.remaining(true);
  if (leftovers.empty()) return;
  const std::string& word = leftovers.front();
  std::vector<CLI::App*> scopes = app.get_subcommands();
  std::vector<std::string> valid;
  if (word.starts_with('-')) {
    scopes.push_back(&app);
    for (CLI::App* scope : scopes) {
      for (const CLI::Option* option : scope->get_options()) {
        for (const std::string& name : option->get_lnames()) {
          if (std::ranges::count(valid, "--" + name) == 0) valid.push_back("--" + name);
        }
      }
    }
    throw UsageError(unknown_name("option", word, valid));
  }
  if (!scopes.empty()) {
    throw UsageError("unexpected argument ", quote(word),
                     "; does it lack its option? A list has commas and no spaces, and a name with "
                     "spaces needs quotes");
  }
  for (const CLI::App* command : app.get_subcommands({})) valid.push_back(command->get_name());
  throw UsageError(unknown_name("command", word, valid));
}

const CLI::Option* find_option(CLI::App& app, const std::string& word) {
  if (!word.starts_with('-')) return nullptr;
  std::vector<CLI::App*> scopes = app.get_subcommands({});
  scopes.push_back(&app);
  for (const CLI::App* scope : scopes) {
    if (const CLI::Option* option = scope->get_option_no_throw(word)) return option;
  }
  return nullptr;
}

/// The words as CLI11 takes them: last first. It would take any next word for a value that is
/// absent, or empty as in `--missing=`, and so swallow an option.
std::vector<std::string> words_to_parse(CLI::App& app, std::span<const char* const> given) {
  const auto takes_value = [&](const std::string& word) {
    const CLI::Option* option = find_option(app, word);
    return option != nullptr && option->get_items_expected_min() > 0;
  };
  std::vector<std::string> words;
  for (const std::string word : given) {
    const std::string name = word.substr(0, word.find('='));
    const bool is_option =
        find_option(app, name) != nullptr ||
        (name.size() > 2 && name.starts_with("--") && name[2] >= 'a' && name[2] <= 'z');
    if (is_option && !words.empty() && takes_value(words.back())) {
      throw UsageError(words.back(), " needs a value, but the option ", name, " follows it");
    }
    if (word == name + '=' && takes_value(name)) {
      words.insert(words.end(), {name, ""});
    } else {
      words.push_back(word);
    }
  }
  std::ranges::reverse(words);
  return words;
}

}  // namespace

Arguments parse_arguments(int count, const char* const* words) {
  Arguments arguments;
  CLI::App app("Predicts ordered levels from a table.", "ordkit");
  app.fallthrough()->require_subcommand(1);
  app.get_formatter()->column_width(34);
  app.footer("Start with: ordkit compare data.csv --target level");
  add_global_options(app, arguments);
  add_modelling_commands(app, arguments);
  add_saved_model_commands(app, arguments);
  add_plugin_commands(app, arguments);
  try {
    std::vector<std::string> reversed = words_to_parse(app, {words + 1, words + count});
    app.parse(reversed);
  } catch (const CLI::CallForVersion& version) {
    arguments.command = Show{concat(version.what(), "\n")};
  } catch (const CLI::CallForHelp&) {
    arguments.command = Show{app.help()};
  } catch (const CLI::ParseError& failure) {
    refuse_leftovers(app);
    throw UsageError(
        failure.what(), "; see ordkit ",
        app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ", "--help");
  }
  return arguments;
}

}  // namespace ordkit::cli
