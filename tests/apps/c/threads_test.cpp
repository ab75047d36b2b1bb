// Uses the C interface from many threads, and fails if an answer changes. It needs only the C
// library, so that `./run sanitize-threads` has little to build.
//
//   threads_test MODEL...
#include <ordkit.h>

#include <atomic>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

namespace {

/// Rows take turns at a category as it is, in another spelling, unseen, and missing.
std::string spelling_of(const std::string& category, std::size_t row) {
  return std::vector<std::string>{category, category + " ", "new " + category, ""}[row % 4];
}

std::vector<double> answers_of(const ordkit_model* model, ordkit_predictor* predictor) {
  constexpr std::size_t rows = 40;
  const std::size_t levels = ordkit_level_count(model);
  std::vector<double> all;
  for (std::size_t i = 0; i < rows; ++i) {
    std::vector<ordkit_cell> cells;
    std::vector<std::string> texts(ordkit_column_count(model));
    for (std::size_t j = 0; j < texts.size(); ++j) {
      const char* category = ordkit_category_name(model, j, 0);
      if (category != nullptr) texts[j] = spelling_of(category, i);
      cells.push_back(
          {0.1 * static_cast<double>(i + j), category != nullptr ? texts[j].c_str() : nullptr});
    }
    std::int32_t rank = 0;
    std::vector<double> p(levels);
    std::vector<std::int32_t> ends(2);
    const ordkit_answers room{&rank, ordkit_has_probabilities(model) != 0 ? p.data() : nullptr,
                              ordkit_has_intervals(model) != 0 ? ends.data() : nullptr, 0.9};
    if (ordkit_predict(predictor, cells.data(), 1, &room) != 0) return {};
    if (i % 8 == 0 && ordkit_warnings(predictor) == nullptr) return {};
    all.insert(all.end(), p.begin(), p.end());
    all.insert(all.end(), {1.0 * rank, 1.0 * ends[0], 1.0 * ends[1]});
  }
  return all;
}

std::vector<double> answers_alone(const ordkit_model* model) {
  ordkit_predictor* const predictor = ordkit_bind(model, nullptr, 0);
  std::vector<double> answers = answers_of(model, predictor);
  ordkit_free_predictor(predictor);
  return answers;
}

std::vector<double> answers_of_file(const char* path) {
  ordkit_model* const model = ordkit_load(path, nullptr, 1);
  std::vector<double> answers = answers_alone(model);
  ordkit_free_model(model);
  return answers;
}

bool is_steady(const char* path) {
  const std::vector<double> expected = answers_of_file(path);
  ordkit_model* const model = ordkit_load(path, nullptr, 1);
  ordkit_predictor* const shared = ordkit_bind(model, nullptr, 0);
  std::atomic<bool> agree = !expected.empty();
  {
    std::vector<std::jthread> threads;
    for (int t = 0; t < 8; ++t) {
      threads.emplace_back([&, t] {
        const std::string absent = "/absent/" + std::to_string(t);
        const bool has_own_error = ordkit_load(absent.c_str(), nullptr, 1) == nullptr &&
                                   std::string(ordkit_error()).find(absent) != std::string::npos;
        if (!has_own_error || answers_alone(model) != expected ||
            answers_of(model, shared) != expected || answers_of_file(path) != expected) {
          agree = false;
        }
      });
    }
  }
  ordkit_free_predictor(shared);
  ordkit_free_model(model);
  return agree;
}

}  // namespace

int main(int argc, char** argv) try {
  for (int i = 1; i < argc; ++i) {
    if (is_steady(argv[i])) continue;
    std::cerr << argv[i] << ": the threads disagree. " << ordkit_error() << '\n';
    return 1;
  }
  return argc > 1 ? 0 : 2;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
