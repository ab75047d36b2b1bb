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
  std::optional<double> confidence;
};

struct Explain {
  Path model, data, report;
  std::string weight;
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
  std::variant<Show, Compare, Fit, Predict, Explain, Run, Plugins, New, Check> command;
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
