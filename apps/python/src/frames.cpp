// Columns and frames, from NumPy's arrays.
#include "ordkit/lab/frame.hpp"
#include "ordkit/lab/times.hpp"
#include "session.hpp"

namespace ordkit::python {
namespace {

using lab::Column;
using lab::Frame;

/// With any stride, so that a matrix's column is copied only once.
using Floats = nb::ndarray<const double, nb::ndim<1>, nb::device::cpu>;

std::vector<double> copy_of(const Floats& array) {
  const auto cells = array.view();
  std::vector<double> values(cells.shape(0));
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = cells(i);
  return values;
}

Column of_categories(const Array<lab::Code>& codes, std::vector<std::string> names,
                     bool has_declared_order) {
  const std::span given(codes.data(), codes.size());
  return {.cells = lab::Categories{
              {given.begin(), given.end()}, lab::Dictionary(std::move(names)), has_declared_order}};
}

template <lab::TimeKind Kind>
Column of_times(const Floats& days) {
  return {.cells = lab::Times{copy_of(days), {.kind = Kind}}};
}

/// Empties the columns.
void make_frame(Frame* self, const std::vector<std::pair<std::string, Column*>>& columns) {
  Frame frame;
  for (const auto& [name, column] : columns) {
    frame.columns.push_back({name, std::exchange(column->cells, {})});
  }
  new (self) Frame(std::move(frame));
}

auto ticks(const Column& column, const Session& session) {
  return to_numpy(session.run([&](const Job& job) {
    return lab::read_ticks({"time", column.cells}, {}, lab::as_in_memory(), job.context());
  }));
}

}  // namespace

void bind_frames(nb::module_& module) {
  nb::class_<Column>(module, "Column")
      .def_static(
          "numbers",
          [](const Floats& values) { return Column{.cells = lab::Numbers{copy_of(values)}}; })
      .def_static("categories", of_categories, nb::arg("codes"), nb::arg("names"),
                  nb::arg("has_declared_order") = false)
      .def_static("dates", of_times<lab::TimeKind::date>)
      .def_static("durations", of_times<lab::TimeKind::duration>)
      .def("__len__", &Column::size)
      .def("ticks", ticks);
  nb::class_<Frame>(module, "Frame").def("__init__", make_frame);
}

}  // namespace ordkit::python
