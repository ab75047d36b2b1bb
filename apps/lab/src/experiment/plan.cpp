#include "experiment/plan.hpp"

#include <cctype>
#include <set>

#include "experiment/node.hpp"
#include "io/files.hpp"
#include "ordkit/host/spec.hpp"

namespace ordkit::lab {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_models = 1'000;
constexpr std::size_t most_repeats = 10'000;

void check_count(const Node& node, std::size_t count) {
  if (count > most_models) {
    node.refuse(concat("the lists multiply to more than ", most_models, " models"));
  }
}

/// {"name": ..., "parameters": {...}, "grid": {"k": [5, 10]}}: a spec for each combination.
std::vector<Json> expand_grid(const Node& node) {
  node.allow({"name", "parameters", "grid"});
  Json base = node.json();
  base.erase("grid");
  if (const auto parameters = node.find("parameters")) static_cast<void>(parameters->members());
  std::vector<Json> specs{base};
  const auto grid = node.find("grid");
  if (!grid) return specs;
  for (const auto& [key, values] : grid->members()) {
    check_count(values, specs.size() * values.items().size());
    std::vector<Json> crossed;
    for (const Json& spec : specs) {
      for (const Node& value : values.items()) {
        crossed.emplace_back(spec)["parameters"][key] = value.json();
      }
    }
    specs = std::move(crossed);
  }
  return specs;
}

std::vector<std::string> read_specs(const Node& list, Kind kind, const Registry& registry) {
  std::vector<std::string> specs;
  const auto add = [&](const Node& node, const std::string& text) {
    specs.push_back(node.blame([&] { return resolve_spec(text, kind, registry).text(); }));
    check_count(list, specs.size());
  };
  for (const Node& node : list.items()) {
    if (!node.json().is_object()) {
      add(node, node.text());
    } else if (kind == Kind::model && !node.find("name")) {
      node.allow({"regressors", "mappers"});
      const auto mappers = read_specs(node.at("mappers"), Kind::mapper, registry);
      for (const std::string& regressor :
           read_specs(node.at("regressors"), Kind::regressor, registry)) {
        for (const std::string& mapper : mappers) add(node, concat(regressor, "+", mapper));
      }
    } else {
      for (const Json& spec : expand_grid(node)) add(node, dump_json(spec));
    }
  }
  return specs;
}

struct DataSet {
  Node node;
  std::string name{};
  fs::path path{}, test{};
  TableOptions table{};
  bool balance = false;
  std::vector<std::string> splits{};  ///< One empty spec stands for the default.
  std::string unique_name{};
};

std::vector<Node> paths_of(const Node& data_set) {
  data_set.allow({"path",        "name",  "test",       "splits",      "target",   "levels",
                  "time",        "group", "weight",     "weight_kind", "features", "ignore",
                  "categorical", "cost",  "balance",    "dates",       "decimal",  "encoding",
                  "missing",     "sheet", "increasing", "decreasing"});
  std::vector<Node> paths = data_set.at("path").items();
  for (const char* key : {"name", "test"}) {
    if (const auto own = data_set.find(key); own && paths.size() > 1) {
      own->refuse("this goes with one path, not a list of them");
    }
  }
  return paths;
}

/// Entries that differ only in their splits are one data set, or it would count twice in the tests.
void add_once(DataSet set, const Node& path, std::vector<DataSet>& sets) {
  const auto settings = [](const DataSet& each) {
    nlohmann::json in_any_order = each.node.json();
    for (const char* key : {"path", "name", "splits"}) in_any_order.erase(key);
    return in_any_order;
  };
  set.unique_name = set.name;
  const auto is_taken = [&](const DataSet& other) { return other.unique_name == set.unique_name; };
  for (int number = 2; std::ranges::any_of(sets, is_taken); ++number) {
    set.unique_name = concat(set.name, " (", number, ")");
  }
  for (const DataSet& other : sets) {
    if (!fs::equivalent(other.path, set.path) || settings(other) != settings(set)) continue;
    if (std::ranges::find_first_of(set.splits, other.splits) != set.splits.end()) {
      path.refuse(
          concat("this data set is listed already, with the same split, in ", other.node.path()));
    }
    set.unique_name = other.unique_name;
  }
  sets.push_back(std::move(set));
}

class PlanReader {
public:
  PlanReader(const fs::path& file, const ExperimentOptions& options, const Runtime& runtime,
             const Observer& observer)
      : folder_(file.parent_path()),
        options_(options),
        runtime_(runtime),
        observer_(observer),
        plan_{.source = parse_json(read_file(file)), .inputs = {file}},
        root_(plan_.source, "$") {}

