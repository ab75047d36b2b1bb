// What a model says of new rows.
#include <algorithm>

#include "ordkit/lab/confidence.hpp"
#include "ordkit/lab/explain.hpp"
#include "ordkit/lab/reasons.hpp"
#include "ordkit/lab/render.hpp"
#include "ordkit/lab/row.hpp"
#include "ordkit/lab/score.hpp"
#include "session.hpp"

namespace ordkit::python {
namespace {

using lab::Frame;
using lab::Model;
using Names = std::vector<std::string>;
/// In any layout.
using Numbers = nb::ndarray<const double, nb::ndim<2>, nb::device::cpu>;

lab::NumberRows rows_of(const Numbers& cells) {
  return {cells.data(), cells.stride(0), cells.stride(1)};
}

/// Which one of the levels, the probabilities and the intervals a call is for.
struct Wanted {
  [[nodiscard]] lab::OwnedAnswers room(const Model& model, std::size_t rows) const {
    return model.room_for(rows, probabilities, coverage);
  }

  [[nodiscard]] nb::object take_from(lab::OwnedAnswers answers) const {
    if (probabilities) return nb::cast(to_numpy(std::move(answers.prediction.probabilities)));
    if (!coverage) return nb::cast(to_numpy(std::move(answers.prediction.ranks)));
    std::vector<Rank> ends;
    for (const auto [low, high] : answers.intervals) ends.insert(ends.end(), {low, high});
    return nb::cast(to_numpy(std::move(ends), {answers.intervals.size(), 2}));
  }

  bool probabilities = false;
  std::optional<double> coverage;
};

/// Nothing for an object that only the general conversion knows. It borrows a string's text.
std::optional<lab::Cell> cell_of(nb::handle value) {
  constexpr double exact_below = 1e15;
  if (PyFloat_Check(value.ptr()) != 0) return PyFloat_AS_DOUBLE(value.ptr());
  if (value.is_none()) return lab::Cell();
  if (PyBool_Check(value.ptr()) != 0) return value.ptr() == Py_True ? "True" : "False";
  if (std::int64_t whole = 0; PyLong_Check(value.ptr()) != 0 && nb::try_cast(value, whole)) {
    const auto number = static_cast<double>(whole);
    return std::abs(number) < exact_below ? std::optional<lab::Cell>(number) : std::nullopt;
  }
  Py_ssize_t size = 0;
  const char* text =
      PyUnicode_Check(value.ptr()) != 0 ? PyUnicode_AsUTF8AndSize(value.ptr(), &size) : nullptr;
  if (text != nullptr) return std::string_view(text, static_cast<std::size_t>(size));
  PyErr_Clear();
  return std::nullopt;
}

/// Answers a few rows at once, where a thread and a job of their own would take longer than they
/// do. It keeps the GIL, and so serves one caller at a time.
class FewRows {
public:
  FewRows(const Model& model, const Session& session)
      : model_(model), session_(session), job_(session.job()) {}

  nb::object of_numbers(const nb::list& names, const Numbers& cells, const Wanted& wanted) {
    if (cells.shape(1) != names.size()) throw Error("there is not a name for each column");
    return answer(bound_to(names), rows_of(cells), cells.shape(0), wanted);
  }

  /// None if a cell is of an unusual type.
  nb::object of_objects(const nb::list& names, const nb::list& rows, const Wanted& wanted) {
    lab::Predictor& predictor = bound_to(names);
    std::vector<lab::Cell> cells;
    cells.reserve(rows.size() * names.size());
    for (const nb::handle row : rows) {
      std::size_t column = 0;
      for (const nb::handle value : nb::cast<nb::list>(row)) {
        const std::optional<lab::Cell> cell = cell_of(value);
        if (!cell && predictor.reads(column)) return nb::none();
        cells.push_back(cell.value_or(lab::Cell()));
        ++column;
      }
    }
    return answer(predictor, std::span<const lab::Cell>(cells), rows.size(), wanted);
  }

private:
  lab::Predictor& bound_to(const nb::list& names) {
    if (predictor_ && names.equal(names_)) return *predictor_;
    Names texts;
    for (const nb::handle name : names) texts.emplace_back(nb::str(name).c_str());
    nb::list copy;
    copy.extend(names);
    lab::Predictor bound =
        session_.in_our_words([&] { return model_.bind(texts, lab::as_in_memory()); });
    names_ = std::move(copy);
    return predictor_.emplace(std::move(bound));
  }

  template <class Rows>
  nb::object answer(lab::Predictor& predictor, const Rows& cells, std::size_t rows,
                    const Wanted& wanted) {
    lab::OwnedAnswers answers = session_.in_our_words([&] { return wanted.room(model_, rows); });
    predictor.forget_rows();
    static_cast<void>(job_->take_messages());  // Of a call that failed.
    session_.in_our_words([&] {
      predictor.predict(cells, answers.room(), job_->context());
      predictor.warn_of_unlike_rows(job_->context());
    });
    session_.tell(job_->take_messages());
    return wanted.take_from(std::move(answers));
  }

