#include "authoring/subject.hpp"

#include <algorithm>
#include <cmath>

#include "ordkit/components.hpp"
#include "ordkit/sdk/folds.hpp"
#include "ordkit/sdk/levels.hpp"

namespace ordkit::lab {
namespace {

constexpr std::size_t sample_rows = 160;
constexpr std::size_t query_rows = 75;

Matrix random_features(std::size_t rows, std::size_t columns, double centre, double spread,
                       Random& random) {
  Matrix features(rows, columns);
  for (double& cell : features.cells()) cell = centre + spread * random.normal();
  return features;
}

/// Calls `body` with the interface of a fitted kind.
template <class Body>
Trained with_interface(Kind kind, const Body& body) {
  if (kind == Kind::regressor) return {body(std::type_identity<Regressor>{}), kind};
  if (kind == Kind::mapper) return {body(std::type_identity<ThresholdMapper>{}), kind};
  return {body(std::type_identity<OrdinalModel>{}), kind};
}

/// A row for each fold: 1 for a training row, 2 for a test row.
Answer as_answer(const Split& split, std::size_t rows) {
  Answer sides(split.folds.size(), rows);
  for (std::size_t f = 0; f < split.folds.size(); ++f) {
    for (const std::size_t row : split.folds[f].train) sides(f, row) = 1;
    for (const std::size_t row : split.folds[f].test) sides(f, row) = 2;
  }
  return sides;
}

}  // namespace

TrialTable::TrialTable(Kind kind, std::size_t levels) {
  for (std::size_t k = 0; k < levels; ++k) level_values.push_back(static_cast<double>(k + 1));
  costs = distance_costs(level_values);

  Random random(levels);
  const std::size_t columns = kind == Kind::mapper ? 1 : 3;
  const auto top = static_cast<double>(levels);
  features = random_features(sample_rows, columns, (top + 1) / 2, top / 4, random);
  queries = random_features(query_rows, columns, (top + 1) / 2, top / 2, random);
  std::ranges::fill(queries.row(0), 1e6);
  std::ranges::fill(queries.row(1), -1e6);
  for (std::size_t i = 0; i < sample_rows; ++i) {
    const double latent =
        features(i, 0) + 0.3 * (features(i, columns - 1) - (top + 1) / 2) + 0.5 * random.normal();
    ranks.push_back(static_cast<Rank>(std::clamp(std::round(latent), 1.0, top)) - 1);
    groups.push_back(static_cast<std::int64_t>(random.below(10)));
    times.push_back((2 * groups.back() + static_cast<std::int64_t>(random.below(2))) *
                    ticks_per_time_unit);
  }
}

void TrialTable::keep(const std::function<bool(Rank)>& wanted) {
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    if (wanted(ranks[i])) rows.push_back(i);
  }
  features = gather_rows(features, rows);
  ranks = gather(ranks, rows);
  times = gather(times, rows);
  groups = gather(groups, rows);
}

void TrialTable::add_categories(std::size_t count) {
  while (categories.size() < count) {
    categories.push_back(names.emplace_back(concat("c", categories.size())).c_str());
  }
  schema.assign(features.columns(), {});
  schema.back() = {ORDKIT_CATEGORY, 0, count, categories.data()};
  Random random(count);
  for (Matrix* rows : {&features, &queries}) {
    for (std::size_t i = 0; i < rows->rows(); ++i) {
      rows->row(i).back() = static_cast<double>(random.below(count - 1));
    }
  }
}

Dataset TrialTable::data() const {
  return {.features = features,
          .ranks = ranks,
          .level_values = level_values,
          .costs = costs,
          .weights = weights,
          .times = times,
          .groups = groups,
          .seed = 1,
          .schema = schema};
}

Answer Trained::answer(MatrixView queries, const Context& context) const {
  if (kind_ == Kind::regressor) {
    return {queries.rows(), 1, dynamic_cast<const Regressor&>(*fitted_).predict(queries, context)};
  }
  if (kind_ == Kind::mapper) {
    const auto cuts = dynamic_cast<const ThresholdMapper&>(*fitted_).cuts();
    return Answer(MatrixView(cuts.data(), 1, cuts.size()));
  }
  const auto [ranks, probabilities] =
      dynamic_cast<const OrdinalModel&>(*fitted_).predict(queries, context);
  Answer answer(queries.rows(), 1 + probabilities.columns());
  for (std::size_t i = 0; i < answer.rows(); ++i) {
    answer(i, 0) = ranks[i];
    for (std::size_t k = 0; k < probabilities.columns(); ++k) {
      answer(i, 1 + k) = probabilities(i, k);
    }
  }
  return answer;
}

std::string Trained::saved() const {
  Writer out;
  fitted_->save(out);
  return std::move(out).bytes();
}

std::unique_ptr<Job> Subject::job(std::size_t threads, Observer observer) const {
  RuntimeOptions options = options_;
  options.threads = threads;
  return std::make_unique<Job>(Runtime(options), std::move(observer));
}

Trained Subject::fit(const TrialTable& sample, const Context& context,
                     const std::string& spec) const {
  return with_interface(about().kind, [&]<class Interface>(std::type_identity<Interface>) {
    return fit_component<Interface>(spec.empty() ? spec_.text() : spec, sample.data(), context);
  });
}

Trained Subject::load(std::string_view saved, const TrialTable& sample,
                      const Context& context) const {
  Reader in(saved, {.columns = sample.features.columns(), .levels = sample.level_values.size()});
  return with_interface(about().kind, [&]<class Interface>(std::type_identity<Interface>) {
    return load_component<Interface>(in, context);
  });
}

Answer Subject::run(const TrialTable& sample, const Context& context,
                    const std::string& spec) const {
  if (about().kind != Kind::splitter) {
    return fit(sample, context, spec).answer(sample.queries, context);
  }
  return as_answer(
      split_rows(spec.empty() ? spec_.text() : spec, sample.data(), Purpose::evaluation, context),
      sample.ranks.size());
}

}  // namespace ordkit::lab
