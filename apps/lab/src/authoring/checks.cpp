#include "authoring/checks.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <future>
#include <latch>
#include <limits>
#include <numeric>

#include "ordkit/host/json.hpp"
#include "ordkit/host/usage_error.hpp"
#include "ordkit/lab/render.hpp"

namespace ordkit::lab {
namespace {

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

void expect(bool condition, std::string_view otherwise) {
  if (!condition) throw Error(otherwise);
}

[[noreturn]] void skip(std::string_view reason) { throw Error(skip_mark, reason); }

template <class Body>
bool fails(const Body& body) {
  try {
    body();
    return false;
  } catch (const Error&) {
    return true;
  }
}

/// The host checks every answer, so it is enough to ask for one.
Answer run(const Subject& subject, const TrialTable& sample) {
  return subject.run(sample, subject.job()->context());
}

void valid_outputs(const Subject& subject) {
  const TrialTable sample = subject.sample();
  run(subject, sample);
  if (subject.about().kind == Kind::splitter) return;
  const Json report = parse_json(subject.fit(sample, subject.job()->context()).report());
  explanation_text(dump_json({{"spec", ""},
                              {"target", ""},
                              {"levels", {""}},
                              {"schema", Json::array()},
                              {"left_out", Json::array()},
                              {"report", report}}));
}

void survives_saving(const Subject& subject, const TrialTable& sample) {
  const auto job = subject.job();
  const Trained fitted = subject.fit(sample, job->context());
  const Trained loaded = subject.load(fitted.saved(), sample, job->context());
  expect(loaded.answer(sample.queries, job->context()) ==
             fitted.answer(sample.queries, job->context()),
         "the loaded copy answers differently");
  expect(loaded.saved() == fitted.saved(), "the loaded copy saves other bytes");
}

void save_and_load(const Subject& subject) { survives_saving(subject, subject.sample()); }

void same_seed(const Subject& subject) {
  const TrialTable sample = subject.sample();
  const auto alone = subject.job(1);
  const auto together = subject.job();
  expect(subject.run(sample, alone->context()) == subject.run(sample, together->context()),
         "two runs with one seed answer differently");
  if (subject.about().kind == Kind::splitter) return;
  expect(subject.fit(sample, alone->context()).saved() ==
             subject.fit(sample, together->context()).saved(),
         "two fits with one seed save other bytes");
}

void one_row(const Subject& subject) {
  const TrialTable sample = subject.sample();
  const auto job = subject.job();
  const Trained fitted = subject.fit(sample, job->context());
  const Answer batch = fitted.answer(sample.queries, job->context());
  for (std::size_t i = 0; i < batch.rows(); ++i) {
    const Answer single = fitted.answer(sample.queries.view().slice(i, i + 1), job->context());
    expect(std::ranges::equal(single.row(0), batch.row(i)),
           concat("row ", i, " gets another answer on its own"));
  }
}

void concurrent_prediction(const Subject& subject) {
  constexpr std::size_t threads = 4;
  constexpr int rounds = 30;
  const TrialTable sample = subject.sample();
  const auto job = subject.job();
  const Trained fitted = subject.fit(sample, job->context());
  std::latch start(threads);
  std::vector<std::future<bool>> agreed;
  for (std::size_t t = 0; t < threads; ++t) {
    const MatrixView rows = sample.queries.view().slice(t, sample.queries.rows() - threads + t);
    agreed.push_back(
        std::async(std::launch::async, [&, rows, alone = fitted.answer(rows, job->context())] {
          start.arrive_and_wait();
          bool same = true;
          for (int round = 0; round < rounds && same; ++round) {
            same = fitted.answer(rows, job->context()) == alone;
          }
          return same;
        }));
  }
  for (auto& thread : agreed) {
    expect(thread.get(), "an answer changed while other threads were predicting");
  }
}

void weights(const Subject& subject) {
  TrialTable sample = subject.sample();
  // Rows that are alike but for their levels: not even a method that interpolates can suit both.
  for (std::size_t i = 0; i < 20; ++i) {
    std::ranges::copy(sample.features.row(i), sample.features.row(i + 20).begin());
    std::ranges::copy(sample.features.row(i), sample.queries.row(i).begin());
  }
  const Answer unweighted = run(subject, sample);
  for (const Rank rank : sample.ranks) sample.weights.push_back(std::pow(8.0, rank));
  if (!subject.about().takes_weights) {
    expect(fails([&] { run(subject, sample); }),
           "weights were accepted, though the plugin does not declare them");
    return;
  }
  const Answer weighted = run(subject, sample);
  expect(weighted != unweighted || !subject.about().learns,
         "heavy weights on the high levels changed nothing");
}

/// A regressor's score; or a model's rank, and P(y > k) for each k. None may fall.
std::vector<double> monotone_parts(std::span<const double> answer) {
  std::vector<double> parts{answer[0]};
  for (std::size_t k = 2; k < answer.size(); ++k) {
    parts.push_back(std::reduce(answer.begin() + static_cast<std::ptrdiff_t>(k), answer.end()));
  }
  return parts;
}

void monotone(const Subject& subject) {
  TrialTable sample = subject.sample();
  // The level rises with the first column, has nothing to do with the second, and rises with the
  // third.
  sample.schema = {{ORDKIT_NUMBER, 1, 0, nullptr},
                   {ORDKIT_NUMBER, 1, 0, nullptr},
                   {ORDKIT_NUMBER, -1, 0, nullptr}};
  if (parse_json(subject.spec().description_json())["keeps_monotone"] == false) {
    expect(fails([&] { run(subject, sample); }),
           "a monotone column was accepted, though the plugin does not declare it");
    return;
  }
  const auto job = subject.job();
  const Trained fitted = subject.fit(sample, job->context());
  const Answer before = fitted.answer(sample.queries, job->context());
  for (std::size_t j = 0; j < sample.schema.size(); ++j) {
    for (const double step : {0.05, 0.3, 1.0, 3.0}) {
      Matrix moved = sample.queries;
      for (std::size_t i = 0; i < moved.rows(); ++i) {
        moved(i, j) += step * sample.schema[j].direction;
      }
      const Answer after = fitted.answer(moved, job->context());
      for (std::size_t i = 0; i < moved.rows(); ++i) {
        const auto holds = [](double from, double to) { return to >= from - 1e-9; };
        expect(
            std::ranges::equal(monotone_parts(before.row(i)), monotone_parts(after.row(i)), holds),
            concat("a prediction fell as column ", j + 1, " went in its direction"));
      }
    }
  }
}

/// The subject's spec with one parameter replaced.
std::string spec_with(const Subject& subject, const std::string& name, const Json& value) {
  Json tree = parse_json(subject.spec().description_json())["tree"];
  tree["parameters"][name] = value;
  return dump_json(tree);
}

/// The choices that `tuned` has for it, or the ends of its range.
Json tuned_values(const ParameterInfo& parameter) {
  if (parameter.tune_json.empty()) return Json::array();
  const Json tune = parse_json(parameter.tune_json);
  return tune.value("choices", Json::array({tune.value("low", 0.0), tune.value("high", 0.0)}));
}

/// The families do the comparing, since only they can call a loss. They warn before they train.
void gradient(const Subject& subject) {
  const auto report_of = [&](const std::string& spec, const std::string& setting) {
    const auto job = subject.job();
    std::string report;
    fails([&] { report = subject.fit(subject.sample(), job->context(), spec).report(); });
    for (const auto& [severity, text] : job->messages()) {
      for (const char* fault : {"the gradient is not", "the curvature is not"}) {
        expect(text.find(fault) == std::string::npos, setting + text);
      }
    }
    return report;
  };
  const std::string report = report_of({}, {});
  if (report.empty()) skip("the fit failed");
  if (report.find("gradient_agrees") == std::string::npos) skip("it has no loss of a family's");
  // A search's trials are silent, so a gradient that is wrong only there would pass unseen.
  for (const ParameterInfo& parameter : subject.about().parameters) {
    for (const Json& value : tuned_values(parameter)) {
      report_of(spec_with(subject, parameter.name, value),
                concat("with ", parameter.name, "=", dump_json(value), ", "));
    }
  }
}

/// Only a clear reversal fails, since a method may be constant, or hardly trained.
void direction(const Subject& subject) {
  TrialTable sample = subject.sample();
  sample.queries = sample.features;
  const Answer answer = subject.run(sample, subject.job()->context());
  double agreement = 0;
  double pairs = 0;
  for (std::size_t i = 0; i < answer.rows(); ++i) {
    for (std::size_t j = 0; j < answer.rows(); ++j) {
      if (sample.ranks[i] <= sample.ranks[j]) continue;
      ++pairs;
      if (answer(i, 0) != answer(j, 0)) agreement += answer(i, 0) > answer(j, 0) ? 1 : -1;
    }
  }
  expect(agreement > -0.4 * pairs,
         "on its own training rows, it predicts lower where the level is higher");
}

void intervals(const Subject& subject) {
  const TrialTable sample = subject.sample();
  const auto job = subject.job();
  const Trained fitted = subject.fit(sample, job->context());
  const Intervals* const given = fitted.intervals();
  if (given == nullptr) skip("it has none");
  const Answer answer = fitted.answer(sample.queries, job->context());
  for (std::size_t i = 0; i < answer.rows(); ++i) {
    const auto rank = static_cast<Rank>(answer(i, 0));
    Interval inner{rank, rank};
    for (const double coverage : {0.1, 0.5, 0.8, 0.95, 0.9999}) {
      const Interval outer = given->around(rank, answer.row(i).subspan(1), coverage);
      expect(outer.low >= 0 && outer.high < std::ssize(sample.level_values),
             "an interval leaves the scale");
      expect(outer.low <= inner.low && outer.high >= inner.high,
             "an interval lacks the prediction, or a level that a lower coverage had");
      inner = outer;
    }
  }
}

void missing_values(const Subject& subject) {
  TrialTable sample = subject.sample();
  for (Matrix* matrix : {&sample.features, &sample.queries}) {
    for (std::size_t i = 0; i < matrix->rows(); i += 4) {
      (*matrix)(i, i / 4 % matrix->columns()) = missing;
    }
    std::ranges::fill(matrix->row(2), missing);
  }
  run(subject, sample);
  // Missing only when predicting, and then a column with no value at all.
  sample.features = subject.sample().features;
  run(subject, sample);
  for (std::size_t i = 0; i < sample.features.rows(); ++i) sample.features(i, 1) = missing;
  run(subject, sample);
}

void categories(const Subject& subject) {
  // One that has rows; a few; and more than there are rows.
  for (const std::size_t count : {2, 6, 500}) {
    TrialTable sample = subject.sample();
    sample.add_categories(count);
    for (Matrix* rows : {&sample.queries, &sample.features}) {
      for (std::size_t i = 0; i < rows->rows(); i += 7) rows->row(i).back() = missing;
      run(subject, sample);
    }
    if (subject.about().kind != Kind::splitter) survives_saving(subject, sample);
  }
}

void unseen_categories(const Subject& subject) {
  for (const std::size_t count : {6, 500}) {
    TrialTable sample = subject.sample();
    sample.add_categories(count);
    const auto job = subject.job();
    const Trained fitted = subject.fit(sample, job->context());
    const auto answer_with = [&](double code) {
      for (std::size_t i = 0; i < sample.queries.rows(); ++i) sample.queries.row(i).back() = code;
      return fitted.answer(sample.queries, job->context());
    };
    expect(answer_with(ORDKIT_UNSEEN) == answer_with(static_cast<double>(count - 1)),
           "two categories that had no training rows get different answers");
  }
}

void absent_levels(const Subject& subject) {
  TrialTable sample = subject.sample(7);
  sample.keep([](Rank rank) { return rank != 0 && rank != 3 && rank != 6; });
  run(subject, sample);
  sample = subject.sample(3);
  sample.keep([](Rank rank) { return rank == 1; });
  run(subject, sample);
}

void two_levels(const Subject& subject) { run(subject, subject.sample(2)); }

void constant_column(const Subject& subject) {
  TrialTable sample = subject.sample();
  for (std::size_t j = sample.features.columns(); j-- > 0;) {
    for (std::size_t i = 0; i < sample.features.rows(); ++i) sample.features(i, j) = 7;
    run(subject, sample);
  }
}

void truncated_state(const Subject& subject) {
  const TrialTable sample = subject.sample();
  const auto job = subject.job();
  const std::string saved = subject.fit(sample, job->context()).saved();
  // The host's header stays whole, so that it is the plugin that meets the short state.
  Reader in(Reader(saved).text());
  Writer header;
  header.write(in.text());
  header.write(in.read<std::uint32_t>());
  header.write(in.text());
  header.write(in.text());
  const std::string_view state = in.text();
  for (std::size_t lost = 1; lost <= state.size();
       lost = lost == state.size() ? lost + 1 : std::min(state.size(), lost + 1 + lost / 2)) {
    Writer component = header;
    component.write(state.substr(0, state.size() - lost));
    Writer cut;
    cut.write(component.bytes());
    expect(fails([&] { return subject.load(cut.bytes(), sample, job->context()); }),
           concat("it loaded ", state.size() - lost, " of its ", state.size(),
                  " bytes without complaint"));
  }
}

void parameters(const Subject& subject) {
  const auto job = subject.job();
  const auto is_refused = [&](const std::string& name, const Json& value) {
    return fails([&] {
      resolve_spec(spec_with(subject, name, value), subject.about().kind, job->registry());
    });
  };
  expect(is_refused("no-such-parameter", 1), "an unknown parameter was accepted");
  for (const ParameterInfo& parameter : subject.about().parameters) {
    const Json initial = parse_json(parameter.default_json);
    expect(parameter.default_json == R"("")" || !is_refused(parameter.name, initial),
           concat("the default of ", parameter.name, " is outside its bounds"));
    for (const Json& value : tuned_values(parameter)) {
      expect(!is_refused(parameter.name, value),
             concat(parameter.name, " is tuned to ", dump_json(value), ", outside its bounds"));
    }
    if (!parameter.tune_json.empty()) {
      const Json tune = parse_json(parameter.tune_json);
      expect(!tune.value("log", false) || tune["low"] > 0,
             concat(parameter.name, " is tuned on a log scale that reaches 0"));
    }
    // The lowest value allowed may be refused with a message, but must not crash or hang.
    if (!std::isfinite(parameter.min)) continue;
    fails([&] {
      return subject.run(subject.sample(), job->context(),
                         spec_with(subject, parameter.name, parameter.min));
    });
  }
}

void cancelling(const Subject& subject) {
  // The first question is the host's own, before the plugin is called.
  for (const int patience : {1, 3, 10}) {
    std::atomic<int> asked = 0;
    const auto job = subject.job(0, {.cancelled = [&] { return ++asked > patience; }});
    try {
      static_cast<void>(subject.run(subject.sample(), job->context()));
    } catch (const Cancelled&) {
      continue;
    }
    expect(asked <= patience, "it was told to stop, and returned a result");
  }
}

std::string_view always(const Descriptor& /*about*/) { return {}; }
std::string_view if_fitted(const Descriptor& about) {
  return about.kind == Kind::splitter ? "a splitter is not fitted" : "";
}
std::string_view if_it_predicts(const Descriptor& about) {
  return about.kind == Kind::regressor || about.kind == Kind::model ? "" : "it predicts no rows";
}
std::string_view unless_mapper(const Descriptor& about) {
  return about.kind == Kind::mapper ? "scores are plain numbers" : "";
}

constexpr std::array checks{
    Check{"valid outputs",
          "finite scores, cuts in order, ranks on the scale, probabilities that sum to 1, or folds "
          "with no row on both sides",
          "give one answer for each row and level, also for rows far from the training rows; in a "
          "family, see to the readout or exceedance",
          always, valid_outputs, true},
    Check{"gradient", "a gradient that agrees with finite differences of the loss",
          "set gradient[k] to the derivative of the value that loss returns, by z[k]",
          if_it_predicts, gradient, true},
    Check{"save and load", "a loaded copy that answers and saves exactly as the original does",
          "write every field that prediction uses, and read the fields in the same order",
          if_fitted, save_and_load},
    Check{"direction", "predictions that rise with the level, on a table where that is easy",
          "see that an exceedance is P(y > k), and not P(y <= k)", if_it_predicts, direction},
    Check{"same seed", "the same result from one seed, on one thread or many",
          "draw only from Random(data.seed), give each task derive_seed(seed, index), and add up "
          "in index order",
          always, same_seed},
    Check{"one row", "the same answer for a row alone as in a batch",
          "take no statistics from the rows being predicted", if_it_predicts, one_row},
    Check{"concurrent prediction", "the same answers while several threads predict at once",
          "keep scratch space local to predict, not in mutable or static variables", if_it_predicts,
          concurrent_prediction},
    Check{"weights", "weights that change the fit, or are refused",
          "use data.weight(row), or leave takes_weights unset", if_fitted, weights},
    Check{"monotone columns",
          "no score, level or P(y > k) that falls in a column's direction, or a refusal",
          "follow data.direction(column), or leave keeps_monotone unset", if_it_predicts, monotone},
    Check{"intervals", "intervals that hold the prediction and grow with the coverage",
          "start from the predicted rank, and only add levels; ConformalIntervals does",
          if_it_predicts, intervals},
    Check{"missing values", "valid outputs with NaN among the features, when fitting or predicting",
          "impute with Scaler, or test for std::isnan", unless_mapper, missing_values},
    Check{"categories",
          "valid outputs with one category, a few, or more than there are rows, some missing",
          "encode with EncodedRows, or leave takes_categories unset to be given indicators",
          unless_mapper, categories},
    Check{"unseen categories", "one answer for all categories that had no training rows",
          "take a code as a name, not as a number, and allow for ORDKIT_UNSEEN; Encoder does both",
          if_it_predicts, unseen_categories},
    Check{"absent levels", "valid outputs when some levels, or all but one, have no rows",
          "size everything by data.levels(), and do not divide by a level's count", always,
          absent_levels},
    Check{"two levels", "valid outputs on a scale of two levels", "allow for a single cut", always,
          two_levels},
    Check{"constant column", "valid outputs when columns never vary",
          "do not divide by a spread of 0; Scaler allows for it", always, constant_column},
    Check{"truncated state", "an error when the saved state is cut short",
          "read through Reader, and let its errors through; in C, check the count before each read",
          if_fitted, truncated_state},
    Check{"parameters",
          "defaults and tuning ranges within the bounds, and no crash at a lower bound",
          "narrow the declared range to the values that the method can take", always, parameters},
    Check{"cancelling", "the status Cancelled once the user has asked to stop",
          "let the exception Cancelled through; catch Error instead of everything", always,
          cancelling},
};

}  // namespace

std::span<const Check> conformance_checks() { return checks; }

}  // namespace ordkit::lab