  Plan read() && {
    root_.allow({"data", "models", "splits", "metrics", "inner_split", "seed", "repeats", "labels",
                 "output"});
    const fs::path default_output = plan_.inputs[0].stem().string() + "-results";
    plan_.output =
        options_.output.empty() ? folder_ / root_.text("output", default_output) : options_.output;
    const CompareOptions compare = read_compare_options();
    if (const auto labels = root_.find("labels")) read_labels(*labels, compare.models);
    std::vector<DataSet> sets;
    for (const Node& node : root_.at("data").items()) {
      for (const Node& path : paths_of(node)) add_once(read_data_set(node, path), path, sets);
    }
    if (const auto repeats = root_.find("repeats")) {
      const Json& count = repeats->json();
      if (!count.is_number_unsigned() || count == 0 || count > most_repeats) {
        repeats->refuse(concat("expected a whole number from 1 to ", most_repeats));
      }
      plan_.repeats = count;
    }
    plan_.has_several_data_sets = sets.size() > 1;
    for (const DataSet& set : sets) set.node.blame([&] { add_studies(set, compare); });
    return std::move(plan_);
  }

private:
  CompareOptions read_compare_options() {
    const Registry& registry = runtime_.registry();
    CompareOptions compare{.explain = true};
    if (const auto models = root_.find("models")) {
      compare.models = read_specs(*models, Kind::model, registry);
    }
    if (const auto inner = root_.find("inner_split")) {
      if (inner->json().is_array()) inner->refuse("expected one splitter");
      compare.fit.inner_split = read_specs(*inner, Kind::splitter, registry).front();
    }
    if (const auto seed = root_.find("seed")) {
      if (!seed->json().is_number_unsigned()) seed->refuse("expected a whole number of 0 or more");
      compare.fit.seed = seed->json();
    }
    compare.fit.seed = options_.seed.value_or(compare.fit.seed);
    if (const auto metrics = root_.find("metrics")) {
      for (const Node& metric : metrics->items()) {
        const std::string& name = plan_.metrics.emplace_back(metric.text());
        metric.blame([&] { return parse_metric(name); });
      }
      compare.metric = parse_metric(plan_.metrics.front());
    }
    return compare;
  }

  void read_labels(const Node& labels, const std::vector<std::string>& models) {
    std::set<std::string> taken(models.begin(), models.end());
    taken.emplace("baseline");
    for (const auto& [text, label] : labels.members()) {
      const std::string spec = label.blame(
          [&, &key = text] { return resolve_spec(key, Kind::model, runtime_.registry()).text(); });
      if (std::ranges::count(models, spec) == 0 || spec == "baseline") {
        label.refuse("this is none of the models that are listed and ranked");
      }
      if (!taken.insert(label.text()).second && label.text() != spec) {
        label.refuse("another model has this name");
      }
      plan_.labels[spec] = label.text();
    }
  }

  fs::path input(const Node& node) {
    fs::path path = folder_ / node.text();
    if (!fs::is_regular_file(path)) node.refuse("no file at " + path.string());
    plan_.inputs.push_back(path);
    return path;
  }

  DataSet read_data_set(const Node& node, const Node& path) {
    DataSet set{.node = node, .path = input(path), .balance = node.flag("balance"), .splits = {""}};
    set.name = node.text("name", set.path.stem());
    set.table = {.target = node.at("target").text(),
                 .levels = node.texts("levels"),
                 .time = node.text("time"),
                 .group = node.text("group"),
                 .weight = node.text("weight"),
                 .features = node.texts("features"),
                 .ignore = node.texts("ignore"),
                 .categorical = node.texts("categorical"),
                 .read = {.encoding = node.text("encoding", options_.read.encoding),
                          .decimal = options_.read.decimal,
                          .missing = options_.read.missing,
                          .dates = options_.read.dates,
                          .missing_by_column = options_.read.missing_by_column,
                          .sheet = node.text("sheet", options_.read.sheet)},
                 .increasing = node.texts("increasing"),
                 .decreasing = node.texts("decreasing")};
    if (const auto missing = node.find("missing"); missing && missing->json().is_object()) {
      for (const auto& [column, markers] : missing->members()) {
        set.table.read.missing_by_column[column] = missing->texts(column);
      }
    } else if (missing) {
      set.table.read.missing = node.texts("missing");
    }
    if (const auto cost = node.find("cost")) set.table.cost = input(*cost);
    if (const auto kind = node.find("weight_kind")) {
      set.table.weight_kind =
          kind->blame([name = kind->text()] { return parse_weight_kind(name); });
    }
    if (const auto dates = node.find("dates")) {
      set.table.read.dates =
          dates->blame([name = dates->text()] { return parse_date_order(name); });
    }
    if (const auto decimal = node.find("decimal")) {
      set.table.read.decimal =
          decimal->blame([name = decimal->text()] { return parse_decimal_mark(name); });
    }
    if (const auto test = node.find("test")) {
      if (node.find("splits")) test->refuse("a data set has a test file or splits, not both");
      set.test = input(*test);
    }
    if (const auto splits = node.find("splits") ? node.find("splits") : root_.find("splits")) {
      set.splits = read_specs(*splits, Kind::splitter, runtime_.registry());
      std::set<std::string> seen;
      for (const std::string& split : set.splits) {
        if (!seen.insert(resolve_spec(split, Kind::splitter, runtime_.registry()).text(true))
                 .second) {
          splits->refuse(concat(
              split,
              R"( is listed twice, and would split the same way twice; for other seeds, give "repeats")"));
        }
      }
    }
    return set;
  }

