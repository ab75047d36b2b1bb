// Tables and models.
#include "ordkit/lab/explain.hpp"
#include "ordkit/lab/render.hpp"
#include "session.hpp"

namespace ordkit::python {
namespace {

using namespace nb::literals;
using lab::Frame;
using lab::Model;
using lab::Table;
using Texts = std::vector<std::string>;

/// Empties the frame.
std::shared_ptr<Table> make_table(Frame& frame, const Session& session,
                                  const lab::TableOptions& options,
                                  const std::optional<Array<double, 2>>& costs) {
  auto table = session.run([&](const Job& job) {
    return std::make_shared<Table>(
        lab::make_table(std::exchange(frame, {}), options, job.context()));
  });
  if (!costs) return table;
  const std::size_t levels = table->levels.size();
  if (costs->shape(0) != levels || costs->shape(1) != levels) {
    throw Error("cost must be ", levels, " by ", levels, ", true level by predicted level");
  }
  table->costs = Matrix(view_of(*costs));
  return table;
}

std::string summary(const Model& model, const Session& session) {
  return session.run(
      [&](const Job& job) { return lab::explanation_text(lab::explain(model, {}, job)); });
}

void bind_options(nb::module_& module) {
  nb::class_<lab::TableOptions>(module, "TableOptions")
      .def(
          "__init__",
          [](lab::TableOptions* self, std::string target, Texts levels, std::string time,
             std::string group, std::string weight, Texts features, Texts ignore, Texts categorical,
             const std::string& dates, const std::optional<std::string>& weight_kind, Texts models,
             Texts increasing, Texts decreasing) {
            new (self)
                lab::TableOptions{.target = std::move(target),
                                  .levels = std::move(levels),
                                  .time = std::move(time),
                                  .group = std::move(group),
                                  .weight = std::move(weight),
                                  .weight_kind = weight_kind ? lab::parse_weight_kind(*weight_kind)
                                                             : WeightKind::by_value,
                                  .features = std::move(features),
                                  .ignore = std::move(ignore),
                                  .categorical = std::move(categorical),
                                  .read = {.dates = lab::parse_date_order(dates)},
                                  .models = std::move(models),
                                  .increasing = std::move(increasing),
                                  .decreasing = std::move(decreasing)};
          },
          "target"_a, "levels"_a, "time"_a = "", "group"_a = "", "weight"_a = "",
          "features"_a = Texts{}, "ignore"_a = Texts{}, "categorical"_a = Texts{},
          "dates"_a = "detect", "weight_kind"_a = nb::none(), "models"_a = Texts{},
          "increasing"_a = Texts{}, "decreasing"_a = Texts{});
  nb::class_<lab::FitOptions>(module, "FitOptions")
      .def(nb::init<std::uint64_t, std::string, bool>(), "seed"_a, "inner_split"_a, "balance"_a);
}

}  // namespace

void bind_tables(nb::module_& module) {
  bind_options(module);
  nb::class_<Table>(module, "Table")
      .def_static("of", make_table, "frame"_a, "session"_a, "options"_a, "costs"_a.none())
      .def("into_model", [](Table& table, const Session& session, const std::string& spec,
                            const lab::FitOptions& options) {
        return session.run([&](const Job& job) {
          return Model::fit(std::exchange(table, {}), spec, options, job.context());
        });
      });

  nb::class_<Model> models(module, "Model");
  bind_answers(module, models);
  models
      .def_static("from_bytes",
                  [](const Session& session, const nb::bytes& bytes) {
                    return session.run(
                        [view = std::string_view(bytes.c_str(), bytes.size())](const Job& job) {
                          return Model::from_bytes(view, job.context());
                        });
                  })
      .def("to_bytes", [](const Model& model) { return to_python(model.to_bytes()); })
      .def("save", &Model::save, nb::call_guard<nb::gil_scoped_release>())
      .def("summary", summary)
      .def_prop_ro("spec", &Model::spec)
      .def_prop_ro("target", &Model::target)
      .def_prop_ro("provenance", &Model::provenance)
      .def_prop_ro("labels", [](const Model& model) { return model.levels().labels; })
      .def_prop_ro("columns", [](const Model& model) { return lab::names_of(model.schema()); })
      .def_prop_ro("has_probabilities",
                   [](const Model& model) { return model.has_probabilities(); })
      .def_prop_ro("report", [](const Model& model) { return model.component().report().json(); });
}

}  // namespace ordkit::python
