// The C interface, over `lab::Model` and `lab::Predictor`.
#include "ordkit.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "ordkit/host/runtime.hpp"
#include "ordkit/lab/model.hpp"
#include "ordkit/scratch.hpp"

namespace ordkit::c {
namespace {

Observer in_our_words() {
  return {.option_names = {{"--plugin-dir", "plugin_folder"},
                           {"--proba", "probabilities"},
                           {"--interval", "coverage"},
                           {"--missing", "NaN"}}};
}

std::string& last_error() {
  static thread_local std::string message;
  return message;
}

/// What `body` gives, or else `failure`.
template <class Result, class Body>
Result guarded(Result failure, const Body& body) noexcept {
  std::string message;
  Result result = failure;
  if (abi::guard(abi::sink_into(message), [&] { result = body(); }) == ORDKIT_OK) return result;
  std::string ignored;
  abi::guard(abi::sink_into(ignored),
             [&] { message = reword(message, in_our_words().option_names); });
  last_error().swap(message);
  return failure;
}

template <class T>
T* required(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw Error(name, " is NULL");
  return pointer;
}

}  // namespace

struct Loaded {
  template <class Load>
  Loaded(const char* plugin_folder, std::size_t threads, const Load& load)
      : runtime({.threads = threads,
                 .folders = plugin_folder == nullptr ? plugin_folders()
                                                     : plugin_folders({plugin_folder})}),
        model(load(Job(runtime).context())) {
    for (const lab::ColumnType& type : model.schema()) {
      if (type.is_used) columns.push_back(&type);
    }
  }

  Runtime runtime;
  lab::Model model;
  std::vector<const lab::ColumnType*> columns;
};

}  // namespace ordkit::c

using namespace ordkit;
using namespace ordkit::c;

// NOLINTBEGIN(readability-identifier-naming): C's names
struct ordkit_model {
  std::shared_ptr<const Loaded> loaded;
};

struct ordkit_predictor {
  ordkit_predictor(std::shared_ptr<const Loaded> shared, const std::vector<std::string>& names)
      : loaded(std::move(shared)),
        job(loaded->runtime, in_our_words()),
        bound(loaded->model.bind(names)),
        columns(names.size()) {}

  template <class Rows>
  int predict(const Rows& cells, std::size_t rows, const ordkit_answers& room) {
    const std::size_t levels = room.probabilities == nullptr ? 0 : loaded->model.levels().size();
    ScratchVector<Interval> intervals(room.intervals == nullptr ? 0 : rows);
    const std::scoped_lock lock(mutex);
    bound.predict(cells,
                  {{required(room.ranks, "ranks"), rows},
                   {room.probabilities, rows * levels},
                   intervals,
                   room.coverage},
                  job.context());
    for (std::size_t i = 0; i < intervals.size(); ++i) {
      room.intervals[2 * i] = intervals[i].low;
      room.intervals[2 * i + 1] = intervals[i].high;
    }
    return 0;
  }

  std::shared_ptr<const Loaded> loaded;
  Job job;
  lab::Predictor bound;
  std::size_t columns;
  std::mutex mutex;
};
// NOLINTEND(readability-identifier-naming)

const char* ordkit_error() { return last_error().c_str(); }

ordkit_model* ordkit_load(const char* path, const char* plugin_folder, size_t threads) {
  return guarded<ordkit_model*>(nullptr, [&] {
    const auto load = [&](const Context& context) {
      return lab::Model::load(required(path, "path"), context);
    };
    return new ordkit_model{std::make_shared<Loaded>(plugin_folder, threads, load)};
  });
}

ordkit_model* ordkit_load_bytes(const void* bytes, size_t count, const char* plugin_folder,
                                size_t threads) {
  return guarded<ordkit_model*>(nullptr, [&] {
    const auto load = [&](const Context& context) {
      return lab::Model::from_bytes({static_cast<const char*>(required(bytes, "bytes")), count},
                                    context);
    };
    return new ordkit_model{std::make_shared<Loaded>(plugin_folder, threads, load)};
  });
}

