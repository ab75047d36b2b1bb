// The extension behind the Python package. ordkit/_native.pyi describes it.
#include "ordkit/host/spec.hpp"
#include "ordkit/lab/output.hpp"
#include "ordkit/lab/render.hpp"
#include "session.hpp"

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param): the macro's signature
  using namespace ordkit;
  using namespace ordkit::python;
  // Objects that a daemon thread holds at exit, as Dask's do, are no leak.
  nb::set_leak_warnings(false);
  module.attr("version") = ORDKIT_VERSION;
  const nb::exception<Error> error(module, "Error", PyExc_ValueError);

  nb::class_<Runtime>(module, "Runtime")
      .def("__init__", [](Runtime* self, std::size_t threads,
                          const std::vector<std::filesystem::path>& folders) {
        new (self) Runtime({.threads = threads, .folders = plugin_folders(folders)});
      });

  nb::class_<Session>(module, "Session")
      .def(nb::init<Runtime, nb::callable, OptionNames>())
      .def("plugins", [](const Session& session) { return lab::plugins_json(session.registry()); })
      .def("problems",
           [](const Session& session, const std::vector<std::filesystem::path>& folders) {
             return session.registry().problems(plugin_folders(folders));
           })
      .def("describe", [](const Session& session, const std::string& spec) {
        return resolve_spec(spec, Kind::model, session.registry()).description_json();
      });

  module.def("write_report", [](const std::filesystem::path& path, const std::string& json) {
    lab::write_file(path, lab::html_report(json));
  });
  bind_components(module);
  bind_frames(module);
  bind_tables(module);
  bind_contests(module);
}
