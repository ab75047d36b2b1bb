// What the command line asks for.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "ordkit/lab/model.hpp"
#include "ordkit/lab/table.hpp"

namespace ordkit::cli {

using Path = std::filesystem::path;

struct Compare {
  Path data, test, report;
  std::vector<std::string> models;
  std::string split;
  std::string metric = "mae";
  bool json = false;
};

struct Fit {
  Path data, output;
  std::string model = lab::default_model;
};

struct Predict {
  Path model, data, output;
  std::vector<std::string> keep;
  bool probabilities = false;
  bool why = false;
  std::optional<double> confidence, interval;
};

struct Score {
  Path model, data, report;
  std::string by, period, weight, group;
  std::optional<double> interval;
  bool json = false;
};

struct Explain {
  Path model, data, like, report;
  std::string weight;
  std::optional<std::size_t> row;
  std::optional<double> interval;
  bool json = false;
};

struct Run {
  Path experiment, output;
};

struct Plugins {
  std::string name;
  bool json = false;
  bool markdown = false;
};

struct New {
  std::string name, kind;
};

struct Check {
  std::string plugin;
};

/// The text of --help or --version.
struct Show {
  std::string text;
};

struct Arguments {
  std::variant<Show, Compare, Fit, Predict, Score, Explain, Run, Plugins, New, Check> command;
  lab::TableOptions table;
  lab::FitOptions fit;
  bool seed_given = false;
  std::size_t threads = 0;
  std::vector<Path> plugin_folders;
  bool quiet = false;
};

/// Throws `UsageError`.
Arguments parse_arguments(int count, const char* const* words);

}  // namespace ordkit::cli