  const Model& model_;
  Session session_;
  std::unique_ptr<Job> job_;
  nb::list names_;
  std::optional<lab::Predictor> predictor_;
};

nb::object answer_numbers(const Model& model, const Session& session, const Names& names,
                          const Numbers& cells, const Wanted& wanted) {
  if (cells.shape(1) != names.size()) throw Error("there is not a name for each column");
  lab::OwnedAnswers answers =
      session.in_our_words([&] { return wanted.room(model, cells.shape(0)); });
  session.run([&](const Job& job) {
    lab::Predictor predictor = model.bind(names, lab::as_in_memory());
    predictor.predict(rows_of(cells), answers.room(), job.context());
    predictor.warn_of_unlike_rows(job.context());
  });
  return wanted.take_from(std::move(answers));
}

// Each of these empties its frames.

nb::object answer_frame(const Model& model, const Session& session, Frame& frame,
                        const Wanted& wanted) {
  lab::OwnedAnswers answers =
      session.in_our_words([&] { return wanted.room(model, frame.rows()); });
  session.run([&](const Job& job) {
    model.answer(model.features_of(std::exchange(frame, {}), job.context()), answers.room(),
                 job.context());
  });
  return wanted.take_from(std::move(answers));
}

nb::tuple probability_bounds(const Model& model, const Session& session, Frame& frame,
                             double level) {
  auto [low, high] = session.run([&](const Job& job) {
    const lab::Confidence confidence(model, level);
    const Matrix features = model.features_of(std::exchange(frame, {}), job.context());
    const Prediction prediction = model.component().predict(features, job.context());
    return confidence.bounds(features, prediction.probabilities, job.context());
  });
  return nb::make_tuple(to_numpy(std::move(low)), to_numpy(std::move(high)));
}

nb::tuple reasons(const Model& model, const Session& session, Frame& frame, std::uint64_t seed) {
  auto [names, base, values] = session.run([&](const Job& job) {
    const lab::Reasons why(model, seed, job.context());
    return std::tuple(
        why.names(), why.base(),
        why.of(model.features_of(std::exchange(frame, {}), job.context()), job.context()));
  });
  return nb::make_tuple(names, base, to_numpy(std::move(values)));
}

std::string explain(const Model& model, const Session& session, Frame& frame,
                    const std::string& weight) {
  return session.run([&](const Job& job) {
    const lab::ExplainOptions options{.weight = weight, .weight_kind = WeightKind::sampling};
    return lab::explain(model, std::exchange(frame, {}), options, job);
  });
}

std::string explain_row(const Model& model, const Session& session, Frame& frame, std::size_t row,
                        Frame* like, std::optional<double> coverage, std::uint64_t seed) {
  return session.run([&](const Job& job) {
    return lab::explain_row(
        model, std::exchange(frame, {}),
        like != nullptr ? std::optional(std::exchange(*like, {})) : std::nullopt,
        {.row = row, .interval = coverage, .seed = seed}, job);
  });
}

std::string score(const Model& model, const Session& session, Frame& frame, const std::string& by,
                  const std::string& period, const std::string& weight, const std::string& group,
                  std::optional<double> coverage, std::uint64_t seed) {
  const lab::ScoreOptions options{.by = by,
                                  .period = lab::parse_period(period),
                                  .weight = weight,
                                  .group = group,
                                  .interval = coverage,
                                  .seed = seed};
  return session.run(
      [&](const Job& job) { return lab::score(model, std::exchange(frame, {}), options, job); });
}

}  // namespace

void bind_answers(nb::module_& module, nb::class_<Model>& model) {
  using namespace nb::literals;
  model.def("answer_numbers", answer_numbers)
      .def("answer_frame", answer_frame)
      .def("probability_bounds", probability_bounds)
      .def("reasons", reasons)
      .def("explain", explain)
      .def("explain_row", explain_row, "session"_a, "frame"_a, "row"_a, "like"_a.none(),
           "coverage"_a.none(), "seed"_a)
      .def("score", score, "session"_a, "frame"_a, "by"_a, "period"_a, "weight"_a, "group"_a,
           "coverage"_a.none(), "seed"_a);
  nb::class_<Wanted>(module, "Wanted")
      .def(nb::init<bool, std::optional<double>>(), "probabilities"_a = false,
           "coverage"_a = nb::none());
  nb::class_<FewRows>(module, "FewRows")
      .def(nb::init<const Model&, const Session&>(), nb::keep_alive<1, 2>())
      .def("of_numbers", &FewRows::of_numbers)
      .def("of_objects", &FewRows::of_objects);
  module.def("row_text", [](const std::string& json) { return lab::row_text(json); });
  module.def("score_text", [](const std::string& json) { return lab::score_text(json); });
}

}  // namespace ordkit::python