  void add_studies(const DataSet& set, CompareOptions compare) {
    compare.fit.balance = set.balance;
    const Observer observer = plan_.observer_for(set.unique_name, observer_);
    const Job reading(runtime_, observer);
    TableOptions options = set.table;
    options.models = compare.models;
    Table table = read_table(set.path, options, reading.context());
    const auto add = [&](Design design) {
      const std::string split = design.splitter.empty() ? "test file" : design.splitter;
      plan_.studies.push_back({set.unique_name, concat(set.unique_name, ", ", split),
                               unique_file_name(concat(set.name, ", ", split), folders_),
                               std::move(design), compare, reading.messages()});
    };
    if (!set.test.empty()) {
      add(Design::held_out(std::move(table), set.test, set.table, reading.context()));
      return;
    }
    const auto shared = std::make_shared<const Table>(std::move(table));
    for (const std::string& split : set.splits) {
      const Job splitting(runtime_, observer);
      add(Design::split(shared, split, compare.fit.seed, splitting.context()));
    }
  }

  fs::path folder_;
  const ExperimentOptions& options_;
  const Runtime& runtime_;
  const Observer& observer_;
  Plan plan_;
  Node root_;
  std::vector<std::string> folders_;
};

}  // namespace

Study Study::repeated(std::size_t repeat, const Context& context) const {
  for (const auto& [severity, text] : messages) {
    severity == Severity::warning ? context.warn(text) : context.note(text);
  }
  Study study = *this;
  study.options.fit.seed += repeat;
  study.options.explain = repeat == 0;
  if (!design.splitter.empty()) {
    study.design = Design::split(design.train, design.splitter, study.options.fit.seed, context);
  }
  return study;
}

Observer Plan::observer_for(const std::string& data_set, Observer observer) const {
  if (has_several_data_sets && observer.message) {
    observer.message = [tell = observer.message, data_set](const Message& message) {
      tell({message.severity, concat(data_set, ": ", message.text)});
    };
  }
  return observer;
}

OptionNames keys_for_flags() {
  OptionNames names{{"--split", R"("splits")"}, {"--weight-kind", R"("weight_kind":)"}};
  for (const char* key :
       {"levels", "time", "group", "weight", "features", "ignore", "categorical", "cost", "balance",
        "dates", "decimal", "encoding", "missing", "sheet", "increasing", "decreasing"}) {
    names[concat("--", key)] = concat("\"", key, "\"");
  }
  return names;
}

Plan read_plan(const fs::path& file, const ExperimentOptions& options, const Runtime& runtime,
               const Observer& observer) {
  try {
    return PlanReader(file, options, runtime, observer).read();
  } catch (const UsageError& failure) {
    throw UsageError(file.string(), ": ", reword(failure.what(), observer.option_names));
  } catch (const Error& failure) {
    throw Error(file.string(), ": ", reword(failure.what(), observer.option_names));
  }
}

std::string unique_file_name(std::string_view text, std::vector<std::string>& taken) {
  constexpr std::size_t longest = 80;
  std::string stem;
  for (const char letter : text.substr(0, longest)) {
    const bool is_safe = std::isalnum(static_cast<unsigned char>(letter)) != 0;
    if (is_safe || (!stem.empty() && !stem.ends_with('-'))) stem += is_safe ? letter : '-';
  }
  if (stem.ends_with('-')) stem.pop_back();
  std::string name = stem;
  for (int number = 2; name.empty() || std::ranges::count(taken, name) > 0; ++number) {
    name = concat(stem, "_", number);
  }
  return taken.emplace_back(std::move(name));
}

}  // namespace ordkit::lab