void ordkit_free_model(ordkit_model* model) { delete model; }

size_t ordkit_column_count(const ordkit_model* model) {
  return model == nullptr ? 0 : model->loaded->columns.size();
}

const char* ordkit_column_name(const ordkit_model* model, size_t column) {
  return column < ordkit_column_count(model) ? model->loaded->columns[column]->name.c_str()
                                             : nullptr;
}

const char* ordkit_column_type(const ordkit_model* model, size_t column) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): each is a literal
  return column < ordkit_column_count(model) ? model->loaded->columns[column]->kind_name().data()
                                             : nullptr;
}

size_t ordkit_category_count(const ordkit_model* model, size_t column) {
  return column < ordkit_column_count(model) ? model->loaded->columns[column]->categories.size()
                                             : 0;
}

const char* ordkit_category_name(const ordkit_model* model, size_t column, size_t category) {
  return category < ordkit_category_count(model, column)
             ? model->loaded->columns[column]->categories[category].c_str()
             : nullptr;
}

size_t ordkit_level_count(const ordkit_model* model) {
  return model == nullptr ? 0 : model->loaded->model.levels().size();
}

const char* ordkit_level_name(const ordkit_model* model, size_t rank) {
  return rank < ordkit_level_count(model) ? model->loaded->model.levels().labels[rank].c_str()
                                          : nullptr;
}

int ordkit_has_probabilities(const ordkit_model* model) {
  return static_cast<int>(model != nullptr && model->loaded->model.has_probabilities());
}

int ordkit_has_intervals(const ordkit_model* model) {
  return static_cast<int>(model != nullptr && model->loaded->model.has_intervals());
}

ordkit_predictor* ordkit_bind(const ordkit_model* model, const char* const* names, size_t count) {
  return guarded<ordkit_predictor*>(nullptr, [&] {
    const auto& loaded = required(model, "model")->loaded;
    if (names == nullptr) {
      return new ordkit_predictor(loaded, lab::used_names(loaded->model.schema()));
    }
    std::vector<std::string> given;
    for (const char* name : std::span(names, count)) given.emplace_back(required(name, "a name"));
    return new ordkit_predictor(loaded, given);
  });
}

void ordkit_free_predictor(ordkit_predictor* predictor) { delete predictor; }

int ordkit_predict(ordkit_predictor* predictor, const ordkit_cell* cells, size_t rows,
                   const ordkit_answers* answers) {
  return guarded(-1, [&] {
    ScratchVector<lab::Cell> row_cells(rows * required(predictor, "predictor")->columns);
    std::ranges::transform(std::span(required(cells, "cells"), row_cells.size()), row_cells.begin(),
                           [](const ordkit_cell& cell) {
                             return cell.text != nullptr ? lab::Cell(cell.text)
                                                         : lab::Cell(cell.number);
                           });
    return predictor->predict(std::span<const lab::Cell>(row_cells), rows,
                              *required(answers, "answers"));
  });
}

int ordkit_predict_numbers(ordkit_predictor* predictor, const double* cells, size_t rows,
                           const ordkit_answers* answers) {
  return guarded(-1, [&] {
    const auto step = static_cast<std::ptrdiff_t>(required(predictor, "predictor")->columns);
    return predictor->predict(lab::NumberRows{required(cells, "cells"), step}, rows,
                              *required(answers, "answers"));
  });
}

const char* ordkit_warnings(ordkit_predictor* predictor) {
  return guarded<const char*>(nullptr, [&] {
    static thread_local std::string text;
    const std::scoped_lock lock(required(predictor, "predictor")->mutex);
    predictor->bound.warn_of_unlike_rows(predictor->job.context());
    predictor->bound.forget_rows();
    text.clear();
    for (const auto& [severity, line] : predictor->job.take_messages()) {
      if (severity == Severity::warning) text.append(line).append("\n");
    }
    return text.c_str();
  });
}
